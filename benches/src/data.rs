//! Random inputs, and comparing outputs.

use anyhow::{Result, bail};
use fastrand::Rng;
use rayon::prelude::*;

/// Values from 0 to 1, new on every call.
pub fn random(length: usize) -> Vec<f32> {
    (0..length).into_par_iter().map_init(Rng::new, |random, _| random.f32()).collect()
}

/// Fails at the first value that is NaN, or off by more than `tolerance` times the larger of 1 and the expected value.
pub fn agree(found: &[f32], expected: &[f32], tolerance: f32) -> Result<()> {
    let is_close = |found: f32, expected: f32| (found - expected).abs() <= tolerance * expected.abs().max(1.0);
    match found.par_iter().zip_eq(expected).position_first(|(&found, &expected)| !is_close(found, expected)) {
        Some(index) => bail!("element {index} is {}, not {}", found[index], expected[index]),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::agree;

    #[test]
    fn wrong_and_unwritten_values_are_caught() {
        assert!(agree(&[1.0, 100.5], &[1.0, 100.0], 1e-2).is_ok());
        assert_eq!(agree(&[1.0, 102.0], &[1.0, 100.0], 1e-2).unwrap_err().to_string(), "element 1 is 102, not 100");
        assert!(agree(&[f32::NAN], &[1.0], 1e-2).is_err());
    }
}
