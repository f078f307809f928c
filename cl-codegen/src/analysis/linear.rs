//! Integers as sums of unknown terms and a constant, which shows how far apart two indices are, and how aligned.
//!
//! These sums hold modulo the size of their type, and need no ranges. Those of [`polynomial`](super::polynomial) hold
//! as whole numbers, which a comparison needs.

use crate::Scalar;
use crate::ir::{Address, Binary, Kernel, Operand, Rvalue, Step, Stmt, Symbols, Unary, Var, WIDE_BYTES, statements};
use std::collections::{BTreeMap, HashMap};

/// No alignment needs more low bits than this to be zero. Every integer type has more.
const MAX_ZEROS: u32 = WIDE_BYTES.ilog2();
const MAX_TERMS: usize = 8;

/// It holds modulo the size of its type.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sum {
    ty: Scalar,
    /// The coefficient of each term, by its number.
    terms: BTreeMap<usize, u64>,
    pub constant: u64,
}

impl Sum {
    /// Whether the two differ only in their constants.
    pub fn is_parallel_to(&self, other: &Self) -> bool {
        self.ty == other.ty && self.terms == other.terms
    }

    fn of_constant(ty: Scalar, constant: u64) -> Self {
        Self { ty, terms: BTreeMap::new(), constant: constant & mask(ty) }
    }

    /// `self + times * other`.
    fn plus(mut self, other: &Self, times: u64) -> Self {
        let mask = mask(self.ty);
        let add = |total: &mut u64, value: u64| *total = total.wrapping_add(value.wrapping_mul(times)) & mask;
        add(&mut self.constant, other.constant);
        for (term, coefficient) in &other.terms {
            add(self.terms.entry(*term).or_default(), *coefficient);
        }
        self.terms.retain(|_, coefficient| *coefficient != 0);
        self
    }

    fn times(&self, factor: u64) -> Self {
        Self::of_constant(self.ty, 0).plus(self, factor)
    }
}

fn mask(ty: Scalar) -> u64 {
    u64::MAX >> (64 - 8 * ty.size())
}

fn is_integer(ty: Scalar) -> bool {
    !ty.is_float() && ty != Scalar::Bool
}

/// For each variable, how many low bits are zero in every value that it gets.
pub fn low_zeros(kernel: &Kernel) -> Vec<u32> {
    let at_most = |ty| if is_integer(ty) { MAX_ZEROS } else { 0 };
    let mut zeros: Vec<_> = kernel.symbols.vars.iter().map(|var| at_most(var.ty)).collect();
    while lower_estimates(&kernel.body, &mut zeros) {}
    zeros
}

/// The largest power of two, up to [`WIDE_BYTES`], that always divides an address's offset in its memory.
pub fn alignment(symbols: &Symbols, zeros: &[u32], address: &Address) -> usize {
    let (mut least_zeros, mut fixed_offset) = (MAX_ZEROS, 0usize);
    for (depth, step) in address.path.iter().enumerate() {
        let Some(outer) = symbols[address.memory].ty.at(&address.path[..depth]) else { return 1 };
        let size = outer.element().map_or(0, |element| element.size());
        match *step {
            Step::Index(Operand::Var(var)) => least_zeros = least_zeros.min(zeros[var.0] + size.trailing_zeros()),
            Step::Index(Operand::Const(index)) => {
                fixed_offset = fixed_offset.wrapping_add(size.wrapping_mul(index.bits as usize))
            }
            Step::Field { variant, index } => {
                fixed_offset = fixed_offset.wrapping_add(outer.fields(variant)[index].offset)
            }
            Step::Tag => {}
        }
    }
    1 << least_zeros.min(fixed_offset.trailing_zeros())
}

/// Returns whether any assignment showed an estimate to be too high.
fn lower_estimates(body: &[Stmt], zeros: &mut [u32]) -> bool {
    let mut changed = false;
    for stmt in statements(body) {
        let Some(var) = stmt.target() else { continue };
        let of = |operand: Operand| match operand {
            Operand::Var(var) => zeros[var.0],
            Operand::Const(_) => operand.integer().map_or(0, i128::trailing_zeros),
        };
        let found = if let Stmt::Assign(_, value) = stmt { zeros_of(value, of) } else { 0 };
        if found < zeros[var.0] {
            zeros[var.0] = found;
            changed = true;
        }
    }
    changed
}

