//! Reads the text that [`crate::print`] writes, for kernels over scalars and arrays. It panics on anything else.

mod expression;

use crate::ir::{
    Address, AtomicOp, Barrier, Block, Direction, Fence, FragmentLayout, Kernel, Label, LoopHint, MemoryId, Native,
    NativeOp, Operand, Report,
};
use crate::ir::{Space, Stmt, Symbols, Var};
use crate::message::{Part, Site, SiteKind};
use crate::syntax::{Spec, Stream};
use crate::{Scalar, Type};
use expression::{name_of, number};
use std::collections::HashMap;
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

pub fn parse(text: &str) -> Kernel {
    let function: syn::ItemFn = syn::parse_str(text).expect("the text has Rust's syntax");
    let mut kernel = Kernel { name: function.sig.ident.to_string().leak(), ..Kernel::default() };
    for attribute in &function.attrs {
        let size = attribute_numbers(attribute).try_into().ok();
        match attribute.path().get_ident().unwrap().to_string().as_str() {
            "group_size" => kernel.mapping.group_size = size,
            "merged" => kernel.mapping.merged = size,
            "uneven_items" => kernel.mapping.has_uneven_items = true,
            "transposes" => kernel.mapping.transposes = true,
            "skips_excess_items" => kernel.skips_excess_items = true,
            other => panic!("unknown attribute `{other}`"),
        }
    }
    let mut parser = Parser::default();
    for parameter in &function.sig.inputs {
        let syn::FnArg::Typed(syn::PatType { pat, ty, .. }) = parameter else { panic!("a kernel has no `self`") };
        match binding(pat).ident.to_string().as_str() {
            "it" => kernel.grouped = matches!(&**ty, syn::Type::Path(ty) if ty.path.is_ident("NdItem")),
            name => parser.parameter(name, ty),
        }
    }
    let body = parser.block(&function.block);
    Kernel { symbols: parser.symbols, sites: parser.sites.into(), body, ..kernel }
}

#[derive(Default)]
struct Parser {
    symbols: Symbols,
    sites: Vec<Site>,
    vars: HashMap<String, Var>,
    labels: HashMap<String, Label>,
    /// The block being read.
    out: Block,
}

fn attribute_numbers(attribute: &syn::Attribute) -> Vec<usize> {
    let arguments = attribute.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated);
    arguments.unwrap_or_default().iter().map(number).collect()
}

fn binding(pat: &syn::Pat) -> &syn::PatIdent {
    match pat {
        syn::Pat::Ident(binding) => binding,
        syn::Pat::Type(typed) => binding(&typed.pat),
        _ => panic!("a pattern must be a name"),
    }
}

fn scalar_named(name: &str) -> Scalar {
    use Scalar::*;
    let all = [Bool, I8, I16, I32, I64, U8, U16, U32, U64, F32, F64];
    all.into_iter().find(|scalar| scalar.rust_name() == name).unwrap_or_else(|| panic!("unknown type `{name}`"))
}

/// A slice is an array of length 0.
fn type_of(ty: &syn::Type) -> Type {
    match ty {
        syn::Type::Array(array) => Type::array(type_of(&array.elem), number(&array.len)),
        syn::Type::Slice(slice) => Type::array(type_of(&slice.elem), 0),
        syn::Type::Path(ty) => Type::scalar(scalar_named(&ty.path.segments[0].ident.to_string())),
        _ => panic!("unknown kind of type"),
    }
}

fn type_argument(path: &syn::Path) -> Option<&syn::Type> {
    let syn::PathArguments::AngleBracketed(arguments) = &path.segments[0].arguments else { return None };
    if let syn::GenericArgument::Type(ty) = &arguments.args[0] { Some(ty) } else { None }
}

impl Parser {
    fn parameter(&mut self, name: &str, ty: &syn::Type) {
        let input = self.symbols.memories.iter().filter(|memory| memory.space.input().is_some()).count();
        let (space, ty) = match ty {
            syn::Type::Reference(slice) => {
                (Space::Global { input, writable: slice.mutability.is_some() }, &*slice.elem)
            }
            syn::Type::Path(wrapper) if let Some(inner) = type_argument(&wrapper.path) => match inner {
                _ if wrapper.path.segments[0].ident == "Scratch" => (Space::Scratch, inner),
                syn::Type::Slice(_) => (Space::LocalSizedAtLaunch(input), inner),
                _ => (Space::Local, inner),
            },
            _ => (Space::Argument(input), ty),
        };
        self.symbols.new_memory(name, space, type_of(ty));
    }

