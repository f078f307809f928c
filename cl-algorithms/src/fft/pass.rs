//! One pass over memory: its kernel, its table and its launch.

use super::axis::{outlines_of_part, passes};
use super::general::{Job, fft_general};
use super::lanes::Lanes;
use super::lines::{Direction, Lines};
use super::roots::{MAX_RADIX, root};
use super::table;
use super::tiled::{Tiling, Variant, fft_tiled};
use super::tiling::{self, Limits, Need};
use crate::refusal;
use cl_runtime::Parallelism;
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};
use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::OnceLock;

/// No pass transforms more points at a time.
pub const MAX_SIZE: usize = 8192;

/// The lines that a CPU transforms at once.
const LANES: usize = 8;
/// A CPU's lines should stay in its second cache.
const CACHE_BYTES: u64 = 512 << 10;
/// With more local memory, a GPU would have room for too few groups.
const MOST_LOCAL_BYTES: u64 = 64 << 10;
/// Some drivers keep a little local memory for themselves.
const DRIVER_BYTES: u64 = 64;
/// The work-items that share a line in the general kernel.
const SHARING_GROUP: usize = 128;

/// With fewer points, the first tiling is taken untried.
pub const TUNED_POINTS: usize = 1 << 24;
/// A trial needs no more points than this, unless one array has more.
const TRIAL_POINTS: usize = 1 << 26;

/// Which kernel a plan uses, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// The general kernel, with a line in each lane of a vector.
    Vectors,
    /// The general kernel, with a line for each group.
    Shared,
    Tiled,
}

/// A method, and what its groups may take.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub method: Method,
    pub group: usize,
    pub local_bytes: usize,
}

impl Setting {
    pub fn of(device: &Device) -> Self {
        let (method, group) = match device.preferences().parallelism {
            Parallelism::Serial => (Method::Shared, 1),
            Parallelism::Vectors => (Method::Vectors, 1),
            _ => (Method::Tiled, device.max_group_size()),
        };
        let most = if method == Method::Tiled { MOST_LOCAL_BYTES } else { CACHE_BYTES };
        Self { method, group, local_bytes: device.local_memory().saturating_sub(DRIVER_BYTES).min(most) as usize }
    }
}

enum Kernel {
    /// It holds the job out of place, and the one in place.
    Vectors(Buffer<Job>),
    /// Likewise, with the size of a group.
    Shared(Buffer<Job>, usize),
    Tiled {
        candidates: Vec<Tiling>,
        tuned: OnceLock<Tiling>,
    },
}

/// Where a pass stands in a transform.
#[derive(Clone, Copy)]
struct Position {
    /// The length and the stride of its axis.
    axis: (usize, usize),
    /// The product of the lengths of the passes before it.
    done: usize,
}

/// A pass that is known to fit the device, and has taken no memory yet.
pub struct Outline {
    lines: Lines,
    position: Position,
    setting: Setting,
    tilings: Vec<Tiling>,
}

impl Outline {
    /// The pass of `len` points along an axis, after passes whose lengths multiply to `done`.
    pub fn new<T>(setting: Setting, axis: (usize, usize), done: usize, len: usize) -> Option<Self> {
        let (axis_len, axis_stride) = axis;
        if len > MAX_SIZE {
            return None;
        }
        let size = if is_smooth(len) { len } else { (2 * len - 1).next_power_of_two() };
        let lines = Lines::new(axis_len, axis_stride, done, len, size);
        let (Setting { method, group, local_bytes }, point_bytes) = (setting, size_of::<Complex<T>>());
        let mut tilings = Vec::new();
        let fits = match method {
            Method::Vectors => 2 * size * size_of::<Lanes<T, LANES>>() <= local_bytes,
            Method::Shared => 2 * size * point_bytes <= local_bytes,
            Method::Tiled => {
                let (reads_rows, writes_rows) = (lines.read_stride == 1, lines.write_stride == 1);
                let need = Need { size, convolves: lines.convolves(), reads_rows, writes_rows };
                tilings = tiling::candidates(need, Limits { group, local_bytes, point_bytes });
                !tilings.is_empty()
            }
        };
        fits.then_some(Self { lines, position: Position { axis, done }, setting, tilings })
    }
}

