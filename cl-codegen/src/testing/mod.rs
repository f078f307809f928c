//! Tests of one pass, as IR text before and after.
//!
//! ```text
//! Case::new("peel", "fn k(it: Item, ..) { .. }").on("pocl").with("n", 3).becomes(expect![[".."]]);
//! ```
//!
//! After a deliberate change, `UPDATE_EXPECT=1` rewrites the expected text. It cannot bless a wrong one: each case is
//! also verified, and interpreted before and after the pass, on its own launch and on several with other numbers.

mod parse;

pub use parse::parse;

use crate::ir::{Const, Kernel, Phase, Space};
use crate::oracle::{Argument, Execution, Launch, MAX_STEPS, Stop, interpret};
use crate::pipeline::{Context, PIPELINE, Stage};
use crate::planner::Planner;
use crate::verify::verify;
use crate::{DeviceProfile, Scalar, print};
use expect_test::Expect;
use std::collections::HashMap;

const DEFAULT_LEN: i128 = 160;
const DEFAULT_NUMBER: i128 = 5;

/// A kernel that runs `work` for each `k` below `end`. It has the numbers `i`, `n` and `m`, and stores `sum`.
pub fn counted_loop(end: &str, work: &str) -> String {
    format!(
        "fn k(it: Item, n_: u64, m_: u64, x: &[f32], y: &[f32], out: &mut [f32]) {{
            let i = global_id(0);
            let n = n_;
            let m = m_;
            let mut sum = 0.0f32;
            let mut k = 0;
            'a: {{ loop {{
                if !(k < {end}) {{ break 'a; }}
                {work}
                k = exact(k + 1);
            }} }}
            out[i] = sum;
        }}"
    )
}

/// A kernel with a launch for it.
#[derive(Clone)]
pub struct Setup {
    pub kernel: Kernel,
    range: [usize; 3],
    group: [usize; 3],
    /// The values of arguments and the lengths of slices, by name.
    numbers: HashMap<String, i128>,
    /// In elements, for every slice.
    offset: usize,
}

impl Setup {
    pub fn new(text: &str) -> Self {
        Self { kernel: parse(text), range: [8, 1, 1], group: [4, 1, 1], numbers: HashMap::new(), offset: 0 }
    }

    /// Sets an argument's value, or a slice's length.
    pub fn with(mut self, name: &str, number: i128) -> Self {
        assert!(self.kernel.symbols.memories.iter().any(|memory| memory.name == name), "no parameter `{name}`");
        self.numbers.insert(name.into(), number);
        self
    }

    pub fn items(mut self, items: usize) -> Self {
        self.range[0] = items;
        self
    }

    pub fn in_groups_of(mut self, size: usize) -> Self {
        self.group[0] = size;
        self
    }

    /// Slices hold small numbers, which can serve as indices.
    pub fn launch(&self) -> Launch {
        let encode = |ty: Scalar, number: i128| {
            let value = if ty.is_float() { Const::float(ty, number as f64) } else { Const::int(ty, number) };
            let mut bytes = vec![0; ty.size()];
            value.write(&mut bytes);
            bytes
        };
        let mut arguments = Vec::new();
        for memory in &self.kernel.symbols.memories {
            let number = self.numbers.get(&memory.name).copied();
            let len = number.unwrap_or(DEFAULT_LEN) as usize;
            let element = memory.ty.element().unwrap_or(&memory.ty);
            let scalar = element.element().unwrap_or(element).scalar_at(&[]);
            arguments.push(match (&memory.space, scalar) {
                (Space::Argument(_), Some(ty)) => Argument::Value(encode(ty, number.unwrap_or(DEFAULT_NUMBER))),
                (Space::Global { .. }, Some(ty)) => {
                    let scalars = len * element.size() / ty.size();
                    let bytes = (0..scalars as i128).flat_map(|at| encode(ty, (at * 7 + 3) % 11)).collect();
                    Argument::Slice { bytes, len, offset: self.offset * element.size() }
                }
                (Space::LocalSizedAtLaunch(_), _) => Argument::Local(len),
                _ => continue,
            });
        }
        Launch { range: self.range, group: self.group, arguments }
    }

    /// What the launch does. An `Err` says what is undefined, or that it takes too long.
    pub fn run(&self) -> Result<Execution, String> {
        interpret(&self.kernel, &self.launch(), false, MAX_STEPS / 100).map_err(|stop| match stop {
            Stop::Undefined(what) => what,
            Stop::TooLong => "hangs".into(),
        })
    }

    /// The same, with one number changed at a time.
    fn variations(&self) -> impl Iterator<Item = Self> {
        let inputs = self.kernel.symbols.memories.iter().filter(|memory| memory.space.input().is_some());
        inputs.flat_map(|memory| [0, 1, 3, 9].map(|number| self.clone().with(&memory.name, number)))
    }
}

/// One pass of the pipeline, or a few in turn, on one kernel. The device is a GPU, with [tiny thresholds](crate::Tuning::miniature).
pub struct Case {
    passes: Vec<&'static str>,
    setup: Setup,
    profile: DeviceProfile,
}

impl Case {
    pub fn new(pass: &'static str, text: &str) -> Self {
        Self { passes: vec![pass], setup: Setup::new(text), profile: DeviceProfile::default() }.on("gpu")
    }

