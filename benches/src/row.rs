//! One row of the table: several ways to fill the same output, each checked and then timed.

use crate::bench::Bench;
use crate::opencl::{CKernel, Fit};
use crate::report::{self, Subject};
use crate::timing::{self, Batch};
use anyhow::{Context, Result};
use bytemuck::Pod;
use cl_runtime::prelude::*;

/// Compares what was found with what was expected.
type Check<'a, T> = Box<dyn Fn(&[T], &[T]) -> Result<()> + 'a>;

pub struct Row<'a, T> {
    bench: &'a Bench,
    subject: Subject,
    expected: Vec<T>,
    check: Check<'a, T>,
    /// What each element of an output holds before the launch that is checked.
    initial: T,
    peers: Vec<(&'static str, Batch<'a>)>,
    rayon: Option<Batch<'a>>,
    /// The seconds of the peers that time themselves.
    libraries: Vec<(&'static str, f64)>,
}

impl<'a, T: DeviceType + Pod> Row<'a, T> {
    /// `on_host` fills an output of `length` with rayon. It gives the expected result, and on a CPU it is a peer.
    pub fn new(
        bench: &'a Bench,
        subject: Subject,
        length: usize,
        on_host: impl Fn(&mut [T]) + 'a,
        check: impl Fn(&[T], &[T]) -> Result<()> + 'a,
    ) -> Self {
        let mut expected = vec![poison(); length];
        on_host(&mut expected);
        let rayon = (!bench.raw.is_gpu).then(|| {
            let mut output = vec![poison(); length];
            let run = move || {
                on_host(std::hint::black_box(&mut output));
                Ok(())
            };
            timing::batch(run, || Ok(()))
        });
        let (check, initial) = (Box::new(check), poison());
        Self { bench, subject, expected, check, initial, peers: Vec::new(), rayon, libraries: Vec::new() }
    }

    /// For kernels that add to their output, which then starts at zero. Call it before adding peers.
    pub fn accumulating(self) -> Self {
        Self { initial: T::zeroed(), ..self }
    }

    pub fn against_c<const D: usize>(self, kernel: CKernel<D>) -> Result<Self> {
        self.against_c_named("OpenCL C", kernel)
    }

    /// For a kernel that returns early outside its range, and so runs in groups of any shape.
    pub fn against_guarded_c(self, kernel: CKernel) -> Result<Self> {
        self.against_fitted_c("OpenCL C", kernel, Fit::RoundedUp)
    }

    pub fn against_c_named<const D: usize>(self, name: &'static str, kernel: CKernel<D>) -> Result<Self> {
        self.against_fitted_c(name, kernel, Fit::Exact)
    }

    fn against_fitted_c<const D: usize>(mut self, name: &'static str, kernel: CKernel<D>, fit: Fit) -> Result<Self> {
        let raw = &self.bench.raw;
        let mut found = vec![self.initial; self.expected.len()];
        let output = raw.buffer(&found)?;
        let mut launches = raw.tuned(kernel, fit, &output)?;
        // The check is of one launch in the chosen shape, not of what the trials left.
        raw.write(&output, &found)?;
        launches(1)?;
        raw.read(&output, &mut found)?;
        (self.check)(&found, &self.expected).with_context(|| format!("the result of {name} is wrong"))?;
        let with_output = move |count| {
            // A kernel does not keep its arguments alive.
            let _output = &output;
            launches(count)
        };
        self.peers.push((name, Box::new(with_output)));
        Ok(self)
    }

    /// `function` is a key of `FUNCTIONS` in `pytorch.py`.
    pub fn against_pytorch(mut self, function: &str, size: usize) -> Result<Self> {
        self.libraries.extend(self.bench.pytorch.seconds(function, size)?.map(|seconds| ("PyTorch", seconds)));
        Ok(self)
    }

    /// `function` is one that `cub.cu` answers to.
    pub fn against_cub(mut self, function: &str, size: usize) -> Result<Self> {
        self.libraries.extend(self.bench.cub.seconds(function, size)?.map(|seconds| ("CUB", seconds)));
        Ok(self)
    }

    /// Checks our kernel, times it along with the peers, and prints the row.
    pub fn run<R>(self, launch: impl Fn(&mut Buffer<T>) -> cl_runtime::Result<R>) -> Result<()> {
        let queue = &self.bench.queue;
        let mut output = queue.filled(self.expected.len(), self.initial)?;
        launch(&mut output)?;
        (self.check)(&output.to_vec()?, &self.expected).context("our result is wrong")?;

        let ours = timing::batch(|| Ok(launch(&mut output).map(drop)?), || Ok(queue.finish()?));
        let (names, peers): (Vec<_>, Vec<_>) = self.peers.into_iter().chain(self.rayon.map(|b| ("rayon", b))).unzip();
        let mut contenders = vec![ours];
        contenders.extend(peers.into_iter().map(|peer| peer as Batch));
        let seconds = timing::medians(&mut contenders)?;

        let mut peers: Vec<_> = names.into_iter().zip(seconds[1..].iter().copied()).collect();
        peers.extend(self.libraries);
        report::print_row(self.bench, self.subject, seconds[0], &peers);
        Ok(())
    }
}

/// All bits set, which is NaN in a float, so that an element that is never written fails its check.
fn poison<T: Pod>() -> T {
    let mut poison = T::zeroed();
    bytemuck::bytes_of_mut(&mut poison).fill(0xFF);
    poison
}
