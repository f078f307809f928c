use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Keeper(u32);

#[device]
trait Visit {
    fn visit(self, values: &[u32]);
}

#[device]
impl Visit for Keeper {
    fn visit(self, _values: &[u32]) {}
}

/// The host would run this in place of the trait's method.
impl Keeper {
    fn visit(self, _values: &'static [u32]) {}
}

#[kernel]
fn lend(_: Item, keeper: Keeper, values: &[u32]) {
    keeper.visit(values);
}

fn main() {}
