//! The bodies of loops, and `for` loops.

use super::Generator;
use super::scope::{Counter, Size, Target, Variable};
use super::style::Diet;
use super::writing::mixed;
use crate::constant::Values;
use crate::element::Element;
use crate::library::iterators::{self, OverRange, Source, TABLE_LEN};
use crate::library::memory::{self, Access};
use crate::number::Number::{self, Usize};
use crate::program::{Block, Expr, Head, Kind, Label, Local, Stmt};
use cl_codegen::syntax::Unroll;

/// What the head of a loop tells its body.
pub struct Frame {
    pub label: Label,
    pub diet: Diet,
    /// All items of a group are meant to run the same iterations.
    pub is_uniform: bool,
    pub can_continue: bool,
}

impl Generator {
    pub(super) fn any_loop(&mut self, out: &mut Block) {
        let diet = self.random.weighted(&self.style.diets);
        let diet = if diet == Diet::Reading && self.context.is_provable { Diet::Streaming } else { diet };
        if self.random.percent(75) {
            let ty = if diet == Diet::Reading { self.style.float } else { self.number_type() };
            let size = if self.random.percent(35) { Size::Small } else { Size::Any };
            self.declare(ty, size, true, out);
        }
        let is_uniform = self.random.percent(if diet == Diet::Arithmetic { 25 } else { 70 });
        let frame = Frame { label: self.new_label(), diet, is_uniform, can_continue: true };
        match self.random.below(20) {
            0..=7 => self.while_loop(frame, out),
            8 => out.push(self.nested(|generator| generator.table_loop(frame))),
            9 => out.push(self.nested(|generator| generator.slice_loop(frame))),
            _ => out.push(self.nested(|generator| generator.range_loop(frame))),
        }
    }

    /// It must be called inside [`nested`](Self::nested).
    pub(super) fn loop_body(&mut self, frame: &Frame) -> Block {
        let &Frame { label, diet, is_uniform, can_continue } = frame;
        self.scope.targets.push(Target { label, can_continue, is_uniform });
        self.context.diet = diet;
        self.context.is_provable |= matches!(diet, Diet::Arithmetic | Diet::Streaming);
        self.context.is_divergent |= !is_uniform;
        self.context.loops += 1;

        let mut body = Block::new();
        let is_sum = |variable: &Variable| {
            variable.is_mutable && variable.size == Size::Any && (variable.ty.is_float() || diet != Diet::Reading)
        };
        if matches!(diet, Diet::Reading | Diet::Streaming)
            && let Some(Variable { place, ty, .. }) = self.variable(is_sum)
        {
            body.push(Stmt::Assign(place.clone(), mixed(ty, place, self.load(ty, Values::Wild))));
            if self.random.percent(35) {
                return body;
            }
        }
        let rest = self.block(3);
        body.splice(if self.random.percent(50) { 0..0 } else { body.len()..body.len() }, rest);
        body
    }

    pub(super) fn add_counter(&mut self, local: Local, ty: Number, end: Option<usize>, is_uniform: bool) {
        self.scope.counters.push(Counter { local, ty, end, is_uniform });
        self.scope.variables.push(Variable { is_uniform, ..Variable::new(local, ty, Size::Small) });
    }

    pub(super) fn counter_type(&mut self) -> Number {
        match self.random.below(10) {
            0..=3 => Usize,
            4 | 5 => self.random.pick(&Number::INTEGERS),
            _ => self.integer_type(),
        }
    }

    /// The end of a short loop. Most are arguments, which a launch's proof knows and the program does not.
    pub(super) fn count(&mut self, ty: Number) -> Expr {
        match self.random.below(4) {
            _ if !self.context.wants_uniform => self.small(ty, 1),
            0 => self.small(ty, 1),
            _ => self.argument(ty, Values::Small),
        }
    }

