//! Hand-written OpenCL C, run through the thinnest layer over the driver.

use crate::timing::{self, Batch};
use anyhow::{Context as _, Result, ensure};
use bytemuck::Pod;
use ocl::core::{self, ArgVal, Event, Kernel, Mem};
use ocl::enums::{DeviceInfo, DeviceInfoResult};
use ocl::flags::MemFlags;
use ocl::{Context, Device, Program, Queue};
use std::fmt;

/// The float settings of a kernel and of its peer.
#[derive(Clone, Copy, PartialEq)]
pub enum Floats {
    /// As on the host: no contraction, and correctly rounded division and square roots.
    Exact,
    Fast,
}

impl Floats {
    pub const BOTH: [Self; 2] = [Self::Exact, Self::Fast];
}

impl fmt::Display for Floats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exact => "exact",
            Self::Fast => "fast_math",
        })
    }
}

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Buffer(&'a Mem),
    Uint(u32),
    Float(f32),
}

/// A kernel in OpenCL C with what it takes to launch it.
#[derive(Clone, Copy)]
pub struct CKernel<'a, const D: usize = 2> {
    pub source: &'a str,
    pub name: &'a str,
    pub floats: Floats,
    /// Every argument but the last, which is the output.
    pub inputs: &'a [Argument<'a>],
    pub range: [usize; D],
    /// Group shapes to try; the fastest is used.
    pub groups: &'a [[usize; D]],
}

/// How a kernel's range is cut into groups.
#[derive(Clone, Copy)]
pub enum Fit {
    /// Only the shapes that divide the range are used.
    Exact,
    /// The range grows to whole groups, so the kernel must guard its ends.
    RoundedUp,
}

/// Group shapes for kernels that run in any.
pub const LINE_GROUPS: &[[usize; 2]] = &[[64, 1], [128, 1], [256, 1], [512, 1], [1024, 1]];
pub const PLANE_GROUPS: &[[usize; 2]] = &[[16, 16], [32, 4], [32, 8], [64, 4], [32, 32], [128, 1], [256, 1], [512, 1]];
pub const VOLUME_GROUPS: &[[usize; 3]] =
    &[[32, 4, 1], [32, 4, 2], [64, 1, 1], [64, 2, 1], [64, 4, 1], [128, 1, 1], [256, 1, 1], [256, 2, 1]];

pub struct RawDevice {
    pub name: &'static str,
    pub driver: String,
    pub is_gpu: bool,
    device: Device,
    context: Context,
    queue: Queue,
}

impl RawDevice {
    /// Opens a context and a queue of its own on the runtime's device.
    pub fn new(chosen: &cl_runtime::Device) -> Result<Self> {
        ensure!(!chosen.is_host(), "the benchmarks need an OpenCL device, not the host executor");
        let (platform, device) = (chosen.platform().to_ocl()?, chosen.to_ocl()?);
        let context = Context::builder().platform(platform).devices(device).build()?;
        Ok(Self {
            name: chosen.name(),
            driver: format!("{} {}", platform.name()?, device.info(DeviceInfo::DriverVersion)?),
            is_gpu: chosen.is_gpu(),
            queue: Queue::new(&context, device, None)?,
            device,
            context,
        })
    }

    /// Chooses a problem's size: one that fills a GPU, or one that a CPU ends in good time.
    pub fn size(&self, on_gpu: usize, on_cpu: usize) -> usize {
        if self.is_gpu { on_gpu } else { on_cpu }
    }

