//! Blocks, variables, branches and jumps.

use super::Generator;
use super::floats::without_negative_zero;
use super::scope::{Array, Size, Target, Variable};
use super::style::{Diet, Idiom};
use super::writing::mixed;
use crate::constant::Values;
use crate::library::arithmetic;
use crate::library::memory::Access;
use crate::number::Number;
use crate::program::{Block, Expr, Stmt};
use cl_codegen::syntax::BinaryOp;

const MAX_NESTING: usize = 4;
const MAX_LOOPS: usize = 3;
/// How many of a block's variables reach the result.
const MAX_OBSERVED: usize = 3;

impl Generator {
    pub(super) fn kernel_body(&mut self) -> Block {
        let mut body = Block::new();
        while self.statements_left > 0 {
            self.statement(&mut body);
        }
        // A kernel that ends in a loop or a branch is left by returning, which the passes treat apart.
        if self.random.percent(80) {
            self.observe(0, 0, &mut body);
            if self.random.percent(50) || self.known_own_place(Access::Read).is_none() {
                body.push(self.store());
            }
        }
        body
    }

    /// One to `most` idioms.
    pub(super) fn block(&mut self, most: usize) -> Block {
        let first_local = self.kernel.locals.len();
        let first_array = self.scope.arrays.len();
        let mut block = Block::new();
        self.statement(&mut block);
        for _ in 0..self.random.below(most).min(self.statements_left) {
            self.statement(&mut block);
        }
        self.observe(first_local, first_array, &mut block);
        block
    }

    /// Lets the newest variables and arrays affect the result, so that they are not dead code.
    fn observe(&mut self, first_local: usize, first_array: usize, out: &mut Block) {
        let local_of = |variable: &Variable| variable.place.locals()[0].id as usize;
        let is_new = |variable: &Variable| local_of(variable) >= first_local.max(self.ids_end());
        let mut observed: Vec<_> = self.scope.variables.iter().filter(|variable| is_new(variable)).cloned().collect();
        observed.sort_by_key(|variable| (variable.is_mutable, local_of(variable)));
        observed.dedup_by_key(|variable| local_of(variable));
        observed.drain(..observed.len().saturating_sub(MAX_OBSERVED));
        let arrays: Vec<_> = self.scope.arrays[first_array..].iter().copied().filter(|it| it.is_mutable).collect();
        for array in arrays {
            observed.push(Variable::new(self.element_of(array), array.ty, Size::Any));
        }
        for variable in observed {
            let floats_only = self.context.diet == Diet::Reading;
            let can_hold = |outer: &Variable| {
                let is_outer = outer.is_mutable && local_of(outer) < first_local;
                is_outer && outer.size == Size::Any && !outer.is_uniform && (outer.ty.is_float() || !floats_only)
            };
            if let Some(Variable { place, ty, .. }) = self.variable(can_hold) {
                out.push(Stmt::Assign(place.clone(), mixed(ty, place, variable.place.cast(variable.ty, ty))));
            } else if self.context.may_store() {
                out.push(self.store_of(variable));
            }
        }
    }

    /// The first local after those of the prologue.
    fn ids_end(&self) -> usize {
        self.ids.item.id.max(self.ids.items.id).max(self.ids.local_id.id) as usize + 1
    }

    pub(super) fn statement(&mut self, out: &mut Block) {
        self.statements_left = self.statements_left.saturating_sub(1);
        let mut idioms = self.style.idioms.clone();
        idioms.retain(|(_, idiom)| self.allows(*idiom));
        match self.random.weighted(&idioms) {
            Idiom::Let => self.declaration(out),
            Idiom::Update => self.update(out),
            Idiom::Store => out.push(self.store()),
            Idiom::Branch => out.push(self.branch()),
            Idiom::Loop => self.any_loop(out),
            Idiom::Walk => self.walk(out),
            Idiom::Jump => out.push(self.jump()),
            Idiom::Labelled => out.push(self.labelled()),
            Idiom::Probe => out.push(self.probe()),
            Idiom::Assertion => out.push(self.assertion()),
            Idiom::Recheck => self.recheck(out),
            Idiom::Array => self.array(out),
            Idiom::Record => self.record(out),
            Idiom::Run => self.run(out),
            Idiom::Tile => self.register_tile(out),
            Idiom::Print => {
                let ty = self.number_type();
                out.push(Stmt::Print(self.sized(ty, Size::Any)));
            }
            Idiom::Total => out.push(self.total()),
            Idiom::OwnAtomic => self.own_atomic(out),
            Idiom::Reduce => out.push(self.reduction()),
            Idiom::Lock => self.locked(out),
            Idiom::Barrier => out.push(self.barrier()),
            Idiom::Exchange => self.exchange(out),
            Idiom::Collective => self.collective(out),
        }
    }

