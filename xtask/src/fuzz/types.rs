//! The types that a batch uses, and constants of them.

use super::random::Random;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Type {
    Int(Int),
    Float { bits: u32 },
    Bool,
    Char,
    Array(Rc<Type>, usize),
    Record(Rc<Record>),
    Enum(Rc<Enum>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Int {
    pub bits: u32,
    pub signed: bool,
    pointer_sized: bool,
}

/// A struct, a tuple or a variant.
#[derive(PartialEq)]
pub struct Record {
    /// Empty for a tuple.
    pub path: String,
    /// What a constructor adds to the path so that its type is known.
    turbofish: String,
    pub named: bool,
    pub fields: Vec<Type>,
}

#[derive(PartialEq)]
pub struct Enum {
    name: String,
    pub variants: Vec<Record>,
}

impl Int {
    pub const U32: Self = Self { bits: 32, signed: false, pointer_sized: false };
    pub const USIZE: Self = Self { bits: usize::BITS, signed: false, pointer_sized: true };

    pub fn all() -> impl Iterator<Item = Self> {
        let widths = [(8, false), (16, false), (32, false), (64, false), (usize::BITS, true)].into_iter();
        widths.flat_map(|(bits, pointer_sized)| [false, true].map(|signed| Self { bits, signed, pointer_sized }))
    }

    pub fn min(self) -> i128 {
        if self.signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn max(self) -> i128 {
        self.min() + (1 << self.bits) - 1
    }

    /// `wildness` is the percentage of values that are not small.
    pub fn value(self, random: &mut Random, wildness: usize) -> i128 {
        let value = if random.percent(wildness) {
            let near = [self.min(), self.max(), 1 << random.below(self.bits as usize), random.bits().into()];
            random.pick(&near) + random.below(3) as i128 - 1
        } else {
            random.below(9) as i128 - if self.signed { 3 } else { 0 }
        };
        (value - self.min()).rem_euclid(1 << self.bits) + self.min()
    }

    pub fn literal(self, value: i128) -> String {
        if value < 0 { format!("({value}{self})") } else { format!("{value}{self}") }
    }
}

impl Record {
    pub fn field_name(&self, index: usize) -> String {
        if self.named { format!("m{index}") } else { index.to_string() }
    }

    /// The record as a pattern, a type or a declaration, given the text for each field.
    pub fn spelled(&self, path: &str, fields: impl IntoIterator<Item = String>) -> String {
        match (self.named, self.fields.len()) {
            (true, _) => {
                format!("{path} {{ {} }}", list((0..).zip(fields).map(|(at, field)| format!("m{at}: {field}"))))
            }
            (false, 0) => path.to_owned(),
            (false, _) => format!("{path}({})", list(fields)),
        }
    }

    pub fn constructed(&self, field: impl FnMut(&Type) -> String) -> String {
        format!("({})", self.spelled(&format!("{}{}", self.path, self.turbofish), self.fields.iter().map(field)))
    }

    fn declared(&self, name: &str) -> String {
        self.spelled(name, self.fields.iter().map(Type::to_string))
    }
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

impl Type {
    /// Whether indexing and field access can lead from this type to `part`.
    pub fn reaches(&self, part: &Self) -> bool {
        self == part
            || match self {
                Self::Array(element, _) => element.reaches(part),
                Self::Record(record) => record.fields.iter().any(|field| field.reaches(part)),
                _ => false,
            }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Float { .. } | Self::Bool | Self::Char)
    }

    pub fn constant(&self, random: &mut Random, wildness: usize) -> String {
        match self {
            Self::Int(int) => int.literal(int.value(random, wildness)),
            Self::Float { bits } if random.percent(wildness) => match random.below(3) {
                0 => format!("f{bits}::{}", random.pick(&["NAN", "INFINITY", "NEG_INFINITY", "MAX", "MIN_POSITIVE"])),
                1 => format!("({}f{bits})", random.pick(&["-0.0", "1e-40", "2147483648.0", "-2147483649.0", "255.5"])),
                _ => format!("({:e}f{bits})", random.bits() as i64 as f64 / 2f64.powi(random.below(80) as i32 - 2)),
            },
            Self::Float { bits } => format!("({:?}f{bits})", (random.below(100) as f64 - 40.0) / 10.0),
            Self::Bool => random.percent(50).to_string(),
            Self::Char => format!("{:?}", random.pick(&['\0', '7', 'a', 'Z', 'é', 'λ', '\u{d7ff}', char::MAX])),
            Self::Array(element, len) => format!("[{}]", list((0..*len).map(|_| element.constant(random, wildness)))),
            Self::Record(record) => record.constructed(|field| field.constant(random, wildness)),
            Self::Enum(of) => {
                of.variants[random.below(of.variants.len())].constructed(|field| field.constant(random, wildness))
            }
        }
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.signed { 'i' } else { 'u' };
        if self.pointer_sized { write!(f, "{sign}size") } else { write!(f, "{sign}{}", self.bits) }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(int) => write!(f, "{int}"),
            Self::Float { bits } => write!(f, "f{bits}"),
            Self::Bool => f.write_str("bool"),
            Self::Char => f.write_str("char"),
            Self::Array(element, len) => write!(f, "[{element}; {len}]"),
            Self::Record(tuple) if tuple.path.is_empty() => f.write_str(&tuple.declared("")),
            Self::Record(record) => f.write_str(&record.path),
            Self::Enum(of) => f.write_str(&of.name),
        }
    }
}

/// Every scalar type, and compound ones made at random.
pub struct Universe {
    pub types: Vec<Type>,
    pub declarations: String,
}

const DERIVES: &str = "#[device]\n#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, DeviceType)]";

impl Universe {
    pub fn new(random: &mut Random) -> Self {
        let others = [Type::Float { bits: 32 }, Type::Float { bits: 64 }, Type::Bool, Type::Char];
        let mut this = Self { types: Int::all().map(Type::Int).chain(others).collect(), declarations: String::new() };
        let kinds = [
            Self::array,
            Self::array,
            Self::structure,
            Self::tuple,
            Self::option,
            Self::enumeration,
            Self::array,
            Self::result,
            Self::structure,
            Self::enumeration,
            Self::array,
        ];
        for kind in kinds {
            let ty = kind(&mut this, random);
            if !this.types.contains(&ty) {
                this.types.push(ty);
            }
        }
        let fields = this.types.iter().enumerate().map(|(at, ty)| format!("    a{at}: {ty}, b{at}: {ty},\n"));
        let fields: String = fields.collect();
        this.declarations += &format!("#[derive(Clone, Copy, Debug, DeviceType)]\nstruct State {{\n{fields}}}\n");
        this
    }

    /// The fields of `State`, which has two of each type.
    pub fn state_fields(&self) -> impl Iterator<Item = (String, &Type)> {
        self.types.iter().enumerate().flat_map(|(at, ty)| ["a", "b"].map(|side| (format!("{side}{at}"), ty)))
    }

    /// Keeps to small types, since every copy of a value is spelled out in the OpenCL C.
    fn part(&self, random: &mut Random) -> Type {
        fn scalars(ty: &Type) -> usize {
            match ty {
                Type::Array(element, len) => len * scalars(element),
                Type::Record(record) => record.fields.iter().map(scalars).sum(),
                Type::Enum(of) => {
                    1 + of.variants.iter().flat_map(|variant| &variant.fields).map(scalars).sum::<usize>()
                }
                _ => 1,
            }
        }
        let scalar = random.percent(60);
        let fits = |ty: &&Type| if scalar { ty.is_scalar() } else { (2..=5).contains(&scalars(ty)) };
        random.choose(self.types.iter().filter(fits)).unwrap_or(&self.types[0]).clone()
    }

    fn record(&self, random: &mut Random, path: String, fields: usize) -> Record {
        let named = fields > 0 && !path.is_empty() && random.percent(50);
        Record { path, turbofish: String::new(), named, fields: (0..fields).map(|_| self.part(random)).collect() }
    }

    fn array(&mut self, random: &mut Random) -> Type {
        let element = self.part(random);
        let len = if element.is_scalar() { 2 + random.below(5) } else { 1 + random.below(3) };
        Type::Array(element.into(), len)
    }

    fn tuple(&mut self, random: &mut Random) -> Type {
        Type::Record(self.record(random, String::new(), 2).into())
    }

    fn structure(&mut self, random: &mut Random) -> Type {
        let fields = 1 + random.below(3);
        let record = self.record(random, format!("Struct{}", self.types.len()), fields);
        let (repr, end) = (random.pick(&["Rust", "C", "align(16)"]), if record.named { "" } else { ";" });
        self.declarations += &format!("{DERIVES}\n#[repr({repr})]\nstruct {}{end}\n", record.declared(&record.path));
        Type::Record(record.into())
    }

    fn enumeration(&mut self, random: &mut Random) -> Type {
        let name = format!("Enum{}", self.types.len());
        let variant = |at| {
            let fields = random.below(3);
            self.record(random, format!("{name}::Case{at}"), fields)
        };
        let variants: Vec<Record> = (0..3).map(variant).collect();
        let declared = list(variants.iter().enumerate().map(|(at, variant)| variant.declared(&format!("Case{at}"))));
        let repr = random.pick(&["Rust", "C", "u8", "i32"]);
        self.declarations += &format!("{DERIVES}\n#[repr({repr})]\nenum {name} {{ {declared} }}\n");
        Type::Enum(Enum { name, variants }.into())
    }

    fn option(&mut self, random: &mut Random) -> Type {
        std_enum("Option", [("None", None), ("Some", Some(self.part(random)))])
    }

    fn result(&mut self, random: &mut Random) -> Type {
        std_enum("Result", [("Ok", Some(self.part(random))), ("Err", Some(self.part(random)))])
    }
}

fn std_enum(name: &str, variants: [(&str, Option<Type>); 2]) -> Type {
    let arguments = list(variants.iter().filter_map(|(_, field)| field.as_ref()).map(Type::to_string));
    let variant = |(path, field): (&str, Option<Type>)| Record {
        path: path.to_owned(),
        turbofish: format!("::<{arguments}>"),
        named: false,
        fields: Vec::from_iter(field),
    };
    Type::Enum(Enum { name: format!("{name}<{arguments}>"), variants: variants.map(variant).into() }.into())
}
