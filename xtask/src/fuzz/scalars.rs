//! Operations that give an integer, a float or a `bool`.

use super::scope::{Access, Writer};
use super::types::{Int, Type};

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

impl Writer<'_> {
    pub fn any_integer(&mut self, depth: usize) -> String {
        let int = self.int_type();
        self.expression(&Type::Int(int), depth)
    }

    pub fn integer(&mut self, int: Int, depth: usize) -> String {
        let ty = &Type::Int(int);
        match self.random.below(20) {
            0..=3 => {
                let from = self.type_where(Type::is_scalar);
                return format!("({} as {int})", self.expression(&from, depth));
            }
            4 | 5 => return self.guarded_arithmetic(int),
            _ => {}
        }
        let a = self.expression(ty, depth);
        let arithmetic = self.random.pick(&["add", "sub", "mul"]);
        match self.random.below(24) {
            0..=3 => format!("({a} {} {})", self.random.pick(&["+", "-", "*"]), self.expression(ty, depth)),
            4..=6 => format!("{a}.wrapping_{arithmetic}({})", self.expression(ty, depth)),
            7..=9 => format!("({a} {} {})", self.random.pick(&["&", "|", "^"]), self.expression(ty, depth)),
            10 => format!("({a} {} {})", self.random.pick(&["/", "%"]), self.expression(ty, depth)),
            11 | 12 => {
                let divisor = Some(int.value(&mut self.random, 30)).filter(|divisor| *divisor != 0).unwrap_or(1);
                format!("({a} {} {})", self.random.pick(&["/", "%"]), int.literal(divisor))
            }
            13 => format!("({a} {} {})", self.random.pick(&["<<", ">>"]), self.any_integer(depth)),
            14 | 15 => format!("({a} {} {})", self.random.pick(&["<<", ">>"]), self.random.below(int.bits as usize)),
            16 => format!("{a}.saturating_{arithmetic}({})", self.expression(ty, depth)),
            17 | 18 => format!("{a}.{}({})", self.random.pick(&["min", "max"]), self.expression(ty, depth)),
            19 => {
                let operation = self.random.pick(&["add", "sub", "mul", "div", "rem", "div_euclid", "rem_euclid"]);
                format!("{a}.checked_{operation}({}).unwrap_or({})", self.expression(ty, depth), self.leaf(ty))
            }
            20 => {
                let method = self.random.pick(&["rotate_left", "rotate_right", "wrapping_shl", "wrapping_shr"]);
                format!("{a}.{method}({})", self.expression(&Type::Int(Int::U32), depth))
            }
            21 => {
                let method = self.random.pick(&["count_ones", "leading_zeros", "trailing_zeros", "swap_bytes"]);
                format!("({a}.{method}() as {int})")
            }
            22 if int.signed => match self.random.pick(&["-", "abs", "signum", "wrapping_abs", "wrapping_neg"]) {
                "-" => format!("(-{a})"),
                method => format!("{a}.{method}()"),
            },
            _ => format!("(!{a})"),
        }
    }

    /// Arithmetic behind a test that rules out its overflow, or misses by one.
    fn guarded_arithmetic(&mut self, int: Int) -> String {
        let ty = &Type::Int(int);
        let (a, b, otherwise) = (self.leaf(ty), self.leaf(ty), self.leaf(ty));
        let (step, slip) = (1 + self.random.below(4) as i128, self.random.pick(&["", "="]));
        let (test, result) = match self.random.below(6) {
            0 => (format!("{a} <{slip} {}", int.literal(int.max() - step + 1)), format!("{a} + {step}")),
            1 => (format!("{a} >{slip} {}", int.literal(int.min() + step - 1)), format!("{a} - {step}")),
            2 => (format!("{a} <{slip} {}", int.literal(int.max() / (step + 1) + 1)), format!("{a} * {}", step + 1)),
            3 => (format!("{a} <{slip} {b}"), format!("{a} + 1")),
            4 => (format!("{a} {} {b}", self.random.pick(&COMPARISONS)), format!("{a} - {b}")),
            _ => (format!("{b} {} 0", self.random.pick(&COMPARISONS)), format!("{a} / {b}")),
        };
        format!("(if {test} {{ {result} }} else {{ {otherwise} }})")
    }

    /// Keeps to what is exact, and to what hides the sign of a NaN.
    pub fn float(&mut self, ty: &Type, depth: usize) -> String {
        if self.random.percent(25) {
            let from = self.type_where(|from| matches!(from, Type::Int(_) | Type::Float { .. }));
            return format!("({} as {ty})", self.expression(&from, depth));
        }
        let a = self.expression(ty, depth);
        match self.random.below(14) {
            0..=6 => format!("({a} {} {})", self.random.pick(&["+", "-", "*", "/"]), self.expression(ty, depth)),
            12 => match self.random.below(4) {
                0 => format!("cl_runtime::math::ldexp({a}, {} as i32)", self.any_integer(depth)),
                1 => format!("cl_runtime::math::frexp({a}).0"),
                2 => format!("cl_runtime::math::next_after({a}, {})", self.leaf(ty)),
                _ => format!("cl_runtime::math::remainder({a}, {})", self.leaf(ty)),
            },
            13 => {
                let (half, operator) = (self.random.pick(&["f16", "bf16"]), self.random.pick(&["+", "-", "*", "/"]));
                let [a, b] = [a, self.leaf(ty)].map(|value| format!("<{half}>::from_f32({value} as f32)"));
                format!("(({a} {operator} {b}).to_f32() as {ty})")
            }
            7 => format!("(-{a})"),
            8 => format!("{a}.mul_add({}, {})", self.leaf(ty), self.leaf(ty)),
            // Either zero may be the lesser, and adding 0.0 makes them one.
            9 => format!("({a}.{}({}) + 0.0)", self.random.pick(&["min", "max"]), self.expression(ty, depth)),
            _ => {
                let methods = ["abs", "sqrt", "floor", "ceil", "round", "trunc", "fract", "signum", "recip"];
                format!("{a}.{}()", self.random.pick(&methods))
            }
        }
    }

    pub fn condition(&mut self, depth: usize) -> String {
        let (boolean, comparison) = (&Type::Bool, self.random.pick(&COMPARISONS));
        match self.random.below(15) {
            14 => {
                let ty = self.type_where(|ty| matches!(ty, Type::Float { .. }));
                let category = self.random.pick(&["Nan", "Infinite", "Zero", "Subnormal", "Normal"]);
                format!("matches!({}.classify(), std::num::FpCategory::{category})", self.expression(&ty, depth))
            }
            0..=2 => {
                let operator = self.random.pick(&["&&", "||", "&&", "||", "&", "|", "^"]);
                format!("({} {operator} {})", self.expression(boolean, depth), self.expression(boolean, depth))
            }
            3 => format!("(!{})", self.expression(boolean, depth)),
            // Comparing anything but scalars borrows it.
            4 => self.frozen(|w| {
                let ty = w.any_type();
                format!("({} {comparison} {})", w.expression(&ty, depth), w.leaf(&ty))
            }),
            5 => {
                let ty = self.any_type();
                let value = self.expression(&ty, depth);
                format!("matches!({value}, {})", self.scoped(|w| w.pattern(&ty, 2)))
            }
            6 if depth > 0 => self.frozen(|w| {
                let (items, item) = w.iterator();
                let name = w.declare(&item, Access::Immutable);
                format!("{items}.{}(|{name}| {})", w.random.pick(&["any", "all"]), w.condition(0))
            }),
            _ => {
                let ty = self.type_where(Type::is_scalar);
                format!("({} {comparison} {})", self.expression(&ty, depth), self.expression(&ty, depth / 2))
            }
        }
    }
}
