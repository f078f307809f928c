//! Loads from slices, views, arrays and tables.

use super::Generator;
use super::scope::Array;
use crate::constant::{Constant, Values};
use crate::element::Element;
use crate::library::arithmetic::Integer;
use crate::library::cooperation::Query;
use crate::library::memory::{self, Access};
use crate::number::Number::{self, Usize};
use crate::program::{Expr, Kind};
use cl_codegen::syntax::BinaryOp;

/// The most by which the indices of neighbouring items differ.
pub const WIDE_STRIDE: usize = 32;

impl Generator {
    /// A number from memory, cast to the type.
    pub(super) fn load(&mut self, ty: Number, values: Values) -> Expr {
        // An index may itself load, but not without end.
        let diet = self.context.diet;
        if self.random.percent(75) {
            self.context.diet = super::style::Diet::Arithmetic;
        }
        let (value, from) = self.any_element(ty, values);
        self.context.diet = diet;
        value.cast(from, ty)
    }

    fn any_element(&mut self, ty: Number, values: Values) -> (Expr, Number) {
        let is_varying = !self.context.wants_uniform;
        let arrays: Vec<_> =
            self.scope.arrays.iter().copied().filter(|array| is_varying || !array.is_mutable).collect();
        match self.random.below(20) {
            0..=6 if let Some(array) = self.random.recent(&arrays) => (self.element_of(array), array.ty),
            7 => (self.table_lookup(ty, values), ty),
            8 | 9 => {
                let record = self.random.pick(&Element::RECORDS);
                let element = self.input_element(record, values);
                (self.any_field(element, record, ty), ty)
            }
            10 | 11 if is_varying && (self.kernel.rank > 1 || self.random.percent(25)) => self.view_element(values),
            12 | 13
                if is_varying
                    && values == Values::Wild
                    && let Some(own) = self.known_own_place(Access::Read) =>
            {
                own
            }
            14 => (self.guarded_element(ty, values), ty),
            _ => {
                let stored = if self.random.percent(75) {
                    ty
                } else {
                    self.random.pick(&[Number::U8, Number::Bool, Number::U32])
                };
                (self.input_element(Element::Number(stored), values), stored)
            }
        }
    }

    pub(super) fn input_element(&mut self, element: Element, values: Values) -> Expr {
        let (index, per_item) = self.index();
        Expr::from(self.parameter(Kind::Input { element, values, per_item }, 65)).at(index)
    }

    /// A small `usize`, which in a loop is mostly its counter.
    pub(super) fn offset(&mut self) -> Expr {
        match self.counter(|_| true) {
            Some(counter) if self.random.percent(70) => counter.index(),
            _ => {
                let depth = self.random.below(2);
                self.small(Usize, depth)
            }
        }
    }

    /// An index into an input, and how much it may grow from one item to the next.
    fn index(&mut self) -> (Expr, usize) {
        let index = match self.random.below(16) {
            0 | 1 => self.offset() + self.offset(),
            2 => self.offset() * self.literal(Usize, 2, 5) + self.offset(),
            3 if self.kernel.is_grouped => self.query(Query::GroupId, 0) + self.offset(),
            _ if self.context.wants_uniform => self.offset(),
            3..=5 => self.offset(),
            6..=10 if self.context.loops > 0 => self.item() + self.offset(),
            6 => self.item() + self.offset(),
            11 => return (self.item() * self.literal(Usize, 2, 8) + self.offset(), WIDE_STRIDE),
            12 => Expr::from(self.ids.items) - Expr::usize(1) - self.item(),
            13 => {
                let narrow = self.random.pick(&[Number::U32, Number::I32, Number::I64]);
                (self.item().cast(Usize, narrow) + self.small(narrow, 1)).cast(narrow, Usize)
            }
            _ => self.item(),
        };
        (index, 1)
    }

