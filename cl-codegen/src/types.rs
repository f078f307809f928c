//! Types as they lie in device memory.

use crate::Scalar;
use std::sync::Arc;

/// The declaration of a struct or enum: its names, without the types of its fields.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Adt {
    /// The name, without path or generic arguments.
    pub name: &'static str,
    /// Struct, enum or tuple.
    pub kind: AdtKind,
    /// A struct has one variant. A tuple has none, since its fields go by number.
    pub variants: &'static [Variant],
}

/// What an [`Adt`] declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum AdtKind {
    Struct,
    Enum,
    Tuple,
    /// A struct around one argument, whose value is compiled into the program.
    Specialized,
    /// A struct around one integer, which only atomic operations touch.
    Atomic,
    /// A struct around an array of columns, whose elements also have names such as `x` and `m12`.
    Matrix,
}

/// One variant of an [`Adt`].
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The variant's name, or the struct's.
    pub name: &'static str,
    /// Field names in declaration order; positional fields are `"0"`, `"1"` and so on.
    pub fields: &'static [&'static str],
    /// What `as` gives.
    pub discriminant: i128,
}

impl Adt {
    /// Every tuple.
    pub const TUPLE: &'static Self = &Self { name: "tuple", kind: AdtKind::Tuple, variants: &[] };

    /// `Local`, whose one field refers to the memory.
    pub const LOCAL: &'static Self = &Self {
        name: "Local",
        kind: AdtKind::Struct,
        variants: &[Variant { name: "Local", fields: &["memory"], discriminant: 0 }],
    };
}

/// A type with its layout on the device. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type(Arc<Layout>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Layout {
    kind: TypeKind,
    size: usize,
    align: usize,
    plain: bool,
    never_zero: bool,
}

/// The structure of a [`Type`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// A primitive.
    Scalar(Scalar),
    /// An array: its element and length.
    Array(Type, usize),
    /// A struct, tuple or enum.
    Adt {
        /// Its declaration.
        adt: &'static Adt,
        /// The fields of each variant, in declaration order. Variants overlap in memory.
        variants: Vec<Vec<Field>>,
        /// Where the variant is recorded.
        tag: Tag,
    },
}

/// A field of a [`Type`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// The field's type.
    pub ty: Type,
    /// Bytes from the start of the enclosing value.
    pub offset: usize,
}

/// How a value in memory records its variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tag {
    /// Structs and tuples have one variant.
    None,
    /// The variant's index, as an integer at offset 0.
    Index(Scalar),
    /// The value is one `u32`: zero for variant 0, and the payload of variant 1 otherwise.
    Zero,
}

impl Type {
    fn new(kind: TypeKind, size: usize, align: usize, plain: bool) -> Self {
        Self(Arc::new(Layout { kind, size, align, plain, never_zero: false }))
    }

    /// A primitive.
    pub fn scalar(scalar: Scalar) -> Self {
        let plain = !matches!(scalar, Scalar::Bool | Scalar::Char);
        Self::new(TypeKind::Scalar(scalar), scalar.size(), scalar.size(), plain)
    }

    /// An array.
    pub fn array(element: Self, len: usize) -> Self {
        let size = element.size().saturating_mul(len);
        let align = element.align();
        let plain = element.is_plain();
        Self::new(TypeKind::Array(element, len), size, align, plain)
    }

    /// A struct or tuple, from its fields at their host offsets.
    ///
    /// A `plain` one keeps the host's layout, so that transfers are plain copies. Any other is laid out afresh.
    pub fn record(adt: &'static Adt, fields: Vec<Field>, host_size: usize, plain: bool) -> Self {
        let align = alignment(&fields);
        let (fields, size) = if plain { (fields, host_size) } else { pack(fields.into_iter().map(|f| f.ty), 0) };
        let kind = TypeKind::Adt { adt, variants: vec![fields], tag: Tag::None };
        Self::new(kind, size.next_multiple_of(align), align, plain)
    }

