//! Runs a whole group in one work-item, for a driver that would only loop over its work-items anyway.
//!
//! Our loops keep uniform values out of arrays and can go inside the kernel's own, so more of them become vector code.
//! The driver sees no barrier, which spares it the part of its compiler that is slowest and most often wrong.
//!
//! ```text
//! tile[local_id(0)] = 7;                  for each lane { tile[lane] = 7; }
//! barrier();                        =>
//! out[local_id(0)] = tile[0];             for each lane { out[lane] = tile[0]; }
//! ```

use super::lanes::{self, Lanes};
use super::{full_groups, lockstep};
use crate::ir::{AtomicOp, Axis, Block, Builder, Kernel, Operand, Rvalue, Stmt, Symbols, rewrite, statements};
use crate::plan::LaunchClass;
use crate::profile::DeviceProfile;

pub fn run(kernel: &mut Kernel, profile: &DeviceProfile, class: LaunchClass) {
    let size = if kernel.grouped {
        kernel.mapping.group_size
    } else {
        // An `Item` kernel has barriers only for a reducer, and then any size of group will do.
        (class.is_long_row && kernel.skips_excess_items).then_some([profile.tuning.largest_group, 1, 1])
    };
    let room = profile.capabilities.private_memory.bytes();
    if let Some(serial) = size.and_then(|size| serialised(kernel, size, room)) {
        *kernel = serial;
    }
}

/// The kernel for groups of `size`, unless it gains nothing or would need more than `room` bytes of private memory.
fn serialised(kernel: &Kernel, size: [usize; 3], room: u64) -> Option<Kernel> {
    // These exchange values between real work-items.
    if statements(&kernel.body).any(|stmt| matches!(stmt, Stmt::Shuffle(..) | Stmt::Ballot(..) | Stmt::Native(_))) {
        return None;
    }
    let mut kernel = kernel.clone();
    let marked = match kernel.grouped {
        _ if kernel.has_calls() => None,
        true => lockstep::mark(&mut kernel, lockstep::Goal::Vectors),
        false => full_groups::mark(&mut kernel),
    };
    let mut body = marked.unwrap_or_else(|| kernel.body.clone());
    let private_bytes = size.into_iter().fold(kernel.private_bytes(), usize::saturating_mul);
    if !body.iter().any(Stmt::has_barrier) || private_bytes as u64 > room {
        return None;
    }
    kernel.mapping.group_size = Some([1; 3]);
    kernel.mapping.merged = Some(size);

    let lanes = Lanes::new(&mut kernel.symbols, size);
    let grouped = kernel.grouped;
    lanes::answer_queries(&mut kernel, &mut body, |builder, axis, dimension| {
        let lane = lanes.id(dimension.into());
        let extent = Operand::usize(size[usize::from(dimension)]);
        let (groups, offset) = match axis {
            Axis::LocalId => return Some(lane),
            Axis::LocalSize => return Some(extent),
            Axis::GlobalId => (Axis::GroupId, lane),
            Axis::GlobalSize if grouped => (Axis::GroupCount, Operand::usize(0)),
            // An `Item` kernel gets the size of its range as an argument.
            Axis::GlobalSize | Axis::GroupId | Axis::GroupCount => return None,
        };
        let groups = builder.query(groups, dimension);
        Some(builder.multiply_add(groups, extent, offset))
    });
    lanes::keep_skeleton_rolled(&mut body);
    kernel.body = lanes.run(&mut kernel.symbols, body);
    // Only now, since the lanes must be able to see a lock in local memory.
    drop_local_atomics(&mut kernel.symbols, &mut kernel.body);
    (kernel.private_bytes() as u64 <= room).then_some(kernel)
}

/// No other thread sees local memory, so plain loads and stores will do.
fn drop_local_atomics(symbols: &mut Symbols, body: &mut Block) {
    rewrite(body, &mut |stmt, out| match stmt {
        Stmt::Atomic(result, op, address, values)
            if op != AtomicOp::AddFloat && !symbols.space_of(&address).is_global() =>
        {
            let mut builder = symbols.append_to(out);
            let old = builder.load(address.clone());
            let new = updated(&mut builder, op, old, &values);
            out.push(Stmt::Store(address, new));
            out.push(Stmt::copy(result, old));
        }
        other => out.push(other),
    });
}

/// What an atomic operation leaves in memory.
fn updated(builder: &mut Builder, op: AtomicOp, old: Operand, values: &[Operand]) -> Operand {
    match (op.binary(), values) {
        (Some(op), &[value]) => builder.binary(op, old, value),
        (_, &[expected, new]) => {
            let is_expected = builder.equal(old, expected);
            builder.compute(Rvalue::Select(is_expected, new, old))
        }
        (_, &[swapped_in]) => swapped_in,
        _ => old,
    }
}
