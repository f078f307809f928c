//! How far apart the values of neighbouring items lie.

use crate::ir::{Address, Axis, Binary, Kernel, Operand, Query, Rvalue, Space, Step, Stmt, for_each_stmt};

/// Items whose indices lie further apart than this do not share a vector.
const MAX_SMALL_FACTOR: i128 = 4;

/// Roughly how a value differs between neighbours along dimension 0. It only steers a choice, so it may be wrong.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stride {
    Zero,
    Small,
    Large,
}

pub struct Strides(Vec<Stride>);

impl Strides {
    pub fn of(kernel: &Kernel) -> Self {
        let (mut strides, mut changed) = (Self(vec![Stride::Zero; kernel.vars.len()]), true);
        while std::mem::take(&mut changed) {
            for_each_stmt(&kernel.body, &mut |stmt| {
                if let Some(var) = stmt.target() {
                    let stride = strides.given_by(kernel, stmt).max(strides.0[var.0]);
                    changed |= std::mem::replace(&mut strides.0[var.0], stride) != stride;
                }
            });
        }
        strides
    }

    fn given_by(&self, kernel: &Kernel, stmt: &Stmt) -> Stride {
        let mut widest = Stride::Zero;
        stmt.reads(|var| widest = widest.max(self.0[var.0]));
        let is_small = |factor: &Operand| factor.integer().is_some_and(|factor| factor.abs() <= MAX_SMALL_FACTOR);
        let Stmt::Assign(_, value) = stmt else { return Stride::Large };
        match value {
            Rvalue::Query(Query::Axis(Axis::GlobalId | Axis::LocalId, 0)) => Stride::Small,
            Rvalue::Load(address) if kernel[address.memory].space == Space::Private => Stride::Large,
            _ if widest == Stride::Zero => widest,
            Rvalue::Binary(Binary::Mul | Binary::MulExact, a, b) if is_small(a) || is_small(b) => widest,
            Rvalue::Binary(Binary::Mul | Binary::MulExact | Binary::Shl, ..) | Rvalue::Load(_) => Stride::Large,
            _ => widest,
        }
    }

    pub fn at(&self, address: &Address) -> Stride {
        let indices =
            address.path.iter().filter_map(|step| if let Step::Index(index) = step { Some(index) } else { None });
        indices.fold(Stride::Zero, |outer, index| match outer {
            Stride::Zero => index.variable().map_or(Stride::Zero, |var| self.0[var.0]),
            _ => Stride::Large,
        })
    }
}
