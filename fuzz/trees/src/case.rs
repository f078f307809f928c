//! The kernel and the launches of one seed.

use crate::definition::define;
use crate::generate;
use crate::launches::{Scale, Search, Trial, volume};
use crate::program::{Kernel, Kind, prune};
use crate::protocol::{Problem, Target};
use crate::random::Random;
use cl_codegen::oracle::Oracle;

/// One seed in this many gives a sketch, and not a kernel that is wholly random. It is prime, so that on a device
/// sketches meet every tuning.
const SEEDS_PER_SKETCH: u64 = 11;
/// It is prime for the same reason.
const SEEDS_PER_KERNEL_WITH_FUNCTIONS: u64 = 7;
/// How many knobs a series turns.
const TURNS: usize = 3;
/// The percentage that is kept of the kernels in which most items fault.
const FAULTY_KERNELS_KEPT: usize = 15;

/// The most bytes in a launch at a real threshold.
const MAX_BYTES: usize = 128 << 20;
/// In a larger launch, a sum of floats might be rounded.
const MAX_ITEMS_ADDING_FLOATS: usize = 1 << 11;

pub struct Case {
    /// It is the [current](crate::definition) one.
    pub kernel: Kernel,
    pub oracle: Oracle,
    /// A series of a few dozen items. It is not empty.
    pub miniature: Vec<Trial>,
    pub random: Random,
}

impl Case {
    /// Generates kernels until one suits. `announce` gets each before the compiler does, which may never return.
    pub fn new(seed: u64, target: Target, mut announce: impl FnMut(&Kernel)) -> Result<Self, Problem> {
        let mut attempts = Random::new(seed);
        loop {
            let generate =
                if seed % SEEDS_PER_SKETCH == SEEDS_PER_SKETCH - 1 { generate::sketch } else { generate::kernel };
            let has_functions = seed.is_multiple_of(SEEDS_PER_KERNEL_WITH_FUNCTIONS);
            let kernel = Kernel { has_functions, ..generate(attempts.fork()) };
            let mut random = attempts.fork();
            if kernel.takes_locks && target == Target::Device {
                continue;
            }
            announce(&kernel);
            let oracle = Oracle::new(&define(&kernel))?;
            let miniature =
                Search { kernel: &kernel, oracle: &oracle, random: random.fork() }.series(Scale::Miniature, TURNS)?;
            if miniature.first().is_some_and(|first| first.mostly_passes() || random.percent(FAULTY_KERNELS_KEPT)) {
                return Ok(Self { kernel, oracle, miniature, random });
            }
        }
    }

    /// A series of a few items.
    pub fn small_series(&mut self) -> Result<Vec<Trial>, Problem> {
        self.series(Scale::Small, TURNS)
    }

    /// A series of about this many items. It is empty if one launch would take more than about `max_steps`.
    pub fn series_around(&mut self, items: usize, max_steps: u64) -> Result<Vec<Trial>, Problem> {
        let sample = &self.miniature[0];
        let growth = items / volume(sample.launch.range);
        let steps = sample.expected.steps * growth as u64;
        let bytes = sample.expected.memory.iter().map(Vec::len).sum::<usize>() * growth;
        let adds_floats = self.kernel.parameters.iter().map(|parameter| parameter.kind).any(Kind::adds_floats);
        if steps > max_steps || bytes > MAX_BYTES || (adds_floats && items > MAX_ITEMS_ADDING_FLOATS) {
            return Ok(Vec::new());
        }
        // The search for an edge takes some twenty launches.
        self.series(Scale::Around(items), usize::from(20 * steps <= max_steps))
    }

    fn series(&mut self, scale: Scale, turns: usize) -> Result<Vec<Trial>, Problem> {
        Ok(Search { kernel: &self.kernel, oracle: &self.oracle, random: self.random.fork() }.series(scale, turns)?)
    }

    /// Leaves statements out of the kernel. The launches stay, apart from any that no longer end.
    pub fn prune<'a>(
        &mut self,
        without: &[usize],
        all_series: impl Iterator<Item = &'a mut Vec<Trial>>,
    ) -> Result<(), Problem> {
        self.kernel = prune::without(&self.kernel, without);
        self.oracle = Oracle::new(&define(&self.kernel))?;
        for series in all_series {
            for Trial { launch, expected } in std::mem::take(series) {
                let expected = self.oracle.run(&launch, 10 * expected.steps + 100_000)?;
                series.extend(expected.map(|expected| Trial { launch, expected }));
            }
        }
        Ok(())
    }
}
