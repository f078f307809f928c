use cl_runtime::prelude::*;

#[derive(KernelParam)]
struct Settings {
    gain: f32,
}

#[kernel]
fn fill(it: Item, settings: Settings, y: &mut [f32]) {
    y[it.global_id(0)] = settings.gain;
}

fn main() {}
