//! C types with the layouts of [`Type`]s. Padding is explicit, and the device's compiler confirms every offset.

use super::names::ascii;
use crate::{Adt, AdtKind, Field, Scalar, Tag, Type, TypeKind};
use std::collections::HashMap;

pub struct Types {
    has_fp64: bool,
    uses_fp64: bool,
    names: HashMap<Type, String>,
    counts: HashMap<String, usize>,
    pub definitions: Vec<String>,
}

pub fn scalar_name(ty: Scalar) -> &'static str {
    match ty {
        Scalar::Bool => "bool",
        Scalar::I8 => "char",
        Scalar::I16 => "short",
        Scalar::I32 => "int",
        Scalar::I64 => "long",
        Scalar::U8 => "uchar",
        Scalar::U16 => "ushort",
        Scalar::U32 | Scalar::Char => "uint",
        Scalar::U64 => "ulong",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}

/// The member of a C struct for a field. The number keeps it unique where spelling in ASCII might not.
pub fn field_name(adt: &Adt, variant: usize, index: usize) -> String {
    match adt.variants.get(variant).map(|variant| variant.fields[index]) {
        Some(name) if name.is_ascii() => format!("f_{name}"),
        Some(name) => format!("f{index}_{}", ascii(name)),
        None => format!("f_{index}"),
    }
}

pub fn variant_name(adt: &Adt, variant: usize) -> String {
    format!("as{variant}_{}", ascii(adt.variants[variant].name))
}

impl Types {
    pub fn new(has_fp64: bool) -> Self {
        Self { has_fp64, uses_fp64: false, names: HashMap::new(), counts: HashMap::new(), definitions: Vec::new() }
    }

    pub fn uses_fp64(&self) -> bool {
        self.uses_fp64
    }

    /// The type of a variable.
    pub fn scalar(&mut self, ty: Scalar) -> &'static str {
        self.uses_fp64 |= ty == Scalar::F64;
        scalar_name(ty)
    }

    /// Declares `name`, which may be any declarator, as a value in memory.
    pub fn declare(&mut self, ty: &Type, name: &str) -> String {
        match ty.kind() {
            TypeKind::Scalar(Scalar::Bool) => format!("uchar {name}"),
            // A field that the kernel never touches must not keep it off such a device.
            TypeKind::Scalar(Scalar::F64) if !self.has_fp64 => format!("ulong {name}"),
            TypeKind::Scalar(scalar) => format!("{} {name}", self.scalar(*scalar)),
            TypeKind::Array(element, len) => self.declare(element, &format!("{name}[{len}]")),
            TypeKind::Adt { adt, variants, tag } => format!("{} {name}", self.define(ty, adt, variants, *tag)),
        }
    }

    /// A name for the element type of a buffer. Buffers start well aligned, so an element is as aligned as its size
    /// allows, and saying so lets the driver merge the loads of its fields.
    pub fn element(&mut self, ty: &Type) -> String {
        let align = 1 << ty.size().trailing_zeros().min(4);
        if align <= ty.align() && !matches!(ty.kind(), TypeKind::Array(..)) {
            return self.declare(ty, "").trim_end().into();
        }
        let key = Type::array(ty.clone(), 0);
        if !self.names.contains_key(&key) {
            let name = self.unique("E", if let TypeKind::Adt { adt, .. } = ty.kind() { adt.name } else { "array" });
            let declaration = self.declare(ty, &name);
            self.definitions.push(format!("typedef {declaration} __attribute__((aligned({align})));\n"));
            self.names.insert(key.clone(), name);
        }
        self.names[&key].clone()
    }

    /// C passes an array by value only inside a struct.
    pub fn wrapped(&mut self, ty: &Type) -> String {
        let name = self.unique("A", "array");
        let member = self.declare(ty, "elements");
        self.definitions.push(format!("typedef struct {{ {member}; }} {name};\n"));
        name
    }

    fn unique(&mut self, prefix: &str, name: &str) -> String {
        let name = ascii(name);
        let count = self.counts.entry(format!("{prefix}{name}")).or_default();
        *count += 1;
        if *count == 1 { format!("{prefix}_{name}") } else { format!("{prefix}{count}_{name}") }
    }

    fn define(&mut self, ty: &Type, adt: &Adt, variants: &[Vec<Field>], tag: Tag) -> String {
        if let Some(name) = self.names.get(ty) {
            return name.clone();
        }
        let mut members = Vec::new();
        let mut offsets = Vec::new();
        for (variant, fields) in variants.iter().enumerate() {
            let inner = self.members(adt, variant, fields, ty.size());
            let prefix =
                if adt.kind == AdtKind::Enum { format!("{}.", variant_name(adt, variant)) } else { String::new() };
            let sized = fields.iter().enumerate().filter(|(_, field)| field.ty.size() > 0);
            let before = offsets.len();
            offsets
                .extend(sized.map(|(index, field)| (prefix.clone() + &field_name(adt, variant, index), field.offset)));
            match tag {
                Tag::None => members = inner,
                _ if offsets.len() == before => {}
                _ => members.push(format!("struct {{ {} }} {};", inner.join(" "), variant_name(adt, variant))),
            }
        }
        match tag {
            Tag::None => {}
            Tag::Zero => members.insert(0, "uint tag;".into()),
            Tag::Index(scalar) => members.insert(0, format!("{} tag;", scalar_name(scalar))),
        }
        let name = self.unique("S", adt.name);
        let keyword = if tag == Tag::None { "struct" } else { "union" };
        let mut text = format!("typedef {keyword} {{\n    {}\n}} {name};\n", members.join("\n    "));
        text += &format!("typedef char layout_of_{name}[sizeof({name}) == {} ? 1 : -1];\n", ty.size());
        for (path, offset) in offsets.into_iter().filter(|(_, offset)| *offset > 0) {
            let check = format!("layout_of_{name}_{}", ascii(&path));
            text += &format!("typedef char {check}[__builtin_offsetof({name}, {path}) == {offset} ? 1 : -1];\n");
        }
        self.definitions.push(text);
        self.names.insert(ty.clone(), name.clone());
        name
    }

    fn members(&mut self, adt: &Adt, variant: usize, fields: &[Field], size: usize) -> Vec<String> {
        let mut order: Vec<_> = fields.iter().enumerate().filter(|(_, field)| field.ty.size() > 0).collect();
        order.sort_by_key(|(_, field)| field.offset);
        let padding = |from: usize, to: usize| (to > from).then(|| format!("uchar pad{from}[{}];", to - from));
        let mut members = Vec::new();
        let mut end = 0;
        for (index, field) in order {
            members.extend(padding(end, field.offset));
            members.push(self.declare(&field.ty, &field_name(adt, variant, index)) + ";");
            end = field.offset + field.ty.size();
        }
        members.extend(padding(end, size));
        members
    }
}
