//! From the IR to OpenCL C 1.2. It cannot fail.

mod expression;
mod helpers;
mod inlining;
mod names;
mod scopes;
mod signature;
mod statement;
mod types;
mod vector_loops;
mod wide_copies;
mod wide_loads;

use crate::definition::FloatMode;
use crate::ir::{Kernel, Label};
use crate::{Argument, Family, Target};
use std::collections::BTreeSet;

pub struct Emitted {
    pub source: String,
    pub entry: String,
    pub arguments: Vec<Argument>,
    pub local_bytes: usize,
}

struct Emitter<'a> {
    kernel: &'a Kernel,
    target: &'a Target,
    names: names::Names,
    types: types::Types,
    inlined: inlining::Inlined<'a>,
    scopes: scopes::Scopes,
    wide_loads: wide_loads::WideLoads,
    helpers: BTreeSet<helpers::Helper>,
    /// What the body has turned out to need from the launch.
    used: BTreeSet<Argument>,
    lines: Vec<String>,
    /// The labels that `break` and `continue` lead to, and those that need to be written.
    breaks: Vec<Label>,
    continues: Vec<Label>,
    gotos: Vec<Label>,
}

pub fn emit(kernel: &Kernel, target: &Target) -> Emitted {
    let inlined = inlining::Inlined::plan(kernel);
    let mut emitter = Emitter {
        kernel,
        target,
        names: names::Names::new(kernel),
        types: types::Types::new(target.fp64),
        scopes: scopes::Scopes::plan(kernel, &inlined),
        inlined,
        wide_loads: if target.family == Family::Cpu { Default::default() } else { wide_loads::WideLoads::plan(kernel) },
        helpers: BTreeSet::new(),
        used: BTreeSet::new(),
        lines: Vec::new(),
        breaks: Vec::new(),
        continues: Vec::new(),
        gotos: Vec::new(),
    };
    emitter.body();
    let signature = emitter.signature();
    let entry = format!("k_{}", names::ascii(kernel.name));

    // A line comment ends only at a line break or carries on past a backslash, and escaping leaves neither.
    let mut header =
        format!("// `{}`, from {}:{}\n", kernel.name.escape_default(), kernel.file.escape_default(), kernel.line);
    if kernel.floats == FloatMode::Exact {
        header += "#pragma OPENCL FP_CONTRACT OFF\n";
    }
    let extensions = emitter.types.uses_fp64().then_some("cl_khr_fp64").into_iter();
    for extension in extensions.chain(emitter.helpers.iter().filter_map(|helper| helper.extension())) {
        header += &format!("#pragma OPENCL EXTENSION {extension} : enable\n");
    }
    let lines = |lines: &[String]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();
    let attribute =
        kernel.group_size.map(|[x, y, z]| format!("__attribute__((reqd_work_group_size({x}, {y}, {z})))\n"));
    let attribute = attribute.unwrap_or_default();
    let function = format!(
        "{attribute}kernel void {entry}({})\n{{\n{}{}}}\n",
        signature.parameters.iter().map(|parameter| format!("\n    {parameter}")).collect::<Vec<_>>().join(","),
        lines(&signature.prologue),
        lines(&emitter.lines),
    );
    let helpers = emitter.helpers.iter().filter_map(|helper| helper.source(kernel.reports_name_items));
    let sections = [header].into_iter().chain(emitter.types.definitions).chain(signature.tables).chain(helpers);
    Emitted {
        source: sections.chain([function]).collect::<Vec<_>>().join("\n"),
        entry,
        arguments: signature.arguments,
        local_bytes: signature.local_bytes,
    }
}

pub fn options(floats: FloatMode, target: &Target) -> String {
    let floats = match floats {
        // `-cl-fast-relaxed-math` would also assume that there is no NaN, which weakens casts and assertions.
        FloatMode::Fast => " -cl-unsafe-math-optimizations",
        _ if target.exact_divide_sqrt => " -cl-fp32-correctly-rounded-divide-sqrt",
        _ => "",
    };
    format!("-cl-std=CL1.2 -w{floats}")
}

impl Emitter<'_> {
    /// A CPU's ordinary functions are its fast ones.
    fn wants_native_math(&self) -> bool {
        self.kernel.floats == FloatMode::Fast && self.target.family != Family::Cpu
    }
}
