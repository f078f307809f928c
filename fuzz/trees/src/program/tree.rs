//! Expressions as the compiler's syntax trees. The compiler wants those to last for ever, so they are leaked.

use super::{Expr, Local};
use crate::constant::Constant;
use crate::library::{cooperation, iterators, operators};
use crate::number::{Number, with_type};
use cl_codegen::definition::{Callee, Probe, RustType};
use cl_codegen::syntax::{self, BindingMode, Capture, Code, Literal, Node, NumberType, Pat, Position, ProbeId};

pub fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

pub fn binding(local: Local) -> Pat {
    Pat::Bind(local.id, BindingMode::Default, None)
}

#[derive(Default)]
pub struct Trees {
    pub probes: Vec<Probe>,
    /// That of the statement at hand.
    pub position: Position,
}

impl Trees {
    pub fn probe(&mut self, probe: Probe) -> ProbeId {
        self.probes.push(probe);
        self.probes.len() as ProbeId - 1
    }

    pub fn callee(&mut self, callee: Callee) -> ProbeId {
        self.probe(Probe::Callee(callee))
    }

    /// The types of parameters only matter where a call must dereference its arguments, and none here must.
    pub fn parameters(&mut self, locals: &[Local]) -> &'static [(Pat, ProbeId)] {
        locals.iter().map(|local| (binding(*local), self.probe(Probe::Missing))).collect::<Vec<_>>().leak()
    }

    pub fn node(&mut self, expr: &Expr) -> Node {
        leak(self.expr(expr))
    }

    fn all(&mut self, exprs: &[Expr]) -> &'static [syntax::Expr] {
        exprs.iter().map(|expr| self.expr(expr)).collect::<Vec<_>>().leak()
    }

    pub fn expr(&mut self, expr: &Expr) -> syntax::Expr {
        use syntax::Expr as Tree;
        let position = self.position;
        match expr {
            Expr::Literal(constant) => Tree::Literal(literal(*constant)),
            Expr::Local(local) => Tree::Local(local.id),
            Expr::Ordering(order) => {
                let (constructor, name) = cooperation::ordering(*order);
                Tree::Constructor(self.probe(constructor), name)
            }
            Expr::Field(base, name) => Tree::Field(self.node(base), name),
            Expr::Index(base, key, callee) => {
                Tree::Index(self.node(base), self.node(key), self.callee(*callee), position)
            }
            Expr::Deref(a) => Tree::Deref(self.node(a)),
            Expr::Unary(op, a) => Tree::Unary(*op, self.node(a), self.callee(operators::unary(*op)), position),
            Expr::Binary(op, a, b) => {
                Tree::Binary(*op, self.node(a), self.node(b), self.callee(operators::binary(*op).callee), position)
            }
            Expr::And(a, b) => Tree::And(self.node(a), self.node(b)),
            Expr::Or(a, b) => Tree::Or(self.node(a), self.node(b)),
            Expr::Cast(a, ty) => Tree::Cast(self.node(a), self.probe(Probe::Scalar(ty.scalar()))),
            Expr::If(condition, a, b) => Tree::If(self.node(condition), self.node(a), Some(self.node(b))),
            Expr::Method(method, operands) => Tree::Method(self.callee(method.callee), self.all(operands), position),
            Expr::Array(elements) => Tree::Array(self.all(elements), None),
            Expr::Repeat(element, ty, len) => {
                let ty = with_type!(any T = *ty => RustType::of::<T>());
                Tree::Repeat(self.node(element), self.probe(Probe::Array(ty, *len)))
            }
            Expr::Range(start, end) => self.range(start, end, false),
            Expr::InclusiveRange(start, end) => self.range(start, end, true),
            Expr::Closure(parameters, body) => {
                let captures = expr.locals().into_iter().map(|local| Capture { local: local.id, rebinds: false });
                let code = Code { params: self.parameters(parameters), returns: None, body: self.expr(body) };
                Tree::Closure(leak(syntax::Closure {
                    by_move: true,
                    captures: captures.collect::<Vec<_>>().leak(),
                    code,
                }))
            }
        }
    }

    fn range(&mut self, start: &Expr, end: &Expr, is_inclusive: bool) -> syntax::Expr {
        let mut fields = vec![("start", self.expr(start)), ("end", self.expr(end))];
        if is_inclusive {
            fields.push(("exhausted", syntax::Expr::Literal(Literal::Bool(false))));
        }
        syntax::Expr::Record(self.probe(iterators::range_constructor(is_inclusive)), "Range", fields.leak(), None)
    }
}

fn literal(constant: Constant) -> Literal {
    match constant {
        Constant::Integer(Number::Bool, value) => Literal::Bool(value != 0),
        Constant::Integer(ty, value) => Literal::Int(value, NumberType::Suffix(ty.scalar())),
        Constant::Float(ty, value) => {
            Literal::Float((value as f32).to_bits(), value.to_bits(), NumberType::Suffix(ty.scalar()))
        }
    }
}
