//! Asynchronous copies of runs, which are aligned or only nearly so.

use super::scope::{Size, Variable};
use super::{Generator, group_call};
use crate::constant::Values;
use crate::element::Element;
use crate::library::cooperation::Group;
use crate::library::memory::{self, Access};
use crate::number::Number;
use crate::program::{Block, Expr, Kind, Stmt};
use cl_codegen::syntax::BinaryOp;

impl Generator {
    /// The first items of a group each copy a run into a tile, and then all read from that.
    pub(super) fn async_copy(&mut self, mut out: Block) -> Block {
        let ty = self.random.pick(&Number::WORDS);
        let len = self.random.pick(&[1, 2, 3, 4, 4, 4, 8]);
        let mut start_of = |item: Expr| {
            let (gap, shift) = (self.random.pick(&[0, 0, 0, 1, 2, 4]), self.random.pick(&[0, 0, 0, 1, 2, 4]));
            item * Expr::usize(len + gap) + Expr::usize(shift)
        };
        let (to, from) = (start_of(self.ids.local_id.into()), start_of(self.ids.item.into()));
        let input = Kind::Input { element: Element::Number(ty), values: Values::Small, per_item: len + 4 };
        let (input, tile) = (Expr::from(self.parameter(input, 0)), self.tile(ty, false));

        let run = input.call(memory::run(ty), [from.clone().up_to(from + Expr::usize(len))]);
        let fits = (to.clone() + Expr::usize(len)).binary(BinaryOp::Le, self.ids.group_size.into());
        let copy = Stmt::when(fits, vec![Stmt::Call(tile.clone().call(memory::copy_async(ty), [to, run]))]);
        let barrier = Stmt::Call(group_call(Group::Barrier));
        out.push(Stmt::Protected(barrier.clone().into(), vec![copy], barrier.into()));
        let element = tile.indexed(memory::tile_index(ty, false, Access::Read), self.any_place_in_group());
        out.push(self.store_of(Variable::new(element, ty, Size::Any)));
        out
    }
}
