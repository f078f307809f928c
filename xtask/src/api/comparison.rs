//! Which of a release's lines no longer hold.

use anyhow::{Result, bail};
use std::collections::BTreeSet;

/// Starts a line that holds only when features are on.
const OPTIONAL: &str = "(optional) ";

/// Today's API.
pub struct Api {
    with_default_features: BTreeSet<String>,
    with_all_features: BTreeSet<String>,
}

impl Api {
    pub fn new(with_default_features: BTreeSet<String>, with_all_features: BTreeSet<String>) -> Self {
        let sorted = |lines: BTreeSet<String>| lines.iter().map(|line| with_sorted_bounds(line)).collect();
        Self { with_default_features: sorted(with_default_features), with_all_features: sorted(with_all_features) }
    }

    /// The lines, as a release keeps them.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let optional = self.with_all_features.difference(&self.with_default_features);
        self.with_default_features.iter().cloned().chain(optional.map(|line| format!("{OPTIONAL}{line}")))
    }

    pub fn lost_from<'a>(&self, released: &'a str, widenings: &Widenings) -> Vec<&'a str> {
        let is_kept = |line: &str| self.has(line) || widenings.of(line).any(|wider| self.has(wider));
        released.lines().filter(|line| !is_kept(line)).collect()
    }

    pub fn added_to(&self, released: &str) -> Vec<String> {
        let released = BTreeSet::from_iter(released.lines().map(with_sorted_bounds));
        self.lines().filter(|line| !released.contains(line)).collect()
    }

    fn has(&self, line: &str) -> bool {
        let line = with_sorted_bounds(line);
        match line.strip_prefix(OPTIONAL) {
            Some(line) => self.with_all_features.contains(line) || self.with_default_features.contains(line),
            None => self.with_default_features.contains(&line),
        }
    }
}

/// rustdoc lists the bounds of an auto trait's impl in an order that follows the type's private fields.
fn with_sorted_bounds(line: &str) -> String {
    match line.split_once(" where ") {
        Some((head, bounds)) if head.contains("> core::") && !bounds.contains(['<', '(', '{', '#']) => {
            let mut bounds: Vec<_> = bounds.split(", ").collect();
            bounds.sort_unstable();
            format!("{head} where {}", bounds.join(", "))
        }
        _ => line.to_owned(),
    }
}

/// Released lines that have changed in a way that breaks no program, each with the line that took its place.
#[derive(Default)]
pub struct Widenings(Vec<(String, String)>);

impl Widenings {
    pub fn parse(text: &str) -> Result<Self> {
        let mut pairs = Vec::new();
        let mut lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        while let Some(line) = lines.next() {
            let old = line.strip_prefix("- ");
            let new = lines.next().and_then(|line| line.strip_prefix("+ "));
            let (Some(old), Some(new)) = (old, new) else {
                bail!("expected a line that starts with `- ` and then one that starts with `+ `, at `{line}`");
            };
            pairs.push((old.to_owned(), new.to_owned()));
        }
        Ok(Self(pairs))
    }

    fn of(&self, line: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(old, _)| old == line).map(|(_, new)| new.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn api(default: &[&str], optional: &[&str]) -> Api {
        let owned = |lines: &[&str]| lines.iter().map(ToString::to_string).collect();
        Api::new(owned(default), owned(&[default, optional].concat()))
    }

    #[test]
    fn a_line_may_be_added_but_not_removed() {
        let today = api(&["fn a()", "fn c()"], &[]);
        assert_eq!(today.lost_from("fn a()\nfn b()\n", &Widenings::default()), ["fn b()"]);
        assert_eq!(today.added_to("fn a()\nfn b()\n"), ["fn c()"]);
    }

    #[test]
    fn the_bounds_of_an_impl_may_change_places_but_not_grow() {
        let line = |bounds| format!("impl<A, B> core::Send for Pair<A, B> where {bounds}");
        let released = line("B: core::Send, A: core::Send");
        let lost = |bounds| api(&[&line(bounds)], &[]).lost_from(&released, &Widenings::default()).len();
        assert_eq!(lost("A: core::Send, B: core::Send"), 0);
        assert_eq!(lost("A: core::Send, B: core::Send + core::Sync"), 1);
    }

    #[test]
    fn an_item_may_leave_a_feature_but_not_move_behind_one() {
        let released = Vec::from_iter(api(&["fn a()"], &["fn b()"]).lines()).join("\n");
        assert_eq!(api(&["fn b()"], &["fn a()"]).lost_from(&released, &Widenings::default()), ["fn a()"]);
    }

    #[test]
    fn a_widening_counts_only_while_its_new_line_holds() {
        let widenings = Widenings::parse("# Why.\n- fn a()\n+ const fn a()\n").unwrap();
        assert!(api(&["const fn a()"], &[]).lost_from("fn a()", &widenings).is_empty());
        assert_eq!(api(&[], &[]).lost_from("fn a()", &widenings), ["fn a()"]);
    }

    #[test]
    fn a_widening_needs_a_new_line() {
        assert!(Widenings::parse("- fn a()\n").is_err());
        assert!(Widenings::parse("- fn a()\n- fn b()\n").is_err());
    }
}
