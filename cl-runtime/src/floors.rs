//! Holds the runtime's modules to their floors: each may use only its own floor and those below it.

use proc_macro2::{TokenStream, TokenTree};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// From the ground up.
const FLOORS: [&[&str]; 11] = [
    &["error", "fallible", "fault", "macros", "quirks", "status", "sync", "warning"],
    &["driver", "profiler"],
    &["device", "info"],
    &["site"],
    &["context", "schedule"],
    &["buffer", "event"],
    &["arena", "strided"],
    &["launch"],
    &["param"],
    &["queue"],
    &["distributed", "interop", "prelude"],
];

/// Public types that name one from above, without calling it.
const EXCEPTIONS: [(&str, &str); 2] = [("error.rs", "Problem"), ("info/kernel.rs", "Kernel")];

/// These hold only tests, which may use anything.
const TEST_FILES: [&str; 3] = ["floors.rs", "driver/injection.rs", "param/tests.rs"];

fn floor_of(module: &str) -> Option<usize> {
    FLOORS.iter().position(|floor| floor.contains(&module))
}

/// Each name that comes straight after a `name::`, alone or at the start of an item in braces, with that name.
fn path_steps(tokens: TokenStream) -> Vec<(String, String)> {
    let tokens = Vec::from_iter(tokens);
    let mut steps = Vec::new();
    for token in &tokens {
        if let TokenTree::Group(group) = token {
            steps.extend(path_steps(group.stream()));
        }
    }
    for window in tokens.windows(4) {
        let [TokenTree::Ident(parent), TokenTree::Punct(first), TokenTree::Punct(second), child] = window else {
            continue;
        };
        if [first.as_char(), second.as_char()] != [':'; 2] {
            continue;
        }
        let children = match child {
            TokenTree::Group(group) => Vec::from_iter(group.stream()),
            single => vec![single.clone()],
        };
        let items = children.split(|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ','));
        steps.extend(items.filter_map(<[_]>::first).map(|name| (parent.to_string(), name.to_string())));
    }
    steps
}

fn steps_outside_tests(file: &Path) -> Vec<(String, String)> {
    let text = fs::read_to_string(file).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    path_steps(code.parse().unwrap())
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn modules_only_look_down() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = source.join("lib.rs");
    let exports = steps_outside_tests(&root).into_iter();
    let export_floors: HashMap<_, _> = exports.filter_map(|(module, name)| Some((name, floor_of(&module)?))).collect();
    assert_eq!(export_floors.get("Queue").copied(), floor_of("queue"));

    let mut upward = Vec::new();
    for file in files_in(&source) {
        let relative = file.strip_prefix(&source).unwrap();
        if file == root || TEST_FILES.iter().any(|name| relative == Path::new(name)) {
            continue;
        }
        let module = relative.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let floor = floor_of(module).unwrap_or_else(|| panic!("give the module `{module}` a floor"));
        for (parent, name) in steps_outside_tests(&file) {
            let is_above = floor_of(&name).or(export_floors.get(&name).copied()).is_some_and(|used| used > floor);
            let is_excepted = EXCEPTIONS.iter().any(|&(path, used)| relative == Path::new(path) && name == used);
            if parent == "crate" && is_above && !is_excepted {
                upward.push(format!("{} uses {name}", relative.display()));
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}
