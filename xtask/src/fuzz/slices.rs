//! Kernels whose indices are built from ids, loop counters and arguments, which is what a launch can reason about.

use super::random::Random;
use super::types::list;

/// The source of a kernel called `name`, and the fields of its `SliceKernel` other than `source`.
pub fn kernel(name: &str, mut random: Random) -> (String, String) {
    let size = [random.pick(&[1, 2, 7, 8, 13, 16]), random.pick(&[1, 1, 3, 4])];
    let mut numbers = || {
        let mut number = |rare: &[i64], shift| match random.percent(8) {
            true => random.pick(rare),
            false => random.below(9) as i64 - shift,
        };
        let n = number(&[-1, i64::MIN, 1 << 32, 1 << 62, 255], 0) as usize;
        let m = number(&[-1, 1 << 31, 256], 0) as u32;
        format!("({n}, {m}, {})", number(&[i32::MIN.into(), i32::MAX.into()], 2))
    };
    let numbers = list((0..8).map(|_| numbers()));
    let index = random.pick(&["j * w + i", "i * h + j", "2 * (j * w + i) + 1", "w * h - 1 - (j * w + i)"]);
    let target = format!("{index}{}", random.pick(&["", "", " + n", " + (m as usize)"]));
    let mut writer =
        Indexer { random, target, terms: ["i", "i", "j", "n", "(m as usize)", "w", "h"].map(String::from).into() };
    let body = [writer.statement(2), writer.statement(1), writer.store()].join("\n");
    let source = format!(
        "#[device]
fn {name}_item([i, j]: [usize; 2], [w, h]: [usize; 2], (n, m, d): Numbers, a: &[u32], b: &[u32], out: &mut [u32]) {{
let mut sum = 0u32;
{body}
}}
#[kernel]
fn {name}(it: Item, n: usize, m: u32, d: i32, a: &[u32], b: &[u32], out: &mut [u32]) {{
{name}_item([it.global_id(0), it.global_id(1)], [it.global_size(0), it.global_size(1)], (n, m, d), a, b, out);
}}
"
    );
    let launch = format!("|(n, m, d), a, b, out| {name}(n, m, d, a, b, out)");
    (source, format!("size: {size:?}, numbers: &[{numbers}], launch: {launch}, work_item: {name}_item"))
}

struct Indexer {
    random: Random,
    /// The `usize` values in scope.
    terms: Vec<String>,
    /// The index of the one element that the work-item writes, and no other does.
    target: String,
}

impl Indexer {
    fn term(&mut self) -> String {
        let newest = self.terms.last().filter(|_| self.random.percent(30)).cloned();
        match self.random.percent(20) {
            true => format!("{}usize", self.random.below(5)),
            false => newest.unwrap_or_else(|| self.random.pick(&self.terms)),
        }
    }