    fn memory(&self, name: &str) -> Option<MemoryId> {
        self.symbols.memories.iter().position(|memory| memory.name == name).map(MemoryId)
    }

    fn block(&mut self, block: &syn::Block) -> Block {
        let outer = std::mem::take(&mut self.out);
        for stmt in &block.stmts {
            match stmt {
                syn::Stmt::Local(local) => self.declaration(local),
                syn::Stmt::Item(syn::Item::Const(table)) => self.table(table),
                syn::Stmt::Expr(expr, _) => {
                    let stmt = self.stmt(expr);
                    self.out.push(stmt);
                }
                _ => panic!("unknown kind of statement"),
            }
        }
        std::mem::replace(&mut self.out, outer)
    }

    fn table(&mut self, table: &syn::ItemConst) {
        let Expr::Array(values) = &*table.expr else { panic!("a table must be an array") };
        let values = values.elems.iter().map(|value| self.operand(value).constant().unwrap()).collect();
        self.symbols.new_memory(table.ident.to_string(), Space::Constant(values), type_of(&table.ty));
    }

    fn declaration(&mut self, local: &syn::Local) {
        let name = binding(&local.pat).ident.to_string();
        let is_mutable = binding(&local.pat).mutability.is_some();
        let Some(init) = &local.init else {
            let syn::Pat::Type(typed) = &local.pat else { panic!("`{name}` needs a type or a value") };
            let ty = type_of(&typed.ty);
            if let Some(scalar) = ty.scalar_at(&[]) {
                self.declare(name, scalar, is_mutable);
            } else {
                self.symbols.new_memory(name, Space::Private, ty);
            }
            return;
        };
        let stmt = self.assignment(&init.expr, |parser, ty| parser.declare(name, ty, is_mutable));
        self.out.push(stmt);
    }

    fn declare(&mut self, name: String, ty: Scalar, is_mutable: bool) -> Var {
        let var = self.symbols.new_mutable(ty, &name);
        self.symbols[var].mutable = is_mutable;
        if name.strip_prefix('t').is_some_and(|digits| digits.parse::<u32>().is_ok()) {
            self.symbols[var].name = None;
        }
        self.vars.insert(name, var);
        var
    }

    /// `target` gives the variable, from the type of the value.
    fn assignment(&mut self, value: &Expr, target: impl FnOnce(&mut Self, Scalar) -> Var) -> Stmt {
        let (function, args) = expression::call(value).unwrap_or_default();
        match function.as_str() {
            "atomic" => {
                let address = self.address(args[1]);
                let operands = self.operands(&args[2..]);
                let var = target(self, self.symbols.type_at(&address));
                Stmt::Atomic(var, atomic_op(&name_of(args[0])), address, operands)
            }
            "copy_async" | "load_fragment" => {
                let op = match function.as_str() {
                    "copy_async" => NativeOp::CopyAsync { piece: 0 },
                    _ => NativeOp::LoadFragment(FragmentLayout {
                        is_right: false,
                        by_lines: self.operand(args[0]) == Operand::TRUE,
                        is_swizzled: false,
                    }),
                };
                let (addresses, operands) =
                    (vec![self.address(args[1]), self.address(args[2])], self.operands(&args[3..]));
                Stmt::Native(Native { op, done: Some(target(self, Scalar::Bool)), addresses, operands })
            }
            "shuffle" | "ballot" => match self.operands(&args)[..] {
                [value, lane] => Stmt::Shuffle(target(self, Scalar::U32), value, lane),
                ref vote => Stmt::Ballot(target(self, Scalar::U32), vote[0]),
            },
            _ => {
                let value = self.rvalue(value);
                Stmt::Assign(target(self, self.symbols.type_of_rvalue(&value)), value)
            }
        }
    }

