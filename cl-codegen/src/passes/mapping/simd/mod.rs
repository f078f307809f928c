//! Runs neighbouring items of an `Item` kernel as the lanes of a CPU's vectors, through any branches and loops.
//!
//! The result is a group with a work-item for each lane. All of them take the same way through the code, and a [mask]
//! says which ones count. The emitter writes that group as one work-item, with vectors for the variables that
//! [differ](divergence) between lanes.
//!
//! ```text
//! let mut v = x[i];               let mut v = x[i];
//! if v < 1.0 {                    let active = v < 1.0;
//!     v = exp(v);         =>      if ballot(active) != 0 {
//! }                                   v = select(active, exp(v), v);
//! out[i] = v;                     }
//!                                 out[i] = v;
//! ```

mod access;
mod cost;
mod divergence;
mod mask;
mod patterns;

use super::lanes::answer_queries;
use crate::Scalar;
use crate::analysis::waiting::may_wait;
use crate::ir::{Axis, Binary, Block, Kernel, Label, LoopHint, Operand, Rvalue, Stmt, Summary};
use crate::ir::{redirect_exits, statements};
use crate::plan::LaunchClass;
use crate::profile::{Capabilities, DeviceProfile, Simd};

/// The driver would take too long to build more.
const MAX_STATEMENTS: usize = 6000;
const MAX_BRANCHES: usize = 160;
/// Of all lanes together.
const MAX_PRIVATE_BYTES: u64 = 256 << 10;
/// Without loops an item takes little time, so it takes more of them to outweigh the start of a work-item.
const MORE_ITEMS_WITHOUT_LOOPS: usize = 8;

/// Why the items of a launch do not become vector code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The launch has too few items, or too few along dimension 0.
    SmallLaunch,
    /// The kernel has a reducer.
    Reducer,
    /// It prints.
    Printing,
    /// It has too many statements or branches.
    Length,
    /// Its private arrays are too large to have one for each lane.
    Arrays,
    /// A lane that holds a lock would wait for those that want it.
    Waiting,
    /// It would be slower.
    Cost,
}

/// Decides whether the kernel becomes vector code. Several passes before [`run`] go by that.
pub fn choose(kernel: &mut Kernel, profile: &DeviceProfile) {
    kernel.vector_width = profile.tuning.simd.and_then(|simd| width(kernel, simd, &profile.capabilities).ok());
}

pub fn width(kernel: &Kernel, simd: Simd, capabilities: &Capabilities) -> Result<usize, Obstacle> {
    let summary = Summary::of(&kernel.body);
    let room = capabilities.private_memory.bytes().min(MAX_PRIVATE_BYTES);
    if summary.barriers > 0 || kernel.skips_excess_items {
        Err(Obstacle::Reducer)
    } else if kernel.has_calls() {
        Err(Obstacle::Length)
    } else if summary.reports > summary.faults {
        Err(Obstacle::Printing)
    } else if summary.statements > MAX_STATEMENTS || (branches(kernel) > MAX_BRANCHES && !simd.is_forced) {
        Err(Obstacle::Length)
    } else if kernel.private_bytes() as u64 > room / Simd::MAX_LANES as u64 {
        Err(Obstacle::Arrays)
    } else if may_wait(&kernel.symbols, &kernel.body) {
        Err(Obstacle::Waiting)
    } else if simd.is_forced {
        Ok(simd.lanes)
    } else {
        cost::best_width(kernel, simd.lanes).ok_or(Obstacle::Cost)
    }
}

/// About how many the vector code would have. An access to a slice mostly gets one, for lanes that are not neighbours.
fn branches(kernel: &Kernel) -> usize {
    let accesses_slice =
        |stmt: &Stmt| stmt.address().is_some_and(|address| kernel.symbols.space_of(address).is_global());
    statements(&kernel.body).filter(|stmt| matches!(stmt, Stmt::If(..)) || accesses_slice(stmt)).count()
}

pub fn run(kernel: &mut Kernel, simd: Simd, class: LaunchClass) {
    let Some(lanes) = kernel.vector_width else { return };
    let items = match (class.is_large, kernel.has_loop()) {
        // Each core must get some.
        (false, _) => lanes,
        (true, true) => simd.items,
        (true, false) => simd.items * MORE_ITEMS_WITHOUT_LOOPS,
    };
    loop_over_vectors(kernel, lanes, items);
    mask::apply(kernel, lanes);
    kernel.mapping.group_size = Some([lanes, 1, 1]);
    kernel.mapping.merged = Some([items / lanes, 1, 1]);
}

/// Gives each group a run of `items`, which it takes one vector after another.
fn loop_over_vectors(kernel: &mut Kernel, lanes: usize, items: usize) {
    let mut body = std::mem::take(&mut kernel.body);
    let first = kernel.symbols.new_mutable(Scalar::USIZE, "first");
    let item_end = kernel.symbols.new_label();
    let mut builder = kernel.symbols.append_to(&mut kernel.body);
    let group = builder.query(Axis::GroupId, 0);
    let start = builder.binary(Binary::MulExact, group, Operand::usize(items));
    let size = builder.query(Axis::GlobalSize, 0);
    let left = builder.binary(Binary::SubExact, size, start);
    let count = builder.binary(Binary::Min, left, Operand::usize(items));
    let end = builder.binary(Binary::AddExact, start, count);
    builder.push(Stmt::copy(first, start));

    let mut iteration = Block::new();
    let mut builder = kernel.symbols.append_to(&mut iteration);
    builder.break_unless_less(first.into(), end, Label::EXIT);
    let lane = builder.query(Axis::LocalId, 0);
    let id = builder.binary(Binary::AddExact, first.into(), lane);
    answer_queries(kernel, &mut body, |_, axis, dimension| ((axis, dimension) == (Axis::GlobalId, 0)).then_some(id));
    redirect_exits(&mut body, item_end, |label| (label == Label::EXIT).then(Block::new));
    iteration.push(Stmt::Labelled(item_end, body));
    iteration.push(Stmt::Assign(first, Rvalue::Binary(Binary::AddExact, first.into(), Operand::usize(lanes))));
    kernel.body.push(Stmt::Loop(iteration, LoopHint::UnrollBy(1)));
}
