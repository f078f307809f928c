//! Runs several items in one work-item, each in a *lane*.
//!
//! Barriers [cut](cut) the code into *segments*, and each segment becomes a loop over the lanes. The control flow around
//! the segments, the *skeleton*, happens once, so all lanes must agree on it. A value that is the same in all lanes is
//! computed once too. Any other value that a later segment needs is [kept](storage) for each lane.
//!
//! ```text
//! let a = x[lane];                    for each lane { all_a[lane] = x[lane]; }
//! barrier();                    =>
//! out[lane] = a;                      for each lane { out[lane] = all_a[lane]; }
//! ```

mod cut;
mod storage;

use crate::Scalar;
use crate::ir::{Axis, Binary, Block, Builder, Kernel, LoopHint, Operand, Query, Rvalue, Stmt, Symbols, Var};
use crate::ir::{for_each_stmt_mut, rename, rewrite};
use cut::Cut;
use storage::Storage;

/// PoCL 5 vectorises no loop of a kernel's unless it is given a width.
const VECTOR_WIDTH: usize = 16;

pub struct Lanes {
    /// For each dimension, a variable that stands for the lane's position. The body reads it and does not assign it.
    pub ids: [Var; 3],
    pub extent: [usize; 3],
    /// How many lanes along dimension 0 are in use.
    pub count: Operand,
    /// For the loops over the lanes.
    pub hint: LoopHint,
}

impl Lanes {
    pub fn new(symbols: &mut Symbols, extent: [usize; 3]) -> Self {
        let ids = ["lane_x", "lane_y", "lane_z"].map(|name| symbols.new_mutable(Scalar::USIZE, name));
        Self { ids, extent, count: Operand::usize(extent[0]), hint: LoopHint::None }
    }

    pub fn id(&self, dimension: usize) -> Operand {
        if self.extent[dimension] == 1 { Operand::usize(0) } else { self.ids[dimension].into() }
    }

    /// The body for all lanes, without barriers. Before its last barrier, all lanes must take any jump that leaves a
    /// segment, and none may fault.
    pub fn run(&self, symbols: &mut Symbols, mut body: Block) -> Block {
        let cut = Cut::apply(symbols, &mut body, self.ids);
        let storage = Storage::plan(symbols, self, &body, &cut);
        rewrite(&mut body, &mut |stmt, out| match stmt {
            Stmt::Labelled(label, segment) if let Some(&in_lockstep) = cut.segments.get(&label) => {
                let mut loops = Block::new();
                let slot = self.slot(&mut symbols.append_to(&mut loops));
                storage.connect(segment, slot, &mut loops);
                for dimension in 0..3 {
                    loops = self.for_each_lane(symbols, dimension, loops, in_lockstep);
                }
                rename(symbols, &mut loops, |var| cut.per_lane.contains(&var));
                out.append(&mut loops);
            }
            other => out.push(other),
        });
        // Renaming has left each lane's own variables only in the skeleton's conditions, on which all lanes agree.
        rewrite(&mut body, &mut |mut stmt, out| {
            if let Stmt::If(condition, ..) = &mut stmt {
                *condition = storage.in_first_lane(&mut symbols.append_to(out), *condition);
            }
            out.push(stmt);
        });
        body
    }

    /// Like [`run`](Self::run), for a row of items whose ids start at `first` and lie `distance` apart.
    pub fn run_row(&self, kernel: &mut Kernel, mut body: Block, first: Operand, distance: Operand) -> Block {
        answer_queries(kernel, &mut body, |builder, axis, dimension| {
            if (axis, dimension) != (Axis::GlobalId, 0) {
                return None;
            }
            let offset = builder.binary(Binary::MulExact, self.id(0), distance);
            Some(builder.binary(Binary::AddExact, first, offset))
        });
        self.run(&mut kernel.symbols, body)
    }

    /// The lane's place in an array of all.
    fn slot(&self, builder: &mut Builder) -> Operand {
        let row = builder.multiply_add(self.id(2), Operand::usize(self.extent[1]), self.id(1));
        builder.multiply_add(row, Operand::usize(self.extent[0]), self.id(0))
    }

    fn for_each_lane(&self, symbols: &mut Symbols, dimension: usize, mut work: Block, in_lockstep: bool) -> Block {
        let Operand::Var(counter) = self.id(dimension) else { return work };
        let end = if dimension == 0 { self.count } else { Operand::usize(self.extent[dimension]) };
        let is_vector = in_lockstep && dimension == 0 && self.extent[0] >= VECTOR_WIDTH;
        let hint = if is_vector { LoopHint::Vectorise(VECTOR_WIDTH as u32) } else { self.hint };

        let exit = symbols.new_label();
        let mut body = Block::new();
        let mut builder = symbols.append_to(&mut body);
        builder.break_unless_less(counter.into(), end, exit);
        body.append(&mut work);
        body.push(Stmt::Assign(counter, Rvalue::Binary(Binary::AddExact, counter.into(), Operand::usize(1))));
        vec![Stmt::copy(counter, Operand::usize(0)), Stmt::Labelled(exit, vec![Stmt::Loop(body, hint)])]
    }
}

/// Whether a statement holds a barrier, or a way out of itself.
pub fn is_skeleton(stmt: &Stmt) -> bool {
    stmt.has_barrier() || stmt.exits().next().is_some()
}

/// Gives each query about the launch to `answer`, which may compute something else in its place. Reports get the ids
/// of their item, which is no longer the work-item.
pub fn answer_queries(
    Kernel { symbols, mapping, .. }: &mut Kernel,
    body: &mut Block,
    answer: impl Fn(&mut Builder, Axis, u8) -> Option<Operand>,
) {
    rewrite(body, &mut |mut stmt, out| {
        let mut builder = symbols.append_to(out);
        match &mut stmt {
            Stmt::Assign(_, value) => {
                if let Rvalue::Query(Query::Axis(axis, dimension)) = *value
                    && let Some(answered) = answer(&mut builder, axis, dimension)
                {
                    *value = Rvalue::Use(answered);
                }
            }
            Stmt::Fault(report) | Stmt::Report(report) => {
                let item = [0, 1, 2].map(|dimension| {
                    let answered = answer(&mut builder, Axis::GlobalId, dimension);
                    answered.unwrap_or_else(|| builder.query(Axis::GlobalId, dimension))
                });
                report.values.splice(..0, item);
                mapping.reports_name_items = true;
            }
            _ => {}
        }
        out.push(stmt);
    });
}

/// A CPU gains nothing from copies of a loop over lanes.
pub fn keep_skeleton_rolled(body: &mut Block) {
    for_each_stmt_mut(body, &mut |stmt| {
        if let Stmt::Loop(body, hint) = stmt
            && body.iter().any(Stmt::has_barrier)
        {
            *hint = LoopHint::None;
        }
    });
}
