use cl_array::SliceElem;
use cl_array::prelude::*;
use cl_runtime::prelude::*;
use cl_runtime::{Parallelism, Profiler};
use fastrand::Rng;
use ndarray::{ArrayD, ArrayViewD, ArrayViewMutD};
use std::fmt::Debug;
use std::path::Path;
use std::process::Command;

/// The chosen device, and the host executor.
pub fn queues() -> [Queue; 2] {
    [Queue::new().unwrap(), Queue::host()]
}

/// Each queue with each seed. The host executor builds no programs, so it takes many more.
pub fn trials(on_device: u64) -> impl Iterator<Item = (Queue, u64)> {
    let seeds = move |queue: &Queue| 0..if queue.device().is_host() { 400 } else { on_device };
    queues().into_iter().flat_map(move |queue| seeds(&queue).map(move |seed| (queue.clone(), seed)))
}

/// The profiler sees the whole process, so a test that uses it runs again in one of its own. There this gives `false`.
pub fn ran_in_own_process(test: &str) -> bool {
    ran_in_own_process_with(test, &[])
}

pub fn ran_in_own_process_with(test: &str, variables: &[(&str, &Path)]) -> bool {
    const IS_ALONE: &str = "TEST_IS_ALONE";
    if std::env::var_os(IS_ALONE).is_some() {
        return false;
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.arg(test).env(IS_ALONE, "1").envs(variables.iter().copied()).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("ok. 1 passed"), "{text}");
    true
}

/// The work's result, and whether it launched the kernel.
pub fn watching_for<T>(kernel: &str, work: impl FnOnce() -> T) -> (T, bool) {
    let profiler = Profiler::start();
    let result = work();
    (result, profiler.stop().totals().iter().any(|total| total.name == kernel))
}

pub fn is_tuned_as_gpu(queue: &Queue) -> bool {
    queue.device().preferences().parallelism == Parallelism::WorkItems
}

#[track_caller]
pub fn refused<T, E: Debug>(result: Result<T, E>, parts: &[&str]) {
    let error = format!("{:?}", result.err().expect("it was not refused"));
    assert!(parts.iter().all(|part| error.contains(part)), "one of {parts:?} is missing from: {error}");
}

/// Up to six axes, of which one may be long, or empty.
pub fn random_shape(random: &mut Rng) -> Vec<usize> {
    let mut shape: Vec<usize> = (0..random.usize(..=6)).map(|_| random.usize(1..4)).collect();
    if !shape.is_empty() {
        let axis = random.usize(..shape.len());
        let long = if shape.len() < 4 { random.usize(..2500) } else { 33 };
        shape[axis] = random.choice([0, 1, 5, 37, long, long]).unwrap();
    }
    shape
}

/// A shape that broadcasts to this one.
pub fn narrowed(shape: &[usize], random: &mut Rng) -> Vec<usize> {
    let dropped = if random.bool() { 0 } else { random.usize(..=shape.len()) };
    shape[dropped..].iter().map(|len| if random.u8(..4) == 0 { 1 } else { *len }).collect()
}

/// The same random elements on both sides, and the cuts that give them the wanted shape with random strides.
pub struct Twins {
    ours: Array<i64>,
    theirs: ArrayD<i64>,
    slices: Vec<ndarray::Slice>,
    order: Vec<usize>,
}

impl Twins {
    pub fn new(queue: &Queue, shape: &[usize], random: &mut Rng) -> Self {
        let (mut order, is_plain) = (Vec::from_iter(0..shape.len()), random.u8(..3) == 0);
        if !is_plain {
            random.shuffle(&mut order);
        }
        let (mut stored, mut slices) = (vec![0; shape.len()], vec![ndarray::Slice::from(..); shape.len()]);
        for (&len, &axis) in shape.iter().zip(&order) {
            let step = if is_plain { 1 } else { random.choice([1, 1, 1, -1, 2, -2]).unwrap() };
            let start = if is_plain { 0 } else { random.usize(..2) };
            stored[axis] = start + len * isize::unsigned_abs(step);
            slices[axis] = ndarray::Slice::new(start as isize, None, step);
        }
        let theirs = ArrayD::from_shape_simple_fn(stored, || random.i64(-99..100));
        Self { ours: Array::from_ndarray(queue, &theirs).unwrap(), theirs, slices, order }
    }

    fn entries(&self) -> Vec<SliceElem> {
        self.slices.iter().map(|slice| SliceElem::from(slice.start..).step_by(slice.step)).collect()
    }

    pub fn ours(&self) -> ArrayView<'_, i64> {
        self.ours.slice(&self.entries()).unwrap().permuted_axes(&self.order[..]).unwrap()
    }

    pub fn theirs(&self) -> ArrayViewD<'_, i64> {
        self.theirs.slice_each_axis(|axis| self.slices[axis.axis.0]).permuted_axes(&self.order[..])
    }

    pub fn both_mut(&mut self) -> (ArrayViewMut<'_, i64>, ArrayViewMutD<'_, i64>) {
        let (entries, order) = (self.entries(), &self.order[..]);
        let theirs = self.theirs.slice_each_axis_mut(|axis| self.slices[axis.axis.0]).permuted_axes(order);
        (self.ours.slice_mut(&entries).unwrap().permuted_axes(order).unwrap(), theirs)
    }

    /// It also compares what lies outside the cuts.
    pub fn agree(&self) -> bool {
        self.ours.to_ndarray().unwrap() == self.theirs
    }
}
