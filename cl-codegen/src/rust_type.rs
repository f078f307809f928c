//! The little that the compiler reads from a type's name.
//!
//! Rust inserts borrows and dereferences that no macro can see. To repeat them, the compiler needs to know how many
//! references deep a type is, and `type_name` is the only way to ask that of a type with no bounds. Its format is not
//! guaranteed, so all reading of it happens here, and the tests pin it.

/// A type, as `type_name` spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RustType(&'static str);

impl RustType {
    /// The name of `T`.
    pub fn of<T: ?Sized>() -> Self {
        Self(std::any::type_name::<T>())
    }

    /// How many references lead to the first type that is not one.
    pub(crate) fn references(self) -> usize {
        self.peel().0
    }

    pub(crate) fn is_mutable_reference(self) -> bool {
        self.0.starts_with("&mut ")
    }

    /// The bare name of the type behind all references, as `Complex` or `f32`.
    pub(crate) fn head(self) -> &'static str {
        let name = self.peel().1;
        if name.starts_with(['[', '(']) {
            return name;
        }
        let path = outside_generics(name).last().unwrap_or(name);
        path.rsplit("::").next().unwrap_or(path)
    }

    /// For the type of a function, its path without generic arguments.
    pub(crate) fn path(self) -> String {
        outside_generics(self.0).collect()
    }

    fn peel(self) -> (usize, &'static str) {
        let mut count = 0;
        let mut rest = self.0;
        while let Some(inner) = rest.strip_prefix('&') {
            count += 1;
            rest = inner.strip_prefix("mut ").unwrap_or(inner);
        }
        (count, rest)
    }
}

/// The parts of a name that no angle brackets enclose.
fn outside_generics(name: &'static str) -> impl Iterator<Item = &'static str> {
    let mut depth = 0usize;
    name.split_inclusive(['<', '>']).filter_map(move |part| {
        let outside = depth == 0;
        if part.ends_with('<') {
            depth += 1;
        } else if part.ends_with('>') && !part.ends_with("->") {
            depth = depth.saturating_sub(1);
        }
        Some(part.trim_end_matches('<')).filter(|part| outside && !part.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn type_of<T>(_: T) -> RustType {
        RustType::of::<T>()
    }

    #[test]
    fn references_are_counted() {
        assert_eq!(RustType::of::<Option<&f32>>().references(), 0);
        assert_eq!(RustType::of::<&mut &&mut [&u8]>().references(), 3);
        assert!(RustType::of::<&mut &u8>().is_mutable_reference());
        assert!(!RustType::of::<&&mut u8>().is_mutable_reference());
    }

    #[test]
    fn heads_lose_their_paths_and_arguments() {
        struct Inner<T>(T);
        assert_eq!(RustType::of::<&Option<Vec<fn() -> u8>>>().head(), "Option");
        assert_eq!(type_of(Inner(1u8)).head(), "Inner");
        assert_eq!(RustType::of::<&mut f32>().head(), "f32");
        assert_eq!(type_of(std::mem::swap::<Option<u8>>).path(), "core::mem::swap");
    }
}