    /// Adds a pass that runs after the others.
    pub fn then(mut self, pass: &'static str) -> Self {
        self.passes.push(pass);
        self
    }

    /// PoCL, with vectors of 8 lanes whatever they cost.
    pub fn with_vectors(self) -> Self {
        let mut case = self.on("pocl");
        case.profile.tuning = case.profile.tuning.forcing_vectors(8);
        case
    }

    /// Chooses one of the [sample profiles](DeviceProfile::samples).
    pub fn on(mut self, sample: &str) -> Self {
        self.profile = DeviceProfile::sample(sample).expect("there is such a sample");
        self.tuned_as(sample)
    }

    /// Changes the tuning alone, as `CL_RUNTIME_OPTIMISE` does.
    pub fn tuned_as(mut self, sample: &str) -> Self {
        self.profile.tuning = DeviceProfile::sample(sample).expect("there is such a sample").tuning.miniature();
        self
    }

    pub fn with(self, name: &str, number: i128) -> Self {
        Self { setup: self.setup.with(name, number), ..self }
    }

    pub fn items(self, items: usize) -> Self {
        Self { setup: self.setup.items(items), ..self }
    }

    pub fn rows(mut self, rows: usize) -> Self {
        self.setup.range[1] = rows;
        self
    }

    pub fn in_groups_of(self, size: usize) -> Self {
        Self { setup: self.setup.in_groups_of(size), ..self }
    }

    /// Makes every slice start this many elements into its buffer.
    pub fn offset(mut self, offset: usize) -> Self {
        self.setup.offset = offset;
        self
    }

    #[track_caller]
    pub fn becomes(self, expected: Expect) {
        let text = self.result();
        assert_ne!(text, print::kernel(&self.setup.kernel), "the pass did not fire");
        expected.assert_eq(&text);
    }

    /// For a result that is too long to read: the pass fires, and the text has each of these.
    #[track_caller]
    pub fn gains(self, parts: &[&str]) {
        let before = print::kernel(&self.setup.kernel);
        let after = self.result();
        for part in parts {
            assert!(after.contains(part) && !before.contains(part), "`{part}` is not new in:\n{after}");
        }
    }

    /// The pass must not bring any of these.
    #[track_caller]
    pub fn lacks(self, parts: &[&str]) {
        let after = self.result();
        assert!(parts.iter().all(|part| !after.contains(part)), "one of {parts:?} is in:\n{after}");
    }

    /// The pass must leave this in the text.
    #[track_caller]
    pub fn keeps(self, part: &str) {
        let after = self.result();
        assert!(after.contains(part), "`{part}` is not in:\n{after}");
    }

    #[track_caller]
    pub fn stays(self) {
        assert_eq!(self.result(), print::kernel(&self.setup.kernel), "the pass fired");
    }

    #[track_caller]
    fn result(&self) -> String {
        let after = self.apply(self.setup.clone()).unwrap_or_else(|what| panic!("before the pass, the kernel {what}"));
        for variation in self.setup.variations() {
            // A kernel that is written without checks is undefined for some numbers.
            let _ = self.apply(variation);
        }
        print::kernel(&after)
    }

    /// Runs the pass, and checks it. An `Err` says why the kernel does not suit the launch in the first place.
    #[track_caller]
    fn apply(&self, mut setup: Setup) -> Result<Kernel, String> {
        let at = stage_of(self.passes[0]);
        setup.kernel.phase = PIPELINE[..at].last().map_or(Phase::Portable, |earlier| earlier.phase);
        let capabilities = &self.profile.capabilities;
        verify(&setup.kernel, capabilities).unwrap_or_else(|violation| panic!("before the pass, {violation}"));
        let launch = setup.launch();
        let expected = interpret(&setup.kernel, &launch, capabilities.inline_ptx, MAX_STEPS / 100);
        let expected = expected.map_err(|_| setup.run().err().unwrap_or_default())?;

        let plan = Planner::new(&setup.kernel).plan(&setup.kernel, &self.profile, &launch).unwrap();
        let dimensions = if setup.range[1] > 1 { 2 } else { 1 };
        let context = Context { profile: &self.profile, plan: &plan, dimensions };
        for name in &self.passes {
            let stage = &PIPELINE[stage_of(name)];
            let pass = stage.passes.iter().find(|pass| pass.name == *name);
            if let Some(pass) = pass.filter(|_| (stage.applies)(&setup.kernel, &context)) {
                (pass.run)(&mut setup.kernel, &context);
            }
            setup.kernel.phase = setup.kernel.phase.max(stage.phase);
        }

        let text = print::kernel(&setup.kernel);
        let numbers = &setup.numbers;
        verify(&setup.kernel, capabilities).unwrap_or_else(|violation| panic!("{violation}, in:\n{text}"));
        let problem = setup.run().map_or_else(Some, |found| found.difference_from(&expected));
        assert!(problem.is_none(), "with {numbers:?}, the kernel {}:\n{text}", problem.unwrap_or_default());
        Ok(setup.kernel)
    }
}

/// The position of the first stage that has the pass.
fn stage_of(pass: &str) -> usize {
    let has_pass = |stage: &Stage| stage.passes.iter().any(|other| other.name == pass);
    PIPELINE.iter().position(has_pass).expect("the pipeline has such a pass")
}