    pub fn buffer<T: Pod>(&self, values: &[T]) -> Result<Mem> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let flags = MemFlags::READ_WRITE | MemFlags::COPY_HOST_PTR;
        // SAFETY: the driver copies the bytes before it returns.
        Ok(unsafe { core::create_buffer(&self.context, flags, bytes.len(), Some(bytes)) }?)
    }

    /// A copy in memory that the driver has pinned. It is never freed.
    pub fn pinned<T: Pod>(&self, values: &[T]) -> Result<&'static [T]> {
        let (flags, len) = (MemFlags::READ_WRITE | MemFlags::ALLOC_HOST_PTR, size_of_val(values));
        // SAFETY: no pointer is given.
        let buffer = Box::leak(Box::new(unsafe { core::create_buffer::<_, u8>(&self.context, flags, len, None) }?));
        // SAFETY: the call blocks, and the buffer stays mapped for ever.
        let bytes = unsafe {
            let access = core::MapFlags::READ | core::MapFlags::WRITE;
            let mut map = core::enqueue_map_buffer::<u8, _, _, _>(
                &self.queue,
                &*buffer,
                true,
                access,
                0,
                len,
                None::<Event>,
                None::<&mut Event>,
            )?;
            std::slice::from_raw_parts_mut(map.as_mut_ptr(), len)
        };
        bytes.copy_from_slice(bytemuck::cast_slice(values));
        Ok(bytemuck::cast_slice(bytes))
    }

    pub fn read<T: Pod>(&self, buffer: &Mem, values: &mut [T]) -> Result<()> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(values);
        // SAFETY: the read blocks, so `bytes` outlives it.
        unsafe { core::enqueue_read_buffer(&self.queue, buffer, true, 0, bytes, None::<Event>, None::<&mut Event>) }?;
        Ok(())
    }

    pub fn write<T: Pod>(&self, buffer: &Mem, values: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        // SAFETY: the write blocks, so `bytes` outlives it.
        unsafe { core::enqueue_write_buffer(&self.queue, buffer, true, 0, bytes, None::<Event>, None::<&mut Event>) }?;
        Ok(())
    }

    pub fn build(&self, source: &str, name: &str, floats: Floats) -> Result<Kernel> {
        let (pragma, options) = match floats {
            Floats::Exact if self.divides_exactly()? => (NO_CONTRACTION, "-cl-fp32-correctly-rounded-divide-sqrt"),
            Floats::Exact => (NO_CONTRACTION, ""),
            Floats::Fast => ("", "-cl-fast-relaxed-math"),
        };
        let program = Program::builder()
            .devices(self.device)
            .src(format!("{pragma}{source}"))
            .cmplr_opt(format!("-cl-std=CL1.2 {options}"))
            .build(&self.context)?;
        Ok(core::create_kernel(&program, name)?)
    }

    fn divides_exactly(&self) -> Result<bool> {
        let exact = core::DeviceFpConfig::CORRECTLY_ROUNDED_DIVIDE_SQRT;
        let config = self.device.info(DeviceInfo::SingleFpConfig)?;
        Ok(matches!(config, DeviceInfoResult::SingleFpConfig(config) if config.contains(exact)))
    }

    /// Launches of `kernel` into `output`, with the group shape that proves fastest. The arguments are set only once.
    pub fn tuned<const D: usize>(&self, kernel: CKernel<D>, fit: Fit, output: &Mem) -> Result<Batch<'_>> {
        let built = self.build(kernel.source, kernel.name, kernel.floats)?;
        set_arguments(&built, kernel.inputs.iter().copied().chain([Argument::Buffer(output)]))?;
        let in_groups_of = |&group: &[usize; D]| {
            let range = match fit {
                Fit::Exact => kernel.range,
                Fit::RoundedUp => std::array::from_fn(|axis| kernel.range[axis].next_multiple_of(group[axis])),
            };
            let built = built.clone();
            timing::batch(move || self.enqueue(&built, range, group, None), || self.finish())
        };
        let mut shapes: Vec<_> = kernel.groups.iter().map(in_groups_of).collect();
        // A device refuses groups that are too large for it, or that do not divide the range.
        shapes.retain_mut(|shape| shape(1).is_ok());
        timing::fastest(shapes)?.with_context(|| format!("the device runs `{}` in no group shape", kernel.name))
    }

    pub fn enqueue<const D: usize>(
        &self,
        kernel: &Kernel,
        range: [usize; D],
        group: [usize; D],
        event: Option<&mut Event>,
    ) -> Result<()> {
        let dimensions = range.iter().rposition(|&length| length > 1).map_or(1, |axis| axis as u32 + 1);
        let padded = |shape: [usize; D]| std::array::from_fn(|axis| shape.get(axis).copied().unwrap_or(1));
        let (range, group) = (padded(range), Some(padded(group)));
        // SAFETY: the kernels are this program's own, and each benchmark sizes their buffers for their range.
        unsafe { core::enqueue_kernel(&self.queue, kernel, dimensions, None, &range, group, None::<Event>, event) }?;
        Ok(())
    }

    pub fn queue_handle(&self) -> ocl::ffi::cl_command_queue {
        self.queue.as_core().as_ptr()
    }

    pub fn finish(&self) -> Result<()> {
        Ok(self.queue.finish()?)
    }
}

const NO_CONTRACTION: &str = "#pragma OPENCL FP_CONTRACT OFF\n";

pub fn set_arguments<'a>(kernel: &Kernel, arguments: impl IntoIterator<Item = Argument<'a>>) -> Result<()> {
    for (index, argument) in (0..).zip(arguments) {
        let value = match &argument {
            Argument::Buffer(buffer) => ArgVal::mem(buffer),
            Argument::Uint(value) => ArgVal::scalar(value),
            Argument::Float(value) => ArgVal::scalar(value),
        };
        core::set_kernel_arg(kernel, index, value)?;
    }
    Ok(())
}
