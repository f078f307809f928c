//! Finds loads of neighbouring fields of a buffer's element. Each is written as a lane of the same vector load, which
//! the driver then does once.

use crate::ir::{Address, Kernel, MemoryId, Operand, Space, Step, for_each_stmt};
use crate::{Scalar, TypeKind};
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
        for_each_stmt(&kernel.body, &mut |stmt| {
            if let Some((chunk, lane)) = stmt.address().and_then(|address| locate(kernel, address)) {
                *loads.0.entry(chunk).or_default() |= 1 << lane.lane;
            }
        });
        loads
    }

    pub fn lane(&self, kernel: &Kernel, address: &Address) -> Option<Lane> {
        let (chunk, lane) = locate(kernel, address)?;
        (2 * self.0.get(&chunk)?.count_ones() as usize > lane.lanes).then_some(lane)
    }
}

fn locate(kernel: &Kernel, address: &Address) -> Option<(Chunk, Lane)> {
    let (memory, scalar) = (&kernel[address.memory], kernel.type_at(address));
    let (Space::Global { writable: false, .. }, TypeKind::Array(element, _), [Step::Index(index), inner @ ..]) =
        (&memory.space, memory.ty.kind(), &address.path[..])
    else {
        return None;
    };
    let (offset, width) = (element.offset_of(inner)?, 1usize << element.size().trailing_zeros().min(4));
    let lane = Lane { chunk: offset / width, lanes: width / scalar.size(), lane: offset % width / scalar.size() };
    (scalar.size() >= 4 && lane.lanes > 1).then_some(((address.memory, *index, scalar, lane.chunk), lane))
}
