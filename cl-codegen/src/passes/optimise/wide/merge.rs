//! Finds the loads, or the stores, that together cover an aligned *chunk* of a slice.
//!
//! They then use a private array, which one wide load fills before the first of them, or one wide store empties after
//! the last. No jump lies between them, so the wide access touches nothing that they would not have.
//!
//! ```text
//! let a = x[2 * i];                   wide_load(lanes, x[2 * i]);
//! let b = x[2 * i + 1];         =>    let a = lanes[0];
//!                                     let b = lanes[1];
//! ```

use super::small_element;
use crate::analysis::linear::{Sum, Sums, low_zeros};
use crate::ir::WIDE_BYTES;
use crate::ir::{Address, Binary, Block, Direction, Kernel, MemoryId, Operand, Rvalue, Space, Step, Stmt, Symbols};
use crate::{Scalar, Type};

pub fn run(kernel: &mut Kernel) {
    let zeros = low_zeros(kernel);
    visit(&mut kernel.symbols, &zeros, &mut kernel.body);
}

/// The number of wide accesses that the kernel would get.
pub fn count(kernel: &Kernel) -> usize {
    let zeros = low_zeros(kernel);
    let inner_blocks = crate::ir::statements(&kernel.body).flat_map(Stmt::blocks);
    inner_blocks.chain([&kernel.body]).map(|block| complete_groups(&kernel.symbols, &zeros, block).len()).sum()
}

fn visit(symbols: &mut Symbols, zeros: &[u32], block: &mut Block) {
    let groups = complete_groups(symbols, zeros, block);
    for inner in block.iter_mut().flat_map(Stmt::blocks_mut) {
        visit(symbols, zeros, inner);
    }
    let mut insertions: Vec<_> = groups.iter().map(|group| redirect(symbols, block, group)).collect();
    // At one place, a store that follows a statement comes before a load that precedes the next.
    insertions.sort_by_key(|insertion| (insertion.position, insertion.direction == Direction::Load));
    for Insertion { position, stmts, .. } in insertions.into_iter().rev() {
        block.splice(position..position, stmts);
    }
}

fn complete_groups(symbols: &Symbols, zeros: &[u32], block: &[Stmt]) -> Vec<Group> {
    let mut sums = Sums::new(zeros);
    let mut search = Search::default();
    for (position, stmt) in block.iter().enumerate() {
        match Access::of(symbols, &mut sums, position, stmt) {
            Some(access) => search.add(access),
            None => search.step_over(stmt),
        }
        sums.step_over(symbols, stmt);
    }
    search.complete
}

/// A load or a store of one scalar in a chunk.
struct Access {
    /// Of the statement in its block.
    position: usize,
    direction: Direction,
    memory: MemoryId,
    /// The index of the chunk's first element.
    chunk: Sum,
    /// The index that the statement has.
    index: Operand,
    /// How many elements that lies after the chunk's first.
    into_chunk: u64,
    ty: Scalar,
    /// The scalar's place in the chunk.
    lane: usize,
}

impl Access {
    fn of(symbols: &Symbols, sums: &mut Sums, position: usize, stmt: &Stmt) -> Option<Self> {
        let (direction, address) = match stmt {
            Stmt::Assign(_, Rvalue::Load(address)) => (Direction::Load, address),
            Stmt::Store(address, _) => (Direction::Store, address),
            _ => return None,
        };
        let element = small_element(symbols, address)?;
        let [Step::Index(index), inner @ ..] = &address.path[..] else { return None };
        let offset = element.offset_of(inner)?;
        let elements_in_chunk = WIDE_BYTES / element.size();
        let mut chunk = sums.of(symbols, *index);
        let into_chunk = chunk.constant % elements_in_chunk as u64;
        chunk.constant -= into_chunk;

        let ty = symbols.type_at(address);
        let is_aligned = sums.low_zeros(&chunk) >= elements_in_chunk.ilog2() && offset.is_multiple_of(ty.size());
        if !is_aligned || ty == Scalar::Bool {
            return None;
        }
        let lane = (into_chunk as usize * element.size() + offset) / ty.size();
        Some(Self { position, direction, memory: address.memory, chunk, index: *index, into_chunk, ty, lane })
    }

