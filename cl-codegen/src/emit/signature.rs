//! The kernel's parameters, and the declarations of its memory.

use super::Emitter;
use super::expression::constant;
use super::functions::record_parameter;
use crate::analysis::waiting::has_atomic;
use crate::ir::{Const, Memory, MemoryId, Space, Summary, memories_in};
use crate::{Argument, Scalar, Type, TypeKind};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Signature {
    pub parameters: Vec<String>,
    pub arguments: Vec<Argument>,
    pub prologue: Vec<String>,
    /// The definitions of the tables in constant memory.
    pub constants: Vec<String>,
    constant_bytes: usize,
    /// The contents of the tables that are passed in buffers.
    pub tables: Vec<Vec<u8>>,
    /// The tables and by-value arguments for which there was no room elsewhere.
    pub moved_to_buffers: BTreeSet<MemoryId>,
    pub local_bytes: usize,
    pub parameter_bytes: usize,
}

impl Signature {
    /// Adds a pointer or a number.
    fn add(&mut self, argument: Argument, parameter: String) {
        self.add_value(argument, parameter, size_of::<u64>());
    }

    fn add_value(&mut self, argument: Argument, parameter: String, bytes: usize) {
        self.parameter_bytes += bytes;
        self.arguments.push(argument);
        self.parameters.push(parameter);
    }
}

