//! Expressions of any type. Each is written so that it can be an operand or a receiver as it stands.

use super::scope::{Access, Scope, Writer};
use super::types::{Type, list};

impl Writer<'_> {
    pub fn expression(&mut self, ty: &Type, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.random.percent(88)) else { return self.leaf(ty) };
        match self.random.below(40) {
            0 | 1 => {
                let condition = self.expression(&Type::Bool, depth);
                format!("(if {condition} {{ {} }} else {{ {} }})", self.expression(ty, depth), self.leaf(ty))
            }
            2 => format!("({})", self.matching(depth, |w| w.expression(ty, depth / 2)).replace('\n', " ")),
            3 => self.scoped(|w| format!("({{ {} {} }})", w.statement(0).replace('\n', " "), w.expression(ty, depth))),
            4 => self.scoped(|w| {
                let label = w.fresh("'l");
                let (condition, early) = (w.expression(&Type::Bool, depth), w.leaf(ty));
                format!("({label}: {{ if {condition} {{ break {label} {early}; }} {} }})", w.expression(ty, depth))
            }),
            5 => self.helper_call(ty, depth),
            6 => self.frozen(|w| {
                let (items, item) = w.iterator();
                let (start, total) = (w.leaf(ty), w.declare(ty, Access::Immutable));
                let item = w.declare(&item, Access::Immutable);
                format!("{items}.fold({start}, |{total}, {item}| {})", w.expression(ty, depth.max(1)))
            }),
            7 => {
                let len = 2 + self.random.below(2);
                format!("[{}][{}]", list((0..len).map(|_| self.expression(ty, depth / 2))), self.index(len))
            }
            8 => {
                let value = self.expression(ty, depth);
                match self.scoped(|w| w.borrow(ty, true)) {
                    Some(place) => format!("({{ let new = {value}; std::mem::replace({place}, new) }})"),
                    None => value,
                }
            }
            _ => self.operation(ty, depth),
        }
    }

    pub fn leaf(&mut self, ty: &Type) -> String {
        match self.place(ty, false).filter(|_| self.random.percent(80)) {
            Some((path, _)) => path,
            None => ty.constant(&mut self.random, 30),
        }
    }

    fn operation(&mut self, ty: &Type, depth: usize) -> String {
        match ty {
            Type::Int(int) => self.integer(*int, depth),
            Type::Float { .. } => self.float(ty, depth),
            Type::Bool => self.condition(depth),
            Type::Char => match self.random.below(3) {
                0 => format!("({} as u8 as char)", self.any_integer(depth)),
                1 => format!("char::from_u32({} as u32).unwrap_or('?')", self.any_integer(depth)),
                _ => format!("{}.max({})", self.expression(ty, depth), self.leaf(ty)),
            },
            Type::Array(element, len) => match self.random.below(4) {
                0 => format!("[{}; {len}]", self.expression(element, depth)),
                1 => self.frozen(|w| {
                    let (array, item) = (w.leaf(ty), w.declare(element, Access::Immutable));
                    format!("{array}.map(|{item}| {})", w.expression(element, depth))
                }),
                _ => format!("[{}]", list((0..*len).map(|_| self.expression(element, depth / 2)))),
            },
            Type::Record(record) if record.named && self.random.percent(40) => {
                let at = self.random.below(record.fields.len());
                format!("({ty} {{ m{at}: {}, ..{} }})", self.expression(&record.fields[at], depth), self.leaf(ty))
            }
            Type::Record(record) => record.constructed(|field| self.expression(field, depth / 2)),
            Type::Enum(of) => {
                let variant = &of.variants[self.random.below(of.variants.len())];
                variant.constructed(|field| self.expression(field, depth))
            }
        }
    }

    /// Writes a function that takes a value and a reference, and calls it.
    fn helper_call(&mut self, result: &Type, depth: usize) -> String {
        let (value_type, referent, mutable) = (self.any_type(), self.any_type(), self.random.percent(60));
        let value = self.expression(&value_type, depth);
        let Some(reference) = self.scoped(|w| w.borrow(&referent, mutable)) else { return self.leaf(result) };
        let name = self.fresh(&format!("{}_helper", self.name));
        let helper = self.scoped(|w| {
            w.scope = Scope::default();
            let value = w.declare(&value_type, Access::Mutable);
            let reference = w.declare_reference(&referent, if mutable { Access::Mutable } else { Access::Immutable });
            let early = w.leaf(result);
            w.scope.jumps.push(format!("return {early}"));
            let (statement, tail) = (w.statement(1), w.expression(result, depth));
            let kind = if mutable { "&mut " } else { "&" };
            let signature = format!("fn {name}(mut {value}: {value_type}, {reference}: {kind}{referent}) -> {result}");
            format!("#[device]\n{signature} {{\n{statement}\n{tail}\n}}\n")
        });
        self.helpers += &helper;
        format!("{name}({value}, {reference})")
    }

    /// A short iterator, and the type of its items. It borrows what it reads, so the scope must be frozen.
    pub fn iterator(&mut self) -> (String, Type) {
        // Whether it can still be reversed, and whether it still knows its length.
        let (mut reversible, mut sized) = (true, true);
        let (mut items, mut item) = if self.random.percent(50) {
            let (array, element, _) = self.array_type();
            (format!("{}.{}", self.leaf(&array), self.random.pick(&["iter().copied()", "into_iter()"])), element)
        } else {
            let (int, dots) = (self.int_type(), self.random.pick(&["..", "..="]));
            sized = int.bits <= 16;
            let (edge, count) = (self.leaf(&Type::Int(int)), self.random.below(7));
            let range = match self.random.below(3) {
                0 => format!("({edge}{dots}{edge}.saturating_add({count}))"),
                1 => format!("({edge}.saturating_sub({count}){dots}{edge})"),
                _ => format!("(0{dots}{edge} % 7)"),
            };
            (range, Type::Int(int))
        };
        for _ in 0..self.random.below(3) {
            let count = self.index(4);
            match self.random.below(9) {
                7 => {
                    items += &format!(
                        ".scan({count}, |left: &mut usize, item| {{ *left = left.checked_sub(1)?; Some(item) }})"
                    );
                    (reversible, sized) = (false, false);
                }
                8 => {
                    let (name, step) = (
                        self.fresh(&format!("{}_adapter", self.name)),
                        self.random.pick(&["peek()", "next_if(|_| true)"]),
                    );
                    let iterator = format!("impl Iterator<Item = {item}>");
                    self.helpers += &format!(
                        "#[device]\nfn {name}(items: {iterator}) -> {iterator} {{\nlet mut items = items.peekable();\nitems.{step};\nitems\n}}\n"
                    );
                    (items, reversible, sized) = (format!("{name}({items})"), false, false);
                }
                0 | 1 if reversible => items += ".rev()",
                2 => (items, reversible) = (format!("{items}.skip({count})"), reversible && sized),
                3 => (items, reversible) = (format!("{items}.take({count})"), reversible && sized),
                4 => (items, reversible) = (format!("{items}.step_by(1 + ({count}))"), reversible && sized),
                5 => self.scoped(|w| {
                    let name = w.declare(&item, Access::Immutable);
                    (items, sized) = (format!("{items}.filter(|&{name}| {})", w.condition(0)), false);
                }),
                // std skips a `map` closure for items that it knows to be unused, so this one cannot panic.
                _ => {
                    if let Type::Int(_) = item {
                        item = Type::Int(self.int_type());
                        items += &format!(".map(|item| (item as {item}).wrapping_mul(3))");
                    }
                }
            }
        }
        (items, item)
    }
}
