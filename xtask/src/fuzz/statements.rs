//! Statements, and whole functions.

use super::scope::{Access, Variable, Writer};
use super::types::{Int, Type};

impl Writer<'_> {
    /// A function that reads the state `x` and changes the state `y`, after its helpers.
    pub fn function(mut self) -> String {
        for (parameter, access) in [("x", Access::Immutable), ("y", Access::Mutable)] {
            let field = |(name, ty): (String, &Type)| Variable {
                path: format!("{parameter}.{name}"),
                ty: ty.clone(),
                access,
                indirect: true,
            };
            self.scope.variables.extend(self.universe.state_fields().map(field));
        }
        self.scope.state_fields = self.scope.variables.len();
        self.scope.jumps.push("return".to_owned());
        // rustc's time goes by size, so most functions are small.
        let mut lines = match self.random.below(8) {
            0 => vec![self.binding(1), self.binding(1), self.statement(2), self.statement(1)],
            1 => vec![self.binding(0), self.statement(2)],
            2 | 3 => vec![self.binding(3)],
            _ => vec![self.binding(0), self.statement(1)],
        };
        // What the variables end as shows in `y`.
        let mut unused: Vec<_> = self.universe.state_fields().collect();
        for variable in &self.scope.variables[self.scope.state_fields..] {
            if let Some(at) = unused.iter().rposition(|(_, ty)| **ty == variable.ty) {
                lines.push(format!("y.{} = {};", unused.remove(at).0, variable.path));
            }
        }
        format!("{}#[device]\nfn {}(x: &State, y: &mut State) {{\n{}\n}}\n", self.helpers, self.name, lines.join("\n"))
    }

    /// `nesting` is how many levels of blocks it may still open.
    pub fn statement(&mut self, nesting: usize) -> String {
        let Some(inner) = nesting.checked_sub(1).filter(|_| self.random.percent(75)) else {
            return self.simple_statement(nesting);
        };
        self.scoped(|w| match w.random.below(12) {
            0 => format!("if {} {} else {}", w.condition(1), w.block(inner), w.block(0)),
            1 => format!("if {} {}", w.condition(1), w.block(inner)),
            2 => w.matching(1, |w| w.block(0)),
            3 => {
                let ty = w.any_type();
                let value = w.expression(&ty, 1);
                format!("if let {} = {value} {}", w.pattern(&ty, 2), w.block(inner))
            }
            4..=6 => w.repetition(inner),
            7..=9 => w.references(inner).unwrap_or_else(|| w.block(inner)),
            10 => w.slice_loop(inner).unwrap_or_else(|| w.block(inner)),
            _ => w.closure(),
        })
    }

    fn block(&mut self, nesting: usize) -> String {
        self.scoped(|w| {
            let first = if w.random.percent(40) { w.statement(nesting) + "\n" } else { String::new() };
            let last = if nesting > 0 && first.is_empty() { w.statement(nesting) } else { w.assignment(1) };
            format!("{{\n{first}{last}\n}}")
        })
    }

    fn simple_statement(&mut self, nesting: usize) -> String {
        match (self.random.below(20), self.random.choose(self.scope.jumps.clone())) {
            (0..=3, _) => self.binding(1 + nesting),
            (4..=7, Some(jump)) => format!("if {} {{ {jump}; }}", self.condition(0)),
            (8, _) => {
                let (condition, shown) = (self.condition(0), self.type_where(Type::is_scalar));
                format!("assert!({condition} || {}, \"saw {{:?}}\", {});", self.condition(0), self.leaf(&shown))
            }
            (9, _) => self.scoped(|w| {
                let ty = w.any_type();
                match (w.borrow(&ty, true), w.borrow(&ty, true)) {
                    (Some(a), Some(b)) => format!("std::mem::swap({a}, {b});"),
                    _ => String::new(),
                }
            }),
            _ => self.assignment(1 + nesting),
        }
    }

    fn binding(&mut self, depth: usize) -> String {
        let ty = self.any_type();
        let value = self.expression(&ty, depth);
        match self.random.percent(75) {
            true => format!("let mut {} = {value};", self.declare(&ty, Access::Mutable)),
            false => format!("let {} = {value};", self.declare(&ty, Access::Immutable)),
        }
    }

    fn assignment(&mut self, depth: usize) -> String {
        let ty = self.any_type();
        let Some((place, _)) = self.place(&ty, true) else { return self.binding(depth) };
        let operator = match ty {
            Type::Int(_) => self.random.pick(&["=", "=", "=", "^=", "^=", "|=", "+=", "-=", "*="]),
            Type::Float { .. } => self.random.pick(&["=", "+=", "-=", "*=", "/="]),
            Type::Bool => self.random.pick(&["=", "^=", "&=", "|="]),
            _ => "=",
        };
        format!("{place} {operator} {};", self.expression(&ty, depth))
    }

    fn repetition(&mut self, nesting: usize) -> String {
        let label = self.fresh("'l");
        let head = if self.random.percent(60) {
            let (items, item) = self.frozen(Self::iterator);
            // The iterator may borrow any variable, so the loop works on a copy of one that it then hands back.
            let borrows = items.contains('|') || items.contains(".iter()");
            let name = self.declare(&item, Access::Immutable);
            if borrows {
                return self.accumulating_loop(&label, &format!("for {name} in {items}"), nesting);
            }
            format!("{label}: for {name} in {items} {{")
        } else {
            let (int, limit) = (self.int_type(), self.random.below(6));
            let condition = self.expression(&Type::Bool, 1);
            // The body may not assign to the counter, or the loop might not end.
            let turn = self.declare(&Type::Int(int), Access::Frozen);
            match self.random.percent(50) {
                true => {
                    format!("let mut {turn} = 0{int};\n{label}: while {turn} < {limit} && {condition} {{ {turn} += 1;")
                }
                false => {
                    format!("let mut {turn} = {limit}{int};\n{label}: loop {{ if {turn} == 0 {{ break; }} {turn} -= 1;")
                }
            }
        };
        self.scope.jumps.extend([format!("break {label}"), format!("continue {label}")]);
        format!("{head}\n{}\n}}", self.block(nesting))
    }

    fn accumulating_loop(&mut self, label: &str, head: &str, nesting: usize) -> String {
        let item = self.scope.variables.pop();
        let ty = self.any_type();
        let Some((place, _)) = self.place(&ty, true) else { return String::new() };
        self.frozen(|w| {
            w.scope.variables.extend(item);
            let copy = w.declare(&ty, Access::Mutable);
            w.scope.jumps.extend([format!("break {label}"), format!("continue {label}")]);
            let (body, next) = (w.block(nesting), w.expression(&ty, 1));
            format!("let mut {copy} = {place};\n{label}: {head} {{\n{body}\n{copy} = {next};\n}}\n{place} = {copy};")
        })
    }

    /// A reference whose target is chosen at run time.
    fn references(&mut self, nesting: usize) -> Option<String> {
        let (ty, mutable) = (self.any_type(), self.random.percent(70));
        let access = if mutable { Access::Mutable } else { Access::Frozen };
        let (a, b) = (self.borrow(&ty, mutable)?, self.borrow(&ty, mutable)?);
        let (condition, index) = (self.condition(0), self.index(2));
        let name = self.declare_reference(&ty, access);
        let kind = if mutable { "&mut " } else { "&" };
        let start = match self.random.below(5) {
            0 => format!("let {name} = if {condition} {{ {a} }} else {{ {b} }};"),
            1 => format!("let mut {name} = {a};\nif {condition} {{ {name} = {b}; }}"),
            2 => format!("let mut both = [{a}, {b}];\nlet {name} = {kind}*both[{index}];"),
            3 => format!(
                "let maybe = if {condition} {{ Some({a}) }} else {{ None }};\nlet {name} = maybe.unwrap_or({b});"
            ),
            _ => {
                let body = self.block(nesting);
                let exchange = format!("if {condition} {{ ({name}, spare) = (spare, {name}); }}");
                return Some(format!(
                    "let (mut {name}, mut spare) = ({a}, {b});\nfor _ in 0..3 {{\n{body}\n{exchange}\n}}"
                ));
            }
        };
        let store = if mutable { format!("*{name} = {};", self.expression(&ty, 1)) } else { self.assignment(1) };
        Some(format!("{start}\n{store}\n{}", self.block(nesting)))
    }

    /// Changes part of an array through a slice.
    fn slice_loop(&mut self, nesting: usize) -> Option<String> {
        let (array, element, len) = self.array_type();
        let whole = self.borrow(&array, true)?;
        let (start, end) = (self.index(len), self.index(len + 1));
        let range = match self.random.below(4) {
            0 => format!("({start}).."),
            1 => format!("..({end})"),
            2 => format!("..=({start})"),
            _ => format!("({start}) / 2..({end})"),
        };
        let slice = format!("({whole})[{range}]");
        Some(match self.random.below(8) {
            6 | 7 if matches!(element, Type::Int(_)) => {
                let (sort, key) =
                    (self.random.pick(&["sort()", "sort_by_key(|e| *e % 3)", "sort_unstable()"]), self.leaf(&element));
                let search =
                    "if part.is_sorted() && let Err(at @ 1..) = part.binary_search(&key) { part[at - 1] = key; }";
                format!("let key = {key};\nlet part = &mut {slice};\npart.{sort};\n{search}")
            }
            0 => format!("{slice}.reverse();"),
            1 => format!("{slice}.fill({});", self.leaf(&element)),
            2 => format!("{slice}.swap(0, {});", self.index(2)),
            _ => {
                let order = self.random.pick(&["", ".rev()", ".skip(1)", ".step_by(2)"]);
                let at = self.declare(&Type::Int(Int::USIZE), Access::Immutable);
                let name = self.declare_reference(&element, Access::Mutable);
                let (value, rest) = (self.expression(&element, 1), self.statement(nesting));
                format!(
                    "for ({at}, {name}) in {slice}.iter_mut().enumerate(){order} {{\n*{name} = {value};\n{rest}\n}}"
                )
            }
        })
    }

    /// A closure that changes what it captured, called twice.
    fn closure(&mut self) -> String {
        let (parameter_type, result, state) = (self.any_type(), self.any_type(), self.any_type());
        let (by_move, name) = (self.random.percent(40), self.fresh("closure"));
        let changed = self.place(&state, true).map(|(_, root)| root);
        let definition = self.scoped(|w| {
            w.scope.jumps.clear();
            for (at, variable) in w.scope.variables.iter_mut().enumerate() {
                let captured = match by_move {
                    true => !variable.indirect,
                    false => variable.access == Access::Immutable || changed == Some(at),
                };
                if !captured {
                    variable.access = Access::Lent;
                }
            }
            let parameter = w.declare(&parameter_type, Access::Immutable);
            let (effect, tail) = (w.assignment(1), w.expression(&result, 1));
            format!("|{parameter}: {parameter_type}| -> {result} {{\n{effect}\n{tail}\n}}")
        });
        if let Some(changed) = changed.filter(|_| !by_move) {
            self.scope.variables[changed].access = Access::Lent;
        }
        let mut text = format!("let mut {name} = {}{definition};", if by_move { "move " } else { "" });
        for _ in 0..2 {
            let target = self.place(&result, true).map_or("_".to_owned(), |(place, _)| place);
            text += &format!("\n{target} = {name}({});", self.leaf(&parameter_type));
        }
        text
    }
}
