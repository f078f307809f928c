//! Kernels whose items go through loops and barriers together, with values of their own and values in common.

use super::random::Random;

/// The source of a kernel called `name`, and the `launch` of its `TeamKernel`.
pub fn kernel(name: &str, mut random: Random) -> (String, String) {
    let grouped = random.percent(60);
    let (item, tile, start, range) = match grouped {
        true => (
            "NdItem",
            ", mut tile: Local<[u32; 12]>",
            "let (me, row) = (it.local_linear_id(), it.group_id(0) as u32);\ntile[me] = 0;\nit.barrier();",
            random.pick(&["NdRange::new([24, 2], [12, 1])", "NdRange::new([8, 6], [4, 3])"]),
        ),
        false => ("Item", "", "let (me, row) = (x, y as u32);", random.pick(&["[64, 32]", "[67, 31]"])),
    };
    let (own, common) = (["me as u32", "x as u32", "a", "b"], ["n", "row", "c"]);
    let may_return = random.percent(50);
    // A reducer ends in a barrier, which every item must reach.
    let (reducer, target) =
        if may_return { ("", "") } else { (", mut total: Reducer<(u32, u16), Checksum>", ", total") };
    let cut = random.pick(&["window([1, 2], [5, 3])", "step_by([2, 3])", "transposed()"]);
    let mut writer = Team {
        random,
        grouped,
        may_return,
        own: own.map(String::from).into(),
        common: common.map(String::from).into(),
        names: 0,
    };
    let body = writer.block(3, Place { together: true, in_loop: false });
    let source = format!(
        "#[kernel]
fn {name}(it: {item}, n: u32, values: &[u32], table: View<u32, 4>, part: cl_runtime::Strided<'_, u32, 2>,
look_up: impl Fn(u32) -> u32, out: &mut [u32]{reducer}{tile}) {{
let (x, y) = (it.global_id(0), it.global_id(1));
let at = y * it.global_size(0) + x;
{start}
let (mut a, mut b, mut c, mut kept, mut few) = (values[x], y as u32, n, None::<u32>, [1u32, 2, 3]);
{body}
out[at] ^= a ^ b.rotate_left(8) ^ c.rotate_left(16) ^ kept.unwrap_or(9) ^ few[x % 3];
}}
"
    );
    let launch = format!(
        "|queue, n, values, out, total| {{
let (small, square) = (values.slice(..24)?, values.slice(..81)?);
let look_up = closure!(|key: u32| values[key as usize % 100] ^ n);
let launch = {name}(n, values, small.shaped([2, 3, 2, 2]), square.shaped([9, 9]).{cut}?, look_up, out{target});
queue.parallel_for({range}, launch)
}}"
    );
    (source, launch)
}

#[derive(Clone, Copy)]
struct Place {
    /// All items that have not returned come here.
    together: bool,
    /// The innermost loop may be left by all at once, or has no barrier.
    in_loop: bool,
}

struct Team {
    random: Random,
    grouped: bool,
    /// If no item returns, the kernel has a reducer, and may use its sub-groups.
    may_return: bool,
    /// The `u32` values in scope that differ between items, and those that do not.
    own: Vec<String>,
    common: Vec<String>,
    names: usize,
}

impl Team {
    fn value(&mut self, is_common: bool) -> String {
        let [a, b] = [is_common, is_common || self.random.percent(50)]
            .map(|is_common| format!("({})", self.random.pick(if is_common { &self.common } else { &self.own })));
        match self.random.below(9) {
            0 => format!("{a}.wrapping_mul(31).wrapping_add({b})"),
            1 => format!("({a} ^ {b} >> 1)"),
            2 | 3 => {
                let near = if is_common { "0" } else { "x" };
                format!("({a} ^ values[{near} + ({}) as usize % 8])", self.random.pick(&self.common))
            }
            4 => format!("table[[{a} as usize % 2, {b} as usize % 3, n as usize % 2, 1]]"),
            5 => {
                let cut = self.random.pick(&["", ".transposed()", ".window([1, 0], [3, 3])", ".step_by([2, 1])"]);
                format!("part{cut}[[{a} as usize % 3, {b} as usize % 3]]")
            }
            6 => format!("look_up({a})"),
            _ => a,
        }
    }

    fn condition(&mut self, is_common: bool) -> String {
        format!("{} % {} == 1", self.value(is_common), 2 + self.random.below(3))
    }

    fn block(&mut self, nesting: usize, place: Place) -> String {
        let scope = (self.own.len(), self.common.len());
        let statements: Vec<_> = (0..2 + self.random.below(3)).map(|_| self.statement(nesting, place)).collect();
        self.own.truncate(scope.0);
        self.common.truncate(scope.1);
        statements.join("\n")
    }

    fn statement(&mut self, nesting: usize, place: Place) -> String {
        self.names += 1;
        let (name, is_common) = (format!("v{}", self.names), place.together && self.random.percent(75));
        let (own, common) = (self.value(false), self.value(true));
        let inner = Place { together: is_common, in_loop: place.in_loop && (is_common || !place.together) };
        match self.random.below(20) {
            0..=4 if nesting > 0 => {
                let end = self.value(is_common);
                (if is_common { &mut self.common } else { &mut self.own }).push(name.clone());
                let body = self.block(nesting - 1, Place { in_loop: true, ..inner });
                (if is_common { &mut self.common } else { &mut self.own }).pop();
                format!("for {name} in 0..{end} % 4 {{\n{body}\n}}")
            }
            5 | 6 if nesting > 0 => {
                let condition = self.condition(is_common);
                format!(
                    "if {condition} {{\n{}\n}} else {{\n{}\n}}",
                    self.block(nesting - 1, inner),
                    self.block(0, inner)
                )
            }
            7..=9 if self.grouped && place.together => format!(
                "tile[me] = {own};\nit.barrier();\nb ^= tile[(me + {common} as usize % 12) % 12];\nit.barrier();"
            ),
            10 if place.in_loop => {
                format!("if {} {{ {}; }}", self.condition(place.together), self.random.pick(&["break", "continue"]))
            }
            11 if !self.may_return => format!("total.combine(({own}, {common} as u16));"),
            11 if self.random.percent(60) => format!("if {} {{ out[at] ^= a; return; }}", self.condition(is_common)),
            12 if place.together => format!("c = c.wrapping_add({common});"),
            13 => {
                let value = self.value(is_common);
                (if is_common { &mut self.common } else { &mut self.own }).push(name.clone());
                format!("let {name} = {value};")
            }
            14 => format!(
                "b ^= kept.unwrap_or(5);\nkept = if {} {{ Some({own}) }} else {{ None }};",
                self.condition(false)
            ),
            15 if self.random.percent(50) => format!("few[{own} as usize % 3] ^= {common};"),
            16 => format!("out[at] = out[at].rotate_left(3) ^ {own};"),
            17 | 18 if self.grouped && place.together && !self.may_return => {
                let call = match self.random.below(4) {
                    0 => format!("exclusive_scan({own}, 7, |a, b| a.wrapping_add(b))"),
                    1 => format!("permute_xor({own}, {common} as usize % 4)"),
                    2 => format!("shift_left({own}, {common} as usize % 5)"),
                    _ => format!("shift_right({own}, {common} as usize % 5)"),
                };
                format!("b ^= it.sub_group_{call};")
            }
            _ => format!("{} = {own};", self.random.pick(&["a", "b"])),
        }
    }
}
