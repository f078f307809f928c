//! Matrix units and asynchronous copies, in NVIDIA's PTX.

use super::Emitter;
use crate::Scalar;
use crate::ir::{
    Address, Barrier, FRAGMENT_SHARE, Factors, FragmentLayout, Kernel, Native, NativeOp, Operand, WIDE_BYTES,
};

/// An instruction makes the sums of half a fragment's columns.
const HALVES: usize = 2;

/// It also comes before a work-item's end, since the next group may get the same local memory.
pub const WAIT_FOR_ALL: &str = r#"__asm__ volatile("cp.async.wait_all;" : : : "memory");"#;

pub fn has_async_copies(kernel: &Kernel) -> bool {
    kernel.natives().any(|native| matches!(native.op, NativeOp::CopyAsync { .. }))
}

/// What must come before a barrier of a kernel that has such copies.
pub fn wait_for_copies(barrier: Barrier) -> Option<String> {
    match barrier {
        Barrier::Shuffle(_) | Barrier::Warp(_) | Barrier::Lockstep => None,
        Barrier::ExceptCopies(_, batches) => Some(format!(
            r#"__asm__ volatile("cp.async.commit_group; cp.async.wait_group {batches};" : : : "memory");"#
        )),
        Barrier::Inserted | Barrier::Group(_) | Barrier::Collective(_) => Some(WAIT_FOR_ALL.into()),
    }
}

impl Emitter<'_> {
    pub(super) fn native(&mut self, native: &Native) -> Vec<String> {
        let addresses: Vec<String> = native.addresses.iter().map(|address| self.address(address)).collect();
        match native.op {
            NativeOp::MultiplyAdd(factors) => self.multiply_add(factors, &addresses[0], &native.operands),
            NativeOp::LoadFragment(layout) => {
                let numbers = [0, 1, 2].map(|at| format!("(uint)({})", self.operand(native.operands[at]).0));
                vec![load_fragment(layout, &addresses[0], &addresses[1], numbers)]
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

/// Each lane names 8 elements that lie side by side, and each 8 lanes give one word. A product takes a right factor's words
/// in the order 0, 2, 1, 3, and would have to move them unless they arrive so.
fn load_fragment(layout: FragmentLayout, words: &str, first: &str, [stride, x, y]: [String; 3]) -> String {
    let lane = "((uint)get_local_id(0) & 31u)";
    let (row, column) = match layout.by_lines != layout.is_right {
        true => (format!("({y} + {lane} % 16u)"), format!("({x} + {lane} / 16u * 8u)")),
        false => (format!("({y} + {lane} % 8u + {lane} / 16u * 8u)"), format!("({x} + ({lane} & 8u))")),
    };
    let column = if layout.is_swizzled { format!("({column} ^ {row} % 8u * 8u)") } else { column };
    let address = format!("(uint)(size_t)&{first} + 2u * ({row} * {stride} + {column})");
    let order = if layout.is_right { [0, 2, 1, 3] } else { [0, 1, 2, 3] };
    let outputs = listed(order.into_iter().map(|index| format!(r#""=r"({words}[{index}])"#)));
    let form = if layout.by_lines { "" } else { ".trans" };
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
