//! What a statement does, and when a computation may run without its guard. Passes ask here, and keep no list of
//! their own.

use super::{Address, Binary, Direction, Label, MemoryId, Rvalue, Stmt, Symbols, Var, statements};

/// All that one statement does, apart from reading its operands and running its blocks. A call may also load from and
/// store to each of its [addresses](Stmt::addresses).
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Effects {
    pub assigns: Option<Var>,
    pub loads: Option<MemoryId>,
    pub stores: Option<MemoryId>,
    /// It waits for other work-items or exchanges values with them, so it must be neither moved, copied nor dropped.
    pub communicates: bool,
    /// It sends a message to the host.
    pub reports: bool,
    pub jump: Option<Jump>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    Break(Label),
    Fault,
}

impl Stmt {
    pub fn effects(&self) -> Effects {
        let none = Effects::default();
        match self {
            Self::Assign(var, value) => {
                Effects { assigns: Some(*var), loads: value.address().map(|address| address.memory), ..none }
            }
            Self::Store(address, _) => Effects { stores: Some(address.memory), ..none },
            Self::Wide(Direction::Load, address, array) => {
                Effects { loads: Some(address.memory), stores: Some(*array), ..none }
            }
            Self::Wide(Direction::Store, address, array) => {
                Effects { loads: Some(*array), stores: Some(address.memory), ..none }
            }
            Self::Atomic(var, _, address, _) => {
                let memory = Some(address.memory);
                Effects { assigns: Some(*var), loads: memory, stores: memory, communicates: true, ..none }
            }
            Self::Shuffle(var, ..) | Self::Ballot(var, _) => {
                Effects { assigns: Some(*var), communicates: true, ..none }
            }
            Self::Native(native) => Effects {
                assigns: native.done,
                loads: native.addresses.last().map(|address| address.memory),
                stores: native.addresses.first().map(|address| address.memory),
                communicates: true,
                ..none
            },
            Self::Barrier(_) | Self::Fence(_) => Effects { communicates: true, ..none },
            Self::Call(_) => Effects { communicates: true, reports: true, ..none },
            Self::Break(label) => Effects { jump: Some(Jump::Break(*label)), ..none },
            Self::Fault(_) => Effects { reports: true, jump: Some(Jump::Fault), ..none },
            Self::Report(_) => Effects { reports: true, ..none },
            Self::If(..) | Self::Loop(..) | Self::Labelled(..) => none,
        }
    }

    /// The variable that the statement itself assigns.
    pub fn target(&self) -> Option<Var> {
        self.effects().assigns
    }

    /// The jumps, from anywhere inside the statement, that leave it.
    pub fn exits(&self) -> impl Iterator<Item = Jump> {
        let mut own_labels = Vec::new();
        self.with_nested().filter_map(move |stmt| {
            if let Self::Labelled(label, _) = stmt {
                own_labels.push(*label);
            }
            stmt.effects().jump.filter(|jump| !matches!(jump, Jump::Break(label) if own_labels.contains(label)))
        })
    }

    pub fn breaks_to(&self, label: Label) -> bool {
        self.with_nested().any(|stmt| matches!(stmt, Self::Break(target) if *target == label))
    }

    pub fn has_loop(&self) -> bool {
        self.with_nested().any(|stmt| matches!(stmt, Self::Loop(..)))
    }

    pub fn has_barrier(&self) -> bool {
        self.with_nested().any(|stmt| matches!(stmt, Self::Barrier(_)))
    }
}

/// How many statements a block has at any depth, and how many of those have each kind of effect.
#[derive(Default)]
pub struct Summary {
    pub statements: usize,
    pub loops: usize,
    pub barriers: usize,
    /// Barriers, fences, atomic operations, shuffles, ballots, native instructions and calls.
    pub communications: usize,
    pub stores: usize,
    pub breaks: usize,
    pub faults: usize,
    /// Faults, prints and calls.
    pub reports: usize,
}

impl Summary {
    pub fn of(block: &[Stmt]) -> Self {
        let mut summary = Self::default();
        for stmt in statements(block) {
            let Effects { assigns: _, loads: _, stores, communicates, reports, jump } = stmt.effects();
            summary.statements += 1;
            summary.loops += usize::from(matches!(stmt, Stmt::Loop(..)));
            summary.barriers += usize::from(matches!(stmt, Stmt::Barrier(_)));
            summary.communications += usize::from(communicates);
            summary.stores += usize::from(stores.is_some());
            summary.breaks += usize::from(matches!(jump, Some(Jump::Break(_))));
            summary.faults += usize::from(jump == Some(Jump::Fault));
            summary.reports += usize::from(reports);
        }
        summary
    }

    /// Whether the block has no loop, and neither communicates nor reports.
    pub fn only_computes(&self) -> bool {
        self.loops == 0 && self.communications == 0 && self.reports == 0
    }

    /// Like [`only_computes`](Self::only_computes), but the block may fault.
    pub fn only_computes_and_checks(&self) -> bool {
        self.loops == 0 && self.communications == 0 && self.reports == self.faults
    }
}

impl Rvalue {
    pub fn address(&self) -> Option<&Address> {
        if let Self::Load(address) = self { Some(address) } else { None }
    }

    /// The same computation in a form that is safe for any operands, if it has one. Only that form may run where the
    /// checks and branches before the original have not.
    pub fn unguarded(&self, symbols: &Symbols) -> Option<Self> {
        let is_safe = match *self {
            // What shows that the operation cannot overflow may be one of those checks.
            Self::Binary(op, a, b) if op.is_exact() => return Some(Self::Binary(op.wrapping(), a, b)),
            Self::Binary(Binary::Div | Binary::Rem, _, divisor) => {
                symbols.type_of(divisor).is_float() || divisor.positive().is_some()
            }
            Self::Load(ref address) => {
                symbols.is_fixed_argument(address) && symbols[address.memory].ty.offset_of(&address.path).is_some()
            }
            Self::Use(_) | Self::Unary(..) | Self::Binary(..) | Self::Math(..) | Self::Select(..) | Self::Query(_) => {
                true
            }
        };
        is_safe.then(|| self.clone())
    }
}
