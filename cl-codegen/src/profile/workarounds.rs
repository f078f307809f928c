//! Where drivers depart from the specification or from each other.

use super::Driver;

/// Each flag names its driver, the versions on which the fault was seen, and the fault. A flag holds for every version
/// of its driver that is not [known to be free](Self::spare_version) of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Workarounds {
    /// Any driver may miscompile a work-item that runs several items, so the runtime first tries it on a small kernel.
    pub probe_rewrites: bool,
    /// PoCL 3.1, 5.0 and 7.1 on a CPU give wrong values, crash or hang on some kernels whose barriers are inside
    /// branches or loops. So under any tuning one work-item runs a whole group, and the driver sees no barrier. The other
    /// flags about barriers are for the groups that cannot be run that way.
    pub serialise_groups: bool,
    /// PoCL 3.1 takes a `local` array that a kernel declares to be unchanged by a barrier, and so gives stale values.
    /// It does not do that to one that is passed as an argument.
    pub pass_local_arrays: bool,
    /// PoCL 3.1 aborts on a loop with barriers if LLVM gives it several back edges.
    pub end_iterations_with_barrier: bool,
    /// PoCL 3.1 sends a whole group the way of its first work-item, after paths with different barriers have joined.
    pub end_joining_paths_with_barrier: bool,
    /// PoCL 7.1 gives wrong values, or crashes, on the uniform loops of a group of one. A branch on the local id, which
    /// no work-item takes, makes it leave them alone. PoCL 3.1 and 5.0 are right.
    pub hide_uniform_loops: bool,
    /// PoCL 3.1, 5.0 and 7.1 give wrong values on some uniform loops without barriers, in a kernel that has barriers.
    /// They too leave a loop alone that is behind a branch on the local id.
    pub hide_loops_between_barriers: bool,
    /// PoCL 5.0 counts once too often when it makes vector code of a loop whose test is not at its head, as in
    /// `for (;;) { done = n == end; n += !done; if (done) break; }`. PoCL 3.1 and 7.1 are right.
    pub fence_loops_without_condition: bool,
    /// PoCL 3.1 and 7.1 may move a store past a later access of the same work-item to the same place, when they make
    /// vector code of a group. That comes from LLVM, so no version is taken to be free of it.
    pub fence_revisited_stores: bool,
    /// PoCL 3.1 on LLVM 15 may move a load past a store to the same place, into the branch that uses its value, in any
    /// loop that becomes vector code. On LLVM 18 and 19 it is right.
    pub fence_overwritten_loads: bool,
    /// PoCL 3.1 and 5.0 on LLVM 15 may give −0 for `x < 0 ? -0.0 : x` where `x` is +0. PoCL 7.1 is right. Only a device
    /// that keeps subnormals may have this flag.
    pub compare_with_subnormals: bool,
    /// PoCL 3.1 and 7.1 give a wrong `sin`, `cos` or `tan` of the small lanes of a vector of `f32`, if another lane is
    /// 2²³ or more.
    pub split_large_angles: bool,
    /// PoCL 3.1 allocates a buffer at its first use, and aborts if it cannot. Asked for host memory, it allocates at once.
    pub allocate_at_once: bool,
    /// PoCL 3.1 compiles a program a second time in order to hand out its binary, and has a cache of its own.
    pub leave_long_programs_to_its_cache: bool,
    /// PoCL 5.0 aborts if one kernel runs on two queues at once, over ranges of different sizes. PoCL 3.1 has the same
    /// assertion, and 7.1 is right.
    pub run_kernels_on_one_queue: bool,
    /// Intel's CPU runtime 2026.2 gives each lane of a vector its own private arrays on the stack, even in a group of
    /// one, and overflows that stack.
    pub keep_large_arrays_scalar: bool,
    /// Intel's CPU runtime 2026.2 may vectorise a loop so that work-items which skip a branch in it get the values of
    /// those that take it.
    pub keep_divergent_loops_scalar: bool,
    /// Intel's CPU runtime 2026.2 may crash on `tile[i & 13]` in vector code for AVX2, where it takes two lanes' indices
    /// for one. Its code for AVX-512 is right.
    pub keep_masked_indices_scalar: bool,
    /// Intel's CPU runtime 2026.2 loads `y[k]` for `if (c) s = fma(x[i], y[k], s);` even where `c` holds for no lane of a
    /// vector, and so may crash. It does that for other built-in functions of several arguments too.
    pub keep_shared_arguments_scalar: bool,
    /// Intel's CPU runtime 2026.2 may leave `v` one step too far when it makes vector code of `for (k = 0; k < n; k++) v = k;`,
    /// where `v` is a variable or an element, and the loop may hold others. Loops that get our hints keep no such value.
    pub vectorise_only_hinted_loops: bool,
    /// Intel's CPU runtime 2026.2 may also leave another iteration's value if such a loop has `#pragma unroll` and a length that
    /// is not constant.
    pub ask_for_no_unrolling: bool,
    /// Intel's CPU runtime 2026.2 runs kernels on a thread that waits for them, whose stack may be too small.
    pub call_on_own_stack: bool,
    /// NVIDIA 580 places a `local` argument by the alignment of its type without the `typedef`, and yet accesses it by
    /// the alignment with it. Passing a vector costs nothing, so drivers that we do not know get one too.
    pub pass_local_memory_as_vectors: bool,
    /// NVIDIA 580 gives a wrong answer to `a + k < a` for unsigned numbers, in some loops that count with `k`.
    pub find_carries_from_bits: bool,
    /// NVIDIA 580's assembler may keep a function's argument, or half of one, in a register that a whole warp shares, and
    /// let a call on the other side of a branch overwrite it. Its first level of optimisation has not shown that.
    pub optimise_calls_less: bool,
    /// NVIDIA 580's assembler for Hopper joins a 16-bit minimum or maximum with a comparison of the same numbers, and may
    /// take the comparison's result from the wrong half of a register.
    pub order_small_integers_as_words: bool,
    /// NVIDIA 580 reports a limit of 256 work-items for every kernel. It runs larger groups when the registers allow,
    /// and refuses them cleanly when not.
    pub ignore_kernel_group_limit: bool,
    /// Mesa's Rusticl 25.0.7 folds `x * 0.0` and `x / 0.0` to 0, and `0.0 - x` to `-x`, whatever the build options. It
    /// is right about a zero that it learns only at run time.
    pub hide_float_zeros: bool,
    /// Rusticl 25.0.7 on llvmpipe crashes on `(char)(condition ? constant : byte)` if the byte is signed.
    pub select_bytes_as_unsigned: bool,
    /// Rusticl 25.0.7 on llvmpipe does not fuse `fma` in `f64`, and gets `fmod` wrong and other functions inexact.
    /// Nothing mends that, so the user is told.
    pub warn_of_f64: bool,
    /// Rusticl 25.0.7 on llvmpipe runs both sides of a branch that is nested 80 deep, and crashes on deeper ones.
    pub warn_of_deep_branches: bool,
    /// AMD's ROCm of October 2024 refuses more than 2³² − 1 work-items along a dimension, whatever its address width.
    pub limit_dimensions_to_32_bits: bool,
    /// The specification lets a driver sit on a command until the queue is flushed. NVIDIA 580 and PoCL 3.1 and 5.0
    /// start it at once on Linux, so there the call is saved.
    pub skip_flush: bool,
    /// The specification lets a command fail and those after it succeed, so each needs an event of its own. On NVIDIA 580
    /// a failure ends the whole context, so there a run of brief launches shares one event.
    pub share_events: bool,
    /// PoCL 3.1 compiles on its worker threads, which crash if `exit` destroys LLVM's globals under them. Intel's CPU
    /// runtime 2026.2 aborts if a kernel is running then.
    pub idle_before_exit: bool,
    /// Oclgrind 21.10 is not thread-safe, so once it is loaded every call of a driver holds one lock.
    pub serialise_calls: bool,
    /// Oclgrind 21.10 claims sub-groups, `half` and other optional features that it lacks.
    pub distrust_optional_features: bool,
}

