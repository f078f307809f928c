//! The product where no other kernel fits. Each item makes one sum.

use super::finish::{Finish, MatrixPosition};
use super::product::{Factor, Product};
use super::scalar::{Arithmetic, Multiplicand};
use cl_runtime::Result;
use cl_runtime::prelude::*;

#[device]
pub(super) fn element<T: Multiplicand<GemmTotal = S>, S: Arithmetic>(
    elements: &[T],
    factor: Factor,
    [matrix, line, term]: [usize; 3],
) -> S {
    elements[factor.index(matrix, line, term)].widened_for_sum().conjugate_if(factor.conjugate)
}

#[kernel]
fn multiply_plainly<T: Multiplicand<GemmTotal = S>, S: Arithmetic, U: DeviceType>(
    it: Item,
    product: Product,
    a: &[T],
    b: &[T],
    c: &mut [U],
    finish: impl Fn(S, &U, MatrixPosition) -> U,
) {
    let [column, row, layer] = it.global_ids();
    let (matrix, start, end) = product.layer(layer);
    let mut sum = S::zero();
    for term in start..end {
        sum =
            sum.plus_product(element(a, product.a, [matrix, row, term]), element(b, product.b, [matrix, column, term]));
    }
    product.output.put(c, [layer, row, column], sum, finish);
}

pub fn launch<T: Multiplicand, U: DeviceType, F: Finish<T::GemmTotal, U>>(
    queue: &Queue,
    product: Product,
    [a, b]: [&Slice<T>; 2],
    c: &mut Slice<U>,
    finish: F,
) -> Result<Event> {
    queue.parallel_for([product.b.lines, product.a.lines, product.layers()], multiply_plainly(product, a, b, c, finish))
}
