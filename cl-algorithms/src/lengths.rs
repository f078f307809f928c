//! Checking that operands fit each other.

use cl_runtime::{Error, Result};

/// Refuses two operands, each given by its name and length, unless they are equally long.
pub(crate) fn same(operation: &'static str, first: (&str, usize), second: (&str, usize)) -> Result<()> {
    let ((first, first_len), (second, second_len)) = (first, second);
    if first_len == second_len {
        return Ok(());
    }
    Err(Error::shape(operation, format_args!("`{first}` has {first_len} elements, but `{second}` has {second_len}")))
}
