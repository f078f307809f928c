//! The numbers of a launch that a kernel's integers are computed from.

use crate::analysis::interval::Interval;
use crate::analysis::loops::ExitTest;
use crate::ir::{Address, Axis, Const, Kernel, Query, Rvalue, Space, Stmt, Symbols, Var, statements};
use crate::{AdtKind, Scalar, Tuning, TypeKind};
use std::collections::{HashMap, HashSet};

/// A launch, as far as the compiler asks about it. The numbers index the module's inputs.
pub trait LaunchFacts {
    /// The size of the range. It is not zero.
    fn global_size(&self) -> [usize; 3];

    /// The size of a group, for a kernel that takes `NdItem`.
    fn local_size(&self) -> [usize; 3];

    /// The number of elements in a slice or in local memory.
    fn len(&self, input: usize) -> usize;

    /// Whether any slice starts after the start of its buffer.
    fn has_offsets(&self) -> bool;

    /// Whether every slice of at least `bytes` starts at a multiple of that in its buffer.
    fn is_aligned(&self, bytes: usize) -> bool;

    /// Copies a field from the device bytes of a value.
    fn read(&self, input: usize, offset: usize, field: &mut [u8]);
}

#[derive(Debug)]
pub struct Fact {
    /// How the kernel reads it.
    source: Rvalue,
    origin: Origin,
    ty: Scalar,
    /// It is compiled into the program.
    is_fixed: bool,
    /// A loop's counter starts or ends by it.
    bounds_loop: bool,
}

/// Where a launch has a fact.
#[derive(Clone, Copy, Debug)]
enum Origin {
    GlobalSize(usize),
    LocalSize(usize),
    Len(usize),
    Field { input: usize, offset: usize },
}

pub fn of(kernel: &Kernel) -> Vec<Fact> {
    let query = |query, origin, is_fixed| Fact {
        source: Rvalue::Query(query),
        origin,
        ty: Scalar::USIZE,
        is_fixed,
        bounds_loop: false,
    };
    let mut facts = Vec::new();
    for dimension in 0..3 {
        facts.push(query(Query::Axis(Axis::GlobalSize, dimension), Origin::GlobalSize(dimension.into()), false));
        if kernel.grouped {
            facts.push(query(Query::Axis(Axis::LocalSize, dimension), Origin::LocalSize(dimension.into()), true));
        }
    }
    for stmt in statements(&kernel.body) {
        let fact = match stmt {
            Stmt::Assign(_, Rvalue::Query(Query::Len(input))) => query(Query::Len(*input), Origin::Len(*input), false),
            Stmt::Assign(_, Rvalue::Load(address)) if let Some(fact) = argument(&kernel.symbols, address) => fact,
            _ => continue,
        };
        // Floats have no ranges, so one matters only if it is compiled in.
        let matters = fact.is_fixed || !fact.ty.is_float();
        if matters && facts.iter().all(|known| known.source != fact.source) {
            facts.push(fact);
        }
    }
    let bounds = sources_of_loop_bounds(kernel);
    for fact in facts.iter_mut().filter(|fact| matches!(fact.origin, Origin::Len(_) | Origin::Field { .. })) {
        fact.bounds_loop = !fact.is_fixed && bounds.contains(&fact.source);
    }
    facts
}

/// The queries and loads that the two sides of a loop's test are computed from.
fn sources_of_loop_bounds(kernel: &Kernel) -> HashSet<&Rvalue> {
    let mut values = HashMap::<Var, Vec<&Rvalue>>::new();
    let mut pending = Vec::new();
    for stmt in statements(&kernel.body) {
        match stmt {
            Stmt::Assign(var, value) => values.entry(*var).or_default().push(value),
            Stmt::Loop(body, _) if let Some(test) = ExitTest::of(body) => pending.extend([test.left, test.right]),
            _ => {}
        }
    }
    let mut sources = HashSet::new();
    while let Some(operand) = pending.pop() {
        for value in operand.variable().and_then(|var| values.remove(&var)).unwrap_or_default() {
            match value {
                Rvalue::Query(_) | Rvalue::Load(_) => _ = sources.insert(value),
                _ => value.operands(&mut |operand| pending.push(*operand)),
            }
        }
    }
    sources
}

fn argument(symbols: &Symbols, address: &Address) -> Option<Fact> {
    let Space::Argument(input) = *symbols.space_of(address) else { return None };
    let ty = &symbols[address.memory].ty;
    Some(Fact {
        source: Rvalue::Load(address.clone()),
        origin: Origin::Field { input, offset: ty.offset_of(&address.path)? },
        ty: symbols.type_at(address),
        is_fixed: matches!(ty.kind(), TypeKind::Adt { adt, .. } if adt.kind == AdtKind::Specialized),
        bounds_loop: false,
    })
}

impl Fact {
    /// For a float, its bits.
    pub fn value(&self, launch: &impl LaunchFacts) -> i128 {
        match self.origin {
            Origin::GlobalSize(dimension) => launch.global_size()[dimension] as i128,
            Origin::LocalSize(dimension) => launch.local_size()[dimension] as i128,
            Origin::Len(input) => launch.len(input) as i128,
            Origin::Field { input, offset } => {
                let mut bytes = [0; 8];
                launch.read(input, offset, &mut bytes[..self.ty.size()]);
                // The bytes of a `bool` may be those of another variant, which the device reads as true unless 0.
                Const::read(self.ty, &bytes).integer().min(self.ty.max_value())
            }
        }
    }

    /// The values that any launch can give it.
    pub fn limits(&self) -> Interval {
        match self.origin {
            Origin::GlobalSize(_) | Origin::LocalSize(_) => Interval::new(1, self.ty.max_value()),
            Origin::Len(_) | Origin::Field { .. } => Interval::of(self.ty),
        }
    }

    pub fn fixed_at(&self, value: i128) -> Option<(Rvalue, Const)> {
        self.is_fixed.then(|| (self.source.clone(), Const::int(self.ty, value)))
    }

    /// Like [`Self::fixed_at`], for the bound of a loop that is worth compiling in.
    pub fn small_bound_at(&self, value: i128, tuning: &Tuning) -> Option<(Rvalue, Const)> {
        let is_small = (1..=tuning.largest_fixed_bound?.into()).contains(&value);
        (self.bounds_loop && is_small).then(|| (self.source.clone(), Const::int(self.ty, value)))
    }
}

/// The range of a query or an argument, where each fact lies in its bounds.
pub fn range(facts: &[Fact], bounds: &[Interval], source: &Rvalue) -> Option<Interval> {
    let along = |axis, dimension| range(facts, bounds, &Rvalue::Query(Query::Axis(axis, dimension)));
    match *source {
        Rvalue::Query(Query::Axis(axis, dimension)) if let Some(size) = axis.bound() => {
            Some(Interval::new(0, along(size, dimension)?.high - 1))
        }
        Rvalue::Query(Query::Axis(Axis::GroupCount, dimension)) => {
            let global = along(Axis::GlobalSize, dimension)?;
            let local = along(Axis::LocalSize, dimension)?;
            Some(Interval::new((global.low / local.high).max(1), (global.high / local.low).max(1)))
        }
        Rvalue::Query(_) | Rvalue::Load(_) => facts.iter().position(|fact| fact.source == *source).map(|at| bounds[at]),
        _ => None,
    }
}
