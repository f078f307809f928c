//! From syntax trees to the IR, by partial evaluation.
//!
//! The kernel is walked as an interpreter would run it, entering each callee. Whatever is known at compile time (the
//! shape of a struct, what a reference points to, which closure is called) stays in a [`Value`]; only scalars reach
//! the IR. That is how one helper serves global, local and private memory without a pointer in the output.

mod array;
mod builder;
mod call;
mod capture;
mod cell;
mod closure;
mod control;
mod expr;
mod format;
mod functions;
mod group;
mod intrinsic;
mod join;
mod loans;
mod loops;
mod memory;
mod names;
mod native;
mod native_size;
mod operator;
mod parameters;
mod pattern;
mod place;
mod tables;
mod value;
mod words;

use crate::definition::{FnDef, Inlining, KernelDef, Parameter, Probe};
use crate::ir::{Block, Kernel, Label, Operand, Query, Symbols};
use crate::message::Site;
use crate::syntax::{Expr, Function, Position, ProbeId, ScopeId};
use crate::{CompileError, Input};
use cell::Cell;
use functions::{Functions, Growth};
use join::{Dest, Join};
use loops::ActiveLoop;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;
use value::{CellId, Place, Value};

pub struct Lowered {
    pub kernel: Kernel,
    pub inputs: Vec<Input>,
    pub dimensions: RangeInclusive<usize>,
    /// The bytes of all the arrays and structs that its expressions give.
    pub native_bytes: usize,
    /// Whether real functions would make it shorter, and no `Specialized` argument speaks against them.
    pub suits_functions: bool,
}

pub fn lower(definition: &KernelDef) -> Result<Lowered, CompileError> {
    let (lowering, body) = lower_body(definition, None)?;
    let Lowering { shared, symbols, inputs, .. } = lowering;
    let sites: Arc<[Site]> = shared.sites.into();
    let suits_functions = shared.functions.has_multiplied && !shared.functions.is_specialized;
    let functions = shared.functions.bodies.into_iter().map(|function| Kernel { sites: sites.clone(), ..function });
    let kernel = Kernel { functions: functions.collect(), symbols, sites, body, ..shared.kernel };
    let dimensions = match shared.dimensions_asked {
        asked if asked == 0 || shared.any_dimensions => asked.max(1)..=3,
        asked => asked..=asked,
    };
    let native_bytes = shared.native_slots.into_values().fold(0, usize::saturating_add);
    Ok(Lowered { kernel, inputs, dimensions, native_bytes, suits_functions })
}

/// Refuses a kernel that uses a reference into shared memory after a barrier.
pub fn check_loans(definition: &KernelDef) -> Result<(), CompileError> {
    let (mut lowering, body) = lower_body(definition, Some(loans::Marks::new()))?;
    let marks = lowering.loan_marks.take().unwrap_or_default();
    lowering.check_loans(&marks, &body)
}

fn lower_body(definition: &KernelDef, loan_marks: Option<loans::Marks>) -> Result<(Lowering, Block), CompileError> {
    let is_specialized = definition.parameters.iter().any(Parameter::is_specialized);
    let attempt = |inlining| {
        let shared = Shared { functions: Functions::new(inlining, is_specialized), ..Shared::default() };
        let mut lowering = Lowering { shared, loan_marks: loan_marks.clone(), ..Lowering::default() };
        let body = lowering.whole_body(definition);
        (lowering, body)
    };
    let (mut lowering, mut body) = attempt(definition.inlining);
    if lowering.shared.functions.is_over_budget {
        (lowering, body) = attempt(Inlining::WhileShort);
    }
    Ok((lowering, body?))
}

/// Why lowering an expression gave no value.
enum Stop {
    /// Control has left, or never gets here.
    Diverged,
    Error(CompileError),
}

type Flow<T> = Result<T, Stop>;

