//! Writes a group that the pass [`simd`](crate::passes::mapping::simd) has made as one work-item with vectors.
//!
//! A vector of `bool`s is one of `int`s, with all bits set for true. What has no vector form is written lane by lane,
//! by the code for scalars.

mod operations;

use super::Emitter;
use super::helpers::Helper;
use super::types::scalar_name;
use crate::Scalar;
use crate::ir::{Address, Axis, Binary, Kernel, Math, Operand, Query, Rvalue, Space, Step, Stmt, Var, statements};
use std::collections::HashMap;
use std::fmt;

/// The lane that the code for scalars is writing.
#[derive(Clone, Copy)]
pub enum Lane {
    Fixed(usize),
    /// The variable `lane` of the C.
    Counted,
}

impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(lane) => lane.fmt(f),
            Self::Counted => f.write_str("lane"),
        }
    }
}

/// The temporaries that are `first + lane * step`, with that `first`, a scalar, and that `step`.
pub type Progressions = HashMap<Var, (Operand, i128)>;

pub fn progressions(kernel: &Kernel, is_vector: impl Fn(Operand) -> bool) -> Progressions {
    let mut found = Progressions::new();
    let zero = Operand::usize(0);
    for stmt in statements(&kernel.body).filter(|_| kernel.vector_width.is_some()) {
        let Stmt::Assign(var, value) = stmt else { continue };
        let step_from_zero =
            |operand: Operand| found.get(&operand.variable()?).filter(|it| it.0 == zero).map(|it| it.1);
        let progression = match *value {
            Rvalue::Query(Query::Axis(Axis::LocalId, 0)) => Some((zero, 1)),
            Rvalue::Binary(Binary::Mul, lane, step) if step_from_zero(lane) == Some(1) => {
                step.integer().map(|step| (zero, step))
            }
            Rvalue::Binary(Binary::Add, first, distance) if !is_vector(first) && kernel.symbols.is_immutable(first) => {
                step_from_zero(distance).map(|step| (first, step))
            }
            _ => None,
        };
        if let Some(progression) = progression.filter(|_| !kernel.symbols[*var].mutable) {
            found.insert(*var, progression);
        }
    }
    found
}

