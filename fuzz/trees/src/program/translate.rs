//! Writes a kernel as Rust and as a syntax tree in one go, so that the tree's lines are those of the text.

use super::text::list;
use super::tree::{Trees, binding, leak};
use super::{Expr, Head, Kernel, Label, Local, Stmt, closures};
use crate::library::operators;
use cl_codegen::definition::Probe;
use cl_codegen::syntax::{self, Capture, Code, Expr as Tree, Format, Function, Pat, Piece, Spec, Stream, Unroll};

/// What a kernel's printed lines start with, which tells them from a driver's.
pub const PRINT_PREFIX: &str = "printed ";

pub struct Translation {
    pub text: String,
    pub function: &'static Function,
    pub probes: Vec<Probe>,
}

pub fn translate(kernel: &Kernel) -> Translation {
    let local = |mutable: &bool| syntax::Local { name: "v", mutable: *mutable, position: syntax::Position::default() };
    let locals = kernel.locals.iter().map(local).collect();
    let mut writer =
        Writer { trees: Trees::default(), locals, text: String::new(), depth: 0, has_functions: kernel.has_functions };
    let mut parameters = vec![Local::ITEM];
    let mut declarations = vec![format!("{}: {}", Local::ITEM, if kernel.is_grouped { "NdItem" } else { "Item" })];
    for parameter in &kernel.parameters {
        parameters.push(parameter.local);
        declarations.push(format!("{}: {}", writer.declare(parameter.local), parameter.kind));
    }
    writer.line("#[kernel]");
    writer.line(&format!("fn generated({}) {{", list(&declarations)));
    let position = writer.trees.position;
    let body = writer.block(&[&kernel.prologue[..], &kernel.body].concat());
    writer.line("}");

    let Writer { mut trees, locals, text, .. } = writer;
    let code = Code { params: trees.parameters(&parameters), returns: None, body };
    let function =
        Function { name: "generated", file: "generated.rs", position, library: false, locals: locals.leak(), code };
    Translation { text, function: leak(function), probes: trees.probes }
}

struct Writer {
    trees: Trees,
    locals: Vec<syntax::Local>,
    text: String,
    depth: usize,
    has_functions: bool,
}

impl Writer {
    fn line(&mut self, text: &str) {
        self.text += &format!("{}{text}\n", "    ".repeat(self.depth));
        self.trees.position.line += 1;
    }

    /// Gives its pattern.
    fn declare(&mut self, local: Local) -> String {
        let declared = &mut self.locals[local.id as usize];
        declared.name = local.to_string().leak();
        if declared.mutable { format!("mut {local}") } else { local.to_string() }
    }

    fn block(&mut self, block: &[Stmt]) -> Tree {
        let mut stmts = Vec::new();
        self.depth += 1;
        for stmt in block {
            self.stmt(stmt, &mut stmts);
        }
        self.depth -= 1;
        Tree::Block(stmts.leak(), None)
    }

    fn stmt(&mut self, stmt: &Stmt, out: &mut Vec<syntax::Stmt>) {
        let Some(captured) = self.has_functions.then(|| closures::captures(stmt)).flatten() else {
            return self.plain_stmt(stmt, out);
        };
        self.line("(|| {");
        let mut inside = Vec::new();
        self.depth += 1;
        self.plain_stmt(stmt, &mut inside);
        self.depth -= 1;
        self.line("})();");
        let captures = Vec::from_iter(captured.iter().map(|local| Capture { local: local.id, rebinds: false })).leak();
        let code = Code { params: &[], returns: None, body: Tree::Block(inside.leak(), None) };
        let closure = Tree::Closure(leak(syntax::Closure { by_move: false, captures, code }));
        out.push(syntax::Stmt::Expr(Tree::Invoke(leak(closure), &[], self.trees.position)));
    }

