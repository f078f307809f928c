//! The few C functions that generated code calls.

use super::sub_groups;
use super::types::scalar_name;
use crate::ir::Const;
use crate::program::{FAULT_WORDS, LOG_WORDS};
use crate::{Scalar, SubGroupDialect};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    AddOverflows(Scalar),
    SubOverflows(Scalar),
    MulOverflows(Scalar),
    FloatToInt(Scalar, Scalar),
    /// The same to `i8`, for a driver that cannot choose between signed bytes.
    FloatToByte(Scalar),
    /// The same to `u32` or `u64`, with clang for a CPU, which converts only to signed integers in one instruction.
    FloatToUnsignedOnCpu(Scalar, Scalar),
    /// The function of this name that rounds a float to a whole number, by one instruction where a CPU has that.
    Rounding(&'static str, Scalar),
    /// The PTX instruction of this name for two `f32`, in the form that gives NaN if either is one.
    BoundKeepingNan(&'static str),
    /// A float zero that the driver's compiler cannot see to be one.
    Zero(Scalar),
    /// An `int` that NVIDIA's compiler cannot see to have fewer bits.
    Word,
    Fault(Record),
    HasFaulted,
    Print(Record),
    FromHalf,
    ToHalf,
    /// A bit for each lane of a mask of this width.
    LaneBits(usize),
    /// The circular function of this name for a vector of this width, with any mix of angles. It calls the one above.
    OfAngles(&'static str, usize),
    SubGroup(SubGroupDialect, sub_groups::Operation),
    /// On a float of this type, in this address space.
    AddFloat(Scalar, &'static str),
    /// The same for `f64` on a card that has no instruction for it.
    AddDoubleByRetrying(&'static str),
    Atomics64,
    ExtendedAtomics64,
}

/// What a report passes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Record {
    pub values: usize,
    /// The values start with the ids of the item.
    pub names_item: bool,
}

impl Record {
    fn suffix(self) -> String {
        if self.names_item { format!("{}_of_item", self.values - 3) } else { self.values.to_string() }
    }
}

impl Helper {
    pub fn name(self) -> String {
        match self {
            Self::AddOverflows(ty) => format!("add_overflows_{}", ty.rust_name()),
            Self::SubOverflows(ty) => format!("sub_overflows_{}", ty.rust_name()),
            Self::MulOverflows(ty) => format!("mul_overflows_{}", ty.rust_name()),
            Self::FloatToInt(from, to) => format!("cast_{}_to_{}", from.rust_name(), to.rust_name()),
            Self::FloatToByte(from) => Self::FloatToInt(from, Scalar::I8).name(),
            Self::FloatToUnsignedOnCpu(from, to) => Self::FloatToInt(from, to).name(),
            Self::Rounding(function, ty) => format!("{function}_{}", ty.rust_name()),
            Self::BoundKeepingNan(instruction) => format!("{instruction}_keeping_nan"),
            Self::Zero(ty) => format!("zero_{}", ty.rust_name()),
            Self::Word => "word".into(),
            Self::Fault(record) => format!("fault{}", record.suffix()),
            Self::HasFaulted => "has_faulted".into(),
            Self::Print(record) => format!("print{}", record.suffix()),
            Self::FromHalf => "f16_to_f32".into(),
            Self::ToHalf => "f32_to_f16".into(),
            Self::OfAngles(function, _) => format!("{function}_of_lanes"),
            Self::LaneBits(_) => "lane_bits".into(),
            Self::SubGroup(_, operation) => operation.name().into(),
            Self::AddFloat(ty, space) => format!("add_{space}_{}", ty.rust_name()),
            Self::AddDoubleByRetrying(space) => format!("add_{space}_f64"),
            Self::Atomics64 | Self::ExtendedAtomics64 => String::new(),
        }
    }

    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Atomics64 => Some("cl_khr_int64_base_atomics"),
            Self::ExtendedAtomics64 => Some("cl_khr_int64_extended_atomics"),
            _ => None,
        }
    }

    pub fn source(self) -> Option<String> {
        let name = self.name();
        let (head, body) = match self {
            Self::AddOverflows(ty) | Self::SubOverflows(ty) | Self::MulOverflows(ty) => {
                (format!("bool {name}({0} a, {0} b)", scalar_name(ty)), self.overflow_test(ty))
            }
            Self::FloatToInt(from, to) => {
                let from = scalar_name(from);
                let to = scalar_name(to);
                // NVIDIA's saturating conversions do not give 0 for NaN when either side has 64 bits.
                (format!("{to} {name}({from} x)"), vec![format!("return isnan(x) ? ({to})0 : convert_{to}_sat(x);")])
            }
            Self::Word => {
                let body = [r#"__asm__("mov.b32 %0, %0;" : "+r"(x));"#, "return x;"];
                (format!("int {name}(int x)"), body.map(String::from).into())
            }
            Self::FloatToByte(from) => {
                let body = "return convert_char_sat(isnan(x) ? 0 : x);";
                (format!("char {name}({} x)", scalar_name(from)), vec![body.into()])
            }
            Self::FloatToUnsignedOnCpu(from, to) => {
                // The bits of a negative number or a NaN are greater than those of the first number that is too large.
                let (bits, limit) =
                    (scalar_name(from.unsigned()), Const::float(from, 2f64.powi(to.bits() as i32 - 1)).bits);
                let (signed, to) = (if to == Scalar::U32 { "int" } else { "long" }, scalar_name(to));
                let body = vec![
                    format!("if (__builtin_expect(as_{bits}(x) < {limit:#x}UL, 1)) return ({signed})x;"),
                    format!("return isnan(x) ? ({to})0 : convert_{to}_sat(x);"),
                ];
                (format!("{to} {name}({} x)", scalar_name(from)), body)
            }
            Self::Rounding(function, ty) => {
                let suffix = if ty == Scalar::F32 { "f" } else { "" };
                let body = vec![
                    "#if defined(__SSE4_1__) || defined(__aarch64__)".into(),
                    format!("return __builtin_{function}{suffix}(x);"),
                    "#else".into(),
                    format!("return {function}(x);"),
                    "#endif".into(),
                ];
                (format!("{0} {name}({0} x)", scalar_name(ty)), body)
            }
            Self::BoundKeepingNan(instruction) => {
                let ptx = format!(r#"__asm__("{instruction}.NaN.f32 %0, %1, %2;" : "=f"(r) : "f"(a), "f"(b));"#);
                (format!("float {name}(float a, float b)"), vec!["float r;".into(), ptx, "return r;".into()])
            }
            Self::Zero(ty) => (format!("{} {name}(void)", scalar_name(ty)), vec!["return get_work_dim() / 4;".into()]),
            Self::Fault(record) => {
                let mut body =
                    vec!["if (atomic_cmpxchg((volatile global uint*)record, 0u, site + 1u) != 0u) return;".into()];
                body.extend(fill_record(record));
                (format!("void {name}(global ulong* record, uint site{})", parameters(record.values)), body)
            }
            Self::HasFaulted => (
                format!("bool {name}(global ulong* record)"),
                vec!["return atomic_add((volatile global uint*)record, 0u) != 0u;".into()],
            ),
            Self::Print(record) => {
                let count = "(volatile global uint*)printed";
                let room = LOG_WORDS / FAULT_WORDS - 1;
                let mut body = vec![
                    format!("if (atomic_add({count}, 0u) > {room}u) return;"),
                    format!("uint line = atomic_inc({count});"),
                    format!("if (line >= {room}u) return;"),
                    format!("global ulong* record = printed + (line + 1u) * {FAULT_WORDS}u;"),
                    "record[0] = site + 1u;".into(),
                ];
                body.extend(fill_record(record));
                (format!("void {name}(global ulong* printed, uint site{})", parameters(record.values)), body)
            }
            Self::FromHalf => {
                (format!("float {name}(ushort bits)"), vec!["return vload_half(0, (const half*)&bits);".into()])
            }
            Self::ToHalf => {
                let body = ["ushort bits;", "vstore_half_rte(x, 0, (half*)&bits);", "return bits;"];
                (format!("ushort {name}(float x)"), body.map(String::from).into())
            }
            Self::OfAngles(function, width) => {
                let body = vec![
                    format!("if (lane_bits(fabs(x) >= 0x1p22f) == 0u) return {function}(x);"),
                    "#pragma unroll 1".into(),
                    format!("for (int lane = 0; lane < {width}; lane++) x[lane] = {function}(x[lane]);"),
                    "return x;".into(),
                ];
                (format!("float{width} {name}(float{width} x)"), body)
            }
            Self::LaneBits(width) => (format!("uint {name}(int{width} mask)"), lane_bits(width)),
            Self::SubGroup(dialect, operation) => (operation.head(), operation.body(dialect)),
            Self::AddFloat(ty, space) => {
                let float = scalar_name(ty);
                let bits = scalar_name(ty.unsigned());
                let ptx_space = if space == "local" { "shared" } else { space };
                let register = if ty == Scalar::F32 { 'f' } else { 'd' };
                let ptx = format!(
                    r#"__asm__ volatile("atom.{ptx_space}.add.{} %0, [%1], %2;" : "={register}"(old) : "l"((ulong)at), "{register}"(as_{float}(x)) : "memory");"#,
                    ty.rust_name()
                );
                (
                    format!("{bits} {name}(volatile {space} {bits}* at, {bits} x)"),
                    vec![format!("{float} old;"), ptx, format!("return as_{bits}(old);")],
                )
            }
            Self::AddDoubleByRetrying(space) => {
                let body = [
                    "ulong old = *at, seen;",
                    "while ((seen = atom_cmpxchg(at, old, as_ulong(as_double(old) + as_double(x)))) != old) old = seen;",
                    "return old;",
                ];
                (format!("ulong {name}(volatile {space} ulong* at, ulong x)"), body.map(String::from).into())
            }
            Self::Atomics64 | Self::ExtendedAtomics64 => return None,
        };
        Some(format!("static {head}\n{{\n    {}\n}}\n", body.join("\n    ")))
    }

    fn overflow_test(self, ty: Scalar) -> Vec<String> {
        let operator = match self {
            Self::AddOverflows(_) => '+',
            Self::SubOverflows(_) => '-',
            _ => '*',
        };
        if ty.size() < 8 {
            let wide = if ty.is_signed() { "long" } else { "ulong" };
            return vec![format!("{wide} r = ({wide})a {operator} b;"), format!("return r != ({})r;", scalar_name(ty))];
        }
        let test = match (operator, ty.is_signed()) {
            ('+', false) => "r < a",
            ('+', true) => "((a ^ r) & (b ^ r)) < 0",
            ('-', false) => "a < b",
            ('-', true) => "((a ^ b) & (a ^ r)) < 0",
            (_, false) => "mul_hi(a, b) != 0",
            (_, true) => "mul_hi(a, b) != (r >> 63)",
        };
        vec![format!("{0} r = ({0})((ulong)a {operator} (ulong)b);", scalar_name(ty)), format!("return {test};")]
    }
}

/// PoCL's `any` and `all` branch on each pair of lanes, where x86 has one instruction for the whole mask.
fn lane_bits(width: usize) -> Vec<String> {
    let bits_of = |part: &str| format!("__builtin_ia32_movmskps256(as_float8({part}))");
    let on_x86 =
        if width == 16 { format!("{} | {} << 8", bits_of("mask.lo"), bits_of("mask.hi")) } else { bits_of("mask") };
    let each: Vec<String> = (0..width).map(|lane| format!("(mask.s{lane:x} & {})", 1 << lane)).collect();
    let lines =
        ["#ifdef __AVX__", &format!("return {on_x86};"), "#else", &format!("return {};", each.join(" | ")), "#endif"];
    lines.map(String::from).into()
}

fn parameters(values: usize) -> String {
    (0..values).map(|value| format!(", ulong value{value}")).collect()
}

fn fill_record(Record { values, names_item }: Record) -> impl Iterator<Item = String> {
    let item = (0..3).filter(move |_| !names_item).map(|dimension| format!("get_global_id({dimension})"));
    let words = item.chain((0..values).map(|value| format!("value{value}")));
    words.zip(1..).map(|(word, at)| format!("record[{at}] = {word};"))
}
