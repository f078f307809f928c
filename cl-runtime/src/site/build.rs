//! Building OpenCL C, once for each source and options.

use super::disk_cache::DiskCache;
use super::turns::Turns;
use super::{Site, dump, exit};
use crate::driver::{Kernel, Program};
use crate::profiler::{Activity, Stopwatch};
use crate::quirks::Specialisation;
use crate::sync::Memo;
use crate::{Error, Result, info};
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// A second build of such a program takes under a tenth of a second.
const SHORT_SOURCE_BYTES: usize = 2000;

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
    /// The shapes of launch that the driver has already compiled the kernel for.
    pub(crate) specialisations: Mutex<Vec<Specialisation>>,
    pub(crate) turns: Option<Turns>,
}

impl Site {
    pub(crate) fn build(&self, source: &str, options: &str, entry: &str) -> Result<Built> {
        let _not_exiting = exit::hold_off(self)?;
        let key = Key { source: source.into(), options: options.into() };
        let turns = Turns::of(self, source);
        let make = || self.load_or_compile(source, options, entry, turns.as_ref()).map(Arc::new);
        let program = self.programs.0.get_or_make(key, make)?;
        let kernel = program.kernel(entry)?;
        let max_group_size = kernel.group_info::<usize>(self.id, ocl::ffi::CL_KERNEL_WORK_GROUP_SIZE)?.max(1);
        Ok(Built { kernel: Mutex::new(kernel), max_group_size, specialisations: Mutex::default(), turns })
    }

    fn load_or_compile(&self, source: &str, options: &str, entry: &str, turns: Option<&Turns>) -> Result<Program> {
        dump::source(entry, source, options);
        let name = || entry.strip_prefix("k_").unwrap_or(entry).into();
        let _timed = Stopwatch::start(Activity::Build, self.device.name(), 0, name);
        let start = Instant::now();
        // The key cannot tell whether an included file has changed.
        let cache = DiskCache::configured().filter(|_| !source.contains("include") && !options.contains("include"));
        let cache = cache.and_then(|cache| Some((cache, self.disk_key(source, options).ok()?)));
        if let Some(program) = cache.as_ref().and_then(|(cache, key)| self.load(&cache.load(key)?, options)) {
            log::debug!("loaded `{entry}` for {} from the disk cache in {:.1?}", self.device, start.elapsed());
            return Ok(program);
        }
        let program = Program::from_source(&self.context, source)?;
        program.build(self.id, options)?.map_err(|log| Error::Build { kernel: entry.into(), log })?;
        if let Some((cache, key)) = cache.filter(|(cache, _)| cache.is_chosen || !self.leaves_to_driver(source)) {
            let turn = turns.map(Turns::try_take);
            // A program that is busy stays out of the cache.
            if turn.as_ref().is_none_or(Option::is_some)
                && let Ok(Some(binary)) = program.binary()
            {
                cache.store(&key, &binary);
            }
        }
        log::debug!("built `{entry}` for {} in {:.1?}", self.device, start.elapsed());
        Ok(program)
    }

    fn leaves_to_driver(&self, source: &str) -> bool {
        self.device.profile().workarounds.leave_long_programs_to_its_cache
            && source.len() > SHORT_SOURCE_BYTES
            && std::env::var_os("POCL_KERNEL_CACHE").is_none_or(|setting| setting != "0")
    }

    fn load(&self, binary: &[u8], options: &str) -> Option<Program> {
        // SAFETY: the cache checked that the binary is whole, and that it is for this device and driver.
        let program = unsafe { Program::from_binary(&self.context, self.id, binary) }.ok()?;
        program.build(self.id, options).ok()?.ok()?;
        Some(program)
    }

    /// What [`remember`](Self::remember) was given for this device and driver, if the disk cache still has it.
    pub(crate) fn recall(&self, key: &str) -> Option<Vec<u8>> {
        DiskCache::configured()?.load(&self.disk_key(key, "").ok()?)
    }

    pub(crate) fn remember(&self, key: &str, contents: &[u8]) {
        if let (Some(cache), Ok(key)) = (DiskCache::configured(), self.disk_key(key, "")) {
            cache.store(&key, contents);
        }
    }

    /// Everything that a binary depends on.
    fn disk_key(&self, source: &str, options: &str) -> Result<String> {
        let device = &self.device;
        let platform = device.platform().info::<info::platform::Version>()?;
        let identity = [device.name(), &device.info::<info::Version>()?, &device.info::<info::DriverVersion>()?];
        Ok(format!("{platform:?} {identity:?} {options:?}\n{source}"))
    }
}
