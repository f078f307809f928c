//! A generated kernel. It can be [translated](translate) to the syntax tree that `#[kernel]` would make of its Rust
//! text, and [pruned](prune) to a smaller one.

mod closures;
mod expr;
mod parameter;
pub mod prune;
mod text;
pub mod translate;
mod tree;

pub use expr::Expr;
pub use parameter::{Kind, Layout, Parameter};

use crate::element::Element;
use crate::library::iterators::Iteration;
use cl_codegen::syntax::{BinaryOp, LocalId, ScopeId, Unroll};

#[derive(Clone)]
pub struct Kernel {
    /// Whether it takes an `NdItem`.
    pub is_grouped: bool,
    /// The number of dimensions of its range.
    pub rank: usize,
    pub overflow_checks: bool,
    /// Its items spin until another has acted, which a GPU need never allow.
    pub takes_locks: bool,
    /// Its ranges are powers of two, for which it needs no guard against excess items.
    pub fills_its_groups: bool,
    /// Each group is one work-item, whose loops a CPU then makes vectors of.
    pub works_alone: bool,
    /// Its branches and loops are [closures](closures), which become real functions.
    pub has_functions: bool,
    /// Those after the work-item.
    pub parameters: Vec<Parameter>,
    /// Whether each local is mutable. The parameters are among them.
    pub locals: Vec<bool>,
    /// Finds the item's ids, and clears its local memory.
    pub prologue: Block,
    pub body: Block,
}

/// A variable or a parameter. Its name is its stem and its number.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Local {
    pub id: LocalId,
    pub stem: &'static str,
}

impl Local {
    pub const ITEM: Self = Self { id: 0, stem: "it" };
}

#[derive(Clone, Copy, PartialEq)]
pub struct Label(pub ScopeId);

pub type Block = Vec<Stmt>;

#[derive(Clone)]
pub enum Stmt {
    Let(Local, Expr),
    Assign(Expr, Expr),
    /// `place op= value`.
    Compound(BinaryOp, Expr, Expr),
    /// A call whose result is dropped.
    Call(Expr),
    If(Expr, Block, Block),
    Loop(Label, Unroll, Head, Block),
    Labelled(Label, Block),
    Break(Label),
    Continue(Label),
    Return,
    /// A condition, and a value for the message.
    Assert(Expr, Expr),
    Print(Expr),
    /// A block that would race without the statement before and the one after it, such as two barriers.
    Protected(Box<Stmt>, Block, Box<Stmt>),
}

#[derive(Clone)]
pub enum Head {
    Forever,
    While(Expr),
    /// More than one variable is a tuple.
    For(Vec<Local>, Expr, Iteration),
}

impl Stmt {
    /// An `if` without an `else`.
    pub fn when(condition: Expr, then: Block) -> Self {
        Self::If(condition, then, Block::new())
    }
}

impl Kernel {
    /// What each input of a launch holds.
    pub fn input_elements(&self) -> Vec<Element> {
        self.parameters.iter().flat_map(|parameter| parameter.kind.elements()).collect()
    }
}
