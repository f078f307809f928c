use cl_runtime::fragment::{Fragment, Left, Sums};
use cl_runtime::prelude::*;

#[kernel]
fn square(it: NdItem, a: View<i8, 2>, mut c: ViewMut<i32, 2>) {
    let a: Fragment<i8, Left> = it.load_fragment(a, [0, 0]);
    let sums = it.sub_group_mul_add(a, a, Fragment::<i32, Sums>::filled(0));
    it.store_fragment(sums, &mut c, [0, 0]);
}

fn main() {}
