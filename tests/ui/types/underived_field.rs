use cl_runtime::prelude::*;

#[derive(Clone, Copy)]
struct Colour(u8);

#[derive(Clone, Copy, DeviceType)]
struct Pixel {
    colour: Colour,
    depth: f32,
}

#[kernel]
fn depths(it: Item, pixels: &[Pixel], y: &mut [f32]) {
    y[it.global_id(0)] = pixels[it.global_id(0)].depth;
}

fn main() {}