impl Workarounds {
    /// Those that a driver needs.
    pub fn of(driver: Driver) -> Self {
        Self {
            probe_rewrites: true,
            serialise_groups: driver == Driver::Pocl,
            pass_local_arrays: driver == Driver::Pocl,
            end_iterations_with_barrier: driver == Driver::Pocl,
            end_joining_paths_with_barrier: driver == Driver::Pocl,
            hide_uniform_loops: driver == Driver::Pocl,
            hide_loops_between_barriers: driver == Driver::Pocl,
            fence_loops_without_condition: driver == Driver::Pocl,
            fence_revisited_stores: driver == Driver::Pocl,
            fence_overwritten_loads: driver == Driver::Pocl,
            compare_with_subnormals: driver == Driver::Pocl,
            split_large_angles: driver == Driver::Pocl,
            allocate_at_once: driver == Driver::Pocl,
            leave_long_programs_to_its_cache: driver == Driver::Pocl,
            run_kernels_on_one_queue: driver == Driver::Pocl,
            keep_large_arrays_scalar: driver == Driver::IntelCpu,
            keep_divergent_loops_scalar: driver == Driver::IntelCpu,
            keep_masked_indices_scalar: driver == Driver::IntelCpu,
            keep_shared_arguments_scalar: driver == Driver::IntelCpu,
            vectorise_only_hinted_loops: driver == Driver::IntelCpu,
            ask_for_no_unrolling: driver == Driver::IntelCpu,
            call_on_own_stack: driver == Driver::IntelCpu,
            pass_local_memory_as_vectors: !matches!(driver, Driver::Oclgrind | Driver::Pocl),
            find_carries_from_bits: driver == Driver::Nvidia,
            optimise_calls_less: driver == Driver::Nvidia,
            order_small_integers_as_words: driver == Driver::Nvidia,
            ignore_kernel_group_limit: driver == Driver::Nvidia,
            hide_float_zeros: driver == Driver::Mesa,
            select_bytes_as_unsigned: driver == Driver::Mesa,
            warn_of_f64: driver == Driver::Mesa,
            warn_of_deep_branches: driver == Driver::Mesa,
            limit_dimensions_to_32_bits: driver == Driver::Amd,
            skip_flush: cfg!(target_os = "linux") && matches!(driver, Driver::Nvidia | Driver::Pocl),
            share_events: driver == Driver::Nvidia,
            idle_before_exit: matches!(driver, Driver::IntelCpu | Driver::Pocl),
            serialise_calls: driver == Driver::Oclgrind,
            distrust_optional_features: driver == Driver::Oclgrind,
        }
    }

    /// Drops those that a major version of their driver does not need.
    pub fn spare_version(&mut self, major: u32) {
        self.hide_uniform_loops &= major > 5;
        self.fence_loops_without_condition &= (4..7).contains(&major);
        self.run_kernels_on_one_queue &= major < 7;
    }

    /// Drops those that only another device of the same driver needs.
    pub fn spare_device(&mut self, name: &str) {
        self.warn_of_deep_branches &= name.contains("llvmpipe");
    }

    /// Drops those that a driver does not need if it makes code for AVX-512.
    pub fn spare_avx512(&mut self) {
        self.keep_masked_indices_scalar = false;
    }

    /// Drops those that a driver does not need if it is built on this major version of LLVM.
    pub fn spare_llvm_version(&mut self, major: u32) {
        self.fence_overwritten_loads &= major < 18;
        self.compare_with_subnormals &= major < 18;
    }
}
