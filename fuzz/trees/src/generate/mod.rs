//! Writes random kernels that are well typed, have no data races, and do not depend on the order of their items.
//!
//! Most of them end, and do not fault on most launches, but nothing here makes sure of that: the interpreter tells.

mod async_copies;
mod conditions;
mod cooperation;
mod floats;
mod integers;
mod last_values;
mod locks;
mod long_loops;
mod loops;
mod neighbours;
mod quotients;
mod reading;
mod rows;
mod runs;
mod scope;
mod searches;
mod sketches;
mod statements;
mod stencils;
mod style;
mod walks;
mod while_loops;
mod writing;

use crate::constant::Values;
use crate::element::Element;
use crate::library::cooperation::{Group, Query};
use crate::number::Number;
use crate::program::{Block, Expr, Kernel, Kind, Label, Local, Parameter, Stmt};
use crate::random::Random;
use scope::{Context, Scope, Size, Variable};
use sketches::Sketch;
use style::Style;

/// From this many on, an equal parameter is always used again. OpenCL promises room for only some 40 slices.
const MANY_PARAMETERS: usize = 16;

pub fn kernel(mut random: Random) -> Kernel {
    let style = Style::new(&mut random);
    generate(random, style, Generator::kernel_body)
}

/// A short kernel around one [rare shape](sketches).
pub fn sketch(mut random: Random) -> Kernel {
    let sketch = random.pick(&Sketch::ALL);
    let mut style = Style::new(&mut random);
    style.is_grouped = sketch.is_grouped();
    style.is_provable = true;
    style.fills_its_groups = matches!(sketch, Sketch::RevisitedRow);
    style.rank = match sketch {
        Sketch::RevisitedRow => Some(1),
        Sketch::Stencil => Some(random.weighted(&[(5, 2), (1, 3)])),
        _ => None,
    };
    style.statements = 0;
    style.idioms.retain(|(_, idiom)| sketch.is_grouped() || !idiom.needs_group());
    generate(random, style, |generator| generator.sketch(sketch))
}

fn generate(mut random: Random, style: Style, body: impl FnOnce(&mut Generator) -> Block) -> Kernel {
    let kernel = Kernel {
        is_grouped: style.is_grouped,
        rank: style.rank.unwrap_or_else(|| random.weighted(&[(7, 1), (2, 2), (1, 3)])),
        overflow_checks: random.percent(45),
        takes_locks: false,
        fills_its_groups: style.fills_its_groups,
        works_alone: false,
        has_functions: false,
        parameters: Vec::new(),
        locals: vec![false],
        prologue: Block::new(),
        body: Block::new(),
    };
    let context = Context::of(&style);
    let statements_left = style.statements;
    let mut generator = Generator {
        random,
        style,
        kernel,
        ids: Ids::default(),
        scope: Scope::default(),
        context,
        statements_left,
        labels: 0,
    };
    generator.find_ids();
    generator.kernel.body = body(&mut generator);
    generator.kernel
}

struct Generator {
    random: Random,
    style: Style,
    /// As far as it is written.
    kernel: Kernel,
    ids: Ids,
    scope: Scope,
    context: Context,
    statements_left: usize,
    labels: u32,
}

/// The variables of the prologue. All are `usize`s.
#[derive(Default)]
struct Ids {
    /// For each dimension.
    coordinates: Vec<Local>,
    item: Local,
    items: Local,
    /// These two are for an `NdItem`.
    local_id: Local,
    group_size: Local,
}

impl Generator {
    fn find_ids(&mut self) {
        let rank = self.kernel.rank;
        for dimension in 0..rank {
            let coordinate = self.id("at", self.query(Query::GlobalId, dimension), false);
            self.ids.coordinates.push(coordinate);
        }
        let mut item = Expr::from(self.ids.coordinates[rank - 1]);
        let mut items = self.query(Query::GlobalSize, rank - 1);
        for dimension in (0..rank - 1).rev() {
            item = item * self.query(Query::GlobalSize, dimension) + self.ids.coordinates[dimension].into();
            items = items * self.query(Query::GlobalSize, dimension);
        }
        self.ids.items = self.id("items", items, true);
        if self.kernel.is_grouped {
            let (local_id, group_size) = match rank {
                1 => (self.query(Query::LocalId, 0), self.query(Query::LocalSize, 0)),
                _ => (group_call(Group::LocalLinearId), group_call(Group::LocalLinearSize)),
            };
            self.ids.group_size = self.id("size", group_size, true);
            self.ids.local_id = self.id("place", local_id, false);
        }
        self.ids.item = if rank == 1 { self.ids.coordinates[0] } else { self.id("i", item, false) };
    }

