//! Patterns, and `match`.

use super::scope::{Access, Writer};
use super::types::{Record, Type, list};

impl Writer<'_> {
    /// A pattern that may fail. It declares what it binds.
    pub fn pattern(&mut self, ty: &Type, depth: usize) -> String {
        match ty {
            Type::Int(int) => {
                let (a, b) = (int.value(&mut self.random, 30), int.value(&mut self.random, 30));
                let (low, high) = (a.min(b), a.max(b));
                match self.random.below(6) {
                    0 => format!("({a} | {b})"),
                    1 => format!("({low}..)"),
                    2 => format!("(..={high})"),
                    3 if low < high => format!("{low}..{high}"),
                    4 => format!("{} @ {low}..={high}", self.declare(ty, Access::Immutable)),
                    _ => format!("{low}..={high}"),
                }
            }
            Type::Float { .. } => self.random.pick(&["0.0", "(..0.5)", "-1.0..=2.5"]).to_owned(),
            Type::Bool => self.random.percent(50).to_string(),
            Type::Char => self.random.pick(&["'a'..='z'", "('7' | 'λ')", "(..='Z')"]).to_owned(),
            Type::Array(element, len) => {
                let mut parts: Vec<String> = (0..2.min(*len)).map(|_| self.subpattern(element, depth)).collect();
                parts.insert(self.random.below(parts.len() + 1), "..".to_owned());
                format!("[{}]", list(parts))
            }
            Type::Record(record) => self.fields_pattern(record, depth),
            Type::Enum(of) => {
                let variant = &of.variants[self.random.below(of.variants.len())];
                self.fields_pattern(variant, depth)
            }
        }
    }

    fn fields_pattern(&mut self, record: &Record, depth: usize) -> String {
        record.spelled(&record.path, record.fields.iter().map(|field| self.subpattern(field, depth)))
    }

    fn subpattern(&mut self, ty: &Type, depth: usize) -> String {
        match self.random.below(6) {
            0 => "_".to_owned(),
            1 | 2 if depth > 0 => self.pattern(ty, depth - 1),
            _ => self.declare(ty, Access::Immutable),
        }
    }

    pub fn matching(&mut self, depth: usize, mut body: impl FnMut(&mut Self) -> String) -> String {
        let ty =
            if self.random.percent(50) { self.type_where(|ty| matches!(ty, Type::Enum(_))) } else { self.any_type() };
        let mut text = format!("match {} {{\n", self.expression(&ty, depth));
        for _ in 0..=self.random.below(2) {
            text += &self.scoped(|w| {
                let pattern = w.pattern(&ty, 2);
                let guard = w.random.percent(25).then(|| format!(" if {}", w.frozen(|w| w.condition(0))));
                format!("{pattern}{} => {},\n", guard.unwrap_or_default(), body(w))
            });
        }
        text + &format!("_ => {},\n}}", body(self))
    }
}
