//! Panics in kernels.

use std::fmt;
use std::sync::Arc;

/// A panic in a kernel: a failed index, division, `assert!` or `unwrap`, or an overflow in a debug build.
///
/// If several work-items panic, it describes one of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Arc<Report>);

#[derive(Debug, PartialEq, Eq)]
struct Report {
    kernel: &'static str,
    message: String,
    file: String,
    line: u32,
    work_item: Vec<usize>,
}

impl Fault {
    /// What stands for the name of a kernel, if the panic was in a host task.
    pub(crate) const HOST_TASK: &str = "host task";

    pub(crate) fn new(kernel: &'static str, message: String, file: &str, line: u32, work_item: &[usize]) -> Self {
        let fault = Self(Arc::new(Report { kernel, message, file: file.into(), line, work_item: work_item.into() }));
        log::warn!("{fault}");
        fault
    }

    /// The name of the kernel, or `host task`.
    pub fn kernel(&self) -> &str {
        self.0.kernel
    }

    /// Rust's panic message, with the values.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The source file of the panic.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The line of the panic.
    pub fn line(&self) -> u32 {
        self.0.line
    }

    /// The global id of the work-item, with one number for each dimension of the range.
    pub fn work_item(&self) -> &[usize] {
        &self.0.work_item
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { kernel, message, file, line, work_item } = &*self.0;
        if *kernel == Self::HOST_TASK {
            return write!(f, "a host task panicked at {file}:{line}: {message}");
        }
        write!(f, "kernel `{kernel}` panicked at {file}:{line} in work-item {work_item:?}: {message}")
    }
}

impl std::error::Error for Fault {}