/// What the kernel and its real functions have in common.
#[derive(Default)]
struct Shared {
    /// Its symbols, sites, functions and body are filled in at the end.
    kernel: Kernel,
    sites: Vec<Site>,
    overflow_checks: bool,
    dimensions_asked: usize,
    any_dimensions: bool,
    definitions: HashMap<usize, Rc<FnDef>>,
    functions: Functions,
    /// The size of the largest value of each expression.
    native_slots: HashMap<*const Expr, usize>,
}

/// The making of one body: the kernel's, or a real function's.
#[derive(Default)]
struct Lowering {
    shared: Shared,
    symbols: Symbols,
    growth: Growth,
    inputs: Vec<Input>,
    /// Where statements go now.
    block: Block,
    prologue: Block,
    queries: HashMap<Query, Operand>,
    frames: Vec<Frame>,
    cells: Vec<Cell>,
    loops: Vec<ActiveLoop>,
    loops_begun: u32,
    /// How often the outermost loop, and those inside it, have been lowered again.
    retries: usize,
    /// The number of iterations of each enclosing loop that is being unrolled.
    unrolled: Vec<usize>,
    joins: Vec<Join>,
    /// Statements for the empty labelled blocks that hold their places.
    patches: HashMap<Label, Block>,
    /// The cells of the immutable arrays that have been placed in memory.
    array_cells: Vec<CellId>,
    /// The calls that end the kernel's reductions.
    commits: Vec<(crate::definition::Callee, Vec<Value>)>,
    /// Present only in the lowering that is made to [check loans](loans).
    loan_marks: Option<loans::Marks>,
}

/// A call being inlined.
struct Frame {
    function: &'static Function,
    definition: Rc<FnDef>,
    is_closure: bool,
    arguments: Vec<Value>,
    locals: Vec<Option<Place>>,
    scopes: Vec<Scope>,
    returns: Dest,
    /// That of the operation under way.
    position: Position,
}

/// A loop or labelled block.
#[derive(Clone, Copy)]
struct Scope {
    id: ScopeId,
    exit: Dest,
    next: Option<Dest>,
}

impl Lowering {
    fn whole_body(&mut self, definition: &KernelDef) -> Result<Block, CompileError> {
        self.shared.overflow_checks = definition.overflow_checks;
        self.shared.kernel.floats = definition.floats;
        let body = self.branch(|l| l.run_kernel(definition)).map_err(|stop| match stop {
            Stop::Error(error) => error,
            Stop::Diverged => CompileError("the kernel has no body".into()),
        })?;
        let mut whole = std::mem::take(&mut self.prologue);
        whole.extend(join::apply_patches(body, &mut self.patches));
        Ok(whole)
    }

    fn frame(&self) -> &Frame {
        &self.frames[self.frames.len() - 1]
    }

    fn frame_mut(&mut self) -> &mut Frame {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }

    fn move_to(&mut self, position: Position) {
        self.frame_mut().position = position;
    }

    fn probe(&self, id: ProbeId) -> &Probe {
        match &*self.frame().definition {
            FnDef::Source(_, probes) => probes.get(id as usize).unwrap_or(&Probe::Missing),
            _ => &Probe::Missing,
        }
    }

    fn users_frame(&self) -> Option<&Frame> {
        self.frames.iter().rev().find(|frame| !frame.function.library)
    }

    /// The innermost function of the user's, and the line that it has reached.
    fn position(&self) -> (&'static str, &'static str, u32) {
        match self.users_frame() {
            Some(frame) => (frame.function.name, frame.function.file, frame.position.line),
            None => (self.shared.kernel.name, self.shared.kernel.file, self.shared.kernel.line),
        }
    }

    fn error<T>(&self, message: impl std::fmt::Display) -> Flow<T> {
        let (name, file, line) = self.position();
        Err(Stop::Error(CompileError(format!("in `{name}` near {file}:{line}: {message}"))))
    }

    /// rustc has checked the program, so a value of the wrong kind means that it did something invisible to us.
    fn expected<T>(&self, what: &str) -> Flow<T> {
        self.error(format_args!(
            "expected {what}. Device code cannot go through a `Deref` impl or a function pointer; \
             if neither is involved, this is a bug in cl-codegen"
        ))
    }
}
