//! The product on a GPU whose groups or local memory are too small for tiles. Each item makes one sum.

use super::product::{Factor, Product};
use super::scalar::Arithmetic;
use cl_runtime::Result;
use cl_runtime::prelude::*;

#[device]
fn element<T: Arithmetic>(elements: &[T], factor: Factor, line: usize, term: usize) -> T {
    let at = if factor.by_lines { line * factor.stride + term } else { term * factor.stride + line };
    elements[at].conjugate_if(factor.conjugate)
}

#[kernel]
fn multiply_plainly<T: Arithmetic>(it: Item, product: Product<T>, a: &[T], b: &[T], c: &mut [T]) {
    let [column, row, part] = it.global_ids();
    let (start, end) = product.terms(part);
    let mut sum = T::zero();
    for term in start..end {
        sum = sum.plus_product(element(a, product.a, row, term), element(b, product.b, column, term));
    }
    let at = (part * product.a.lines + row) * product.update.stride + column;
    c[at] = product.update.applied(sum, c[at]);
}

pub fn launch<T: Arithmetic>(
    queue: &Queue,
    product: Product<T>,
    a: &Slice<T>,
    b: &Slice<T>,
    c: &mut Slice<T>,
) -> Result<Event> {
    queue.parallel_for([product.b.lines, product.a.lines, product.parts()], multiply_plainly(product, a, b, c))
}
