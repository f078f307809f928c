//! The numbers of a launch that a kernel's integers are computed from.

use crate::ir::{Address, Axis, Const, Kernel, Query, Rvalue, Space, Stmt, for_each_stmt};
use crate::passes::interval::Interval;
use crate::{AdtKind, Scalar, TypeKind};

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
    pub source: Rvalue,
    ty: Scalar,
    /// For a field of an argument, its input and its offset.
    field: (usize, usize),
    /// It is compiled into the program.
    is_fixed: bool,
}

pub fn of(kernel: &Kernel) -> Vec<Fact> {
    let number = |query, is_fixed| Fact { source: Rvalue::Query(query), ty: Scalar::USIZE, field: (0, 0), is_fixed };
    let mut facts: Vec<_> = (0..3).map(|dimension| number(Query::Axis(Axis::GlobalSize, dimension), false)).collect();
    facts.extend(
        (0..3).filter(|_| kernel.grouped).map(|dimension| number(Query::Axis(Axis::LocalSize, dimension), true)),
    );
    for_each_stmt(&kernel.body, &mut |stmt| {
        let fact = match stmt {
            Stmt::Assign(_, Rvalue::Query(len @ Query::Len(_))) => Some(number(*len, false)),
            Stmt::Assign(_, Rvalue::Load(address)) => argument(kernel, address),
            _ => None,
        };
        let is_new = |fact: &Fact| facts.iter().all(|known| known.source != fact.source);
        facts.extend(fact.filter(is_new).filter(|fact| fact.is_fixed || !fact.ty.is_float()));
    });
    facts
}

fn argument(kernel: &Kernel, address: &Address) -> Option<Fact> {
    let Space::Argument(input) = kernel[address.memory].space else { return None };
    let ty = &kernel[address.memory].ty;
    let offset = ty.offset_of(&address.path)?;
    let is_fixed = matches!(ty.kind(), TypeKind::Adt { adt, .. } if adt.kind == AdtKind::Specialized);
    Some(Fact { source: Rvalue::Load(address.clone()), ty: kernel.type_at(address), field: (input, offset), is_fixed })
}

impl Fact {
    /// For a float, its bits.
    pub fn value(&self, launch: &impl LaunchFacts) -> i128 {
        let number = match self.source {
            Rvalue::Query(Query::Axis(Axis::LocalSize, dimension)) => launch.local_size()[usize::from(dimension)],
            Rvalue::Query(Query::Axis(_, dimension)) => launch.global_size()[usize::from(dimension)],
            Rvalue::Query(Query::Len(input)) => launch.len(input),
            _ => {
                let mut bytes = [0; 8];
                launch.read(self.field.0, self.field.1, &mut bytes[..self.ty.size()]);
                // The bytes may be those of another variant, which the device also reads as true unless they are 0.
                return Const::read(self.ty, &bytes).integer().min(self.ty.max_value());
            }
        };
        number as i128
    }

    pub fn limits(&self) -> Interval {
        let is_size = matches!(self.source, Rvalue::Query(Query::Axis(..)));
        Interval::new(if is_size { 1 } else { self.ty.min_value() }, self.ty.max_value())
    }

    pub fn fixed_at(&self, value: i128) -> Option<(Rvalue, Const)> {
        self.is_fixed.then(|| (self.source.clone(), Const::int(self.ty, value)))
    }
}

/// The range of a query or an argument, where each fact lies in its bounds.
pub fn range(facts: &[Fact], bounds: &[Interval], source: &Rvalue) -> Option<Interval> {
    let stated = |source: &Rvalue| facts.iter().position(|fact| fact.source == *source).map(|at| bounds[at]);
    let Rvalue::Query(Query::Axis(axis, dimension)) = *source else {
        return matches!(source, Rvalue::Query(_) | Rvalue::Load(_)).then(|| stated(source)).flatten();
    };
    let along = |axis| range(facts, bounds, &Rvalue::Query(Query::Axis(axis, dimension)));
    match (axis, axis.bound()) {
        (_, Some(bound)) => Some(Interval::new(0, along(bound)?.high - 1)),
        (Axis::GroupCount, _) => {
            let (global, local) = (along(Axis::GlobalSize)?, along(Axis::LocalSize)?);
            Some(Interval::new((global.low / local.high).max(1), (global.high / local.low).max(1)))
        }
        _ => stated(source),
    }
}
