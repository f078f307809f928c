//! The manual agrees with the compiler and the library.

use crate::support::*;
use cl_runtime::prelude::*;
use std::collections::HashSet;
use std::fs;
use std::path::Path;

const ARCHITECTURE: &str = include_str!("../../docs/architecture.md");
const ECOSYSTEM: &str = include_str!("../../docs/ecosystem.md");

#[allow(clippy::needless_range_loop, reason = "the manual follows this index through the compiler")]
#[kernel]
fn horner(it: Item, terms: usize, coefficients: &[f32], x: &mut [f32]) {
    let i = it.global_id(0);
    let mut sum = 0.0;
    for k in 0..terms {
        sum = sum * x[i] + coefficients[k];
    }
    x[i] = sum;
}

/// The page's blocks of code in a language.
fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = ARCHITECTURE.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_kernel_in_the_manual_is_compiled_as_shown() {
    let scenario = Scenario::new(|| {
        // The manual shows the C of a driver that needs no workaround in it.
        let device = opencl_device().with_profile(|profile| {
            profile.workarounds.hide_uniform_loops = false;
            profile.workarounds.hide_float_zeros = false;
            profile.workarounds.vectorise_only_hinted_loops = false;
        });
        let queue = Queue::builder().device(&device).build().unwrap();
        let mut x = queue.filled(100, 2.0).unwrap();
        queue.parallel_for(100, horner(3, &queue.filled(3, 1.0).unwrap(), &mut x)).unwrap();
        assert_eq!(x.to_vec().unwrap(), [7.0; 100]);
    });
    let settings = [("CL_RUNTIME_DUMP", "-"), ("CL_RUNTIME_DUMP_IR", "-"), ("CL_RUNTIME_OPTIMISE", "gpu")];
    let (_, dump) = scenario.run(|command| command.envs(settings));
    let shown = [blocks("text"), blocks("c")].concat();
    assert_eq!(shown.len(), 4, "{dump}");
    for block in shown {
        assert!(dump.contains(block), "the manual shows:\n{block}\nbut the compiler gives:\n{dump}");
    }
}

fn between(page: &'static str, start: &str, end: &str) -> &'static str {
    page.split_once(start).and_then(|(_, rest)| rest.split_once(end)).unwrap().0
}

fn std_table() -> &'static str {
    between(include_str!("../../docs/language.md"), "### Methods of std", "## Kernel parameters")
}

fn nalgebra_table() -> &'static str {
    between(ECOSYSTEM, "| Matrices | Their operators", "The results are nalgebra's")
}

#[test]
fn the_manual_lists_every_method_that_the_library_has() {
    // The library's own helpers, operators, and what the manual gives as "the constants of `Float`" or as a range of names.
    let unlisted = "convert ends fields fits index item next_stepping select select_checked \
        variant field_types device_type encode decode \
        add sub mul div neg add_assign sub_assign mul_assign div_assign eq from \
        abs_sub epsilon infinity min_positive_value nan neg_infinity neg_zero is_gt is_le is_lt is_ne";
    for (folder, table) in [("library", std_table()), ("nalgebra", nalgebra_table())] {
        let listed: HashSet<&str> = table.split(['`', ':']).chain(unlisted.split_whitespace()).collect();
        let is_listed = |name: &str| {
            let prefixes = ["wrapping_", "checked_", "overflowing_", "saturating_"];
            let stems = prefixes.iter().filter_map(|prefix| name.strip_prefix(prefix));
            let stems = stems.chain(["_mut", "_by", "_by_key"].iter().filter_map(|suffix| name.strip_suffix(suffix)));
            stems.chain([name]).any(|stem| listed.contains(stem))
        };
        let source = sources_under(&Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../cl-lang/src")).join(folder));
        let signatures =
            source.lines().filter(|line| line.starts_with(' ')).filter_map(|line| line.trim().strip_prefix("fn "));
        let names = signatures.filter_map(|signature| signature.split(['(', '<']).next());
        let methods = Vec::from_iter(names.filter(|name| !name.starts_with('$') && !name.ends_with("_on_the_device")));
        let missing = Vec::from_iter(methods.iter().filter(|name| !is_listed(name)));
        assert!(methods.len() > 30 && missing.is_empty(), "the manual lacks {missing:?} of `{folder}`");
    }
}

#[test]
fn the_library_has_every_method_that_the_manual_lists() {
    let library = sources_under(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../cl-lang/src")));
    let words: HashSet<&str> = library.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    for table in
        [std_table(), between(ECOSYSTEM, "| Types | Operators | Methods |", "Any other method"), nalgebra_table()]
    {
        // A name that starts or ends with `_` is only a part of some methods' names.
        let is_method = |name: &&str| {
            name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
                && name.trim_matches('_') == *name
        };
        let methods: Vec<_> = table.split('`').skip(1).step_by(2).filter(is_method).collect();
        let exists = |name: &str| words.contains(name) || words.contains(format!("wrapping_{name}").as_str());
        let missing: Vec<_> = methods.iter().filter(|method| !exists(method)).collect();
        assert!(methods.len() > 30 && missing.is_empty(), "of {} methods, {missing:?} are missing", methods.len());
    }
}

fn sources_under(path: &Path) -> String {
    if path.is_file() {
        return fs::read_to_string(path).unwrap();
    }
    fs::read_dir(path).unwrap().map(|entry| sources_under(&entry.unwrap().path())).collect()
}
