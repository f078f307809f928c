//! A sketch in which each item reads its neighbours in a plane, with the usual ways of keeping clear of the border.
//! The plane may be transposed.

use super::Generator;
use super::scope::Variable;
use super::writing::mixed;
use crate::constant::Values;
use crate::library::arithmetic::Integer;
use crate::library::cooperation::Query;
use crate::number::Number::{Bool, U32, Usize};
use crate::program::{Block, Expr, Stmt};
use cl_codegen::syntax::BinaryOp;

/// The coordinate of a neighbour along one dimension.
struct Neighbour {
    /// It may be used only where the neighbour exists.
    coordinate: Expr,
    exists: Expr,
    clamped: Expr,
}

impl Generator {
    pub(super) fn stencil(&mut self, out: &mut Block) {
        let image = self.words(Values::Wild);
        let is_transposed = self.random.percent(25);
        let pitch = self.query(Query::GlobalSize, usize::from(is_transposed));
        let pixel = |x: Expr, y: Expr| {
            let (row, column) = if is_transposed { (x, y) } else { (y, x) };
            image.clone().at(row * pitch.clone() + column)
        };
        let [x, y] = [0, 1].map(|dimension| Expr::from(self.ids.coordinates[dimension]));
        if self.random.percent(30) {
            let is_on_line = self.random.pick(&[x.clone(), y.clone()]).binary(BinaryOp::Eq, self.literal(Usize, 0, 9));
            out.push(Stmt::when(is_on_line, vec![Stmt::Return]));
        }
        let sum = self.mutable("sum", U32, pixel(x.clone(), y.clone()), out);
        let add = |term| Stmt::Assign(sum.place.clone(), mixed(U32, sum.place.clone(), term));
        let fewest_neighbours = if is_transposed { 0 } else { 2 };
        for _ in 0..fewest_neighbours + self.random.below(3) {
            let dimension = self.random.weighted(&[(4, 1), (1, 0)]);
            let Neighbour { coordinate, exists, clamped } = self.neighbour(dimension);
            let at = |moved: Expr| if dimension == 0 { pixel(moved, y.clone()) } else { pixel(x.clone(), moved) };
            match self.random.below(5) {
                0 => out.push(add(at(clamped))),
                1 => out.push(Stmt::when(exists, vec![add(at(coordinate))])),
                2 => out.push(add(Expr::If(exists.into(), at(coordinate).into(), self.literal(U32, 0, 9).into()))),
                3 => {
                    let skipped = self.new_label();
                    let mut body = vec![Stmt::when(!exists, vec![Stmt::Break(skipped)]), add(at(coordinate))];
                    if self.random.percent(50) {
                        body.insert(1, Stmt::when(is_odd(&sum), vec![Stmt::Break(skipped)]));
                    }
                    out.push(Stmt::Labelled(skipped, body));
                }
                _ => {
                    let flag = self.flag_that_data_may_clear(exists, &sum, out);
                    out.push(Stmt::when(flag, vec![add(at(clamped))]));
                }
            }
        }
        out.push(self.store_of(sum));
    }

    fn neighbour(&mut self, dimension: usize) -> Neighbour {
        let own = Expr::from(self.ids.coordinates[dimension]);
        let size = self.query(Query::GlobalSize, dimension);
        let distance = Expr::usize(self.random.weighted(&[(4, 1), (1, 2)]));
        if self.random.percent(50) {
            let clamped = own.clone().call(Integer::SaturatingSub.of(Usize), [distance.clone()]);
            return Neighbour {
                coordinate: own.clone() - distance.clone(),
                exists: own.binary(BinaryOp::Ge, distance),
                clamped,
            };
        }
        let coordinate = own + distance;
        let clamped = coordinate.clone().call(Integer::Min.of(Usize), [size.clone() - Expr::usize(1)]);
        Neighbour { exists: coordinate.clone().binary(BinaryOp::Lt, size), coordinate, clamped }
    }

    /// It starts as a test of the item's place, which a later branch on data may overrule.
    fn flag_that_data_may_clear(&mut self, start: Expr, data: &Variable, out: &mut Block) -> Expr {
        let flag = self.mutable("flag", Bool, start, out).place;
        let clear = Stmt::Assign(flag.clone(), Expr::whole(Bool, 0));
        out.push(Stmt::when(is_odd(data), vec![clear]));
        flag
    }
}

fn is_odd(word: &Variable) -> Expr {
    (word.place.clone() & Expr::whole(U32, 1)).binary(BinaryOp::Eq, Expr::whole(U32, 1))
}
