//! The fences that give atomics their orderings, in each driver's words. OpenCL C 1.2 has none that reach other groups.

use crate::FenceDialect;
use crate::ir::{Fence, Kernel};

pub fn fence(dialect: FenceDialect, fence: Fence) -> String {
    match (dialect, fence) {
        (FenceDialect::Ptx, Fence::AcqRel) => ptx("fence.acq_rel.gpu"),
        (FenceDialect::Ptx, Fence::SeqCst) | (FenceDialect::OldPtx, _) => ptx("membar.gl"),
        (FenceDialect::Clang, Fence::AcqRel) => "__atomic_thread_fence(__ATOMIC_ACQ_REL);".into(),
        (FenceDialect::Clang, Fence::SeqCst) => "__atomic_thread_fence(__ATOMIC_SEQ_CST);".into(),
        (FenceDialect::OpenCl2 | FenceDialect::OpenCl3, Fence::AcqRel) => standard("acq_rel"),
        (FenceDialect::OpenCl2 | FenceDialect::OpenCl3, Fence::SeqCst) => standard("seq_cst"),
    }
}

fn ptx(instruction: &str) -> String {
    format!(r#"__asm__ volatile("{instruction};" ::: "memory");"#)
}

fn standard(order: &str) -> String {
    let memories = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";
    format!("atomic_work_item_fence({memories}, memory_order_{order}, memory_scope_device);")
}

/// The version of OpenCL C to ask for. Only a kernel that needs a later one gets it.
pub fn language(kernel: &Kernel, dialect: Option<FenceDialect>) -> &'static str {
    match dialect.filter(|_| kernel.bodies().any(Kernel::has_fence)) {
        Some(FenceDialect::OpenCl2) => "CL2.0",
        Some(FenceDialect::OpenCl3) => "CL3.0",
        Some(FenceDialect::Ptx | FenceDialect::OldPtx | FenceDialect::Clang) | None => "CL1.2",
    }
}
