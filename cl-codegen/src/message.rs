//! Panic messages and printed text. The device sends only numbers; the text stays on the host.

use crate::Scalar;
use crate::ir::Const;
use crate::syntax::{Align, Spec, Stream, Style};

/// A place in the source that can report to the host.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub file: &'static str,
    pub line: u32,
    pub column: u32,
    pub kind: SiteKind,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SiteKind {
    Panic,
    /// The fault of a barrier that only some work-items reach.
    Barrier,
    Print(Stream),
}

/// The numbers index a report's values.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(&'static str),
    /// A string that a placeholder quotes, pads or cuts.
    Formatted(&'static str, Spec),
    Value(usize, Scalar, Spec),
    /// An enum: the value picks one of the alternatives.
    Choice(usize, Vec<Vec<Part>>),
}

impl Site {
    /// The message with `_` for each value.
    pub fn template(&self) -> String {
        self.parts.iter().map(|part| if let Part::Text(text) = part { text } else { "_" }).collect()
    }

    pub fn render(&self, values: &[u64]) -> String {
        let mut text = String::new();
        render(&self.parts, values, &mut text);
        text
    }
}

fn render(parts: &[Part], values: &[u64], text: &mut String) {
    let word = |index: usize| values.get(index).copied().unwrap_or(0);
    for part in parts {
        match part {
            Part::Text(literal) => text.push_str(literal),
            Part::Formatted(string, spec) if spec.style == Style::Debug => text.push_str(&format!("{string:?}")),
            Part::Formatted(string, spec) => {
                let kept = string.chars().take(spec.precision.unwrap_or(usize::MAX)).collect();
                text.push_str(&pad(kept, spec, Align::Left));
            }
            Part::Value(index, ty, spec) => text.push_str(&format(Const::int(*ty, word(*index).into()), spec)),
            Part::Choice(index, choices) => {
                render(choices.get(word(*index) as usize).map_or(&[], |parts| parts), values, text);
            }
        }
    }
}

fn format(value: Const, spec: &Spec) -> String {
    let character = || char::from_u32(value.bits as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
    let number = match value.ty {
        Scalar::Bool => return pad((value.bits != 0).to_string(), spec, Align::Left),
        Scalar::Char if spec.style == Style::Debug => return format!("{:?}", character()),
        Scalar::Char => return pad(character().to_string(), spec, Align::Left),
        Scalar::F32 => decimal(f32::from_bits(value.bits as u32), spec),
        Scalar::F64 => decimal(f64::from_bits(value.bits), spec),
        _ => match spec.style {
            Style::LowerHex => format!("{:x}", value.bits),
            Style::UpperHex => format!("{:X}", value.bits),
            Style::Binary => format!("{:b}", value.bits),
            Style::Octal => format!("{:o}", value.bits),
            _ => decimal(value.integer(), spec),
        },
    };
    let (sign, digits) = match number.strip_prefix('-') {
        Some(digits) => ("-", digits),
        None => (if spec.plus && number != "NaN" { "+" } else { "" }, &number[..]),
    };
    let prefix = match spec.style {
        Style::LowerHex | Style::UpperHex if spec.alternate => "0x",
        Style::Binary if spec.alternate => "0b",
        Style::Octal if spec.alternate => "0o",
        _ => "",
    };
    let width = if spec.zero { spec.width.saturating_sub(sign.len() + prefix.len()) } else { 0 };
    pad(format!("{sign}{prefix}{digits:0>width$}"), spec, Align::Right)
}

fn decimal<T>(value: T, spec: &Spec) -> String
where
    T: std::fmt::Display + std::fmt::Debug + std::fmt::LowerExp + std::fmt::UpperExp,
{
    match (spec.style, spec.precision) {
        (Style::LowerExp, None) => format!("{value:e}"),
        (Style::LowerExp, Some(digits)) => format!("{value:.digits$e}"),
        (Style::UpperExp, None) => format!("{value:E}"),
        (Style::UpperExp, Some(digits)) => format!("{value:.digits$E}"),
        (Style::Debug, None) => format!("{value:?}"),
        (_, None) => format!("{value}"),
        (_, Some(digits)) => format!("{value:.digits$}"),
    }
}

fn pad(text: String, spec: &Spec, default: Align) -> String {
    let missing = spec.width.saturating_sub(text.chars().count());
    let before = match spec.align.unwrap_or(default) {
        Align::Left => 0,
        Align::Center => missing / 2,
        Align::Right => missing,
    };
    let fill = |count| std::iter::repeat_n(spec.fill, count);
    fill(before).chain(text.chars()).chain(fill(missing - before)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_std_formats_them() {
        let plain = Spec::DISPLAY;
        let minus_five = Const::int(Scalar::I8, -5);
        let tenth = Const::float(Scalar::F32, 0.1);
        let hex = Spec { style: Style::LowerHex, alternate: true, zero: true, width: 6, ..plain };
        assert_eq!(format(minus_five, &hex), format!("{:#06x}", -5i8));
        assert_eq!(format(minus_five, &Spec { zero: true, width: 4, ..plain }), format!("{:04}", -5));
        assert_eq!(format(tenth, &plain), "0.1");
        let centred = Spec { align: Some(Align::Center), fill: '*', plus: true, width: 9, precision: Some(3), ..plain };
        assert_eq!(format(tenth, &centred), format!("{:*^+9.3}", 0.1f32));
        assert_eq!(format(Const::float(Scalar::F64, 2.0), &Spec::DEBUG), "2.0");
    }
}
