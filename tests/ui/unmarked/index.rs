use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Row([f32; 4]);

impl std::ops::Index<usize> for Row {
    type Output = f32;
    fn index(&self, i: usize) -> &f32 {
        &self.0[i]
    }
}

#[device]
fn first(row: Row) -> f32 {
    row[0]
}

fn main() {}