/// Whether every prime factor can be a radix.
pub fn is_smooth(len: usize) -> bool {
    let without = |mut rest: usize, factor: usize| {
        while rest.is_multiple_of(factor) {
            rest /= factor;
        }
        rest
    };
    (2..=MAX_RADIX).fold(len, without) == 1
}

pub struct Pass<T> {
    lines: Lines,
    factors: Buffer<Complex<T>>,
    kernel: Kernel,
    position: Position,
    setting: Setting,
    /// Passes with smaller groups that do the same work, once the device has refused this one's.
    substitutes: Substitutes,
}

/// A `Vec<Pass<T>>` with its type erased. A lock around a `T` would add bounds to the auto traits of `Fft<T>`.
#[derive(Default)]
struct Substitutes(AssertUnwindSafe<OnceLock<Box<dyn Any + Send + Sync>>>);

impl Substitutes {
    fn get<T: DeviceFloat>(&self) -> Option<&[Pass<T>]> {
        self.0.get()?.downcast_ref::<Vec<Pass<T>>>().map(Vec::as_slice)
    }

    /// If another thread has set them meanwhile, its passes stay.
    fn set<T: DeviceFloat>(&self, passes: Vec<Pass<T>>) {
        self.0.get_or_init(|| Box::new(passes));
    }
}

impl<T: DeviceFloat> Pass<T> {
    pub fn new(queue: &Queue, Outline { lines, position, setting, tilings }: Outline) -> Result<Self> {
        let mut factors = queue.zeroed(lines.twiddles_start() + lines.twiddle_count())?;
        match tilings.first() {
            Some(tiling) => table::write(&mut factors, tiling::roots(*tiling))?,
            None => table::write(&mut factors, (0..lines.size as u64).map(|k| root(k, lines.size as u64)))?,
        }
        table::write(&mut *factors.slice_mut(lines.twiddles_start()..)?, lines.twiddles())?;
        if lines.convolves() {
            let mut part = factors.slice_mut(lines.chirp_start()..lines.twiddles_start())?;
            table::write_chirp_and_spectrum(queue, &mut part, lines.len)?;
        }
        let jobs = || queue.buffer(&[false, true].map(|in_place| Job { lines, in_place }));
        let kernel = match setting.method {
            Method::Vectors => Kernel::Vectors(jobs()?),
            Method::Shared => Kernel::Shared(jobs()?, setting.group.min(SHARING_GROUP)),
            Method::Tiled => Kernel::Tiled { candidates: tilings, tuned: OnceLock::new() },
        };
        Ok(Self { lines, factors, kernel, position, setting, substitutes: Substitutes::default() })
    }

    /// Without a `source` it works in place, which only the last pass of an axis can.
    pub fn run(
        &self,
        queue: &Queue,
        inverse: bool,
        source: Option<&Slice<Complex<T>>>,
        target: &mut Slice<Complex<T>>,
    ) -> Result<()> {
        let Err(error) = self.run_kernel(queue, inverse, source, target) else { return Ok(()) };
        if self.substitutes.get::<T>().is_none() {
            self.substitutes.set(self.substitutes_after(queue, error.clone())?);
        }
        let substitutes = self.substitutes.get::<T>().filter(|_| refusal::group_limit(&error).is_some());
        let substitutes = substitutes.ok_or(error)?;
        let mut points = queue.scratch(target.len())?;
        points.copy_from(source.unwrap_or(target))?;
        for pass in substitutes {
            let mut next = queue.scratch(target.len())?;
            pass.run(queue, inverse, Some(&points), &mut next)?;
            points = next;
        }
        target.copy_from(&points)
    }

    /// Plans this pass again within the limit that the error names. Any other error is passed on.
    fn substitutes_after(&self, queue: &Queue, error: Error) -> Result<Vec<Self>> {
        let Position { axis, done } = self.position;
        let Some(group) = refusal::group_limit(&error).filter(|limit| *limit < self.setting.group) else {
            return Err(error);
        };
        let outlines = [self.setting.method, Method::Shared].into_iter().find_map(|method| {
            outlines_of_part::<T>(Setting { method, group, ..self.setting }, axis, done, self.lines.len)
        });
        passes(queue, outlines.ok_or(error)?)
    }