    fn allows(&mut self, idiom: Idiom) -> bool {
        let context = self.context;
        let has_room = context.nesting < MAX_NESTING;
        let suits = match idiom {
            Idiom::Branch | Idiom::Labelled | Idiom::Record | Idiom::Run => has_room,
            Idiom::Loop | Idiom::Tile => has_room && context.loops < MAX_LOOPS,
            Idiom::Walk => has_room && context.loops < MAX_LOOPS && !context.is_provable,
            Idiom::Assertion | Idiom::Recheck => !context.is_provable,
            Idiom::Jump => !context.holds_lock,
            Idiom::Lock => has_room && context.loops < MAX_LOOPS && !context.holds_lock,
            Idiom::Barrier | Idiom::Exchange | Idiom::Collective => {
                has_room
                    && !context.holds_lock
                    && (!context.is_divergent || self.random.percent(self.style.divergent_barriers))
            }
            _ => true,
        };
        suits && context.diet.allows(idiom)
    }

    fn declaration(&mut self, out: &mut Block) {
        let ty = if self.random.percent(10) { Number::Bool } else { self.number_type() };
        let is_mutable = self.random.percent(45) && (ty.is_float() || self.context.diet != Diet::Reading);
        let size = if self.random.percent(50) { Size::Small } else { Size::Any };
        self.declare(ty, size, is_mutable, out);
    }

    pub(super) fn declare(&mut self, ty: Number, size: Size, is_mutable: bool, out: &mut Block) -> Variable {
        let is_uniform = self.random.percent(25);
        let value = self.uniform_if(is_uniform, |generator| generator.sized(ty, size));
        let local = self.new_local("v", is_mutable);
        out.push(Stmt::Let(local, value));
        let variable = Variable { is_mutable, is_uniform, ..Variable::new(local, ty, size) };
        self.scope.variables.push(variable.clone());
        variable
    }

    /// A number that can be assigned: a variable, or an element of an array or of the item's own memory.
    pub(super) fn changeable(&mut self, out: &mut Block) -> Variable {
        let floats_only = self.context.diet == Diet::Reading;
        let keeps_uniform = self.context.is_divergent && self.random.percent(85);
        let suits = |variable: &Variable| {
            let has_type = if floats_only { variable.ty.is_float() } else { variable.ty != Number::Bool };
            variable.is_mutable && has_type && !(keeps_uniform && variable.is_uniform)
        };
        let arrays: Vec<_> = self.scope.arrays.iter().copied().filter(|array| array.is_mutable).collect();
        let may_store = self.context.may_store();
        let (place, ty, size) = match self.random.below(10) {
            0..=3 if may_store && let Some(array) = self.random.recent(&arrays) => {
                (self.element_of(array), array.ty, Size::Small)
            }
            4 if may_store && let Some((place, ty)) = self.known_own_place(Access::Write) => (place, ty, Size::Any),
            _ => match self.variable(suits) {
                Some(variable) => return variable,
                None => {
                    let ty = if floats_only { self.style.float } else { self.number_type() };
                    let size = if self.random.percent(60) { Size::Small } else { Size::Any };
                    return self.declare(ty, size, true, out);
                }
            },
        };
        match ty {
            Number::Bool => self.declare(Number::U32, size, true, out),
            _ => Variable { is_mutable: true, ..Variable::new(place, ty, size) },
        }
    }

    fn update(&mut self, out: &mut Block) {
        let flags = self.context.diet != Diet::Reading && self.random.percent(30);
        if flags && let Some(flag) = self.variable(|variable| variable.is_mutable && variable.ty == Number::Bool) {
            let value = self.uniform_if(flag.is_uniform, |generator| generator.condition(1));
            return out.push(Stmt::Assign(flag.place, value));
        }
        let variable = self.changeable(out);
        out.push(self.change_of(&variable));
    }