    fn stmt(&mut self, expr: &Expr) -> Stmt {
        match expr {
            Expr::Assign(assign) if let Expr::Index(_) = *assign.left => {
                Stmt::Store(self.address(&assign.left), self.operand(&assign.right))
            }
            Expr::Assign(assign) => self.assignment(&assign.right, |parser, _| parser.vars[&name_of(&assign.left)]),
            Expr::If(branch) => {
                let condition = self.operand(&branch.cond);
                let then = self.block(&branch.then_branch);
                let otherwise = match branch.else_branch.as_ref().map(|(_, otherwise)| &**otherwise) {
                    Some(Expr::Block(otherwise)) => self.block(&otherwise.block),
                    _ => Block::new(),
                };
                Stmt::If(condition, then, otherwise)
            }
            Expr::Loop(repeat) => {
                Stmt::Loop(self.block(&repeat.body), repeat.attrs.first().map_or(LoopHint::None, hint))
            }
            Expr::Block(syn::ExprBlock { label: Some(label), block, .. }) => {
                Stmt::Labelled(self.label(&label.name), self.block(block))
            }
            Expr::Break(syn::ExprBreak { label: Some(label), .. }) => Stmt::Break(self.label(label)),
            Expr::Return(_) => Stmt::Break(Label::EXIT),
            _ => self.call_stmt(expr),
        }
    }

    fn call_stmt(&mut self, expr: &Expr) -> Stmt {
        let (function, args) = expression::call(expr).expect("a statement");
        let array = |parser: &Self, name: &Expr| parser.memory(&name_of(name)).unwrap();
        let mut barrier = |kind: fn(usize) -> Barrier| Stmt::Barrier(kind(self.report(SiteKind::Barrier, &args).site));
        match function.as_str() {
            "barrier" if args.is_empty() => Stmt::Barrier(Barrier::Inserted),
            "fence" if name_of(args[0]) == "SeqCst" => Stmt::Fence(Fence::SeqCst),
            "fence" => Stmt::Fence(Fence::AcqRel),
            "lockstep" => Stmt::Barrier(Barrier::Lockstep),
            "barrier" => barrier(Barrier::Group),
            "collective" => barrier(Barrier::Collective),
            "before_shuffle" => barrier(Barrier::Shuffle),
            "warp_barrier" => barrier(Barrier::Warp),
            "fault" => Stmt::Fault(self.report(SiteKind::Panic, &args)),
            "report" => Stmt::Report(self.report(SiteKind::Print(Stream::Stdout), &args)),
            "wide_load" => Stmt::Wide(Direction::Load, self.address(args[1]), array(self, args[0])),
            "wide_store" => Stmt::Wide(Direction::Store, self.address(args[0]), array(self, args[1])),
            other => panic!("unknown statement `{other}`"),
        }
    }

    /// The site's line is its number, and its message is its values.
    fn report(&mut self, kind: SiteKind, args: &[&Expr]) -> Report {
        let site = number(args[0]);
        let values = self.operands(&args[1..]);
        let part = |(at, value): (usize, &Operand)| Part::Value(at, self.symbols.type_of(*value), Spec::DISPLAY);
        let new = Site {
            file: "test",
            line: site as u32,
            column: 1,
            kind,
            parts: values.iter().enumerate().map(part).collect(),
        };
        self.sites.resize(self.sites.len().max(site + 1), new.clone());
        self.sites[site] = new;
        Report { site, values }
    }

    fn label(&mut self, name: &syn::Lifetime) -> Label {
        *self.labels.entry(name.to_string()).or_insert_with(|| self.symbols.new_label())
    }

    fn address(&mut self, expr: &Expr) -> Address {
        let Expr::Index(element) = expr else {
            let name = name_of(expr);
            return Address { memory: self.memory(&name).unwrap_or_else(|| panic!("no `{name}`")), path: Vec::new() };
        };
        let mut address = self.address(&element.expr);
        address.path.push(crate::ir::Step::Index(self.operand(&element.index)));
        address
    }
}

fn hint(attribute: &syn::Attribute) -> LoopHint {
    match (attribute.path().get_ident().unwrap().to_string().as_str(), &attribute_numbers(attribute)[..]) {
        ("unroll", []) => LoopHint::Unroll,
        ("unroll", &[copies]) => LoopHint::UnrollBy(copies as u32),
        ("vectorise", &[width]) => LoopHint::Vectorise(width as u32),
        ("one_vector", &[width]) => LoopHint::OneVector(width as u32),
        (other, _) => panic!("unknown hint `{other}`"),
    }
}

fn atomic_op(name: &str) -> AtomicOp {
    use AtomicOp::*;
    let all = [Load, Swap, CompareExchange, Add, AddFloat, Sub, And, Or, Xor, Min, Max];
    all.into_iter().find(|op| format!("{op:?}") == name).unwrap_or_else(|| panic!("unknown operation `{name}`"))
}
