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
}

type Chunk = (MemoryId, Operand, Scalar, usize);

/// The lanes that are loaded of each vector, as bits.
#[derive(Default)]
pub struct WideLoads(HashMap<Chunk, u8>);

impl WideLoads {
    pub fn plan(kernel: &Kernel) -> Self {
        let mut loads = Self::default();
        for address in statements(&kernel.body).filter_map(Stmt::address) {
            if let Some((chunk, lane)) = locate(&kernel.symbols, address) {
                *loads.0.entry(chunk).or_default() |= 1 << lane.lane;
            }
        }
        loads
    }

    /// The lane to load, if more than half of its vector is used.
    pub fn lane(&self, symbols: &Symbols, address: &Address) -> Option<Lane> {
        let (chunk, lane) = locate(symbols, address)?;
        (2 * self.0.get(&chunk)?.count_ones() as usize > lane.lanes).then_some(lane)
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
    let lane = Lane { chunk: offset / width, lanes: width / scalar.size(), lane: offset % width / scalar.size() };
    (scalar.size() >= 4 && lane.lanes > 1).then_some(((address.memory, *index, scalar, lane.chunk), lane))
}
