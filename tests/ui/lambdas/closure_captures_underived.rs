use cl_runtime::prelude::*;

#[derive(Clone, Copy)]
struct Gain(f32);

fn amplify(gain: Gain) {
    closure!(|x: f32| {
        let Gain(factor) = gain;
        factor * x
    });
}

fn main() {}
