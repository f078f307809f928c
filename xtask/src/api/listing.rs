//! The API as lines of text. A line leaves out what no program can see, such as the module that defines an item.

use super::imports::{self, Import};
use super::rustdoc::Library;
use super::shapes;
use anyhow::Result;
use public_api::PublicItem;
use regex_lite::Regex;
use rustdoc_types::{Crate, Id, Impl, ItemEnum};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

/// Auto traits that stable Rust cannot name.
const UNSTABLE_TRAITS: [&str; 2] = ["Freeze", "UnsafeUnpin"];

pub fn lines(libraries: &[Library]) -> Result<BTreeSet<String>> {
    let imports = imports::all(libraries);
    let mut lines = Vec::new();
    for Import { path, item } in &imports {
        lines.push(format!("use {path}: {:?} {}", item.kind, simplified(&item.path.join("::"))));
    }
    for library in libraries {
        if library.is_entry_point() {
            lines.extend(library.features.iter().map(|feature| format!("feature {}/{feature}", library.name)));
        }
        lines.extend(signatures(library, &imports)?.iter().map(|line| simplified(line)));
    }
    Ok(numbered(lines))
}

fn signatures(library: &Library, imports: &[Import]) -> Result<Vec<String>> {
    let api = public_api::Builder::from_rustdoc_json(&library.json).omit_blanket_impls(true).build()?;
    let items = &library.items;
    let texts: HashMap<_, _> = api.items().map(|entry| (entry.id(), entry.to_string())).collect();
    let mut seen = HashSet::new();
    let mut lines = Vec::new();
    // An item comes once for each of its paths, and a trait's default method once more for each impl.
    for entry in api.items().filter(|entry| seen.insert((entry.id(), enclosing_impl(entry, items).is_some()))) {
        let item = &items.index[&entry.id()];
        match (&item.inner, enclosing_impl(entry, items)) {
            (ItemEnum::Module(_) | ItemEnum::Use(_), _) => {}
            (ItemEnum::Impl(block), _) => {
                if implements_public_trait(block, items, imports) {
                    lines.push(entry.to_string());
                }
            }
            (member, Some((id, block))) => {
                // A trait fixes the signatures of its impls, apart from their associated types.
                let is_type = matches!(member, ItemEnum::AssocType { .. });
                if block.trait_.is_none() || (is_type && implements_public_trait(block, items, imports)) {
                    // The block's bounds hold for the member too.
                    lines.push(format!("{} {{ {entry} }}", texts[&id]));
                }
            }
            _ => {
                lines.push(entry.to_string());
                lines.extend(shapes::of(item, items).iter().map(|fact| format!("{entry} {fact}")));
            }
        }
    }
    Ok(lines)
}

fn enclosing_impl<'a>(entry: &PublicItem, items: &'a Crate) -> Option<(Id, &'a Impl)> {
    let parent = items.index.get(&entry.parent_id()?)?;
    let ItemEnum::Impl(block) = &parent.inner else { return None };
    Some((parent.id, block))
}

fn implements_public_trait(block: &Impl, items: &Crate, imports: &[Import]) -> bool {
    let Some(implemented) = block.trait_.as_ref().and_then(|path| items.paths.get(&path.id)) else { return false };
    let is_ours = implemented.path[0].starts_with("cl_");
    let can_be_named = match is_ours {
        true => imports.iter().any(|import| import.item.path == implemented.path),
        false => !UNSTABLE_TRAITS.iter().any(|name| implemented.path.ends_with(&[name.to_string()])),
    };
    can_be_named && !block.is_negative
}

/// Drops modules, the names of our own crates, and the fields of a tuple struct if all are private.
fn simplified(line: &str) -> String {
    static MODULES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b([a-z_]\w*::)(?:[a-z_]\w*::)+").unwrap());
    static UNSEEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bcl_[a-z]+::|\(_(?:, _)*\)").unwrap());
    UNSEEN.replace_all(&MODULES.replace_all(line, "$1"), "").into_owned()
}

/// Items of one name in different modules can give equal lines. Numbering those keeps one from standing in for another.
fn numbered(lines: Vec<String>) -> BTreeSet<String> {
    let mut counts = HashMap::new();
    let mut distinct = BTreeSet::new();
    for line in lines {
        let count = counts.entry(line.clone()).or_insert(0);
        *count += 1;
        distinct.insert(if *count == 1 { line } else { format!("{line} #{count}") });
    }
    distinct
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_does_not_show_where_an_item_is_defined() {
        assert_eq!(
            simplified("pub fn cl_lang::view::View<T>::get(&self) -> core::option::Option<cl_runtime::a::b::Slice<T>>"),
            "pub fn View<T>::get(&self) -> core::Option<Slice<T>>"
        );
    }

    #[test]
    fn private_fields_show_only_beside_public_ones() {
        assert_eq!(simplified("pub struct cl_runtime::Shaped<S>(_, _)"), "pub struct Shaped<S>");
        assert_eq!(simplified("pub struct cl_runtime::Pair<S>(pub S, _)"), "pub struct Pair<S>(pub S, _)");
    }

    #[test]
    fn equal_lines_are_kept_apart() {
        let lines = numbered(["a", "b", "a"].map(String::from).into());
        assert_eq!(Vec::from_iter(lines), ["a", "a #2", "b"]);
    }
}