    /// A load whose index is compared with the length, or fitted to it, or one through a part of a slice.
    fn guarded_element(&mut self, ty: Number, values: Values) -> Expr {
        let slice = Expr::from(self.parameter(Kind::Input { element: Element::Number(ty), values, per_item: 1 }, 65));
        let len = slice.clone().call(memory::len(ty), []);
        let index = self.integer(Usize, 1);
        match self.random.below(6) {
            0 => slice.at(index % len),
            1 => slice.at(index.call(Integer::Min.of(Usize), [len - Expr::usize(1)])),
            2 => slice.call(memory::get_or(ty), [index, self.literal(ty, 0, 9)]),
            3 => {
                let start = self.offset();
                let end = start.clone() + self.literal(Usize, 16, 40);
                slice.indexed(memory::window(ty, Access::Read), start.up_to(end)).at(self.offset())
            }
            _ => {
                // The second is a slip that lets one index too many through.
                let op = self.random.pick(&[BinaryOp::Lt, BinaryOp::Le]);
                Expr::If(index.clone().binary(op, len).into(), slice.at(index).into(), self.literal(ty, 0, 9).into())
            }
        }
    }

    fn view_element(&mut self, values: Values) -> (Expr, Number) {
        let ty = self.random.pick(&Number::WORDS);
        let rank = if self.random.percent(80) { self.kernel.rank.max(2) } else { 2 + self.random.below(2) };
        let view = Expr::from(self.parameter(Kind::View(ty, rank, values), 85));
        let is_optional = self.random.percent(25);
        let mut coordinates = Vec::new();
        for axis in 0..rank {
            let own = self.ids.coordinates.get(axis).map_or(Expr::usize(0), |id| Expr::from(*id));
            coordinates.push(match self.random.below(8) {
                0..=3 if is_optional => own.call(Integer::WrappingSub.of(Usize), [self.offset()]),
                0 => own + self.offset() % Expr::usize(3),
                1 => own + self.literal(Usize, 1, 2),
                2 => own.call(Integer::SaturatingSub.of(Usize), [Expr::usize(1)]),
                3 => self.offset() % view.clone().call(memory::view_shape(ty, rank), []).at(Expr::usize(axis)),
                _ => own,
            });
        }
        let coordinates = Expr::Array(coordinates);
        match is_optional {
            true => (view.call(memory::view_get_or(ty, rank), [coordinates, self.literal(ty, 0, 9)]), ty),
            false => (view.indexed(memory::view_index(ty, rank), coordinates), ty),
        }
    }

    pub(super) fn table(&mut self, ty: Number, values: Values, len: usize) -> Expr {
        Expr::Array((0..len).map(|_| Expr::Literal(Constant::random(ty, values, &mut self.random))).collect())
    }

    fn table_lookup(&mut self, ty: Number, values: Values) -> Expr {
        let len = 2 + self.random.below(7);
        if self.random.percent(75) {
            return self.table(ty, values, len).at(self.index_below(len));
        }
        let rows = Expr::Array((0..3).map(|_| self.table(ty, values, len)).collect());
        rows.at(self.index_below(3)).at(self.index_below(len))
    }

    pub(super) fn element_of(&mut self, array: Array) -> Expr {
        // Only constant indices let a short array become variables.
        let is_constant = array.len <= 3 && self.random.percent(75);
        let index = if is_constant { Expr::usize(self.random.below(array.len)) } else { self.index_below(array.len) };
        Expr::from(array.local).at(index)
    }

    /// An index that is below `len`, unless it takes a risk.
    fn index_below(&mut self, len: usize) -> Expr {
        if self.takes_risk() { self.offset() } else { self.surely_below(len) }
    }

    pub(super) fn surely_below(&mut self, len: usize) -> Expr {
        match self.random.below(10) {
            0..=7 if let Some(counter) = self.counter(|counter| counter.end.is_some_and(|end| end <= len)) => {
                counter.index()
            }
            0..=3 => Expr::usize(self.random.below(len)),
            4 => self.offset().call(Integer::Min.of(Usize), [Expr::usize(len - 1)]),
            _ => self.offset() % Expr::usize(len),
        }
    }
}
