//! A sketch in which each item comes back to its own few elements, again and again. A vectoriser that joins such
//! strided accesses must keep their order.

use super::Generator;
use super::integers::wrapping;
use crate::constant::Values;
use crate::element::Element;
use crate::number::Number::{self, Usize};
use crate::program::{Block, Expr, Kind, Layout, Local, Stmt};
use cl_codegen::syntax::{BinaryOp, Unroll};

struct Row {
    ty: Number,
    len: usize,
    /// The slice that is loaded and stored, and one that is only stored to.
    main: Local,
    log: Local,
    /// A number that the item has read from an input.
    input: Expr,
    /// What has been loaded last.
    loaded: Expr,
}

#[derive(Clone, Copy)]
enum Visit {
    Load,
    Store,
    StoreInBranch,
}

impl Generator {
    pub(super) fn revisited_row(&mut self) -> Block {
        use Visit::*;
        let ty = self.random.weighted(&[(3, Number::U32), (1, Number::U64)]);
        let len = self.random.weighted(&[(6, 2), (1, 3), (1, 4)]);
        let inputs = Kind::Input { element: Element::Number(ty), values: Values::Small, per_item: 1 };
        let input = Expr::from(self.parameter(inputs, 0)).at(self.item());
        let output = Kind::Output(Element::Number(ty), Layout::Rows { len, shift: 0 });
        let (main, log) = (self.parameter(output, 0), self.parameter(output, 0));
        let mut row = Row { ty, len, main, log, input: input.clone(), loaded: input };

        let mut visits = self.random.pick(&[[Store, Load, Store], [Load, Store, StoreInBranch]]).to_vec();
        for _ in 0..self.random.below(4) {
            visits.insert(self.random.below(visits.len() + 1), self.random.pick(&[Load, Store, StoreInBranch]));
        }
        let body = visits.into_iter().map(|visit| self.visit(visit, &mut row)).collect();
        if self.random.percent(80) {
            return body;
        }
        let counter = self.new_local("k", false);
        let rounds = Expr::usize(2 + self.random.below(2));
        vec![self.plain_loop(counter, rounds, Unroll::Auto, body)]
    }

    fn visit(&mut self, visit: Visit, row: &mut Row) -> Stmt {
        match visit {
            Visit::Load => {
                let value = self.new_local("v", false);
                row.loaded = value.into();
                Stmt::Let(value, self.place_in_row(row.main, row, 50))
            }
            Visit::Store => {
                let value = self.random.pick(&[row.input.clone(), row.loaded.clone(), row.loaded.clone()]);
                let value = wrapping(BinaryOp::Add, row.ty, value, self.literal(row.ty, 1, 99));
                Stmt::Assign(self.place_in_row(row.main, row, 10), value)
            }
            Visit::StoreInBranch => {
                let slice = self.random.pick(&[row.main, row.log, row.log, row.log]);
                let low_bit = row.input.clone() & Expr::whole(row.ty, 1);
                let store = Stmt::Assign(self.place_in_row(slice, row, 10), row.loaded.clone());
                Stmt::when(low_bit.binary(BinaryOp::Eq, Expr::whole(row.ty, 0)), vec![store])
            }
        }
    }

    /// With the given chance in percent, its column depends on the input.
    fn place_in_row(&mut self, slice: Local, row: &Row, by_input: usize) -> Expr {
        let column = match self.random.percent(by_input) {
            true => row.input.clone().cast(row.ty, Usize) % Expr::usize(row.len),
            false => Expr::usize(self.random.below(row.len)),
        };
        Expr::from(slice).at(self.item() * Expr::usize(row.len) + column)
    }
}
