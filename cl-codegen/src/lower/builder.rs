//! Appending statements.

use super::{Flow, Lowering, Stop};
use crate::Scalar;
use crate::ir::{Binary, Block, LoopHint, Operand, Query, Report, Rvalue, Stmt, Unary};
use crate::message::{Part, Site, SiteKind};

impl Lowering {
    pub(super) fn emit(&mut self, stmt: Stmt) {
        self.growth.size += 1;
        self.block.push(stmt);
    }

    pub(super) fn compute(&mut self, value: Rvalue) -> Operand {
        self.growth.size += 1;
        self.symbols.append_to(&mut self.block).compute(value)
    }

    pub(super) fn binary(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        self.compute(Rvalue::Binary(op, a, b))
    }

    pub(super) fn not(&mut self, a: Operand) -> Operand {
        self.compute(Rvalue::Unary(Unary::Not, a))
    }

    pub(super) fn cast(&mut self, a: Operand, to: Scalar) -> Operand {
        if self.symbols.type_of(a) == to { a } else { self.compute(Rvalue::Unary(Unary::Cast(to), a)) }
    }

    pub(super) fn query(&mut self, query: Query) -> Operand {
        let Self { queries, symbols, prologue, .. } = self;
        *queries.entry(query).or_insert_with(|| symbols.append_to(prologue).compute(Rvalue::Query(query)))
    }

    /// The statements of `body`, whether or not control comes out of them.
    pub(super) fn branch(&mut self, body: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<Block> {
        let outer = std::mem::take(&mut self.block);
        let outcome = body(self);
        let inner = std::mem::replace(&mut self.block, outer);
        match outcome {
            Err(Stop::Error(error)) => Err(Stop::Error(error)),
            _ => Ok(inner),
        }
    }

    pub(super) fn when(&mut self, condition: Operand, body: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        match condition {
            Operand::TRUE => body(self),
            Operand::FALSE => Ok(()),
            _ => {
                let body = self.branch(body)?;
                self.emit(Stmt::when(condition, body));
                Ok(())
            }
        }
    }

    pub(super) fn unless(&mut self, condition: Operand, body: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        let opposite = self.not(condition);
        self.when(opposite, body)
    }

    /// Runs `body` for each index below `len`.
    pub(super) fn for_each_index(
        &mut self,
        len: usize,
        mut body: impl FnMut(&mut Self, Operand) -> Flow<()>,
    ) -> Flow<()> {
        if len <= 4 {
            return (0..len).try_for_each(|index| body(self, Operand::usize(index)));
        }
        let counter = self.symbols.new_mutable(Scalar::USIZE, "e");
        let done = self.symbols.new_label();
        self.emit(Stmt::Assign(counter, Rvalue::Use(Operand::usize(0))));
        let iteration = self.branch(|l| {
            let index = l.compute(Rvalue::Use(Operand::Var(counter)));
            let more = l.binary(Binary::Lt, index, Operand::usize(len));
            let finished = l.not(more);
            l.emit(Stmt::break_if(finished, done));
            body(l, index)?;
            l.emit(Stmt::Assign(counter, Rvalue::Binary(Binary::AddExact, Operand::Var(counter), Operand::usize(1))));
            Ok(())
        })?;
        self.emit(Stmt::Labelled(done, vec![Stmt::Loop(iteration, LoopHint::None)]));
        Ok(())
    }

    pub(super) fn site(&mut self, kind: SiteKind, parts: Vec<Part>) -> usize {
        let (_, file, line) = self.position();
        let column = self.users_frame().map_or(1, |frame| frame.position.column);
        self.shared.sites.push(Site { file, line, column, kind, parts });
        self.shared.sites.len() - 1
    }

    pub(super) fn fault<T>(&mut self, parts: Vec<Part>, values: Vec<Operand>) -> Flow<T> {
        let site = self.site(SiteKind::Panic, parts);
        self.emit(Stmt::Fault(Report { site, values }));
        Err(Stop::Diverged)
    }

    pub(super) fn fault_if(&mut self, condition: Operand, message: &'static str) -> Flow<()> {
        self.when(condition, |l| l.fault(vec![Part::Text(message)], Vec::new()))
    }
}