impl Emitter<'_> {
    pub(super) fn signature(&mut self) -> Signature {
        let symbols = self.symbols;
        let touched = memories_in(&self.kernel.body);
        let exchanges = match self.kernel.vector_width {
            // Lanes exchange values within one work-item.
            Some(_) => self.kernel.body.iter().any(has_atomic),
            None => Summary::of(&self.kernel.body).communications > 0,
        };
        // Buffers and lengths take at most three words each, and a table one. Values share what is left.
        let inputs = symbols.memories.iter().filter(|memory| memory.space.input().is_some()).count();
        let tables = touched.iter().filter(|id| matches!(symbols[**id].space, Space::Constant(_))).count();
        let words = 3 * inputs + tables + 8;
        let mut room = self.profile.capabilities.max_parameter_bytes.saturating_sub(8 * words);
        let mut signature = Signature::default();
        for id in (0..symbols.memories.len()).map(MemoryId) {
            if touched.contains(&id) {
                self.memory(id, exchanges, &mut room, &mut signature);
            }
            if let Some(len) = symbols[id].space.input().map(Argument::Len).filter(|len| self.used.contains(len)) {
                signature.add(len, format!("ulong {}", self.names.beside(symbols, id, "len")));
            }
        }
        for argument in &self.used {
            let parameter = match argument {
                Argument::Extent(dimension) => format!("ulong extent{dimension}"),
                record if let Some(parameter) = record_parameter(*record) => parameter.join(" "),
                _ => continue,
            };
            signature.add(*argument, parameter);
        }
        signature
    }

    fn local_parameter(
        &mut self,
        id: MemoryId,
        element: &Type,
        restrict: &str,
        argument: Argument,
        signature: &mut Signature,
    ) {
        let name = self.names.memory(self.symbols, id);
        let pointer = format!("local {}*", self.types.element(element));
        let may_be_misaligned =
            self.profile.workarounds.pass_local_memory_as_vectors && element.size() != element.align();
        // Native instructions need the alignment of a vector.
        if !may_be_misaligned && self.kernel.natives().next().is_none() {
            return signature.add(argument, format!("{pointer}{restrict} {name}"));
        }
        let base = self.names.beside(self.symbols, id, "base");
        signature.add(argument, format!("local uint4* {base}"));
        signature.prologue.push(format!("    {pointer} {name} = ({pointer}){base};"));
    }

    fn local_array(&mut self, ty: &Type, name: &str, signature: &mut Signature) {
        // Asynchronous copies are fastest where each fills one line of the memory's banks.
        let alignment = if self.has_async_copies { 128 } else { 16 };
        let bytes = ty.size().checked_next_multiple_of(alignment).unwrap_or(usize::MAX);
        signature.local_bytes = signature.local_bytes.saturating_add(bytes);
        let declaration = self.types.declare(ty, name);
        signature.prologue.push(format!("    local {declaration} __attribute__((aligned({alignment})));"));
    }

    /// A table goes into constant memory while there is room, and otherwise into a buffer.
    fn table(&mut self, id: MemoryId, name: &str, values: &[Const], signature: &mut Signature) {
        let ty = &self.symbols[id].ty;
        let capabilities = &self.profile.capabilities;
        let constant_bytes = signature.constant_bytes + ty.size().next_multiple_of(16);
        if constant_bytes <= capabilities.max_constant_bytes
            && signature.constants.len() < capabilities.max_constant_tables
        {
            let declaration = self.types.declare(ty, name);
            signature.constants.push(format!("constant {declaration} = {};\n", initialiser(ty, values)));
            signature.constant_bytes = constant_bytes;
            return;
        }
        let element = self.types.element(ty.element().unwrap_or(ty));
        signature.add(Argument::Table(signature.tables.len()), format!("global const {element}* restrict {name}"));
        signature.tables.push(device_bytes(values));
        signature.moved_to_buffers.insert(id);
    }

    /// LLVM takes a call to be unreachable if it is given a value that was never stored. So where there are functions,
    /// holes are zeros.
    pub(super) fn private_array(&mut self, id: MemoryId) -> String {
        let Memory { ty, has_holes, .. } = &self.symbols[id];
        let name = self.names.memory(self.symbols, id);
        let has_functions = self.kernel.is_function() || !self.callees.is_empty();
        format!("    {}{};", self.types.declare(ty, &name), if *has_holes && has_functions { " = {0}" } else { "" })
    }

    fn memory(&mut self, id: MemoryId, exchanges: bool, room: &mut usize, signature: &mut Signature) {
        let Memory { space, ty, .. } = &self.symbols[id];
        let name = self.names.memory(self.symbols, id);
        let element = ty.element().unwrap_or(ty);
        // `restrict` would let the driver keep a value across a barrier, though another work-item has changed it.
        let unshared = if exchanges { "" } else { " restrict" };
        match *space {
            Space::Private if let Some(width) = self.kernel.vector_width => {
                let declaration = self.types.declare(ty, &name);
                signature.prologue.push(format!("    {declaration}[{width}] __attribute__((aligned(128)));"));
            }
            Space::Private | Space::Borrowed => signature.prologue.push(self.private_array(id)),
            Space::Local if self.profile.workarounds.pass_local_arrays => {
                let scratch = Argument::Scratch { bytes: ty.size(), per_item: false };
                self.local_parameter(id, element, unshared, scratch, signature);
            }
            Space::Local => self.local_array(ty, &name, signature),
            Space::Scratch if let Some((_, group)) = self.declared_locals.zip(self.kernel.mapping.group_size) => {
                self.local_array(&Type::array(element.clone(), group.iter().product()), &name, signature);
            }
            Space::LocalSizedAtLaunch(input)
                if let Some(len) = self.declared_locals.and_then(|lens| lens.of(input)) =>
            {
                self.local_array(&Type::array(element.clone(), len.max(1)), &name, signature);
            }
            Space::Scratch => {
                let scratch = Argument::Scratch { bytes: element.size(), per_item: true };
                self.local_parameter(id, element, unshared, scratch, signature);
            }
            Space::LocalSizedAtLaunch(input) => {
                self.local_parameter(id, element, unshared, Argument::Local(input), signature)
            }
            Space::Constant(ref values) => self.table(id, &name, values, signature),
            Space::Global { input, writable } => {
                let [base, offset] = ["base", "offset"].map(|prefix| self.names.beside(self.symbols, id, prefix));
                let pointer =
                    format!("global {}{}*", if writable { "" } else { "const " }, self.types.element(element));
                let restrict = if writable { unshared } else { " restrict" };
                if self.no_offsets {
                    return signature.add(Argument::Memory(input), format!("{pointer}{restrict} {name}"));
                }
                signature.add(Argument::Memory(input), format!("{pointer}{restrict} {base}"));
                signature.add(Argument::Offset(input), format!("ulong {offset}"));
                signature.prologue.push(format!("    {pointer} {name} = {base} + {offset};"));
            }
            Space::Argument(input) => {
                let c_type = match ty.kind() {
                    TypeKind::Array(..) => self.types.wrapped(ty),
                    _ => self.types.declare(ty, "").trim_end().into(),
                };
                if ty.size() <= (*room).max(24) {
                    *room = room.saturating_sub(ty.size());
                    signature.add_value(Argument::Value(input), format!("{c_type} {name}"), ty.size());
                } else {
                    let base = self.names.beside(self.symbols, id, "base");
                    signature.add(Argument::ValueBuffer(input), format!("global const {c_type}* restrict {base}"));
                    signature.prologue.push(format!("    #define {name} (*{base})"));
                    signature.moved_to_buffers.insert(id);
                }
            }
        }
    }
}

fn device_bytes(values: &[Const]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for value in values {
        let start = bytes.len();
        bytes.resize(start + value.ty.size(), 0);
        value.write(&mut bytes[start..]);
    }
    bytes
}

fn initialiser(ty: &Type, values: &[Const]) -> String {
    match (ty.kind(), values) {
        (TypeKind::Array(element, len), _) => {
            let rows: Vec<String> = values.chunks(values.len() / len).map(|row| initialiser(element, row)).collect();
            format!("{{{}}}", rows.chunks(8).map(|line| line.join(", ")).collect::<Vec<_>>().join(",\n    "))
        }
        // `as_float` is not a constant expression, and nor is NVIDIA's `INFINITY`.
        (TypeKind::Scalar(Scalar::F32 | Scalar::F64), [value]) if !value.real().is_finite() => {
            let sign = if value.real().is_sign_negative() { "-" } else { "" };
            format!("{sign}{}", if value.real().is_nan() { "__builtin_nanf(\"\")" } else { "__builtin_inff()" })
        }
        _ => values.iter().map(|value| constant(*value).0).collect(),
    }
}
