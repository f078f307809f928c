//! The most bandwidth and arithmetic that OpenCL C gets out of the device.

use crate::data::random;
use crate::opencl::{Argument, CKernel, Fit, Floats, RawDevice};
use crate::timing;
use anyhow::Result;

const SOURCE: &str = include_str!("limits.cl");

pub struct Limits {
    pub bytes_per_second: f64,
    /// A fused multiply-add counts as two.
    pub flops_per_second: f64,
}

impl Limits {
    pub fn measure(raw: &RawDevice) -> Result<Self> {
        let length = raw.size(1 << 28, 1 << 26);
        let values = random(length);
        let (input, output) = (raw.buffer(&values)?, raw.buffer(&values)?);
        let seconds = |name, items| -> Result<f64> {
            let (inputs, groups) = (&[Argument::Buffer(&input)], &[[128, 1], [256, 1], [512, 1]]);
            let kernel = CKernel { source: SOURCE, name, floats: Floats::Fast, inputs, range: [items, 1], groups };
            Ok(timing::medians(&mut [raw.tuned(kernel, Fit::Exact, &output)?])?[0])
        };

        let bytes = size_of_val(values.as_slice()) as f64;
        let copying = 2.0 * bytes / seconds("copy", length / 4)?;
        let reading = bytes / seconds("read", length / 16)?;
        let items = raw.size(1 << 20, 1 << 13);
        let flops_per_item = 2.0 * 16.0 * 8.0 * 512.0;
        Ok(Self {
            bytes_per_second: copying.max(reading),
            flops_per_second: items as f64 * flops_per_item / seconds("multiply_add", items)?,
        })
    }
}
