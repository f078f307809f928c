//! Matrix units and asynchronous copies, in NVIDIA's PTX.

use super::Emitter;
use crate::Scalar;
use crate::ir::{Address, Barrier, FRAGMENT_SHARE, Factors, Kernel, Native, NativeOp, Operand, WIDE_BYTES};

/// An instruction makes the sums of half a fragment's columns.
const HALVES: usize = 2;

pub fn has_async_copies(kernel: &Kernel) -> bool {
    kernel.natives().any(|native| matches!(native.op, NativeOp::CopyAsync { .. }))
}

/// What must come before a barrier of a kernel that has such copies.
pub fn wait_for_copies(barrier: Barrier) -> Option<String> {
    let instructions = match barrier {
        Barrier::Shuffle(_) | Barrier::Lockstep => return None,
        Barrier::ExceptCopies(_, batches) => format!("cp.async.commit_group; cp.async.wait_group {batches};"),
        Barrier::Inserted | Barrier::Group(_) | Barrier::Collective(_) | Barrier::Warp(_) => {
            "cp.async.wait_all;".into()
        }
    };
    Some(format!(r#"__asm__ volatile("{instructions}" : : : "memory");"#))
}

impl Emitter<'_> {
    pub(super) fn native(&mut self, native: &Native) -> Vec<String> {
        let addresses: Vec<String> = native.addresses.iter().map(|address| self.address(address)).collect();
        match native.op {
            NativeOp::MultiplyAdd(factors) => self.multiply_add(factors, &addresses[0], &native.operands),
            NativeOp::LoadFragment { by_lines } => {
                vec![load_fragment(by_lines, &addresses[0], &addresses[1], &self.operand(native.operands[0]).0)]
            }
            NativeOp::CopyAsync { piece } => {
                let offsets = (0..self.bytes_copied(&native.addresses[1], native.operands[0])).step_by(piece);
                vec![copy_async(piece, offsets, &addresses[0], &addresses[1])]
            }
        }
    }

    fn bytes_copied(&self, from: &Address, count: Operand) -> usize {
        let element = self.symbols[from.memory].ty.at(&from.path).expect("the verifier has followed the path");
        element.size() * count.integer().expect("`attempts` takes only constants") as usize
    }

    fn multiply_add(&mut self, factors: Factors, sums: &str, words: &[Operand]) -> Vec<String> {
        // The second number is how many words of the left factor one instruction takes.
        let (shape, taken) = match factors {
            Factors::F16 => ("m16n8k16.row.col.f32.f16.f16.f32", 4),
            Factors::Bf16 => ("m16n8k16.row.col.f32.bf16.bf16.f32", 4),
            Factors::Tf32 => ("m16n8k8.row.col.f32.tf32.tf32.f32", 4),
            Factors::I8 => ("m16n8k16.row.col.s32.s8.s8.s32", 2),
            Factors::F64 => ("m16n8k8.row.col.f64.f64.f64.f64", 4),
        };
        let words: Vec<String> = words.iter().map(|word| self.operand(*word).0).collect();
        let (left, right) = words.split_at(factors.words());
        let outputs = FRAGMENT_SHARE / HALVES;
        let (d, a) = (placeholders(0, outputs), placeholders(outputs, taken));
        let b = placeholders(outputs + taken, taken / HALVES);
        let (sum_kind, word_kind) = (register_kind(factors.sum_type()), register_kind(factors.word_type()));

        let mut lines = Vec::new();
        for (left, right) in left.chunks(taken).zip(right.chunks(taken)) {
            for half in 0..HALVES {
                let sums = (half * outputs..).take(outputs).map(|index| format!(r#""+{sum_kind}"({sums}[{index}])"#));
                let words = left.iter().chain(right.iter().skip(half).step_by(HALVES));
                let (sums, words) = (listed(sums), listed(words.map(|word| format!(r#""{word_kind}"({word})"#))));
                lines.push(format!(
                    r#"__asm__ volatile("mma.sync.aligned.{shape} {d}, {a}, {b}, {d};" : {sums} : {words});"#
                ));
            }
        }
        lines
    }
}

/// Each lane names 8 elements that lie side by side. The lanes' four groups of 8 give one word each.
fn load_fragment(by_lines: bool, words: &str, first: &str, stride: &str) -> String {
    let lane = "((uint)get_local_id(0) & 31u)";
    let (form, row, column) = match by_lines {
        true => ("", format!("{lane} % 16u"), format!("{lane} / 16u * 8u")),
        false => (".trans", format!("{lane} % 8u + {lane} / 16u * 8u"), format!("({lane} & 8u)")),
    };
    let address = format!("(uint)(size_t)(&{first} + (int)(({row}) * (uint)({stride}) + {column}))");
    let outputs = listed((0..4).map(|index| format!(r#""=r"({words}[{index}])"#)));
    let instruction = format!("ldmatrix.sync.aligned.m8n8.x4{form}.shared.b16 {}, [%4];", placeholders(0, 4));
    format!(r#"__asm__ volatile("{instruction}" : {outputs} : "r"({address}) : "memory");"#)
}

fn copy_async(piece: usize, offsets: impl Iterator<Item = usize>, to: &str, from: &str) -> String {
    // Only the widest pieces can pass by the first level of the cache.
    let cache = if piece == WIDE_BYTES { "cg" } else { "ca" };
    let copies: Vec<_> = offsets
        .map(|offset| format!("cp.async.{cache}.shared.global [%0+{offset}], [%1+{offset}], {piece};"))
        .collect();
    format!(r#"__asm__ volatile("{}" : : "r"((uint)(size_t)&{to}), "l"(&{from}) : "memory");"#, copies.join(" "))
}

fn register_kind(ty: Scalar) -> char {
    match ty {
        Scalar::F32 => 'f',
        Scalar::F64 => 'd',
        _ => 'r',
    }
}

fn placeholders(first: usize, count: usize) -> String {
    format!("{{{}}}", listed((first..first + count).map(|number| format!("%{number}"))))
}

fn listed(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}
