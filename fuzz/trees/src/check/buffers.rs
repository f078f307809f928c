//! The arguments of a launch on a device. Each slice lies in a longer buffer, between *canaries* that must not change.

use crate::constant::Constant;
use crate::element::{Element, with_element};
use cl_codegen::oracle::Argument;
use cl_codegen::{Input, InputKind};
use cl_runtime::__private::Arguments;
use cl_runtime::{Buffer, DeviceType, Queue, Result, SliceMut};
use std::ops::Range;

/// It is also a valid `bool`.
const CANARY: u8 = 1;
/// How many follow each slice. Those before it are as many as its offset allows.
const CANARIES_AFTER: usize = 64;

/// One input, ready for a launch.
pub trait Resident {
    fn lend(&mut self) -> Result<Box<dyn Loan + '_>>;

    /// The bytes of its whole buffer, if it has one.
    fn download(&mut self) -> Result<Vec<u8>>;
}

pub trait Loan {
    fn bind<'k>(&'k mut self, arguments: &mut Arguments<'k>);
}

pub fn upload(queue: &Queue, input: &Input, element: Element, argument: &Argument) -> Result<Box<dyn Resident>> {
    with_element!(T = element => upload_as::<T>(queue, input, argument))
}

fn upload_as<T: DeviceType>(queue: &Queue, input: &Input, argument: &Argument) -> Result<Box<dyn Resident>> {
    let ty = T::device_type();
    Ok(Box::new(match argument {
        Argument::Value(bytes) => Typed::Value(T::decode(&ty, bytes)),
        Argument::Local(len) => Typed::Local(*len),
        Argument::Slice { bytes, len, offset } => {
            let all = with_canaries(bytes, *offset, ty.size());
            let values: Vec<_> = all.chunks(ty.size()).map(|bytes| T::decode(&ty, bytes)).collect();
            let start = offset / ty.size();
            let is_read_only = matches!(input.kind, InputKind::Slice { writable: false });
            Typed::Memory { memory: (queue.buffer(&values)?, start..start + len), is_read_only }
        }
    }))
}

fn with_canaries(bytes: &[u8], offset: usize, element_size: usize) -> Vec<u8> {
    [&vec![CANARY; offset], bytes, &vec![CANARY; CANARIES_AFTER * element_size]].concat()
}

enum Typed<T, Memory> {
    Value(T),
    Local(usize),
    Memory { memory: Memory, is_read_only: bool },
}

impl<T: DeviceType> Resident for Typed<T, (Buffer<T>, Range<usize>)> {
    fn lend(&mut self) -> Result<Box<dyn Loan + '_>> {
        Ok(Box::new(match self {
            Self::Value(value) => Typed::Value(*value),
            Self::Local(len) => Typed::Local(*len),
            Self::Memory { memory: (buffer, range), is_read_only } => {
                Typed::Memory { memory: buffer.slice_mut(range.clone())?, is_read_only: *is_read_only }
            }
        }))
    }

    fn download(&mut self) -> Result<Vec<u8>> {
        let Self::Memory { memory: (buffer, _), .. } = self else { return Ok(Vec::new()) };
        buffer.take_fault()?;
        let ty = T::device_type();
        let mut bytes = vec![0; buffer.len() * ty.size()];
        for (value, bytes) in buffer.to_vec()?.iter().zip(bytes.chunks_mut(ty.size())) {
            value.encode(&ty, bytes);
        }
        Ok(bytes)
    }
}

impl<T: DeviceType> Loan for Typed<T, SliceMut<'_, T>> {
    fn bind<'k>(&'k mut self, arguments: &mut Arguments<'k>) {
        match self {
            Self::Value(value) => arguments.value(*value),
            Self::Local(len) => arguments.local::<T>(*len),
            Self::Memory { memory, is_read_only: true } => arguments.read(memory),
            Self::Memory { memory, .. } => arguments.write(memory),
        }
    }
}

/// How a whole buffer departs from what it should hold. Without `expected` contents, only its canaries count.
pub fn difference(element: Element, argument: &Argument, expected: Option<&[u8]>, found: &[u8]) -> Option<String> {
    let Argument::Slice { bytes, offset, .. } = argument else { return None };
    let size = element.device_type().size();
    let wanted = with_canaries(expected.unwrap_or(&found[*offset..][..bytes.len()]), *offset, size);
    let numbers = element.numbers();
    let elements = wanted.chunks(size).zip(found.chunks(size)).enumerate();
    for (at, (wanted, found)) in elements.filter(|(_, (wanted, found))| wanted != found) {
        for &(field, ty) in &numbers {
            let bits = field..field + ty.size();
            let [wanted_number, found_number] = [wanted, found].map(|bytes| Constant::read(ty, &bytes[field..]));
            if wanted[bits.clone()] != found[bits] && !(wanted_number.is_nan() && found_number.is_nan()) {
                let index = at as isize - (offset / size) as isize;
                return Some(format!("has {found_number} in place of {wanted_number} at index {index}"));
            }
        }
    }
    None
}