fn zeros_of(value: &Rvalue, of: impl Fn(Operand) -> u32) -> u32 {
    use Binary::*;
    match *value {
        Rvalue::Use(a) | Rvalue::Unary(Unary::Cast(_), a) => of(a),
        Rvalue::Select(_, a, b) => of(a).min(of(b)),
        Rvalue::Binary(op, a, b) => match op {
            Add | AddExact | Sub | SubExact | Or | Xor | Min | Max | Rem => of(a).min(of(b)),
            Mul | MulExact => of(a) + of(b),
            And => of(a).max(of(b)),
            Shl => of(a) + b.integer().unwrap_or(0) as u32,
            _ => 0,
        },
        _ => 0,
    }
}

/// What the variables hold at a point in one block.
pub struct Sums<'a> {
    zeros: &'a [u32],
    held: HashMap<Var, Sum>,
    /// The low zeros of each term.
    terms: Vec<u32>,
    /// What stands for a sum once it is cast to a type.
    casts: HashMap<(Sum, Scalar), Sum>,
}

impl<'a> Sums<'a> {
    pub fn new(zeros: &'a [u32]) -> Self {
        Self { zeros, held: HashMap::new(), terms: Vec::new(), casts: HashMap::new() }
    }

    /// The operand must be an integer.
    pub fn of(&mut self, symbols: &Symbols, operand: Operand) -> Sum {
        let var = match operand {
            Operand::Const(value) => return Sum::of_constant(value.ty, value.integer() as u64),
            Operand::Var(var) => var,
        };
        let sum = self.held.get(&var).cloned().unwrap_or_else(|| self.unknown(symbols[var].ty, self.zeros[var.0]));
        self.held.insert(var, sum.clone());
        sum
    }

    /// How many low bits are zero in the sum, if its constant is left out.
    pub fn low_zeros(&self, sum: &Sum) -> u32 {
        let each = sum.terms.iter().map(|(term, coefficient)| self.terms[*term] + coefficient.trailing_zeros());
        each.fold(MAX_ZEROS, u32::min)
    }

    /// Moves on past a statement.
    pub fn step_over(&mut self, symbols: &Symbols, stmt: &Stmt) {
        if let Stmt::Assign(var, value) = stmt
            && is_integer(symbols[*var].ty)
            && let Some(sum) = self.evaluate(symbols, value).filter(|sum| sum.terms.len() <= MAX_TERMS)
        {
            self.held.insert(*var, sum);
            return;
        }
        for var in stmt.with_nested().filter_map(Stmt::target) {
            self.held.remove(&var);
        }
    }

    fn unknown(&mut self, ty: Scalar, zeros: u32) -> Sum {
        self.terms.push(zeros);
        Sum { ty, terms: [(self.terms.len() - 1, 1)].into(), constant: 0 }
    }

    fn evaluate(&mut self, symbols: &Symbols, value: &Rvalue) -> Option<Sum> {
        let mut of = |operand| self.of(symbols, operand);
        Some(match *value {
            Rvalue::Use(a) => of(a),
            Rvalue::Binary(op, a, b) if !op.is_overflow_test() => match (op.wrapping(), a.integer(), b.integer()) {
                (Binary::Add, ..) => of(a).plus(&of(b), 1),
                (Binary::Sub, ..) => of(a).plus(&of(b), u64::MAX),
                (Binary::Mul, Some(factor), _) => of(b).times(factor as u64),
                (Binary::Mul, _, Some(factor)) => of(a).times(factor as u64),
                (Binary::Shl, _, Some(count)) => of(a).times(1u64.checked_shl(count as u32)?),
                _ => return None,
            },
            Rvalue::Unary(Unary::Cast(to), a) if is_integer(symbols.type_of(a)) => {
                let sum = of(a);
                self.cast(sum, to)
            }
            _ => return None,
        })
    }

    /// A cast keeps the low bits. So the part of the constant that only fills zeros there can be added afterwards.
    fn cast(&mut self, sum: Sum, to: Scalar) -> Sum {
        let zeros = self.low_zeros(&sum);
        let low = sum.constant % (1 << zeros);
        let key = (Sum { constant: sum.constant - low, ..sum }, to);
        let high = self.casts.get(&key).cloned().unwrap_or_else(|| self.unknown(to, zeros));
        self.casts.insert(key, high.clone());
        Sum { constant: low, ..high }
    }
}
