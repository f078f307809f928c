//! Functions that are generic over floats, with the loops, jumps and overwritten arrays that derivatives often get wrong.

use super::random::Random;

/// The source of a function called `name` and of its kernel, and the fields of its `SmoothFunction` other than `source`.
pub fn function(name: &str, random: Random) -> (String, String) {
    let mut writer = Smooth { random, counters: vec!["n".into()] };
    let (body, result) = (writer.block(2, false), writer.value(1));
    let source = format!(
        "#[device]
fn {name}<T: cl_runtime::math::Special + num_traits::NumAssign>(mut x: [T; VARIABLES], n: u32) -> T {{
let number = |value: f32| T::from(value).unwrap();
let (mut a, mut b) = (x[0] * x[1], number(0.7));
{body}
{result} + a * b + x[0] - x[1] * x[2]
}}
#[kernel]
fn {name}_kernel(it: Item, points: &[Point], out: &mut [Derivatives]) {{
let (x, n) = points[it.global_id(0)];
out[it.global_id(0)] = {name}(cl_runtime::Dual::second_order(x), n);
}}
"
    );
    (source, format!("on_host: |(x, n)| {name}(x, n), launch: |points, out| {name}_kernel(points, out)"))
}

struct Smooth {
    random: Random,
    /// The `u32` values in scope.
    counters: Vec<String>,
}

impl Smooth {
    fn place(&mut self) -> String {
        match self.random.below(5) {
            0 => "a".into(),
            1 => "b".into(),
            2 => format!("x[{}]", self.random.below(3)),
            _ => format!("x[({} as usize + {}) % 3]", self.random.pick(&self.counters), self.random.below(3)),
        }
    }

    /// Every operation stays well inside its domain.
    fn value(&mut self, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.random.percent(85) {
                true => self.place(),
                false => format!("number({:?})", self.random.below(20) as f32 / 8.0 - 1.0),
            };
        };
        let (a, b) = (self.value(depth), self.value(0));
        let above_one = format!("({a}.powi(2) + number(1.5))");
        match self.random.below(10) {
            0..=2 => format!("({a} {} {b})", self.random.pick(&["+", "-", "*"])),
            3 => format!("({b} / {above_one})"),
            4 => format!("{a}.{}()", self.random.pick(&["sin", "cos", "tanh", "atan", "asinh"])),
            5 => format!("{above_one}.{}()", self.random.pick(&["sqrt", "ln", "recip", "cbrt", "acosh"])),
            6 => format!("{above_one}.{}({b}.sin())", self.random.pick(&["powf", "hypot", "atan2"])),
            7 => {
                let function = self.random.pick(&["erf", "erfc", "j0", "j1", "ln_gamma", "rsqrt", "y0"]);
                format!("cl_runtime::math::{function}({a}.sin() + number(2.0))")
            }
            8 => format!("(Complex::new({a}.cos(), {b}).exp() * Complex::new({b}, T::one())).re"),
            _ => format!("{a}.mul_add({b}, {})", self.place()),
        }
    }

    fn condition(&mut self) -> String {
        match self.random.percent(60) {
            true => format!("{} % {} == 1", self.random.pick(&self.counters), 2 + self.random.below(2)),
            false => format!("{} > number(0.3137)", self.place()),
        }
    }

    fn block(&mut self, nesting: usize, in_loop: bool) -> String {
        Vec::from_iter((0..2 + self.random.below(2)).map(|_| self.statement(nesting, in_loop))).join("\n")
    }

    fn statement(&mut self, nesting: usize, in_loop: bool) -> String {
        // The sine keeps a value from growing with each turn of a loop.
        let (place, bounded) = (self.place(), format!("{}.sin()", self.value(2)));
        match self.random.below(12) {
            0..=3 if nesting > 0 => {
                let (counter, end) = (format!("k{nesting}"), self.random.pick(&self.counters));
                self.counters.push(counter.clone());
                let body = self.block(nesting - 1, true);
                self.counters.pop();
                format!("for {counter} in 0..=({end} + 1) % 4 {{\n{body}\n}}")
            }
            4 if nesting > 0 => format!("if {} {{\n{}\n}}", self.condition(), self.block(nesting - 1, in_loop)),
            5 | 6 if in_loop => format!("if {} {{ {}; }}", self.condition(), self.random.pick(&["continue", "break"])),
            7 => format!("x.swap({}, n as usize % 3);", self.random.below(3)),
            8 => format!("{{ let value = {bounded}; x = x.map(|element| element * value); }}"),
            _ => format!(
                "{{ let value = {bounded}; {place} {} value; }}",
                self.random.pick(&["=", "*=", "*=", "+=", "-="])
            ),
        }
    }
}