    fn id(&mut self, stem: &'static str, value: Expr, is_uniform: bool) -> Local {
        let local = self.new_local(stem, false);
        self.kernel.prologue.push(Stmt::Let(local, value));
        self.scope.variables.push(Variable { is_uniform, ..Variable::new(local, Number::Usize, Size::Any) });
        local
    }

    fn query(&self, query: Query, dimension: usize) -> Expr {
        Expr::from(Local::ITEM).call(query.of(self.kernel.is_grouped), [Expr::usize(dimension)])
    }

    fn item(&self) -> Expr {
        self.ids.item.into()
    }

    fn new_local(&mut self, stem: &'static str, is_mutable: bool) -> Local {
        self.kernel.locals.push(is_mutable);
        Local { id: self.kernel.locals.len() as u32 - 1, stem }
    }

    fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    /// A parameter of this kind. With the given chance in percent, it is one that the kernel has already.
    fn parameter(&mut self, kind: Kind, reuse: usize) -> Local {
        let alike: Vec<_> = self.kernel.parameters.iter().filter(|parameter| parameter.kind == kind).copied().collect();
        let reuses = self.random.percent(reuse) || self.kernel.parameters.len() >= MANY_PARAMETERS;
        if reuses && let Some(parameter) = self.random.recent(&alike) {
            return parameter.local;
        }
        let local = self.new_local(kind.stem(), kind.is_mutable());
        self.kernel.parameters.push(Parameter { local, kind });
        local
    }

    /// A number that the launch passes: by itself, in a struct, or to be compiled in.
    fn argument(&mut self, ty: Number, values: Values) -> Expr {
        let is_limit = matches!(values, Values::Greatest | Values::Least);
        let reuse = if is_limit { 0 } else { 60 };
        match self.random.below(10) {
            0 => Expr::from(self.parameter(Kind::Specialized(ty, values), reuse)).field("0"),
            1 | 2 if !is_limit => {
                let record = self.random.pick(&Element::RECORDS);
                let parameter = self.parameter(Kind::Value(record, values), 90);
                self.any_field(parameter.into(), record, ty)
            }
            _ => self.parameter(Kind::Value(Element::Number(ty), values), reuse).into(),
        }
    }

    fn any_field(&mut self, value: Expr, record: Element, ty: Number) -> Expr {
        let (name, field_type) = self.random.pick(record.fields());
        value.field(name).cast(field_type, ty)
    }

    fn literal(&mut self, ty: Number, low: i128, high: i128) -> Expr {
        Expr::whole(ty, self.random.between(low, high))
    }

    fn integer_type(&mut self) -> Number {
        self.random.pick(&self.style.integers)
    }

    fn number_type(&mut self) -> Number {
        if self.random.percent(self.style.floats) { self.style.float } else { self.integer_type() }
    }

    /// Whether to write something that may well fault.
    fn takes_risk(&mut self) -> bool {
        !self.context.is_provable && self.random.percent(self.style.risk)
    }

    /// Any value of the type. `depth` limits its nesting.
    fn value(&mut self, ty: Number, depth: usize) -> Expr {
        match ty {
            Number::Bool => self.condition(depth),
            _ if ty.is_float() => self.float(ty, depth),
            _ => self.integer(ty, depth),
        }
    }

    /// A value that is seldom negative or above a few dozen.
    fn small(&mut self, ty: Number, depth: usize) -> Expr {
        match ty {
            Number::Bool => self.condition(depth),
            _ if ty.is_float() => self.small_float(ty, depth),
            _ => self.small_integer(ty, depth),
        }
    }

    fn sized(&mut self, ty: Number, size: Size) -> Expr {
        let depth = self.depth();
        if size == Size::Small { self.small(ty, depth) } else { self.value(ty, depth) }
    }

    /// For the expression of a statement.
    fn depth(&mut self) -> usize {
        self.random.below(self.style.depth + 1)
    }

    fn choice(&mut self, depth: usize, mut branch: impl FnMut(&mut Self) -> Expr) -> Expr {
        Expr::If(self.condition(depth).into(), branch(self).into(), branch(self).into())
    }
}

fn group_call(method: Group) -> Expr {
    Expr::from(Local::ITEM).call(method.chain(), [])
}
