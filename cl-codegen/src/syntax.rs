//! The syntax tree that the macros write into the user's program as constant data.
//!
//! It holds no types. Where a node needs one, or a callee or a constant, it names a probe: an entry that rustc fills
//! in for each instantiation of the function (see [`FnDef`](crate::definition::FnDef)).

use crate::Scalar;

/// An index into a function's probes.
pub type ProbeId = u32;
/// An index into [`Function::locals`].
pub type LocalId = u32;
/// Names a loop or a labelled block within a function.
pub type ScopeId = u32;
pub type Node = &'static Expr;

/// A place in the source. Both numbers start at 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub file: &'static str,
    pub position: Position,
    /// Part of the language's own library, whose faults are reported at the user's call.
    pub library: bool,
    pub locals: &'static [Local],
    pub code: Code,
}

/// The parameters and body of a function or closure. The probes give types.
#[derive(Debug)]
pub struct Code {
    pub params: &'static [(Pat, ProbeId)],
    pub returns: Option<ProbeId>,
    pub body: Expr,
}

#[derive(Debug)]
pub struct Local {
    pub name: &'static str,
    pub mutable: bool,
    pub position: Position,
}

#[derive(Debug)]
pub struct Closure {
    pub by_move: bool,
    pub captures: &'static [Capture],
    pub code: Code,
}

#[derive(Debug)]
pub struct Capture {
    pub local: LocalId,
    /// The closure assigns to the variable itself, or borrows it mutably.
    pub rebinds: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum NumberType {
    Suffix(Scalar),
    Inferred(ProbeId),
    /// A literal in a pattern has the type of what it is matched against.
    Scrutinee,
}

#[derive(Debug)]
pub enum Literal {
    Bool(bool),
    Char(char),
    Int(i128, NumberType),
    /// The bits of both roundings, since rounding twice can differ from rounding once.
    Float(u32, u64, NumberType),
    Text(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Neg,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unroll {
    #[default]
    Auto,
    Fully,
    By(u32),
}

#[derive(Debug)]
pub enum Expr {
    Literal(Literal),
    Local(LocalId),
    /// A constant, a unit variant or a function; the probe says which.
    Item(ProbeId),
    /// A unit variant or unit struct, or a tuple constructor used as a function.
    Constructor(ProbeId, &'static str),
    /// The probe is absent where no element can be a reference.
    Tuple(&'static [Expr], Option<ProbeId>),
    Array(&'static [Expr], Option<ProbeId>),
    Repeat(Node, ProbeId),
    /// A struct literal, a call of a tuple constructor, or a range: type, variant, fields as written, and `..rest`.
    Record(ProbeId, &'static str, &'static [(&'static str, Expr)], Option<Node>),
    Field(Node, &'static str),
    Index(Node, Node, ProbeId, Position),
    Deref(Node),
    Borrow(Node),
    BorrowMut(Node),
    Unary(UnaryOp, Node, ProbeId, Position),
    Binary(BinaryOp, Node, Node, ProbeId, Position),
    And(Node, Node),
    Or(Node, Node),
    Assign(Node, Node),
    /// `(a, b) = value`.
    Destructure(&'static Pat, Node),
    /// `place op= value`. The last probe, where the order can show, says whether the value is evaluated first.
    Compound(BinaryOp, Node, Node, ProbeId, Position, Option<ProbeId>),
    Cast(Node, ProbeId),
    Call(ProbeId, &'static [Expr], Position),
    /// The first argument is the receiver.
    Method(ProbeId, &'static [Expr], Position),
    /// A call of a closure, or of a function held in a variable.
    Invoke(Node, &'static [Expr], Position),
    Closure(&'static Closure),
    Block(&'static [Stmt], Option<Node>),
    Labelled(ScopeId, Node),
    If(Node, Node, Option<Node>),
    /// `let` as a condition.
    Let(&'static Pat, Node),
    Match(Node, &'static [Arm]),
    Loop(ScopeId, Node, Unroll),
    For(&'static For),
    Break(ScopeId, Option<Node>),
    Continue(ScopeId),
    Return(Option<Node>),
    /// `?`. The probe converts the error.
    Try(Node, ProbeId, Position),
    Panic(&'static Format, Position),
    Print(&'static Format, Stream, Position),
}

#[derive(Debug)]
pub struct For {
    pub scope: ScopeId,
    pub pat: Pat,
    pub iterable: Expr,
    pub into_iter: ProbeId,
    pub next: ProbeId,
    pub body: Expr,
    pub unroll: Unroll,
    pub position: Position,
}

#[derive(Debug)]
pub enum Stmt {
    /// Pattern, annotated type, initialiser and `else` block.
    Let(Pat, Option<ProbeId>, Option<Expr>, Option<Node>),
    Expr(Expr),
}

#[derive(Debug)]
pub struct Arm {
    pub pat: Pat,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingMode {
    Default,
    Ref,
    RefMut,
}

#[derive(Debug)]
pub enum Pat {
    Wild,
    /// `..` among the elements of a tuple or slice; in a slice it may be bound.
    Rest,
    Bind(LocalId, BindingMode, Option<&'static Pat>),
    Value(Bound),
    Range {
        start: Option<Bound>,
        end: Option<Bound>,
        inclusive: bool,
    },
    Tuple(&'static [Pat]),
    /// A unit or tuple variant, or such a struct.
    Positional(&'static str, &'static [Pat]),
    Named(&'static str, &'static [(&'static str, Pat)]),
    Slice(&'static [Pat]),
    Reference(&'static Pat),
    Or(&'static [Pat]),
    /// A place on the left of a destructuring assignment.
    Assign(Node),
}

#[derive(Debug)]
pub enum Bound {
    Literal(Literal),
    Constant(ProbeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Debug)]
pub struct Format {
    pub args: &'static [Expr],
    pub pieces: &'static [Piece],
}

#[derive(Debug)]
pub enum Piece {
    Text(&'static str),
    Arg(usize, Spec),
}

/// What follows the colon in a format placeholder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    pub style: Style,
    pub fill: char,
    pub align: Option<Align>,
    pub plus: bool,
    pub alternate: bool,
    pub zero: bool,
    pub width: usize,
    pub precision: Option<usize>,
}

impl Spec {
    pub const DISPLAY: Self = Self {
        style: Style::Display,
        fill: ' ',
        align: None,
        plus: false,
        alternate: false,
        zero: false,
        width: 0,
        precision: None,
    };
    pub const DEBUG: Self = Self { style: Style::Debug, ..Self::DISPLAY };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Display,
    Debug,
    LowerHex,
    UpperHex,
    Binary,
    Octal,
    LowerExp,
    UpperExp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Center,
    Right,
}
