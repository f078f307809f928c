//! The macros are written in edition 2024, and must leave the user's code in its own.

use gpu::prelude::*;

macro_rules! first_of {
    ($values:block) => {
        #[device(crate = gpu)]
        fn first() -> u32 {
            *$values.first().unwrap()
        }
    };
}

// Edition 2024 would drop the array at the closing brace.
first_of!({ [u32::pow(2, 3), 0].as_slice() });

#[test]
fn a_block_from_a_macro_keeps_its_temporaries() {
    assert_eq!(first(), 8);
}