    fn run_kernel(
        &self,
        queue: &Queue,
        inverse: bool,
        source: Option<&Slice<Complex<T>>>,
        target: &mut Slice<Complex<T>>,
    ) -> Result<()> {
        let direction = Direction::new(inverse, self.lines.len);
        match &self.kernel {
            Kernel::Vectors(jobs) => self.run_general::<LANES>(queue, jobs, 1, direction, source, target)?,
            Kernel::Shared(jobs, group) => self.run_general::<1>(queue, jobs, *group, direction, source, target)?,
            Kernel::Tiled { candidates, tuned } => {
                let tiling = match tuned.get() {
                    Some(tiling) => *tiling,
                    None if target.len() < TUNED_POINTS => candidates[0],
                    None => {
                        let fastest = self.tune(queue, candidates, source, target)?;
                        *tuned.get_or_init(|| fastest)
                    }
                };
                self.run_tiled(queue, tiling, direction, source, target)?
            }
        };
        Ok(())
    }

    /// A pass from a `source` can be repeated. One in place is tried on temporary memory, if there is room.
    fn tune(
        &self,
        queue: &Queue,
        candidates: &[Tiling],
        source: Option<&Slice<Complex<T>>>,
        target: &mut Slice<Complex<T>>,
    ) -> Result<Tiling> {
        let Lines { len, read_stride, write_stride, fine, .. } = self.lines;
        let key = ("fft", size_of::<T>(), len, read_stride == 1, write_stride == 1, fine > 0);
        let (direction, points) = (Direction::new(false, len), TRIAL_POINTS.next_multiple_of(len * read_stride));
        let trial = |tiling: &Tiling| match source {
            Some(_) => self.run_tiled(queue, *tiling, direction, source, target),
            None => self.run_tiled(queue, *tiling, direction, None, &mut queue.scratch(points.min(target.len()))?),
        };
        match queue.tune(key, candidates, trial) {
            Err(Error::TooLarge { .. }) => Ok(candidates[0]),
            fastest => fastest.copied(),
        }
    }

    fn run_general<const LANES: usize>(
        &self,
        queue: &Queue,
        jobs: &Slice<Job>,
        group: usize,
        direction: Direction<T>,
        source: Option<&Slice<Complex<T>>>,
        target: &mut Slice<Complex<T>>,
    ) -> Result<Event> {
        let job = if source.is_some() { jobs.slice(..1)? } else { jobs.slice(1..)? };
        let range = NdRange::new((target.len() / self.lines.len).div_ceil(LANES) * group, group);
        let (factors, source) = (&self.factors, source.unwrap_or(&self.factors));
        // All passes of one axis should share a program.
        let is_power_of_two = self.lines.convolves() || self.position.axis.0.is_power_of_two();
        let words = 2 * self.lines.size;
        queue.parallel_for(
            range,
            fft_general::<T, LANES>(Specialized(is_power_of_two), &job, direction, factors, source, target, words),
        )
    }

    fn run_tiled(
        &self,
        queue: &Queue,
        tiling: Tiling,
        direction: Direction<T>,
        source: Option<&Slice<Complex<T>>>,
        target: &mut Slice<Complex<T>>,
    ) -> Result<Event> {
        let lines = self.lines;
        let variant = Variant {
            tiling,
            len: lines.len,
            reads_rows: lines.read_stride == 1,
            writes_rows: lines.write_stride == 1,
            twiddles: lines.fine > 0,
            in_place: source.is_none(),
        };
        let (groups, group) = ((target.len() / lines.len).div_ceil(tiling.lines), tiling.lines * tiling.workers);
        let (input, words) = (source.unwrap_or(&self.factors), (tiling.lines * tiling.pitch).max(1));
        let launch = fft_tiled(Specialized(variant), (lines, direction), &self.factors, input, target, words);
        queue.parallel_for(NdRange::new(groups * group, group), launch)
    }
}
