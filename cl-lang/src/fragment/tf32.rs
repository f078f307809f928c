//! NVIDIA's TensorFloat.

use cl_macros::device;

/// The low bits of an `f32` that it lacks.
const DROPPED: u32 = (1 << 13) - 1;
const QUIET: u32 = 1 << 22;

/// A float with the range of an `f32` and the precision of an `f16`, which matrix units multiply. It takes 4 bytes.
#[device(crate = crate)]
#[derive(Clone, Copy, Debug, Default, cl_macros::DeviceType)]
#[device_type(crate = crate)]
pub struct Tf32 {
    pub(super) bits: u32,
}

#[device(crate = crate)]
impl Tf32 {
    /// Zero.
    pub const ZERO: Self = Self { bits: 0 };

    /// Rounds to the nearest, and a tie away from zero.
    pub fn from_f32(value: f32) -> Self {
        let rounded =
            if value.is_nan() { value.to_bits() | QUIET } else { value.to_bits().wrapping_add(DROPPED / 2 + 1) };
        Self { bits: rounded & !DROPPED }
    }

    /// The same number.
    pub fn to_f32(self) -> f32 {
        f32::from_bits(self.bits & !DROPPED)
    }
}
