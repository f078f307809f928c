//! Finds the loads, or the stores, that together cover an aligned *chunk* of a slice.
//!
//! They then use a private array, which one wide load fills before the first of them, or one wide store empties after
//! the last. No jump lies between them, so the wide access touches nothing that they would not have.

use super::small_element;
use super::sums::{Sum, Sums, low_zeros};
use crate::ir::{Address, Binary, Block, Direction, Kernel, MemoryId, Operand, Rvalue, Space, Step, Stmt};
use crate::ir::{WIDE_BYTES, for_each_stmt};
use crate::{Scalar, Type};

/// Returns the number of wide accesses.
pub fn run(kernel: &mut Kernel) -> usize {
    let (zeros, mut body) = (low_zeros(kernel), std::mem::take(&mut kernel.body));
    let merged = visit(kernel, &zeros, &mut body);
    kernel.body = body;
    merged
}

fn visit(kernel: &mut Kernel, zeros: &[u32], block: &mut Block) -> usize {
    let (mut sums, mut search) = (Sums::new(zeros), Search::default());
    for (position, stmt) in block.iter().enumerate() {
        match locate(kernel, &mut sums, position, stmt) {
            Some(access) => search.add(access),
            None => search.pass(stmt),
        }
        sums.pass(kernel, stmt);
    }
    let inner: usize = block.iter_mut().flat_map(Stmt::blocks_mut).map(|inner| visit(kernel, zeros, inner)).sum();
    let mut insertions: Vec<_> = search.complete.iter().map(|group| rewrite(kernel, block, group)).collect();
    // At one place, a store that follows a statement comes before a load that precedes the next.
    insertions.sort_by_key(|(place, direction, _)| (*place, *direction == Direction::Load));
    for (place, _, wide) in insertions.into_iter().rev() {
        block.splice(place..place, wide);
    }
    inner + search.complete.len()
}

struct Access {
    position: usize,
    direction: Direction,
    memory: MemoryId,
    /// The index of the chunk's first element.
    chunk: Sum,
    /// The index that the statement has, and how far that is into the chunk.
    index: (Operand, u64),
    ty: Scalar,
    lane: usize,
}

impl Access {
    fn may_share_chunk(&self, other: &Self) -> bool {
        self.memory == other.memory && (self.chunk == other.chunk || !self.chunk.is_parallel_to(&other.chunk))
    }

    fn shares_lanes(&self, other: &Self) -> bool {
        self.memory == other.memory && self.chunk == other.chunk && self.ty == other.ty
    }
}

fn locate(kernel: &Kernel, sums: &mut Sums, position: usize, stmt: &Stmt) -> Option<Access> {
    let (direction, address) = match stmt {
        Stmt::Assign(_, Rvalue::Load(address)) => (Direction::Load, address),
        Stmt::Store(address, _) => (Direction::Store, address),
        _ => return None,
    };
    let (element, ty) = (small_element(kernel, address)?, kernel.type_at(address));
    let [Step::Index(index), inner @ ..] = &address.path[..] else { return None };
    let (offset, elements, mut chunk) =
        (element.offset_of(inner)?, WIDE_BYTES / element.size(), sums.of(kernel, *index));
    let place = chunk.constant % elements as u64;
    chunk.constant -= place;
    let is_aligned = sums.low_zeros(&chunk) >= elements.ilog2() && offset.is_multiple_of(ty.size());
    let (memory, lane) = (address.memory, (place as usize * element.size() + offset) / ty.size());
    (is_aligned && ty != Scalar::Bool).then_some(Access {
        position,
        direction,
        memory,
        chunk,
        index: (*index, place),
        ty,
        lane,
    })
}

/// Accesses of one chunk in one direction. It is never empty.
struct Group {
    members: Vec<Access>,
    /// A bit for each lane that a member has.
    lanes: u32,
    /// A bit for each lane that has been stored to since the first member.
    stored: u32,
}

#[derive(Default)]
struct Search {
    open: Vec<Group>,
    complete: Vec<Group>,
}

impl Search {
    fn add(&mut self, access: Access) {
        let (bit, stores) = (1 << access.lane, access.direction == Direction::Store);
        self.open.retain_mut(|group| {
            let first = &group.members[0];
            if !first.shares_lanes(&access) {
                return !first.may_share_chunk(&access) || !(stores || first.direction == Direction::Store);
            }
            group.stored |= if stores { bit } else { 0 };
            // Such a load would miss the store, whether loads move up or stores move down.
            stores || group.stored & bit == 0
        });
        let joins =
            |group: &Group| group.members[0].shares_lanes(&access) && group.members[0].direction == access.direction;
        let mut group = match self.open.iter().position(joins) {
            Some(at) => self.open.remove(at),
            None => Group { members: Vec::new(), lanes: 0, stored: if stores { bit } else { 0 } },
        };
        group.lanes |= bit;
        let is_complete = group.lanes.count_ones() as usize * access.ty.size() == WIDE_BYTES;
        if is_complete && stores {
            // Every lane is stored here now, also those that an open group of loads came after.
            self.open.retain(|group| !group.members[0].may_share_chunk(&access));
        }
        group.members.push(access);
        if is_complete { &mut self.complete } else { &mut self.open }.push(group);
    }

    /// Gives up the groups that cannot reach across a statement that is in none.
    fn pass(&mut self, stmt: &Stmt) {
        let mut labels = Vec::new();
        for_each_stmt(std::slice::from_ref(stmt), &mut |stmt| match stmt {
            Stmt::Assign(_, Rvalue::Load(address)) => self.open.retain(|group| {
                group.members[0].memory != address.memory || group.members[0].direction == Direction::Load
            }),
            Stmt::Store(address, _) => self.open.retain(|group| group.members[0].memory != address.memory),
            Stmt::Labelled(label, _) => labels.push(*label),
            Stmt::Break(label) if labels.contains(label) => {}
            Stmt::Assign(..) | Stmt::If(..) => {}
            _ => self.open.clear(),
        });
    }
}

/// Points the members at a private array. Returns the statements that copy it, and where in the block they go.
fn rewrite(kernel: &mut Kernel, block: &mut Block, group: &Group) -> (usize, Direction, Block) {
    let (first, last) = (&group.members[0], &group.members[group.members.len() - 1]);
    let ty = Type::array(Type::scalar(first.ty), WIDE_BYTES / first.ty.size());
    let lanes = kernel.new_memory("lanes".into(), Space::Private, ty);
    for member in &group.members {
        if let Stmt::Assign(_, Rvalue::Load(address)) | Stmt::Store(address, _) = &mut block[member.position] {
            *address = Address { memory: lanes, path: vec![Step::Index(Operand::usize(member.lane))] };
        }
    }
    let (beside, place) = match first.direction {
        Direction::Load => (first, first.position),
        Direction::Store => (last, last.position + 1),
    };
    let (mut wide, (index, into_chunk)) = (Block::new(), beside.index);
    let back = Rvalue::Binary(Binary::SubExact, index, Operand::int(kernel.type_of(index), into_chunk));
    let path = vec![Step::Index(kernel.compute(&mut wide, back))];
    wide.push(Stmt::Wide(first.direction, Address { memory: first.memory, path }, lanes));
    (place, first.direction, wide)
}
