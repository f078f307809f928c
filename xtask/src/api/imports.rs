//! Every path that a program can import. rustdoc stops at a re-export from another crate, and this follows it.

use super::rustdoc::Library;
use rustdoc_types::{Crate, Id, ItemEnum, ItemSummary};

pub struct Import<'a> {
    /// As a program writes it.
    pub path: String,
    /// What it leads to, under the path of its definition.
    pub item: &'a ItemSummary,
}

pub fn all(libraries: &[Library]) -> Vec<Import<'_>> {
    let mut walk = Walk { libraries, found: Vec::new() };
    for library in libraries.iter().filter(|library| library.is_entry_point()) {
        walk.contents(&library.items, library.items.root, &library.name.replace('-', "_"));
    }
    walk.found
}

struct Walk<'a> {
    libraries: &'a [Library],
    found: Vec<Import<'a>>,
}

impl<'a> Walk<'a> {
    /// Adds what is inside `id`, if that is a module of ours.
    fn contents(&mut self, items: &'a Crate, id: Id, path: &str) {
        let Some((items, members)) = self.module(items, id) else { return };
        for member in members.iter().filter_map(|id| items.index.get(id)) {
            match (&member.inner, &member.name) {
                (ItemEnum::Use(import), _) => match import.id {
                    Some(target) if import.is_glob => self.contents(items, target, path),
                    Some(target) => self.add(items, target, format!("{path}::{}", import.name)),
                    None => {}
                },
                (_, Some(name)) => self.add(items, member.id, format!("{path}::{name}")),
                (_, None) => {}
            }
        }
    }

    fn add(&mut self, items: &'a Crate, id: Id, path: String) {
        // Re-exporting a macro also mentions a private module of the same name, which has no path.
        let Some(item) = items.paths.get(&id) else { return };
        self.contents(items, id, &path);
        self.found.push(Import { path, item });
    }

    /// The members of a module, from the library that defines it.
    fn module(&self, items: &'a Crate, id: Id) -> Option<(&'a Crate, &'a [Id])> {
        if let Some(item) = items.index.get(&id) {
            let ItemEnum::Module(module) = &item.inner else { return None };
            return Some((items, &module.items));
        }
        let wanted = items.paths.get(&id)?;
        self.libraries.iter().find_map(|Library { items, .. }| {
            let is_wanted = |item: &ItemSummary| item.path == wanted.path && item.kind == wanted.kind;
            let (id, _) = items.paths.iter().find(|(id, item)| is_wanted(item) && items.index.contains_key(id))?;
            self.module(items, *id)
        })
    }
}