    fn plain_stmt(&mut self, stmt: &Stmt, out: &mut Vec<syntax::Stmt>) {
        let tree = match stmt {
            Stmt::Let(local, value) => {
                let pattern = self.declare(*local);
                self.line(&format!("let {pattern} = {value};"));
                return out.push(syntax::Stmt::Let(binding(*local), None, Some(self.trees.expr(value)), None));
            }
            Stmt::Protected(before, block, after) => {
                self.stmt(before, out);
                for inner in block {
                    self.stmt(inner, out);
                }
                return self.stmt(after, out);
            }
            Stmt::Assign(place, value) => {
                self.line(&format!("{place} = {value};"));
                Tree::Assign(self.trees.node(place), self.trees.node(value))
            }
            Stmt::Compound(op, place, value) => {
                let operator = operators::binary(*op);
                self.line(&format!("{place} {}= {value};", operator.symbol));
                let callee = self.trees.callee(operator.assigning);
                Tree::Compound(*op, self.trees.node(place), self.trees.node(value), callee, self.trees.position, None)
            }
            Stmt::Call(call) => {
                self.line(&format!("{call};"));
                self.trees.expr(call)
            }
            Stmt::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            Stmt::Loop(label, unroll, head, body) => self.repeat(*label, *unroll, head, body),
            Stmt::Labelled(label, body) => {
                self.line(&format!("{label}: {{"));
                let body = self.block(body);
                self.line("}");
                Tree::Labelled(label.0, leak(body))
            }
            Stmt::Break(label) => {
                self.line(&format!("break {label};"));
                Tree::Break(label.0, None)
            }
            Stmt::Continue(label) => {
                self.line(&format!("continue {label};"));
                Tree::Continue(label.0)
            }
            Stmt::Return => {
                self.line("return;");
                Tree::Return(None)
            }
            Stmt::Assert(condition, shown) => {
                self.line(&format!("assert!({condition}, \"got {{}}\", {shown});"));
                let panic = Tree::Panic(self.format("got ", shown, ""), self.trees.position);
                Tree::If(self.trees.node(condition), &Tree::Block(&[], None), Some(leak(panic)))
            }
            Stmt::Print(shown) => {
                self.line(&format!("eprintln!(\"{PRINT_PREFIX}{{}}\", {shown});"));
                Tree::Print(self.format(PRINT_PREFIX, shown, "\n"), Stream::Stderr, self.trees.position)
            }
        };
        out.push(syntax::Stmt::Expr(tree));
    }

    fn format(&mut self, before: &'static str, shown: &Expr, after: &'static str) -> &'static Format {
        let pieces = [Piece::Text(before), Piece::Arg(0, Spec::DISPLAY), Piece::Text(after)];
        leak(Format { args: leak([self.trees.expr(shown)]), pieces: leak(pieces) })
    }

    fn branch(&mut self, condition: &Expr, then: &[Stmt], otherwise: &[Stmt]) -> Tree {
        self.line(&format!("if {condition} {{"));
        let condition = self.trees.node(condition);
        let then = leak(self.block(then));
        let otherwise = (!otherwise.is_empty()).then(|| {
            self.line("} else {");
            leak(self.block(otherwise))
        });
        self.line("}");
        Tree::If(condition, then, otherwise)
    }

    fn repeat(&mut self, label: Label, unroll: Unroll, head: &Head, body: &[Stmt]) -> Tree {
        let start = match unroll {
            Unroll::Auto => format!("{label}:"),
            Unroll::Fully => format!("#[unroll] {label}:"),
            Unroll::By(copies) => format!("#[unroll({copies})] {label}:"),
        };
        let tree = match head {
            Head::Forever => {
                self.line(&format!("{start} loop {{"));
                Tree::Loop(label.0, leak(self.block(body)), unroll)
            }
            Head::While(condition) => {
                self.line(&format!("{start} while {condition} {{"));
                let condition = self.trees.node(condition);
                let iteration = Tree::If(condition, leak(self.block(body)), Some(leak(Tree::Break(label.0, None))));
                Tree::Loop(label.0, leak(iteration), unroll)
            }
            Head::For(locals, iterable, iteration) => {
                let (pattern, pat) = self.pattern(locals);
                self.line(&format!("{start} for {pattern} in {iterable} {{"));
                Tree::For(leak(syntax::For {
                    scope: label.0,
                    pat,
                    position: self.trees.position,
                    iterable: self.trees.expr(iterable),
                    into_iter: self.trees.callee(iteration.into_iter),
                    next: self.trees.callee(iteration.next),
                    body: self.block(body),
                    unroll,
                }))
            }
        };
        self.line("}");
        tree
    }

    fn pattern(&mut self, locals: &[Local]) -> (String, Pat) {
        if let [only] = *locals {
            return (self.declare(only), binding(only));
        }
        let names: Vec<_> = locals.iter().map(|local| self.declare(*local)).collect();
        (format!("({})", list(&names)), Pat::Tuple(locals.iter().copied().map(binding).collect::<Vec<_>>().leak()))
    }
}