    /// An assignment. Many move the value only one way, which the compiler may notice.
    pub(super) fn change_of(&mut self, variable: &Variable) -> Stmt {
        use BinaryOp::*;
        let &Variable { ty, size, .. } = variable;
        let place = variable.place.clone();
        let stays_uniform = variable.is_uniform && self.random.percent(90);
        self.uniform_if(stays_uniform, |generator| match generator.random.below(14) {
            0..=2 => Stmt::Assign(place, generator.sized(ty, size)),
            3 | 4 if size == Size::Any => Stmt::Assign(place.clone(), mixed(ty, place, generator.sized(ty, size))),
            5..=7 if size == Size::Any => {
                let op = generator.random.pick(&[Add, Add, Sub, Mul]);
                let operand_size = generator.random.pick(&[Size::Small, Size::Any]);
                let operand = generator.sized(ty, operand_size);
                Stmt::Assign(place.clone(), generator.arithmetic(op, ty, place, operand))
            }
            8 => {
                let method = generator.random.pick(&[arithmetic::min, arithmetic::max])(ty);
                let extreme = place.clone().call(method, [generator.sized(ty, size)]);
                Stmt::Assign(place, without_negative_zero(extreme, ty))
            }
            9 if !ty.is_float() && generator.random.percent(50) => {
                Stmt::Compound(Shr, place, generator.literal(Number::U32, 1, 2))
            }
            9 => Stmt::Compound(Div, place, generator.literal(ty, 2, 3)),
            10 if size == Size::Any && (ty.is_signed() || ty.is_float()) => {
                let op = generator.random.pick(&[Add, Sub]);
                let step = generator.small(ty, 0) - generator.literal(ty, 0, 9);
                Stmt::Compound(op, place, step)
            }
            11 => Stmt::Compound(Add, place, generator.literal(ty, 1, 4)),
            _ if size == Size::Any && generator.kernel.overflow_checks && generator.context.is_provable => {
                Stmt::Assign(place.clone(), mixed(ty, place, generator.small(ty, 1)))
            }
            _ => Stmt::Compound(Add, place, generator.small(ty, 0)),
        })
    }

    fn branch(&mut self) -> Stmt {
        let is_uniform = self.random.percent(if self.kernel.is_grouped { 50 } else { 25 });
        self.nested(|generator| {
            let depth = generator.depth();
            let condition = generator.uniform_if(is_uniform, |generator| generator.condition(depth));
            generator.context.is_divergent |= !is_uniform;
            let has_else = generator.random.percent(45);
            let mut arm = || {
                generator.nested(|generator| {
                    generator.context.nesting -= 1;
                    generator.block(3)
                })
            };
            Stmt::If(condition, arm(), if has_else { arm() } else { Block::new() })
        })
    }

    /// A way out of a loop, a block or the kernel, under a condition.
    pub(super) fn jump(&mut self) -> Stmt {
        let target = self.random.recent(&self.scope.targets).filter(|_| self.random.percent(85));
        let (jump, is_uniform) = match target {
            Some(Target { label, can_continue, is_uniform }) => {
                let continues = can_continue && self.random.percent(40);
                let jump = if continues { Stmt::Continue(label) } else { Stmt::Break(label) };
                (jump, is_uniform && self.random.percent(if self.kernel.is_grouped { 75 } else { 40 }))
            }
            None => (Stmt::Return, self.random.percent(20)),
        };
        let condition = self.uniform_if(is_uniform, |generator| match generator.random.percent(60) {
            true => generator.condition(1),
            false => Expr::And(generator.condition(0).into(), generator.condition(0).into()),
        });
        let mut then = Block::new();
        if self.context.nesting < MAX_NESTING && self.random.percent(30) {
            then = self.nested(|generator| {
                generator.context.is_divergent |= !is_uniform;
                generator.block(1)
            });
        }
        then.push(jump);
        match self.random.percent(85) {
            true => Stmt::when(condition, then),
            false => Stmt::If(!condition, vec![self.nested(|generator| generator.probe())], then),
        }
    }

    fn labelled(&mut self) -> Stmt {
        let label = self.new_label();
        self.nested(|generator| {
            let is_uniform = generator.random.percent(50);
            generator.scope.targets.push(Target { label, can_continue: false, is_uniform });
            let mut body = Block::new();
            for _ in 0..1 + generator.random.below(2) {
                generator.statement(&mut body);
                body.push(generator.jump());
            }
            body.extend(generator.block(2));
            Stmt::Labelled(label, body)
        })
    }

    fn array(&mut self, out: &mut Block) {
        let ty = self.number_type();
        let len = self.random.pick(&[1, 2, 3, 3, 4, 5, 8]);
        let is_mutable = self.random.percent(70);
        let elements = match self.random.below(3) {
            _ if !is_mutable => self.table(ty, Values::Small, len),
            0 if len <= 4 => Expr::Array((0..len).map(|_| self.small(ty, 1)).collect()),
            1 => self.table(ty, Values::Small, len),
            _ => Expr::Repeat(self.small(ty, 1).into(), ty, len),
        };
        let local = self.new_local(if is_mutable { "array" } else { "table" }, is_mutable);
        out.push(Stmt::Let(local, elements));
        self.scope.arrays.push(Array { local, ty, len, is_mutable });
        self.update(out);
    }
}
