//! The source of one program: random types, inputs, functions and kernels, and a `main` that hands them to `cl-fuzz`.

use super::random::Random;
use super::scope::Writer;
use super::types::{Universe, list};
use super::{slices, smooth, teams};

/// Drivers take more than linear time in the size of a kernel, but also a fixed time for each.
const FUNCTIONS_PER_KERNEL: usize = 50;

/// For each input, the percentage of its numbers that are not small.
const WILDNESS: [usize; 12] = [0, 0, 0, 0, 10, 10, 30, 30, 60, 60, 100, 100];

pub struct Batch {
    pub seed: u64,
    pub functions: usize,
    pub slice_kernels: usize,
    pub team_kernels: usize,
    pub smooth_functions: usize,
    /// Leaves out every function and kernel but the one of this name.
    pub only: Option<String>,
}

impl Batch {
    pub fn source(&self) -> String {
        let mut random = Random::new(self.seed);
        let universe = Universe::new(&mut random);
        let inputs = WILDNESS.map(|wildness| {
            let fields =
                universe.state_fields().map(|(name, ty)| format!("{name}: {}", ty.constant(&mut random, wildness)));
            format!("State {{ {} }},\n", list(fields))
        });
        let mut text = format!("use cl_fuzz::*;\nuse cl_runtime::prelude::*;\n{}", universe.declarations);
        let (for_functions, for_kernels) = (random.fork(), random.fork());

        let mut programs = String::new();
        let functions = self.names("function", self.functions, for_functions);
        let write = |(name, random): (String, _)| (name.clone(), Writer::new(name, &universe, random).function());
        let functions: Vec<_> = functions.map(write).collect();
        for (number, group) in functions.chunks(FUNCTIONS_PER_KERNEL).enumerate() {
            text.extend(group.iter().map(|(_, source)| &source[..]));
            text += &dispatcher(number, group.iter().map(|(name, _)| &name[..]));
            let entries =
                group.iter().map(|(name, source)| format!("Function {{ on_host: {name}, source: {source:?} }}"));
            let launch = format!("|chosen, xs, ys| dispatch{number}(chosen, xs, ys)");
            programs += &format!("Program {{ launch: {launch}, functions: &[{}] }},\n", list(entries));
        }

        let mut kernels = String::new();
        for (name, random) in self.names("kernel", self.slice_kernels, for_kernels) {
            let (source, fields) = slices::kernel(&name, random);
            text += &source;
            kernels += &format!("SliceKernel {{ {fields}, source: {source:?} }},\n");
        }

        let mut teams = String::new();
        for (name, random) in self.names("team", self.team_kernels, random.fork()) {
            let (source, launch) = teams::kernel(&name, random);
            text += &source;
            teams += &format!("TeamKernel {{ launch: {launch}, source: {source:?} }},\n");
        }

        let mut smooth_functions = String::new();
        for (name, random) in self.names("smooth", self.smooth_functions, random.fork()) {
            let (source, fields) = smooth::function(&name, random);
            text += &source;
            smooth_functions += &format!("SmoothFunction {{ {fields}, source: {source:?} }},\n");
        }

        let (seed, inputs) = (self.seed, inputs.concat());
        text + &format!(
            "const BATCH: Batch<State> = Batch {{
seed: {seed},
inputs: &[\n{inputs}],
programs: &[\n{programs}],
slice_kernels: &[\n{kernels}],
team_kernels: &[\n{teams}],
smooth_functions: &[\n{smooth_functions}],
}};
fn main() -> std::process::ExitCode {{ BATCH.run() }}
"
        )
    }

    fn names(&self, prefix: &str, count: usize, mut random: Random) -> impl Iterator<Item = (String, Random)> {
        let named = (0..count).map(move |number| (format!("{prefix}{number}"), random.fork()));
        named.filter(|(name, _)| self.only.as_ref().is_none_or(|only| only == name))
    }
}

fn dispatcher<'a>(number: usize, functions: impl Iterator<Item = &'a str>) -> String {
    let arms: String = functions.enumerate().map(|(at, name)| format!("{at} => {name}(x, y),\n")).collect();
    format!(
        "#[kernel]
fn dispatch{number}(it: NdItem, chosen: &[usize], xs: &[State], ys: &mut [State]) {{
let i = it.global_id(0);
let (x, y) = (&xs[i], &mut ys[i]);
match chosen[i] {{\n{arms}_ => {{}}\n}}
}}
"
    )
}
