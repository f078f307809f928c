//! From the IR to OpenCL C 1.2. It cannot fail.

mod expression;
mod fences;
mod functions;
mod helpers;
mod inlining;
mod memory_order;
mod names;
mod native;
mod pragmas;
mod scopes;
mod signature;
mod statement;
mod sub_groups;
mod types;
mod vectors;
mod wide_copies;
mod wide_loads;
mod zero_bounds;

use crate::analysis::vectors::Vectors;
use crate::analysis::{divergence, liveness, masked_indices, nesting, shared_arguments};
use crate::definition::FloatMode;
use crate::ir::{Kernel, Label, Symbols};
use crate::plan::LocalLens;
use crate::{Argument, DeviceProfile, Mapping, Plan, Program, SUB_GROUP_SIZE, SubGroupDialect, Workarounds};
use signature::Signature;
use std::collections::{BTreeSet, HashMap};
use wide_loads::WideLoads;

/// In bytes for each work-item. A vector of 64 lanes then takes 2 MiB.
const LARGEST_VECTORISED_ARRAYS: usize = 32 << 10;

struct Emitter<'a> {
    kernel: &'a Kernel,
    symbols: &'a Symbols,
    profile: &'a DeviceProfile,
    /// Every slice starts where its buffer does.
    no_offsets: bool,
    declared_locals: Option<LocalLens>,
    names: names::Names,
    types: types::Types,
    inlined: inlining::Inlined<'a>,
    scopes: scopes::Scopes,
    wide_loads: WideLoads,
    fences: fences::Fences,
    vectors: Vectors,
    progressions: vectors::Progressions,
    /// In vector code, the lane that is being written as a scalar.
    lane: Option<vectors::Lane>,
    helpers: BTreeSet<helpers::Helper>,
    /// The real functions that have been written, by their numbers.
    callees: HashMap<usize, functions::Callee>,
    /// What the body has turned out to need from the launch.
    used: BTreeSet<Argument>,
    lines: Vec<String>,
    /// The labels that `break` and `continue` lead to, and those that need to be written.
    breaks: Vec<Label>,
    continues: Vec<Label>,
    gotos: Vec<Label>,
    /// How many loops lie around the statement that is being written.
    loop_depth: usize,
    /// Whether the next loop without barriers must go behind a branch on the local id.
    hides_next_loop: bool,
    has_async_copies: bool,
    avoids_zero_bounds: bool,
}

pub fn emit(kernel: &Kernel, profile: &DeviceProfile, plan: &Plan) -> Program {
    let avoids_zero_bounds = zero_bounds::are_avoided(kernel, profile);
    let mut emitter = Emitter::new(kernel, profile, plan, avoids_zero_bounds);
    let mut functions = Vec::new();
    for (number, function) in kernel.called_functions() {
        let mut inner = Emitter::new(function, profile, plan, avoids_zero_bounds);
        inner.swap_definitions(&mut emitter);
        let headless = inner.headless(number);
        inner.swap_definitions(&mut emitter);
        emitter.callees.insert(number, headless.callee.clone());
        functions.push(headless);
    }
    emitter.body();
    let signature = emitter.signature();
    let functions: Vec<String> = functions.iter().map(|function| emitter.with_head(function, &signature)).collect();
    let entry = format!("k_{}", names::ascii(kernel.name));

    let mut sections = vec![emitter.header()];
    sections.append(&mut emitter.types.definitions);
    sections.extend_from_slice(&signature.constants);
    sections.extend(emitter.helpers.iter().filter_map(|helper| helper.source()));
    sections.extend(functions);
    sections.push(emitter.function(&entry, &signature));
    Program {
        source: sections.join("\n"),
        entry,
        options: emitter.options(),
        arguments: signature.arguments,
        parameter_bytes: signature.parameter_bytes,
        tables: signature.tables,
        local_bytes: signature.local_bytes,
        private_bytes: kernel.most_along_calls(Kernel::private_bytes) * kernel.vector_width.unwrap_or(1),
        kept_bytes: liveness::bytes_across_barriers(kernel),
        loops: kernel.may_repeat(),
        has_barriers: kernel.has_barrier(),
        branch_depth: kernel.most_along_calls(|function| nesting::branch_depth(&function.body)),
        uses_f64: emitter.types.uses_fp64(),
        sub_groups: emitter.sub_groups_in_use(),
        is_vector_code: kernel.vector_width.is_some(),
        mapping: mapping_in_c(kernel),
        sites: kernel.sites.clone(),
    }
}

/// In vector code, a group of the IR is one work-item.
fn mapping_in_c(kernel: &Kernel) -> Mapping {
    let Some(width) = kernel.vector_width else { return kernel.mapping };
    Mapping { group_size: Some([1; 3]), merged: Some(kernel.mapping.items_in_group([width, 1, 1])), ..kernel.mapping }
}

