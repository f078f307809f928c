//! Building OpenCL C, once for each source and options.

use super::Site;
use crate::driver::{Kernel, Program};
use crate::schedule::exit;
use crate::sync::Memo;
use crate::{Error, Result};
use std::sync::{Arc, Mutex};
use std::time::Instant;

#[derive(Default)]
pub(super) struct Programs(Memo<Key, Arc<Program>>);

#[derive(PartialEq, Eq, Hash)]
struct Key {
    source: String,
    options: String,
}

/// A kernel that is ready to launch.
pub(crate) struct Built {
    /// Locked from setting the first argument until the enqueue.
    pub(crate) kernel: Mutex<Kernel>,
    /// The largest group that the driver promises to run.
    pub(crate) max_group_size: usize,
}

impl Site {
    pub(crate) fn build(&self, source: &str, options: &str, entry: &str) -> Result<Built> {
        let _not_exiting = exit::hold_off(self)?;
        let key = Key { source: source.into(), options: options.into() };
        let program = self.programs.0.get_or_make(key, || self.compile(source, options, entry).map(Arc::new))?;
        let kernel = program.kernel(entry)?;
        let max_group_size = kernel.group_info::<usize>(self.id, ocl::ffi::CL_KERNEL_WORK_GROUP_SIZE)?.max(1);
        Ok(Built { kernel: Mutex::new(kernel), max_group_size })
    }

    fn compile(&self, source: &str, options: &str, entry: &str) -> Result<Program> {
        let start = Instant::now();
        let program = Program::from_source(&self.context, source)?;
        program.build(self.id, options)?.map_err(|log| Error::Build { kernel: entry.into(), log })?;
        log::debug!("built `{entry}` for {} in {:.1?}", self.device, start.elapsed());
        Ok(program)
    }
}
