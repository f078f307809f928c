use cl_runtime::prelude::*;

#[device]
fn wait(it: NdItem) -> Complex<f32> {
    it.barrier();
    Complex::new(1.0, 0.0)
}

#[kernel]
fn hold(it: NdItem, z: &mut [Complex<f32>]) {
    z[0] += wait(it);
}

fn main() {}
