//! The device that code is generated for.

/// What the compiler needs to know of a device.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The family of device, which decides the shape of the code.
    pub family: Family,
    /// Whether it has `cl_khr_fp64`.
    pub fp64: bool,
    /// Whether it has `cl_khr_int64_base_atomics`.
    pub atomic64: bool,
    /// Whether it can round `f32` division and square root correctly.
    pub exact_divide_sqrt: bool,
    /// `CL_DEVICE_MAX_PARAMETER_SIZE`.
    pub max_parameter_bytes: usize,
    /// For a driver that only loops over the work-items of a group, the private memory that they may have together.
    /// The compiler then writes those loops itself, where it can do better.
    pub stack_bytes: Option<usize>,
}

/// A family of devices that want the same code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// Any CPU driver or simulator.
    Cpu,
    /// An NVIDIA GPU, whose driver takes inline PTX.
    Nvidia,
    /// Any other GPU or accelerator.
    Gpu,
}

impl Default for Target {
    /// A GPU with every optional feature.
    fn default() -> Self {
        Self {
            family: Family::Gpu,
            fp64: true,
            atomic64: true,
            exact_divide_sqrt: true,
            max_parameter_bytes: 1024,
            stack_bytes: None,
        }
    }
}
