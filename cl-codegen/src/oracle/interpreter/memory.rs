//! Memory in which every access is checked.

use super::Value;
use crate::ir::{Address, Const, Kernel, MemoryId, Operand, Space, Step, Stmt, statements};
use crate::oracle::Launch;
use crate::{LaunchFacts, Scalar, TypeKind};

/// Fresh local memory may hold anything, and a kernel may read it.
const FRESH: u8 = 0xA5;

/// All memory but the work-items' own.
pub struct Memories {
    /// For each of the kernel's memories.
    areas: Vec<Area>,
    /// Of one work-item.
    pub private_bytes: usize,
}

#[derive(Default)]
struct Area {
    bytes: Vec<u8>,
    /// The number of elements, if the launch gives it.
    len: Option<usize>,
    /// For a private array, where it starts in a work-item's memory. For a slice, where it starts in its buffer.
    start: usize,
}

/// A work-item's private arrays. `None` is a byte that holds nothing yet.
pub type Private = Vec<Option<u8>>;

/// A scalar whose address has been checked.
#[derive(Clone, Copy)]
pub struct Place {
    memory: MemoryId,
    pub offset: usize,
    pub ty: Scalar,
    pub is_private: bool,
}

impl Place {
    /// A scalar this many bytes further on, which is not checked.
    pub fn advanced(self, bytes: usize, ty: Scalar) -> Self {
        Self { offset: self.offset + bytes, ty, ..self }
    }
}

impl Memories {
    pub fn new(kernel: &Kernel, launch: &Launch, items_in_group: usize) -> Self {
        let mut is_used = vec![false; kernel.symbols.memories.len()];
        for effects in statements(&kernel.body).map(Stmt::effects) {
            for memory in effects.loads.into_iter().chain(effects.stores) {
                is_used[memory.0] = true;
            }
        }
        let mut private_bytes = 0;
        let mut areas = Vec::new();
        for (memory, is_used) in kernel.symbols.memories.iter().zip(is_used) {
            let element_size = memory.ty.element().map_or(0, |element| element.size());
            let local = |len: usize| Area { bytes: vec![FRESH; len * element_size], len: Some(len), start: 0 };
            areas.push(match memory.space {
                Space::Global { input, .. } => {
                    let argument = &launch.arguments[input];
                    Area { bytes: argument.bytes().to_vec(), len: Some(launch.len(input)), start: argument.offset() }
                }
                _ if !is_used => Area::default(),
                Space::Private | Space::Borrowed => {
                    let start = private_bytes;
                    private_bytes += memory.ty.size();
                    Area { start, ..Area::default() }
                }
                Space::Constant(ref values) => Area { bytes: table_bytes(values), ..Area::default() },
                Space::Argument(input) => Area { bytes: launch.arguments[input].bytes().to_vec(), ..Area::default() },
                Space::Local => Area { bytes: vec![FRESH; memory.ty.size()], ..Area::default() },
                Space::LocalSizedAtLaunch(input) => local(launch.len(input)),
                Space::Scratch => local(items_in_group),
            });
        }
        Self { areas, private_bytes }
    }

    pub fn start_group(&mut self, kernel: &Kernel) {
        for (area, memory) in self.areas.iter_mut().zip(&kernel.symbols.memories) {
            if memory.space.is_shared() && !memory.space.is_global() {
                area.bytes.fill(FRESH);
            }
        }
    }

    /// The bytes of each input.
    pub fn into_inputs(self, kernel: &Kernel, launch: &Launch) -> Vec<Vec<u8>> {
        let mut inputs: Vec<_> = launch.arguments.iter().map(|argument| argument.bytes().to_vec()).collect();
        for (area, memory) in self.areas.into_iter().zip(&kernel.symbols.memories) {
            if let Space::Global { input, .. } = memory.space {
                inputs[input] = area.bytes;
            }
        }
        inputs
    }

    /// Follows an address, and checks each index. If it stops short of a scalar, the place has the type `u8`.
    pub fn locate(
        &self,
        kernel: &Kernel,
        address: &Address,
        value_of: impl Fn(Operand) -> Value,
    ) -> Result<Place, String> {
        let memory = &kernel.symbols[address.memory];
        let mut outer_len = self.areas[address.memory.0].len;
        let mut ty = &memory.ty;
        let mut offset = 0;
        for step in &address.path {
            match (*step, ty.kind()) {
                (Step::Index(index), TypeKind::Array(element, declared_len)) => {
                    let len = outer_len.take().unwrap_or(*declared_len);
                    let index = value_of(index).ok_or("indexes with an unspecified value")?.integer();
                    if !(0..len as i128).contains(&index) {
                        return Err(format!("goes out of bounds: the len is {len} but the index is {index}"));
                    }
                    offset += index as usize * element.size();
                    ty = element;
                }
                (Step::Field { variant, index }, _) => {
                    let field = &ty.fields(variant)[index];
                    offset += field.offset;
                    ty = &field.ty;
                }
                // A tag comes first.
                _ => {}
            }
        }
        let ty = memory.ty.scalar_at(&address.path).unwrap_or(Scalar::U8);
        Ok(Place { memory: address.memory, offset, ty, is_private: memory.space == Space::Private })
    }

    /// Whether `bytes` from a place in a slice are inside it, and aligned to their number.
    pub fn is_whole_vector(&self, place: Place, bytes: usize) -> bool {
        let area = &self.areas[place.memory.0];
        (area.start + place.offset).is_multiple_of(bytes) && place.offset + bytes <= area.bytes.len()
    }

    pub fn load(&self, place: Place, private: &Private) -> Value {
        let area = &self.areas[place.memory.0];
        let value = if place.is_private {
            let mut bytes = [0; 8];
            for (byte, stored) in bytes.iter_mut().zip(&private[area.start + place.offset..][..place.ty.size()]) {
                *byte = (*stored)?;
            }
            Const::read(place.ty, &bytes)
        } else {
            Const::read(place.ty, &area.bytes[place.offset..])
        };
        Some(if place.ty == Scalar::Bool { Const::bool(value.bits != 0) } else { value })
    }

    pub fn store(&mut self, place: Place, value: Value, private: &mut Private) -> Result<(), String> {
        let area = &mut self.areas[place.memory.0];
        if !place.is_private {
            value.ok_or("stores an unspecified value to shared memory")?.write(&mut area.bytes[place.offset..]);
            return Ok(());
        }
        let mut bytes = [0; 8];
        if let Some(value) = value {
            value.write(&mut bytes);
        }
        for (stored, byte) in private[area.start + place.offset..][..place.ty.size()].iter_mut().zip(bytes) {
            *stored = value.map(|_| byte);
        }
        Ok(())
    }
}

fn table_bytes(values: &[Const]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for value in values {
        let start = bytes.len();
        bytes.resize(start + value.ty.size(), 0);
        value.write(&mut bytes[start..]);
    }
    bytes
}