    fn index(&mut self, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.random.percent(80)) else { return self.term() };
        let (a, b, constant) = (self.index(depth), self.term(), 1 + self.random.below(4));
        match self.random.below(22) {
            0..=4 => format!("({a} + {})", self.index(depth)),
            5..=7 => format!("({a} * {b} + {})", self.term()),
            8 => format!("({a} - {b})"),
            9 => format!("(w - 1 - i + {a})"),
            10 => format!("({a} {} {constant})", self.random.pick(&["/", "%", "<<", ">>", "&", "|", "^"])),
            11 => format!("({a} {} {b})", self.random.pick(&["/", "%", "&", "^"])),
            12 | 13 => format!("{a}.{}({b})", self.random.pick(&["min", "max", "saturating_sub", "abs_diff"])),
            14 => format!("{a}.{}({b})", self.random.pick(&["wrapping_add", "wrapping_sub", "wrapping_mul"])),
            15 => format!("(({a} as i32 + d) as usize)"),
            16 => format!("(({a} as u32 * m) as usize)"),
            17 => format!("({a} as {} as usize)", self.random.pick(&["u8", "i8", "u32", "i32"])),
            18 => format!("({}.len() - {a})", self.slice()),
            19 => format!("(b[{a}] as usize)"),
            20 => format!("(({a} as i64 + d as i64).clamp(0, {constant}) as usize)"),
            _ => format!("(if {} {{ {a} }} else {{ {b} }})", self.guard()),
        }
    }

    fn slice(&mut self) -> &'static str {
        self.random.pick(&["a", "a", "b"])
    }

    fn guard(&mut self) -> String {
        let (left, comparison) = (self.index(1), self.random.pick(&["<", "<", "<=", ">", ">=", "==", "!="]));
        let right = if self.random.percent(30) { format!("{}.len()", self.slice()) } else { self.term() };
        format!("{left} {comparison} {right}")
    }

    fn statement(&mut self, nesting: usize) -> String {
        let (slice, name) = (self.slice(), format!("k{}", self.terms.len()));
        let Some(nesting) = nesting.checked_sub(1).filter(|_| self.random.percent(85)) else {
            return match self.random.below(8) {
                0 => format!("sum ^= {slice}[{}..][..{}].iter().sum::<u32>();", self.index(1), self.term()),
                1 => format!("sum ^= {slice}.get({}).copied().unwrap_or(99);", self.index(2)),
                // Neighbours, which a GPU loads together if they are aligned.
                2 => format!(
                    "for e in {slice}[{}.wrapping_mul({}).wrapping_add({})..][..{}].iter() {{ sum = sum.wrapping_mul(31) ^ *e; }}",
                    self.index(1),
                    self.random.pick(&[2, 4, 4, 8]),
                    self.random.pick(&[0, 0, 1, 4]),
                    self.random.pick(&[4, 5, 8]),
                ),
                _ => format!("sum = sum.wrapping_mul(31).wrapping_add({slice}[{}]);", self.index(2)),
            };
        };
        // The `min` keeps a loop short when an argument is huge.
        let (start, end) = (self.random.pick(&["0", "0", "1", "i", "j"]), format!("{}.min(20)", self.index(1)));
        let (end, step) = (self.random.pick(&[&end, "w", "h", "3"]).to_owned(), 1 + self.random.below(3));
        let (head, tail) = match self.random.below(13) {
            // Checks that do not change from turn to turn, or only with the counter, among effects that must stay.
            10..=12 => {
                let (fixed, base, guard) = (self.index(2), self.index(1), self.guard());
                let read = self.random.pick(&[
                    format!("sum ^= {slice}[{fixed}];"),
                    format!("sum ^= {slice}[b[{base}] as usize + {name}];"),
                    format!("sum ^= {slice}[{base}.wrapping_add({name})];"),
                    format!("if {name} == 1 || {guard} {{ sum ^= {slice}[{fixed}]; }}"),
                ]);
                let store = if self.random.percent(50) { self.store() } else { String::new() };
                (format!("for {name} in {start} as usize..{end} {{\n{store}\n{read}"), String::new())
            }
            0 => return format!("if {} {{\n{}\n}}", self.guard(), self.statement(nesting)),
            1 => return format!("if {} {{ return; }}\n{}", self.guard(), self.statement(nesting)),
            2 => (format!("{{ let {name} = {};", self.index(2)), String::new()),
            3 => {
                let (value, test) = (self.index(2), self.random.pick(&["<", "<="]));
                (
                    format!("let {name} = {value};\nif {name} {test} {slice}.len() {{ sum ^= {slice}[{name}];"),
                    String::new(),
                )
            }
            4 => (format!("let mut {name}: usize = {start};\nwhile {name} < {end} {{"), format!("{name} += {step};")),
            5 => {
                (format!("let mut {name}: usize = {start};\nwhile {name} < {end} {{ {name} += {step};"), String::new())
            }
            6 => (
                format!("let mut {name} = {};\nfor _ in 0usize..{end} {{", self.term()),
                format!("{name} += {};", self.term()),
            ),
            _ => {
                let dots = self.random.pick(&["..", "..", "..="]);
                let order = self.random.pick(&["", "", ".rev()", ".step_by(2)"]);
                (format!("for {name} in ({start} as usize{dots}{end}){order} {{"), String::new())
            }
        };
        self.terms.push(name);
        let body = self.statement(nesting);
        self.terms.pop();
        format!("{head}\n{body}\n{tail}}}")
    }

    fn store(&mut self) -> String {
        let target = &self.target;
        match self.random.percent(25) {
            true => format!("if {target} < out.len() {{ out[{target}] = sum; }}"),
            false => format!("out[{target}] = sum;"),
        }
    }
}
