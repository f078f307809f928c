//! Loops that step their own counters: up and down, next to the limits of a type, and round them.

use super::Generator;
use super::integers::wrapping;
use super::loops::Frame;
use super::scope::{Size, Variable};
use crate::constant::{Constant, Values};
use crate::number::Number;
use crate::program::{Block, Expr, Head, Local, Stmt};
use cl_codegen::syntax::BinaryOp::{Add, Div, Ge, Gt, Le, Lt, Mul, Ne, Shr, Sub};
use cl_codegen::syntax::Unroll;

/// The way that a counter goes.
struct Course {
    start: Expr,
    goes_on: Expr,
    step: Stmt,
    size: Size,
    /// A statement that ends the loop where the step would wrap round.
    brake: Option<Stmt>,
}

impl Generator {
    pub(super) fn while_loop(&mut self, frame: Frame, out: &mut Block) {
        let counter = self.new_local("k", true);
        let is_float = self.style.floats > 0 && self.random.percent(12);
        let ty = if is_float { self.style.float } else { self.counter_type() };
        let course = self.uniform_if(frame.is_uniform, |generator| match generator.random.below(20) {
            _ if is_float => generator.upwards(counter, ty),
            0..=8 => generator.upwards(counter, ty),
            9..=11 => generator.downwards(counter, ty),
            12 => generator.doubling(counter, ty),
            13 | 14 => generator.round_the_limit(counter, ty),
            _ => generator.up_to_the_limit(counter, ty, &frame),
        });
        let Course { start, goes_on, step, size, brake } = course;
        out.push(Stmt::Let(counter, start));
        let variable = Variable { is_uniform: frame.is_uniform, ..Variable::new(counter, ty, size) };

        let steps_first = self.random.percent(20);
        let frame = Frame { can_continue: steps_first, ..frame };
        let mut body = self.nested(|generator| {
            match size {
                Size::Small if !is_float => generator.add_counter(counter, ty, None, frame.is_uniform),
                _ => generator.dwell_on(&variable),
            }
            if generator.random.percent(10) {
                generator.dwell_on(&Variable { is_mutable: true, ..variable.clone() });
            }
            generator.loop_body(&frame)
        });
        body.insert(if steps_first { 0 } else { body.len() }, step);
        body.splice(..0, brake);

        let leave = Stmt::when(!goes_on.clone(), vec![Stmt::Break(frame.label)]);
        let head = match self.random.below(10) {
            0 => {
                body.insert(0, leave);
                Head::Forever
            }
            1 if !steps_first => {
                body.push(leave);
                Head::Forever
            }
            _ => Head::While(goes_on),
        };
        out.push(Stmt::Loop(frame.label, Unroll::Auto, head, body));
        // A counter that is read after its loop must have taken its last step.
        if self.random.percent(40) {
            self.scope.variables.push(Variable { is_mutable: true, ..variable });
        }
    }

    fn upwards(&mut self, counter: Local, ty: Number) -> Course {
        let k = Expr::from(counter);
        let starts_below_zero = ty.is_signed() && self.random.percent(20);
        let start = match self.random.below(4) {
            _ if starts_below_zero => self.literal(ty, 0, 3) - self.small(ty, 0),
            0 => self.small(ty, 0),
            1 => self.literal(ty, 1, 3),
            _ => Expr::whole(ty, 0),
        };
        let end = if self.random.percent(25) { self.literal(ty, 2, 9) } else { self.count(ty) };
        let stride = match self.random.below(10) {
            _ if ty.is_float() => Expr::Literal(Constant::float(ty, self.random.pick(&[0.7, 1.0, 1.25]))),
            0 => self.small(ty, 0) + Expr::whole(ty, 1),
            1..=4 => self.literal(ty, 2, 5),
            _ => Expr::whole(ty, 1),
        };
        let goes_on = k.clone().binary(self.random.pick(&[Lt, Lt, Lt, Le]), end);
        let size = if starts_below_zero && self.random.percent(70) { Size::Any } else { Size::Small };
        Course { start, goes_on, step: self.step(k, ty, stride), size, brake: None }
    }

    fn step(&mut self, k: Expr, ty: Number, stride: Expr) -> Stmt {
        match self.random.percent(75) {
            true => Stmt::Compound(Add, k, stride),
            false => Stmt::Assign(k.clone(), wrapping(Add, ty, k, stride)),
        }
    }

    fn downwards(&mut self, counter: Local, ty: Number) -> Course {
        let k = Expr::from(counter);
        let stride = self.random.between(1, 3);
        let (goes_on, step) = match self.random.below(4) {
            0 => (k.clone().binary(Gt, Expr::whole(ty, 0)), Stmt::Compound(Shr, k, Expr::whole(Number::U32, 1))),
            1 => (k.clone().binary(Gt, self.literal(ty, 0, 2)), Stmt::Compound(Div, k, self.literal(ty, 2, 3))),
            _ => (k.clone().binary(Ge, Expr::whole(ty, stride)), Stmt::Compound(Sub, k, Expr::whole(ty, stride))),
        };
        Course { start: self.count(ty), goes_on, step, size: Size::Small, brake: None }
    }

    fn doubling(&mut self, counter: Local, ty: Number) -> Course {
        let k = Expr::from(counter);
        let goes_on = k.clone().binary(Lt, self.count(ty));
        let step = Stmt::Compound(Mul, k, self.literal(ty, 2, 3));
        Course { start: self.literal(ty, 1, 2), goes_on, step, size: Size::Small, brake: None }
    }

    /// From just below the greatest value to just above the least.
    fn round_the_limit(&mut self, counter: Local, ty: Number) -> Course {
        let k = Expr::from(counter);
        let start = Expr::whole(ty, ty.greatest()) - self.literal(ty, 0, 4);
        let end = Expr::whole(ty, ty.least()) + self.count(ty);
        let step = Stmt::Assign(k.clone(), wrapping(Add, ty, k.clone(), Expr::whole(ty, 1)));
        let size = if ty == Number::U8 { Size::Small } else { Size::Any };
        Course { start, goes_on: k.binary(Ne, end), step, size, brake: None }
    }

    /// Its last step may overflow, depending on an argument.
    fn up_to_the_limit(&mut self, counter: Local, ty: Number, frame: &Frame) -> Course {
        let k = Expr::from(counter);
        let covers_type = ty.size() == 1 && self.random.percent(50);
        let stride = if covers_type { self.random.between(20, 60) } else { self.random.between(1, 6) };
        let greatest = Expr::whole(ty, ty.greatest());
        let start = if covers_type { self.literal(ty, 0, 9) } else { greatest.clone() - self.literal(ty, 6, 20) };
        let end = match covers_type {
            true => self.argument(ty, Values::Wild),
            false => greatest - self.argument(ty, Values::Small),
        };
        let last_safe = Expr::whole(ty, ty.greatest() - stride - self.random.pick(&[0, 0, 1, 3]));
        let brake = match self.random.below(10) {
            0..=4 => Some(Stmt::Assert(k.clone().binary(Le, last_safe), k.clone())),
            5 | 6 => Some(Stmt::when(k.clone().binary(Gt, last_safe), vec![Stmt::Break(frame.label)])),
            _ => None,
        };
        let size = if ty == Number::U8 { Size::Small } else { Size::Any };
        Course {
            start,
            goes_on: k.clone().binary(Lt, end),
            step: self.step(k, ty, Expr::whole(ty, stride)),
            size,
            brake,
        }
    }
}