    fn may_share_chunk(&self, other: &Self) -> bool {
        self.memory == other.memory && (self.chunk == other.chunk || !self.chunk.is_parallel_to(&other.chunk))
    }

    fn shares_lanes(&self, other: &Self) -> bool {
        self.memory == other.memory && self.chunk == other.chunk && self.ty == other.ty
    }

    fn is_store(&self) -> bool {
        self.direction == Direction::Store
    }

    fn lane_bit(&self) -> u32 {
        1 << self.lane
    }
}

/// Accesses of one chunk in one direction. It is never empty.
struct Group {
    members: Vec<Access>,
    /// A bit for each lane that has been stored to since the first member.
    stored: u32,
}

impl Group {
    fn first(&self) -> &Access {
        &self.members[0]
    }

    fn is_complete(&self) -> bool {
        let lanes = self.members.iter().fold(0, |lanes, member| lanes | member.lane_bit());
        lanes.count_ones() as usize * self.first().ty.size() == WIDE_BYTES
    }

    /// Notes an access that comes while the group is open. Returns whether the group can still be merged.
    fn survives(&mut self, access: &Access) -> bool {
        if !self.first().shares_lanes(access) {
            let both_load = !access.is_store() && !self.first().is_store();
            return both_load || !self.first().may_share_chunk(access);
        }
        if access.is_store() {
            self.stored |= access.lane_bit();
            return true;
        }
        // Such a load would miss the store, whether loads move up or stores move down.
        self.stored & access.lane_bit() == 0
    }
}

#[derive(Default)]
struct Search {
    open: Vec<Group>,
    complete: Vec<Group>,
}

impl Search {
    fn add(&mut self, access: Access) {
        self.open.retain_mut(|group| group.survives(&access));
        let fits = |group: &Group| group.first().shares_lanes(&access) && group.first().direction == access.direction;
        let mut group = match self.open.iter().position(fits) {
            Some(at) => self.open.remove(at),
            None => Group { members: Vec::new(), stored: if access.is_store() { access.lane_bit() } else { 0 } },
        };
        group.members.push(access);
        if !group.is_complete() {
            self.open.push(group);
            return;
        }
        if group.first().is_store() {
            // Every lane is stored here now, also those that an open group of loads came after.
            self.open.retain(|open| !open.first().may_share_chunk(group.first()));
        }
        self.complete.push(group);
    }

    /// Gives up the groups that cannot reach across a statement that is in none.
    fn step_over(&mut self, stmt: &Stmt) {
        if stmt.exits().next().is_some() || stmt.has_loop() {
            self.open.clear();
        }
        for effects in stmt.with_nested().map(Stmt::effects) {
            self.open.retain(|group| {
                let memory = Some(group.first().memory);
                let conflicts = effects.stores == memory || (effects.loads == memory && group.first().is_store());
                !conflicts && !effects.communicates && !effects.reports
            });
        }
    }
}

/// The statements of a wide access, and where in the block they go.
struct Insertion {
    position: usize,
    direction: Direction,
    stmts: Block,
}

/// Points the members at a private array, and gives the wide access that copies it.
fn redirect(symbols: &mut Symbols, block: &mut Block, group: &Group) -> Insertion {
    let &Access { ty, direction, memory, .. } = group.first();
    let lanes = symbols.new_memory("lanes", Space::Private, Type::array(Type::scalar(ty), WIDE_BYTES / ty.size()));
    for member in &group.members {
        if let Some(address) = block[member.position].address_mut() {
            *address = Address::element(lanes, Operand::usize(member.lane));
        }
    }
    let last = &group.members[group.members.len() - 1];
    let (neighbour, position) = match direction {
        Direction::Load => (group.first(), group.first().position),
        Direction::Store => (last, last.position + 1),
    };
    let mut stmts = Block::new();
    let into_chunk = Operand::int(symbols.type_of(neighbour.index), neighbour.into_chunk);
    let start = symbols.append_to(&mut stmts).binary(Binary::SubExact, neighbour.index, into_chunk);
    stmts.push(Stmt::Wide(direction, Address::element(memory, start), lanes));
    Insertion { position, direction, stmts }
}
