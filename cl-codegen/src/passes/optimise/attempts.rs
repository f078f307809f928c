//! Settles each [attempt](Native::done) at an instruction that only some devices have. It succeeds if the device has
//! the instruction and its demands are proved, and otherwise the library's own code does the work.
//!
//! ```text
//! let done = copy_async(0, tile[4 * i], x[4 * j], 4);     =>    copy_async(16, tile[4 * i], x[4 * j], 4);
//!                                                               let done = true;
//! ```
//!
//! - A copy needs a constant length, and both its ends aligned to a piece.
//! - The lanes that load a fragment read its rows for each other. So the whole sub-group must come with the same place
//!   and stride, and each row must be aligned.

use crate::analysis::linear::{alignment, low_zeros};
use crate::analysis::uniformity::{Control, Uniformity};
use crate::ir::{Address, Block, Kernel, Native, NativeOp, Operand, Stmt, Symbols, WIDE_BYTES};
use crate::plan::LaunchClass;
use crate::profile::Capabilities;

const SMALLEST_PIECE: usize = 4;
/// A longer copy stays a loop.
const MOST_PIECES: usize = 16;

pub fn has_work(kernel: &Kernel) -> bool {
    kernel.natives().any(|native| native.done.is_some())
}

pub fn run(kernel: &mut Kernel, capabilities: &Capabilities, class: LaunchClass) {
    let (zeros, uniformity) = (low_zeros(kernel), Uniformity::in_sub_groups(kernel));
    // Only the kernel's own barriers wait for copies.
    let is_able = capabilities.matrix_units && kernel.grouped && !kernel.is_function();
    let judge = Judge { symbols: &kernel.symbols, zeros, uniformity, is_able, class };
    judge.block(&mut kernel.body, Control::default());
}

struct Judge<'a> {
    symbols: &'a Symbols,
    zeros: Vec<u32>,
    /// Missing unless the group is known to be made of whole sub-groups.
    uniformity: Option<Uniformity>,
    is_able: bool,
    class: LaunchClass,
}

impl Judge<'_> {
    fn block(&self, block: &mut Block, mut control: Control) {
        for mut stmt in std::mem::take(block) {
            let before = control;
            let mut inside = control;
            if let Some(uniformity) = &self.uniformity {
                (inside, control) = (uniformity.inside(&stmt, before), uniformity.after(&stmt, before));
            }
            stmt.blocks_mut().for_each(|inner| self.block(inner, inside));
            match stmt {
                Stmt::Native(native @ Native { done: Some(done), .. }) => {
                    let op = self.settled(&native, before).filter(|_| self.is_able);
                    block.extend(op.map(|op| Stmt::Native(Native { op, done: None, ..native })));
                    block.push(Stmt::copy(done, if op.is_some() { Operand::TRUE } else { Operand::FALSE }));
                }
                other => block.push(other),
            }
        }
    }

    fn settled(&self, native: &Native, control: Control) -> Option<NativeOp> {
        match (native.op, &native.addresses[..], &native.operands[..]) {
            (NativeOp::CopyAsync { .. }, [to, from], &[count]) => {
                self.piece(to, from, count).map(|piece| NativeOp::CopyAsync { piece })
            }
            (NativeOp::LoadFragment(_), [_, first], &[stride, column, row]) => {
                (!control.is_divergent && self.suits_rows(first, [stride, column], row)).then_some(native.op)
            }
            _ => None,
        }
    }

    fn piece(&self, to: &Address, from: &Address, count: Operand) -> Option<usize> {
        let element = self.symbols[from.memory].ty.at(&from.path)?;
        let bytes = usize::try_from(count.positive()?).ok()?.checked_mul(element.size()).filter(|bytes| *bytes > 0)?;
        let mut piece = self.alignment(to).min(self.alignment(from)).min(1 << bytes.trailing_zeros());
        // Any slice starts a whole number of elements into its buffer. So does one that is too short for a wide
        // access, in a launch that counts as aligned.
        if !self.class.aligned || bytes < WIDE_BYTES {
            piece = piece.min(1 << self.symbols[from.memory].ty.element()?.size().trailing_zeros());
        }
        (piece >= SMALLEST_PIECE && bytes / piece <= MOST_PIECES).then_some(piece)
    }

    /// The `steps` move along a row.
    fn suits_rows(&self, first: &Address, steps: [Operand; 2], row: Operand) -> bool {
        let Some(uniformity) = &self.uniformity else { return false };
        let is_shared = first.indices().chain(steps).chain([row]).all(|operand| !uniformity.varies(operand));
        let zeros =
            |step: Operand| step.variable().map(|var| self.zeros[var.0]).or(step.integer().map(i128::trailing_zeros));
        let keep_alignment = steps.into_iter().all(|step| zeros(step) >= Some((WIDE_BYTES / size_of::<u16>()).ilog2()));
        is_shared && keep_alignment && self.alignment(first) == WIDE_BYTES
    }

    fn alignment(&self, address: &Address) -> usize {
        alignment(self.symbols, &self.zeros, address)
    }
}
