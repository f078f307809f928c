//! Several results from one kernel.

use crate::array::Array;
use crate::expression::Expression;
use crate::layout::Layout;
use crate::node::{Node, Scalar, pair};
use crate::store::{self, Sink};
use crate::walk::{Far, Grid, Index, Near, Pattern, Walk, place};
use cl_runtime::Result;
use cl_runtime::prelude::*;

/// Evaluates two, three or four expressions in one kernel. All the results have the shape that they broadcast to.
///
/// ```
/// use cl_array::prelude::*;
///
/// let x = Array::from_vec(&cl_runtime::Queue::new()?, vec![7, 9])?;
/// let (halves, is_large) = cl_array::eval_all((&x / 2, x.gt(8)))?;
/// assert_eq!((halves.to_vec()?, is_large.to_vec()?), (vec![3, 4], vec![false, true]));
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn eval_all<E: Expressions>(expressions: E) -> Result<E::Arrays> {
    expressions.eval_together()
}

/// A tuple of two, three or four [`Expression`]s.
pub trait Expressions {
    /// A tuple with an [`Array`] for each.
    type Arrays;

    #[doc(hidden)]
    fn eval_together(self) -> Result<Self::Arrays>;
}

impl<A: Expression, B: Expression> Expressions for (A, B) {
    type Arrays = (Array<A::Elem>, Array<B::Elem>);

    fn eval_together(self) -> Result<Self::Arrays> {
        let (a, b, _, _) = evaluate(&pair(pair(self.0.into_node(), self.1.into_node()), Scalar(((), ()))))?;
        Ok((a, b))
    }
}

impl<A: Expression, B: Expression, C: Expression> Expressions for (A, B, C) {
    type Arrays = (Array<A::Elem>, Array<B::Elem>, Array<C::Elem>);

    fn eval_together(self) -> Result<Self::Arrays> {
        let first = pair(self.0.into_node(), self.1.into_node());
        let (a, b, c, _) = evaluate(&pair(first, pair(self.2.into_node(), Scalar(()))))?;
        Ok((a, b, c))
    }
}

impl<A: Expression, B: Expression, C: Expression, D: Expression> Expressions for (A, B, C, D) {
    type Arrays = Four<A::Elem, B::Elem, C::Elem, D::Elem>;

    fn eval_together(self) -> Result<Self::Arrays> {
        let first = pair(self.0.into_node(), self.1.into_node());
        evaluate(&pair(first, pair(self.2.into_node(), self.3.into_node())))
    }
}

type Four<A, B, C, D> = (Array<A>, Array<B>, Array<C>, Array<D>);

fn evaluate<A: DeviceType, B: DeviceType, C: DeviceType, D: DeviceType>(
    node: &impl Node<Elem = ((A, B), (C, D))>,
) -> Result<Four<A, B, C, D>> {
    let (queue, layout) = (store::queue_of(node)?, Layout::standard(node.shape()?));
    let (a, b) = (Array::blank(queue, layout)?, Array::blank(queue, layout)?);
    let mut results = (a, b, Array::blank(queue, layout)?, Array::blank(queue, layout)?);
    if layout.len() > 0 {
        store::pour(queue, node, &mut results)?;
    }
    Ok(results)
}

impl<A: DeviceType, B: DeviceType, C: DeviceType, D: DeviceType> Sink<((A, B), (C, D))> for Four<A, B, C, D> {
    type Output = ();

    fn take<N: Node<Elem = ((A, B), (C, D))>>(&mut self, node: &N) -> Result<()> {
        let (a, b, c, d) = self;
        let frame = store::frame_for(&a.layout, node);
        let (slots, grid) = (Specialized(frame.slots.len()), Grid::of(&frame));
        let (Walk(pattern, near, far), read) = (Walk::through(&a.layout, &frame), node.reader(&frame)?);
        let (a, b, c, d) = (&mut a.storage, &mut b.storage, &mut c.storage, &mut d.storage);
        let targets = TargetsArgs { a: &mut a.buffer, b: &mut b.buffer, c: &mut c.buffer, d: &mut d.buffer };
        a.queue.parallel_for(grid.range(), store_together(slots, grid, pattern, near, far, targets, read)).map(drop)
    }
}

#[derive(KernelParam)]
struct Targets<'a, A, B, C, D> {
    a: &'a mut [A],
    b: &'a mut [B],
    c: &'a mut [C],
    d: &'a mut [D],
}

#[kernel]
#[allow(clippy::too_many_arguments)]
fn store_together<A: DeviceType, B: DeviceType, C: DeviceType, D: DeviceType>(
    it: Item,
    Specialized(slots): Specialized<usize>,
    grid: Grid,
    pattern: Specialized<Pattern>,
    near: Near,
    far: Far,
    targets: Targets<'_, A, B, C, D>,
    read: impl Fn(Index) -> ((A, B), (C, D)),
) {
    let index = grid.index(it.global_ids(), slots);
    let at = place(pattern, near, far, index);
    ((targets.a[at], targets.b[at]), (targets.c[at], targets.d[at])) = read(index);
}