impl Emitter<'_> {
    fn width(&self) -> usize {
        self.kernel.vector_width.unwrap_or(1)
    }

    pub(super) fn vector_type(&mut self, ty: Scalar) -> String {
        format!("{}{}", self.types.scalar(if ty == Scalar::Bool { Scalar::I32 } else { ty }), self.width())
    }

    /// One lane of a vector variable, as a scalar.
    pub(super) fn lane_of(&mut self, var: Var, lane: Lane) -> String {
        let name = self.names.var(self.symbols, var);
        let element = match lane {
            Lane::Fixed(lane) => format!("{name}.s{lane:x}"),
            Lane::Counted => format!("{name}[lane]"),
        };
        if self.symbols[var].ty == Scalar::Bool { format!("({element} < 0)") } else { element }
    }

    /// An index in the lane at hand, if it can be had without reading a vector.
    pub(super) fn index_in_lane(&mut self, index: Operand) -> Option<String> {
        let Some(Lane::Fixed(lane)) = self.lane else { return None };
        let (first, step) = *self.progressions.get(&index.variable()?)?;
        let distance = Operand::int(Scalar::USIZE, step * lane as i128);
        Some(self.rvalue(&Rvalue::Binary(Binary::Add, first, distance)).0)
    }

    fn in_lane<T>(&mut self, lane: Lane, write: impl FnOnce(&mut Self) -> T) -> T {
        self.lane = Some(lane);
        let written = write(self);
        self.lane = None;
        written
    }

    /// Writes the statement and returns true, if it needs a form of its own in vector code.
    pub(super) fn vector_stmt(&mut self, stmt: &Stmt, depth: usize) -> bool {
        if self.kernel.vector_width.is_none() || self.lane.is_some() {
            return false;
        }
        match stmt {
            Stmt::Ballot(var, vote) => {
                let votes = format!("{}({} != 0u)", self.lane_bits(), self.vector(*vote));
                self.assignment_line(stmt, *var, votes, depth);
            }
            Stmt::Shuffle(var, value, _) => {
                let first = self.in_lane(Lane::Fixed(0), |emitter| emitter.operand(*value).0);
                self.assignment_line(stmt, *var, first, depth);
            }
            Stmt::Store(address, value) if let Some(start) = self.start_of_vector(address) => {
                let stored = self.for_memory(*value);
                let text = match self.private_vector(address, &start) {
                    Some(place) => format!("{place} = {stored};"),
                    None => format!("vstore{}({stored}, 0, {start});", self.width()),
                };
                self.line(depth, text);
            }
            Stmt::Store(..) => {
                for lane in 0..self.width() {
                    self.in_lane(Lane::Fixed(lane), |emitter| emitter.effect(stmt, depth));
                }
            }
            Stmt::Atomic(..) | Stmt::Report(_) => self.for_active_lanes(Operand::TRUE, stmt, depth),
            Stmt::If(mask, then, _) if self.vectors.contains(*mask) => self.for_active_lanes(*mask, &then[0], depth),
            _ => return false,
        }
        true
    }

    fn lane_bits(&mut self) -> String {
        let helper = Helper::LaneBits(self.width());
        self.helpers.insert(helper);
        helper.name()
    }

    fn for_active_lanes(&mut self, mask: Operand, stmt: &Stmt, depth: usize) {
        if let Some(var) = stmt.target().filter(|var| self.scopes.declares(stmt, *var)) {
            self.declare(var, depth);
        }
        let active = format!("{}({})", self.lane_bits(), self.vector(mask));
        self.line(depth, format_args!("for (uint lanes = {active}; lanes != 0u; lanes &= lanes - 1u) {{"));
        self.line(depth + 1, "uint lane = popcount(~lanes & (lanes - 1u));");
        self.in_lane(Lane::Counted, |emitter| emitter.effect(stmt, depth + 1));
        self.line(depth, "}");
    }

    /// A store, an atomic operation or a report, for the lane at hand.
    fn effect(&mut self, stmt: &Stmt, depth: usize) {
        let text = match stmt {
            Stmt::Store(address, value) => format!("{} = {};", self.address(address), self.operand(*value).0),
            Stmt::Atomic(var, op, address, values) => {
                format!("{} = {};", self.operand((*var).into()).0, self.atomic(*op, address, values))
            }
            Stmt::Report(report) => self.report(report),
            _ => unreachable!("the verifier allows nothing else under a mask"),
        };
        self.line(depth, text);
    }

    /// A pointer to the first lane's place, if those of the others follow it.
    fn start_of_vector(&mut self, address: &Address) -> Option<String> {
        let is_contiguous = match (self.symbols.space_of(address), address.path.split_last()) {
            (Space::Private, _) => !address.indices().any(|index| self.vectors.contains(index)),
            (_, Some((Step::Index(Operand::Var(last)), []))) => self.progressions.get(last).is_some_and(|it| it.1 == 1),
            _ => false,
        };
        is_contiguous.then(|| self.in_lane(Lane::Fixed(0), |emitter| format!("&{}", emitter.address(address))))
    }

    /// The lanes of a private array are aligned, so they need no `vload`, which takes the driver far longer to build.
    fn private_vector(&mut self, address: &Address, start: &str) -> Option<String> {
        let ty = self.symbols.type_at(address);
        let stored = if ty == Scalar::Bool { Scalar::U8 } else { ty };
        (*self.symbols.space_of(address) == Space::Private).then(|| format!("*({}*){start}", self.vector_type(stored)))
    }

    /// A `bool` takes one byte in memory.
    fn for_memory(&mut self, value: Operand) -> String {
        let vector = self.vector(value);
        if self.symbols.type_of(value) == Scalar::Bool {
            self.convert(&format!("-{vector}"), Scalar::U8)
        } else {
            vector
        }
    }

    fn convert(&mut self, vector: &str, to: Scalar) -> String {
        format!("convert_{}({vector})", self.vector_type(to))
    }

    fn reinterpret(&mut self, vector: &str, to: Scalar) -> String {
        format!("as_{}({vector})", self.vector_type(to))
    }

    /// The operand as a vector, in a form that needs no parentheses.
    fn vector(&mut self, operand: Operand) -> String {
        match operand {
            Operand::Var(var) if self.vectors.contains(operand) => self.names.var(self.symbols, var),
            _ => {
                let scalar = self.operand(operand).0;
                self.vector_of(&[scalar], self.symbols.type_of(operand))
            }
        }
    }

    /// From one scalar for all lanes, or from one for each.
    fn vector_of(&mut self, scalars: &[String], ty: Scalar) -> String {
        let element = |scalar: &String| match ty {
            Scalar::Bool => format!("-(int)({scalar})"),
            _ if ty.size() < 4 => format!("({})({scalar})", scalar_name(ty)),
            _ => scalar.clone(),
        };
        format!("(({})({}))", self.vector_type(ty), scalars.iter().map(element).collect::<Vec<_>>().join(", "))
    }

    fn lane_by_lane(&mut self, value: &Rvalue) -> String {
        let lanes = (0..self.width()).map(|lane| self.in_lane(Lane::Fixed(lane), |emitter| emitter.rvalue(value).0));
        let lanes: Vec<String> = lanes.collect();
        self.vector_of(&lanes, self.symbols.type_of_rvalue(value))
    }

    pub(super) fn vector_rvalue(&mut self, value: &Rvalue) -> String {
        let ty = self.symbols.type_of_rvalue(value);
        match *value {
            Rvalue::Query(Query::Axis(Axis::LocalId, 0)) => {
                let lanes: Vec<String> = (0..self.width()).map(|lane| lane.to_string()).collect();
                self.vector_of(&lanes, ty)
            }
            Rvalue::Load(ref address) if let Some(start) = self.start_of_vector(address) => {
                let loaded =
                    self.private_vector(address, &start).unwrap_or(format!("vload{}(0, {start})", self.width()));
                if ty == Scalar::Bool { format!("{} != 0", self.convert(&loaded, Scalar::I32)) } else { loaded }
            }
            _ if value.all_operands(|operand| !self.vectors.contains(operand)) => {
                let scalar = self.rvalue(value).0;
                self.vector_of(&[scalar], ty)
            }
            Rvalue::Use(a) => self.vector(a),
            Rvalue::Unary(op, a) => self.vector_unary(op, a).unwrap_or_else(|| self.lane_by_lane(value)),
            Rvalue::Binary(op, a, b) => self.vector_binary(op, a, b).unwrap_or_else(|| self.lane_by_lane(value)),
            Rvalue::Math(op @ (Math::Sin | Math::Cos | Math::Tan), ref args)
                if ty == Scalar::F32 && self.profile.workarounds.split_large_angles =>
            {
                let helper = Helper::OfAngles(op.c_name(), self.width());
                self.helpers.extend([Helper::LaneBits(self.width()), helper]);
                format!("{}({})", helper.name(), self.vector(args[0]))
            }
            Rvalue::Math(Math::Ldexp, ref args) => {
                let exponent = self.vector(args[1]);
                format!("ldexp({}, {})", self.vector(args[0]), self.convert(&exponent, Scalar::I32))
            }
            Rvalue::Math(op, ref args) => {
                let args: Vec<String> = args.iter().map(|arg| self.vector(*arg)).collect();
                format!("{}({})", op.c_name(), args.join(", "))
            }
            Rvalue::Select(condition, a, b) => {
                let mask = self.vector(condition);
                let mask = if ty == Scalar::Bool || ty.size() == 4 { mask } else { self.convert(&mask, signed(ty)) };
                format!("{mask} ? {} : {}", self.vector(a), self.vector(b))
            }
            Rvalue::Load(_) | Rvalue::Query(_) => self.lane_by_lane(value),
        }
    }
}

/// The signed integer of the same size.
fn signed(ty: Scalar) -> Scalar {
    match ty.size() {
        1 => Scalar::I8,
        2 => Scalar::I16,
        4 => Scalar::I32,
        _ => Scalar::I64,
    }
}
