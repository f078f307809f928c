//! What a user must hear of, though it is no error.

use std::fmt;
use std::io::{self, Write};

/// It does not go through `log`, so that a program without a logger shows it too. Unlike `eprintln!`, it cannot panic.
pub(crate) fn print(message: fmt::Arguments) {
    let _ = writeln!(io::stderr(), "warning: {message}");
}