    /// A struct of one `u32` that is never zero, so that an `Option` of it takes four bytes too.
    pub fn never_zero(adt: &'static Adt) -> Self {
        let variants = vec![vec![Field { ty: Self::scalar(Scalar::U32), offset: 0 }]];
        let kind = TypeKind::Adt { adt, variants, tag: Tag::None };
        Self(Arc::new(Layout { kind, size: 4, align: 4, plain: false, never_zero: true }))
    }

    /// An enum, from the field types of each variant. Rust does not reveal an enum's layout, so it gets ours.
    pub fn enumeration(adt: &'static Adt, variants: Vec<Vec<Self>>) -> Self {
        if let [empty, full] = &variants[..]
            && let ([], [payload]) = (&empty[..], &full[..])
            && payload.0.never_zero
        {
            let variants = vec![vec![], vec![Field { ty: payload.clone(), offset: 0 }]];
            return Self::new(TypeKind::Adt { adt, variants, tag: Tag::Zero }, 4, 4, false);
        }
        let tag = if variants.len() <= 256 { Scalar::U8 } else { Scalar::U32 };
        let (variants, ends): (Vec<_>, Vec<_>) = variants.into_iter().map(|fields| pack(fields, tag.size())).unzip();
        let align = variants.iter().map(|fields| alignment(fields)).fold(tag.size(), usize::max);
        let size = ends.into_iter().fold(tag.size(), usize::max).next_multiple_of(align);
        Self::new(TypeKind::Adt { adt, variants, tag: Tag::Index(tag) }, size, align, false)
    }

    /// The type's structure.
    pub fn kind(&self) -> &TypeKind {
        &self.0.kind
    }

    /// Bytes per value on the device. It may be zero.
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// The alignment that the device needs. Rust's `repr(align)` shows in sizes and offsets only.
    pub fn align(&self) -> usize {
        self.0.align
    }

    /// Whether host and device share the layout and every bit pattern is a value.
    pub fn is_plain(&self) -> bool {
        self.0.plain
    }

    /// The fields of a variant; none for a primitive or an array.
    pub fn fields(&self, variant: usize) -> &[Field] {
        match self.kind() {
            TypeKind::Adt { variants, .. } => variants.get(variant).map_or(&[], |fields| fields),
            _ => &[],
        }
    }

    /// The variant that `bytes` hold. A tag out of range, as a data race can leave, reads as the last variant.
    pub fn read_tag(&self, bytes: &[u8]) -> usize {
        let TypeKind::Adt { variants, tag, .. } = self.kind() else { return 0 };
        let word = || u32::from_ne_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as usize;
        let stored = match tag {
            Tag::None => 0,
            Tag::Index(Scalar::U8) => usize::from(bytes[0]),
            Tag::Index(_) | Tag::Zero => word(),
        };
        stored.min(variants.len().saturating_sub(1))
    }

    /// Records the variant in `bytes`. Call it before writing the fields.
    pub fn write_tag(&self, variant: usize, bytes: &mut [u8]) {
        match self.kind() {
            TypeKind::Adt { tag: Tag::Index(Scalar::U8), .. } => bytes[0] = variant as u8,
            TypeKind::Adt { tag: Tag::Index(_) | Tag::Zero, .. } => {
                bytes[..4].copy_from_slice(&(variant as u32).to_ne_bytes());
            }
            _ => {}
        }
    }
}

fn alignment(fields: &[Field]) -> usize {
    fields.iter().map(|field| field.ty.align()).fold(1, usize::max)
}

/// Places fields from `start` on, in rising alignment, which wastes least behind a tag. Returns where they end.
fn pack(types: impl IntoIterator<Item = Type>, start: usize) -> (Vec<Field>, usize) {
    let mut fields: Vec<Field> = types.into_iter().map(|ty| Field { ty, offset: 0 }).collect();
    let mut order: Vec<&mut Field> = fields.iter_mut().collect();
    order.sort_by_key(|field| field.ty.align());
    let mut end = start;
    for field in order {
        field.offset = end.next_multiple_of(field.ty.align());
        end = field.offset.saturating_add(field.ty.size());
    }
    (fields, end)
}