    fn range_loop(&mut self, frame: Frame) -> Stmt {
        use OverRange::*;
        let ty = self.counter_type();
        let shape = self.random.weighted(&[
            (14, Plain),
            (2, Inclusive),
            (2, Reversed),
            (2, Stepped),
            (2, Filtered),
            (1, Enumerated),
            (1, Zipped),
        ]);
        let constant_end = self.random.percent(30).then(|| self.random.pick(&[1, 2, 3, 4, 4, 5, 8]));
        let (start, end) = self.uniform_if(frame.is_uniform, |generator| {
            let start = if generator.random.percent(70) { Expr::whole(ty, 0) } else { generator.literal(ty, 0, 3) };
            match constant_end {
                Some(end) => (start, Expr::whole(ty, end as i128)),
                None if generator.random.percent(20) => {
                    let start = generator.small(ty, 1);
                    (start.clone(), start + generator.count(ty))
                }
                None => (start, generator.count(ty)),
            }
        });
        let range = if shape == Inclusive { Expr::InclusiveRange(start.into(), end.into()) } else { start.up_to(end) };
        let argument = self.uniform_if(frame.is_uniform, |generator| match shape {
            Stepped if generator.random.percent(30) => Some(generator.small(Usize, 0) + Expr::usize(1)),
            Stepped => Some(generator.literal(Usize, 1, 4)),
            Filtered => Some(generator.filter(ty)),
            Zipped => Some(generator.literal(Usize, 0, 1).up_to(generator.count(Usize))),
            Plain | Inclusive | Reversed | Enumerated => None,
        });

        let counter = self.new_local("k", false);
        let mut pattern = vec![counter];
        if matches!(shape, Enumerated | Zipped) {
            let other = self.new_local("k", false);
            pattern.insert(usize::from(shape == Zipped), other);
            self.add_counter(other, Usize, None, frame.is_uniform);
        }
        let end = constant_end.map(|end| end + usize::from(shape == Inclusive));
        self.add_counter(counter, ty, end, frame.is_uniform);
        let unroll = match self.random.below(10) {
            0..=2 if constant_end.is_some() && shape == Plain => Unroll::Fully,
            3 if constant_end.is_some() && shape == Plain => Unroll::By(2),
            _ => Unroll::Auto,
        };
        let Source { adapters, iteration } = shape.of(ty);
        let head = Head::For(pattern, range.call(adapters, argument), iteration);
        Stmt::Loop(frame.label, unroll, head, self.loop_body(&frame))
    }

    /// A closure that tests a reference to an item. It captures only numbers.
    fn filter(&mut self, ty: Number) -> Expr {
        let item = self.new_local("k", false);
        let test = self.nested(|generator| {
            generator.context.diet = Diet::Arithmetic;
            let variable = Variable::new(Expr::Deref(Expr::from(item).into()), ty, Size::Small);
            generator.scope.variables.push(Variable { is_uniform: true, ..variable.clone() });
            let remainder = variable.place % generator.literal(ty, 2, 3);
            Expr::Or(remainder.cast(ty, Number::Bool).into(), generator.condition(0).into())
        });
        Expr::Closure(vec![item], test.into())
    }

    fn table_loop(&mut self, frame: Frame) -> Stmt {
        let ty = self.integer_type();
        let table = self.table(ty, Values::Small, TABLE_LEN);
        let item = self.new_local("k", false);
        self.add_counter(item, ty, None, true);
        let head = Head::For(vec![item], table, iterators::over_table(ty).iteration);
        Stmt::Loop(frame.label, Unroll::Auto, head, self.loop_body(&Frame { is_uniform: true, ..frame }))
    }

    fn slice_loop(&mut self, frame: Frame) -> Stmt {
        let ty = self.random.pick(&Number::WORDS);
        let kind = Kind::Input { element: Element::Number(ty), values: Values::Small, per_item: 1 };
        let slice = Expr::from(self.parameter(kind, 50));
        let start = if self.random.percent(60) { self.item() } else { self.small(Usize, 0) };
        let end = start.clone() + self.uniform_if(frame.is_uniform, |generator| generator.count(Usize));
        let Source { adapters, iteration } = iterators::over_slice(ty);
        let elements = slice.indexed(memory::window(ty, Access::Read), start.up_to(end)).call(adapters, []);

        let item = self.new_local("v", false);
        let size = if self.context.is_provable { Size::Any } else { Size::Small };
        self.scope.variables.push(Variable::new(item, ty, size));
        Stmt::Loop(frame.label, Unroll::Auto, Head::For(vec![item], elements, iteration), self.loop_body(&frame))
    }

    /// `for counter in 0..end`.
    pub(super) fn plain_loop(&mut self, counter: Local, end: Expr, unroll: Unroll, body: Block) -> Stmt {
        let head = Head::For(vec![counter], Expr::usize(0).up_to(end), OverRange::Plain.of(Usize).iteration);
        Stmt::Loop(self.new_label(), unroll, head, body)
    }

    pub(super) fn loop_around(&mut self, stmt: Stmt) -> Stmt {
        let counter = self.new_local("k", false);
        let end = self.count(Usize);
        self.plain_loop(counter, end, Unroll::Auto, vec![stmt])
    }
}
