//! Decides which calls are inlined, and which become real calls.
//!
//! Inlining gives the fastest code, but its cost follows the paths through the calls. So if a kernel grows past a budget,
//! it is lowered again, and a long function that has been inlined before then becomes a real one.
//!
//! A kernel with a `Specialized` argument gets real functions only if it would be refused without them. Most of its code
//! may go once that argument is a constant, and constants do not reach into a real function.

mod call;
mod transplant;
mod version;

use super::join::Dest;
use super::value::{Place, Value};
use super::{Flow, Lowering, Stop};
use crate::CompileError;
use crate::definition::{FnDef, Inlining};
use crate::ir::Kernel;
use crate::syntax::{Code, Function};
use std::collections::HashMap;
use std::rc::Rc;
use version::Version;

// These four count statements as they are lowered, before any pass.
/// With more, a driver would take many seconds.
const INLINING_BUDGET: usize = 30_000;
/// Of the kernel and its real functions together.
const MAX_SIZE: usize = 500_000;
/// A shorter function would be no shorter as a call.
const MIN_FUNCTION_SIZE: usize = 64;
/// A function is inlined until its copies have this many.
const MIN_SIZE_OF_COPIES: usize = 256;

const HAS_BARRIER: &str = "has a barrier or a group operation";

/// A function, or one of its closures, with its generic arguments.
#[derive(Clone)]
pub struct Target {
    pub function: &'static Function,
    pub definition: Rc<FnDef>,
    /// The closure's code, and the variables that it has captured.
    pub closure: Option<(&'static Code, Vec<Option<Place>>)>,
}

type TargetId = (*const Code, *const FnDef);

impl Target {
    fn id(&self) -> TargetId {
        let code = self.closure.as_ref().map_or(&self.function.code, |(code, _)| code);
        (code, Rc::as_ptr(&self.definition))
    }
}

#[derive(Default)]
pub struct Functions {
    inlining: Inlining,
    /// Whether the kernel has a `Specialized` argument.
    pub is_specialized: bool,
    /// The real ones. Each calls only those before it.
    pub bodies: Vec<Kernel>,
    histories: HashMap<TargetId, History>,
    /// The size of all bodies but the one that is being lowered.
    size_elsewhere: usize,
    /// They use no site from this one on.
    pub end_of_sites: usize,
    /// Whether a long function has been inlined again, where a real one could have been called.
    pub has_multiplied: bool,
    pub is_over_budget: bool,
}

/// What has become of the calls of one target.
#[derive(Default)]
struct History {
    name: &'static str,
    copies: usize,
    size_of_copies: usize,
    /// Why it cannot be a real function. It completes "it ...".
    obstacle: Option<&'static str>,
    versions: Vec<Rc<Version>>,
}

/// How long one body has become.
#[derive(Default)]
pub struct Growth {
    pub size: usize,
    pub barriers: usize,
    /// The calls that have been inlined, and the size of each.
    copies: Vec<(TargetId, usize)>,
}

/// A point that a body can be taken back to.
#[derive(Clone, Copy)]
pub struct GrowthMark {
    size: usize,
    copies: usize,
}

impl Functions {
    pub fn new(inlining: Inlining, is_specialized: bool) -> Self {
        Self { inlining, is_specialized, ..Self::default() }
    }
}

impl Lowering {
    pub(super) fn enter(&mut self, target: Target, arguments: Vec<Value>, returns: Dest) -> Flow<()> {
        self.check_size()?;
        // The first frame is the kernel's own, or that of the real function at hand.
        if target.function.library || self.frames.is_empty() {
            return self.inline(target, arguments, returns);
        }
        if self.is_candidate(&target)
            && let Some(result) = self.real_call(&target, &arguments)?
        {
            return self.deliver(returns, result);
        }
        let (id, name) = (target.id(), target.function.name);
        let Growth { size: size_before, barriers: barriers_before, .. } = self.growth;
        let outcome = self.inline(target, arguments, returns);
        let size = self.growth.size - size_before;
        self.growth.copies.push((id, size));
        let has_barrier = self.growth.barriers > barriers_before;
        let history = self.history(id);
        history.obstacle = has_barrier.then_some(HAS_BARRIER).or(history.obstacle);
        history.name = name;
        history.copies += 1;
        history.size_of_copies += size;
        outcome
    }

    fn history(&mut self, id: TargetId) -> &mut History {
        self.shared.functions.histories.entry(id).or_default()
    }

    fn is_candidate(&mut self, target: &Target) -> bool {
        let inlining = self.shared.functions.inlining;
        let History { copies, size_of_copies, obstacle, .. } = *self.history(target.id());
        let is_long_and_repeated = size_of_copies >= MIN_SIZE_OF_COPIES.max(copies * MIN_FUNCTION_SIZE);
        match inlining {
            _ if obstacle.is_some() => false,
            Inlining::WhileSmall => {
                self.shared.functions.has_multiplied |= is_long_and_repeated;
                false
            }
            Inlining::WhileShort => is_long_and_repeated,
            Inlining::WhereNeeded => true,
        }
    }

    pub(super) fn growth_mark(&self) -> GrowthMark {
        GrowthMark { size: self.growth.size, copies: self.growth.copies.len() }
    }

    /// Forgets the code since the mark, which is about to be lowered again.
    pub(super) fn shrink_to(&mut self, mark: GrowthMark) {
        self.growth.size = mark.size;
        for (id, size) in self.growth.copies.split_off(mark.copies) {
            let history = self.history(id);
            history.copies -= 1;
            history.size_of_copies -= size;
        }
    }

    fn check_size(&mut self) -> Flow<()> {
        let functions = &mut self.shared.functions;
        let limit = if functions.has_multiplied && !functions.is_specialized { INLINING_BUDGET } else { MAX_SIZE };
        if functions.size_elsewhere + self.growth.size <= limit {
            return Ok(());
        }
        functions.is_over_budget = functions.has_multiplied;
        let Kernel { name, file, line, .. } = self.shared.kernel;
        let cause = functions.main_cause().unwrap_or_default();
        Err(Stop::Error(CompileError(format!(
            "`{name}` at {file}:{line} is too large: it has over {MAX_SIZE} operations.{cause} \
             Turn repeated calls into a loop, or split the kernel"
        ))))
    }
}

impl Functions {
    /// Of the functions that take up half as much as any, the one with the most copies. Its callers only pass it on.
    fn main_cause(&self) -> Option<String> {
        let largest = self.histories.values().map(|history| history.size_of_copies).max()?;
        let large = self.histories.values().filter(|history| 2 * history.size_of_copies >= largest);
        let History { name, copies, obstacle, .. } = large.max_by_key(|history| (history.copies, history.name))?;
        let reason = obstacle.map_or(String::new(), |obstacle| format!(", and must be, since it {obstacle}"));
        (*copies > 1).then(|| format!(" `{name}` is inlined at least {copies} times{reason}."))
    }
}
