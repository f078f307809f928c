//! Where the user has named something.

use crate::syntax::Position;

/// A name in the user's source. They are ordered by their places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Declaration {
    /// The source file.
    pub file: &'static str,
    /// The line in it.
    pub line: u32,
    /// The column in that line.
    pub column: u32,
    /// The name.
    pub name: &'static str,
}

impl Declaration {
    pub(crate) fn new(name: &'static str, file: &'static str, Position { line, column }: Position) -> Self {
        Self { file, line, column, name }
    }
}
