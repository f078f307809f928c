//! Where drivers depart from the specification or from each other.

use super::Driver;

/// Each flag names its driver, the versions on which the fault was seen, and the fault. A flag holds for every version
/// of its driver, since none is known to have mended it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Workarounds {
    /// PoCL 3.1 takes a `local` array that a kernel declares to be unchanged by a barrier, and so gives stale values.
    /// It does not do that to one that is passed as an argument.
    pub pass_local_arrays: bool,
    /// PoCL 3.1 aborts on a loop with barriers if LLVM gives it several back edges.
    pub end_iterations_with_barrier: bool,
    /// PoCL 3.1 sends a whole group the way of its first work-item, after paths with different barriers have joined.
    pub end_joining_paths_with_barrier: bool,
    /// NVIDIA 580 places a `local` argument by the alignment of its type without the `typedef`, and yet accesses it by
    /// the alignment with it. Passing a vector costs nothing, so drivers that we do not know get one too.
    pub pass_local_memory_as_vectors: bool,
    /// NVIDIA 580 reports a limit of 256 work-items for every kernel. It runs larger groups when the registers allow,
    /// and refuses them cleanly when not.
    pub ignore_kernel_group_limit: bool,
    /// The specification lets a driver sit on a command until the queue is flushed. NVIDIA 580 and PoCL 3.1 and 5.0
    /// start it at once, so the call is saved.
    pub skip_flush: bool,
    /// PoCL 3.1 compiles on its worker threads, which crash if `exit` destroys LLVM's globals under them.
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
            pass_local_arrays: driver == Driver::Pocl,
            end_iterations_with_barrier: driver == Driver::Pocl,
            end_joining_paths_with_barrier: driver == Driver::Pocl,
            pass_local_memory_as_vectors: matches!(driver, Driver::Nvidia | Driver::Other),
            ignore_kernel_group_limit: driver == Driver::Nvidia,
            skip_flush: matches!(driver, Driver::Nvidia | Driver::Pocl),
            idle_before_exit: driver == Driver::Pocl,
            serialise_calls: driver == Driver::Oclgrind,
            distrust_optional_features: driver == Driver::Oclgrind,
        }
    }
}