/// Whether the driver must be kept from running work-items as the lanes of vectors.
pub fn must_stay_scalar(kernel: &Kernel, workarounds: &Workarounds) -> bool {
    // These faults are looked for in the kernel's own body, and might as well lie in a function.
    (workarounds.keep_divergent_loops_scalar && kernel.has_calls())
        || (workarounds.keep_large_arrays_scalar && kernel.private_bytes() > LARGEST_VECTORISED_ARRAYS)
        || (workarounds.keep_divergent_loops_scalar && divergence::splits_an_iteration(kernel))
        || (workarounds.keep_masked_indices_scalar && masked_indices::has_masked_index(kernel))
        || (workarounds.keep_shared_arguments_scalar && shared_arguments::may_skip_call_with_shared_element(kernel))
}

impl<'a> Emitter<'a> {
    fn new(kernel: &'a Kernel, profile: &'a DeviceProfile, plan: &Plan, avoids_zero_bounds: bool) -> Self {
        let vectors = Vectors::of(kernel);
        let inlined = inlining::Inlined::plan(kernel, &vectors);
        Self {
            kernel,
            symbols: &kernel.symbols,
            profile,
            no_offsets: plan.class.no_offsets,
            declared_locals: plan.class.declared_locals,
            names: names::Names::new(&kernel.symbols),
            types: types::Types::new(profile.capabilities.fp64),
            scopes: scopes::Scopes::plan(kernel, &inlined),
            inlined,
            wide_loads: if profile.tuning.uses_wide_accesses { WideLoads::plan(kernel) } else { WideLoads::default() },
            fences: fences::Fences::plan(kernel, profile),
            progressions: vectors::progressions(kernel, |operand| vectors.contains(operand)),
            vectors,
            lane: None,
            helpers: BTreeSet::new(),
            callees: HashMap::new(),
            used: BTreeSet::new(),
            lines: Vec::new(),
            breaks: Vec::new(),
            continues: Vec::new(),
            gotos: Vec::new(),
            loop_depth: 0,
            hides_next_loop: profile.workarounds.hide_loops_between_barriers && kernel.has_barrier(),
            has_async_copies: native::has_async_copies(kernel),
            avoids_zero_bounds,
        }
    }

    /// Hands over what all the functions of a program share.
    fn swap_definitions(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.types, &mut other.types);
        std::mem::swap(&mut self.helpers, &mut other.helpers);
        std::mem::swap(&mut self.callees, &mut other.callees);
    }

    fn header(&self) -> String {
        let Kernel { name, file, line, floats, .. } = self.kernel;
        // A line comment ends only at a line break or carries on past a backslash, and escaping leaves neither.
        let mut header = format!("// `{}`, from {}:{line}\n", name.escape_default(), file.escape_default());
        if *floats == FloatMode::Exact {
            header += "#pragma OPENCL FP_CONTRACT OFF\n";
        }
        let fp64 = self.types.uses_fp64().then_some("cl_khr_fp64");
        for extension in fp64.into_iter().chain(self.helpers.iter().filter_map(|helper| helper.extension())) {
            header += &format!("#pragma OPENCL EXTENSION {extension} : enable\n");
        }
        header
    }

    fn function(&self, entry: &str, signature: &Signature) -> String {
        let workarounds = &self.profile.workarounds;
        let mut attributes = String::new();
        if let Some([x, y, z]) = mapping_in_c(self.kernel).group_size {
            attributes += &format!("__attribute__((reqd_work_group_size({x}, {y}, {z})))\n");
        }
        if self.sub_groups_in_use() == Some(SubGroupDialect::Intel) {
            attributes += &format!("__attribute__((intel_reqd_sub_group_size({SUB_GROUP_SIZE})))\n");
        }
        if must_stay_scalar(self.kernel, workarounds) {
            attributes += "__attribute__((intel_vec_len_hint(1)))\n";
        }
        let hides_loops = workarounds.hide_uniform_loops && self.kernel.has_loop() && !self.kernel.has_barrier();
        let opening = if hides_loops { "    if (get_local_id(0) >= get_local_size(0)) return;\n" } else { "" };
        let parameters: Vec<_> = signature.parameters.iter().map(|parameter| format!("\n    {parameter}")).collect();
        let body: String = signature.prologue.iter().chain(&self.lines).map(|line| format!("{line}\n")).collect();
        format!("{attributes}kernel void {entry}({})\n{{\n{opening}{body}}}\n", parameters.join(","))
    }

    fn options(&self) -> String {
        let floats = match self.kernel.floats {
            // `-cl-fast-relaxed-math` would also assume that there is no NaN, which weakens casts and assertions.
            FloatMode::Fast => " -cl-unsafe-math-optimizations",
            _ if self.profile.capabilities.exact_divide_sqrt => " -cl-fp32-correctly-rounded-divide-sqrt",
            _ => "",
        };
        let optimises_less = self.profile.workarounds.optimise_calls_less && self.kernel.has_calls();
        let level = if optimises_less { " -cl-nv-opt-level=1" } else { "" };
        let language = memory_order::language(self.kernel, self.profile.capabilities.fences);
        format!("-cl-std={language} -w{floats}{level}")
    }

    fn wants_native_math(&self) -> bool {
        self.kernel.floats == FloatMode::Fast && self.profile.tuning.has_native_math
    }
}
