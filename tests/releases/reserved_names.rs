//! A name that the macros recognise is one that users cannot have, so the macros may never learn another.

use proc_macro2::{TokenStream, TokenTree};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const RESERVED: &str = include_str!("936e31c/reserved.txt");

/// Capitalised words in the macros that take no name from a user.
const HARMLESS: &str = "
    # A keyword, and letters of a format string.
    Self E X
    # Items of the library, which expansions name by their whole path.
    Indexing Operands Range Unmarked
    Binary Center Debug Display Left LowerExp LowerHex Octal Right UpperExp UpperHex
";

#[test]
fn the_macros_reserve_no_new_name() {
    let mut found = BTreeSet::new();
    search_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../cl-macros/src"), &mut found);
    assert!(found.contains("NdItem"), "the search no longer finds the names that the macros compare with");

    let known = BTreeSet::from_iter(words(RESERVED).chain(words(HARMLESS)));
    let new = Vec::from_iter(found.iter().filter(|name| !known.contains(name.as_str())));
    assert!(new.is_empty(), "cl-macros now mentions {new:?}; a new kind of parameter needs only `Param<Whole>`");
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.trim_start().starts_with('#')).flat_map(str::split_whitespace)
}

fn search_folder(folder: &Path, found: &mut BTreeSet<String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            search_folder(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            search_tokens(fs::read_to_string(&path).unwrap().parse().unwrap(), found);
        }
    }
}

/// A macro recognises a name by comparing it with a string, so this collects each string that is one capitalised word.
fn search_tokens(tokens: TokenStream, found: &mut BTreeSet<String>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => search_tokens(group.stream(), found),
            TokenTree::Literal(literal) => {
                let text = literal.to_string();
                let word = text.trim_matches('"');
                if word.starts_with(char::is_uppercase) && word.chars().all(|c| c.is_alphanumeric() || c == '_') {
                    found.insert(word.to_owned());
                }
            }
            TokenTree::Ident(_) | TokenTree::Punct(_) => {}
        }
    }
}
