//! Each macro in edition 2021, where the library is known as `gpu` and through a re-export.

#![forbid(unsafe_code)]

use gpu::prelude::*;

mod facade {
    pub use gpu as compute;
}

#[device(crate = gpu)]
#[derive(Clone, Copy, PartialEq, DeviceType)]
#[device_type(crate = gpu)]
struct Gain(i32);

#[derive(KernelParam)]
#[device_type(crate = facade::compute)]
struct Signal<'a> {
    samples: &'a mut [i32],
    gain: Gain,
}

#[device(slices, crate = facade::compute)]
trait Amplify {
    fn amplify(&mut self, at: usize, gain: Gain);
}

#[device(crate = gpu)]
impl Amplify for [i32] {
    fn amplify(&mut self, at: usize, gain: Gain) {
        self[at] *= unless_muted(gain);
    }
}

#[gpu::device(crate = ::gpu)]
fn unless_muted(gain: Gain) -> i32 {
    (gain != Gain(0)) as i32 * gain.0
}

#[facade::compute::kernel(crate = facade::compute, fused)]
fn amplify(it: Item, signal: Signal<'_>, adjust: impl Fn(i32) -> i32) {
    signal.samples.amplify(it.global_id(0), Gain(adjust(signal.gain.0)));
}

#[test]
fn the_macros_find_a_renamed_library() -> gpu::Result<()> {
    let queue = Queue::new()?;
    let mut samples = queue.buffer(&[1, 2])?;
    let signal = SignalArgs { samples: &mut samples, gain: Gain(2) };
    queue.parallel_for(2, amplify(signal, gpu::closure!(|gain: i32| gain + 1)))?;
    queue.parallel_for(2, facade::compute::lambda!(|it| samples[it.global_id(0)] += 10))?;
    assert_eq!(samples.to_vec()?, [13, 16]);
    Ok(())
}
