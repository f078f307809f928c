use cl_runtime::prelude::*;

fn look_up(table: Vec<f32>) {
    closure!(|i: usize| table[i]);
}

fn main() {}
