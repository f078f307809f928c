//! Stores. An item only ever writes elements that are its own.

use super::Generator;
use super::integers::wrapping;
use super::scope::{Size, Variable};
use crate::constant::Values;
use crate::element::Element;
use crate::library::memory::{self, Access};
use crate::number::Number::{self, Usize};
use crate::program::{Block, Expr, Kind, Layout, Local, Parameter, Stmt};
use cl_codegen::syntax::BinaryOp;

/// A value that depends on both, and on their order.
pub fn mixed(ty: Number, total: Expr, value: Expr) -> Expr {
    match ty {
        Number::Bool => total.binary(BinaryOp::BitXor, value),
        _ if ty.is_float() => total / Expr::whole(ty, 2) + value,
        _ => wrapping(BinaryOp::Add, ty, wrapping(BinaryOp::Mul, ty, total, Expr::whole(ty, 3)), value),
    }
}

impl Generator {
    pub(super) fn store(&mut self) -> Stmt {
        let known = self.known_own_place(Access::Write).filter(|_| self.random.percent(65));
        let (place, ty) = known.unwrap_or_else(|| {
            let ty = self.number_type();
            self.new_own_place(ty)
        });
        let value = self.sized(ty, Size::Any);
        match self.random.below(4) {
            0 if ty.is_float() => Stmt::Compound(BinaryOp::Add, place, value),
            0 => Stmt::Compound(BinaryOp::BitXor, place, value),
            1 => Stmt::Assign(place.clone(), mixed(ty, place, value)),
            _ => Stmt::Assign(place, value),
        }
    }

    /// A store that lets the launch's result show the variable, however often it runs.
    pub(super) fn store_of(&mut self, variable: Variable) -> Stmt {
        let (place, ty) = self.new_own_place(variable.ty);
        let value = variable.place.cast(variable.ty, ty);
        let is_shared_with_others = self.context.loops > 0 || self.kernel.parameters.len() >= super::MANY_PARAMETERS;
        Stmt::Assign(place.clone(), if is_shared_with_others { mixed(ty, place, value) } else { value })
    }

    /// A place in memory that the kernel has a parameter for already.
    pub(super) fn known_own_place(&mut self, access: Access) -> Option<(Expr, Number)> {
        let is_own = |parameter: &Parameter| match parameter.kind {
            Kind::Output(..) | Kind::ViewMut { .. } => true,
            Kind::Tile { .. } => access == Access::Read || !self.context.shares_tiles,
            _ => false,
        };
        let candidates: Vec<_> = self.kernel.parameters.iter().copied().filter(is_own).collect();
        let parameter = self.random.recent(&candidates)?;
        Some(self.own_place(parameter, access))
    }

    /// A place in a new parameter, which is of this type or near it.
    pub(super) fn new_own_place(&mut self, ty: Number) -> (Expr, Number) {
        let rank = self.kernel.rank;
        let kind = if rank > 1 && Number::WORDS.contains(&ty) && self.random.percent(50) {
            Kind::ViewMut { ty, rank, margin: self.random.pick(&[0, 0, 1]) }
        } else {
            Kind::Output(Element::Number(ty), self.layout())
        };
        let local = self.parameter(kind, 0);
        self.own_place(Parameter { local, kind }, Access::Write)
    }

    pub(super) fn layout(&mut self) -> Layout {
        let byte = Kind::Value(Element::Number(Number::U8), Values::Small);
        match self.random.below(16) {
            0 => Layout::Shifted(self.parameter(byte, 50)),
            1 => Layout::Reversed,
            2 | 3 => Layout::Rows { len: self.random.pick(&[2, 3, 4, 8]), shift: self.random.pick(&[0, 0, 1, 4]) },
            4 => Layout::RowsOf(self.parameter(byte, 50)),
            5 => Layout::Columns,
            _ => Layout::Single,
        }
    }

    fn own_place(&mut self, Parameter { local, kind }: Parameter, access: Access) -> (Expr, Number) {
        match kind {
            Kind::Output(Element::Number(ty), layout) => (self.own_number(local, ty, layout, access), ty),
            Kind::Output(record, layout) => {
                let (name, ty) = self.random.pick(record.fields());
                (Expr::from(local).at(self.own_index(layout)).field(name), ty)
            }
            Kind::ViewMut { ty, rank, margin } => {
                let coordinates = self.ids.coordinates.iter().map(|id| shifted((*id).into(), margin)).collect();
                (Expr::from(local).indexed(memory::view_mut_index(ty, rank, access), Expr::Array(coordinates)), ty)
            }
            Kind::Tile { ty, is_fixed } => {
                let index =
                    if self.context.shares_tiles { self.any_place_in_group() } else { self.ids.local_id.into() };
                (Expr::from(local).indexed(memory::tile_index(ty, is_fixed, access), index), ty)
            }
            _ => unreachable!("items own no part of such a parameter"),
        }
    }

    fn own_number(&mut self, slice: Local, ty: Number, layout: Layout, access: Access) -> Expr {
        let row = match layout {
            Layout::Rows { len, shift } => {
                let start = shifted(self.item() * Expr::usize(len), shift);
                Some((start.clone().up_to(start + Expr::usize(len)), Expr::usize(len)))
            }
            Layout::RowsOf(argument) => {
                let len = row_len(argument);
                Some(((self.item() * len.clone()).up_to((self.item() + Expr::usize(1)) * len.clone()), len))
            }
            _ => None,
        };
        let Some((range, len)) = row.filter(|_| self.random.percent(35)) else {
            return Expr::from(slice).at(self.own_index(layout));
        };
        // The row's own check keeps any index inside it.
        let column = if self.takes_risk() { self.offset() } else { self.offset() % len };
        Expr::from(slice).indexed(memory::window(ty, access), range).at(column)
    }

    pub(super) fn own_index(&mut self, layout: Layout) -> Expr {
        let items = Expr::from(self.ids.items);
        match layout {
            Layout::Single => self.item(),
            Layout::Shifted(argument) => self.item() + Expr::from(argument).cast(Number::U8, Usize),
            Layout::Reversed => items - Expr::usize(1) - self.item(),
            Layout::Rows { len, shift } => shifted(self.item() * Expr::usize(len), shift) + self.surely_below(len),
            Layout::RowsOf(argument) => self.item() * row_len(argument) + self.offset() % row_len(argument),
            Layout::Columns => self.item() + items * self.surely_below(Layout::COLUMNS),
        }
    }

    /// Loads a struct into a variable, changes it, and may store it whole.
    pub(super) fn record(&mut self, out: &mut Block) {
        let record = self.random.pick(&Element::RECORDS);
        let local = self.new_local("record", true);
        out.push(Stmt::Let(local, self.input_element(record, Values::Small)));
        for &(name, ty) in record.fields() {
            let field = Variable::new(Expr::from(local).field(name), ty, Size::Small);
            self.scope.variables.push(Variable { is_mutable: true, ..field });
        }
        self.statement(out);
        if self.random.percent(60) {
            let layout = self.layout();
            let slice = self.parameter(Kind::Output(record, layout), 50);
            out.push(Stmt::Assign(Expr::from(slice).at(self.own_index(layout)), local.into()));
        }
    }
}

pub fn shifted(index: Expr, by: usize) -> Expr {
    if by == 0 { index } else { index + Expr::usize(by) }
}

fn row_len(argument: Local) -> Expr {
    Expr::from(argument).cast(Number::U8, Usize) + Expr::usize(1)
}
