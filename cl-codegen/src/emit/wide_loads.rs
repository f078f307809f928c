//! Finds loads of neighbouring fields of a buffer's element. Each is written as a lane of the same vector load, which
//! the driver then does once.

use crate::Scalar;
use crate::ir::{Address, Kernel, MemoryId, Operand, Step, Stmt, Symbols, WIDE_BYTES, statements};
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub struct Lane {
    /// Which vector of the element.
    pub chunk: usize,
    pub lanes: usize,
    pub lane: usize,
    /// The type of the vector's lanes, which is the field's own unless its neighbours have others.
    pub ty: Scalar,
}

/// A vector of an element, with the size of its lanes.
type Chunk = (MemoryId, Operand, usize, usize);

struct Loaded {
    /// A bit for each lane.
    lanes: u8,
    /// The type of the fields, or the unsigned one of their size if they differ.
    ty: Scalar,
}

#[derive(Default)]
pub struct WideLoads(HashMap<Chunk, Loaded>);

impl WideLoads {
    pub fn plan(kernel: &Kernel) -> Self {
        let mut loads = Self::default();
        for address in statements(&kernel.body).filter_map(Stmt::address) {
            if let Some((chunk, Lane { lane, ty, .. })) = locate(&kernel.symbols, address) {
                let loaded = loads.0.entry(chunk).or_insert(Loaded { lanes: 0, ty });
                loaded.lanes |= 1 << lane;
                if loaded.ty != ty {
                    loaded.ty = ty.unsigned();
                }
            }
        }
        loads
    }

    /// The lane to load, if more than half of its vector is used.
    pub fn lane(&self, symbols: &Symbols, address: &Address) -> Option<Lane> {
        let (chunk, lane) = locate(symbols, address)?;
        let loaded = self.0.get(&chunk)?;
        (2 * loaded.lanes.count_ones() as usize > lane.lanes).then_some(Lane { ty: loaded.ty, ..lane })
    }
}

fn locate(symbols: &Symbols, address: &Address) -> Option<(Chunk, Lane)> {
    let memory = &symbols[address.memory];
    let element = memory.ty.element().filter(|_| memory.space.is_global() && memory.space.is_read_only())?;
    let [Step::Index(index), inner @ ..] = &address.path[..] else { return None };
    // The address of a wide access leads to a whole element.
    let scalar = memory.ty.scalar_at(&address.path)?;
    let offset = element.offset_of(inner)?;
    // An element is as aligned as its size allows.
    let width = 1usize << element.size().trailing_zeros().min(WIDE_BYTES.ilog2());
    let lane =
        Lane { chunk: offset / width, lanes: width / scalar.size(), lane: offset % width / scalar.size(), ty: scalar };
    (scalar.size() >= 4 && lane.lanes > 1).then_some(((address.memory, *index, scalar.size(), lane.chunk), lane))
}
