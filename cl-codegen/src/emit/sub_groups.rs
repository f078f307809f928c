//! The operations of a sub-group, in each vendor's dialect. Every work-item of the group calls them.

use super::Emitter;
use super::helpers::Helper;
use crate::SubGroupDialect::{self, Amd, Intel, Ptx};
use crate::ir::Operand;

const FENCES: &str = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";

/// The lane of AMD's wave at which this work-item's sub-group starts: 0 or 32.
const AMD_FIRST_LANE: &str = "uint first = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0u)) & 32u;";
const LLVM_NOT_EQUAL: u32 = 33;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    /// The lane counts modulo 32.
    Shuffle,
    Ballot,
    Barrier,
}

impl Operation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Shuffle => "shuffle_lanes",
            Self::Ballot => "ballot_lanes",
            Self::Barrier => "warp_barrier",
        }
    }

    pub fn head(self) -> String {
        let name = self.name();
        match self {
            Self::Shuffle => format!("uint {name}(uint x, uint lane)"),
            Self::Ballot => format!("uint {name}(uint x)"),
            Self::Barrier => format!("void {name}(void)"),
        }
    }

    pub fn body(self, dialect: SubGroupDialect) -> Vec<String> {
        match (dialect, self) {
            (Ptx, Self::Shuffle) => {
                result_of_ptx("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;", r#""r"(x), "r"(lane)"#)
            }
            (Ptx, Self::Ballot) => {
                let vote = "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }";
                result_of_ptx(vote, r#""r"(x)"#)
            }
            (Ptx, Self::Barrier) => vec![r#"__asm__ volatile("bar.warp.sync 0xffffffff;" : : : "memory");"#.into()],

            (Intel, Self::Shuffle) => vec!["return intel_sub_group_shuffle(x, lane & 31u);".into()],
            (Intel, Self::Ballot) => {
                vec!["return sub_group_reduce_add((uint)(x != 0u) << get_sub_group_local_id());".into()]
            }
            (Intel, Self::Barrier) => vec![format!("sub_group_barrier({FENCES});")],

            (Amd, Self::Shuffle) => {
                let shuffle = "return __builtin_amdgcn_ds_bpermute(4u * (first + (lane & 31u)), x);";
                vec![AMD_FIRST_LANE.into(), shuffle.into()]
            }
            (Amd, Self::Ballot) => {
                vec![AMD_FIRST_LANE.into(), format!("return __builtin_amdgcn_uicmp(x, 0u, {LLVM_NOT_EQUAL}) >> first;")]
            }
            // The lanes of a wave are always in step, so only the compiler and the memory must be held back.
            (Amd, Self::Barrier) => {
                let fence = format!("mem_fence({FENCES});");
                vec![fence.clone(), "__builtin_amdgcn_wave_barrier();".into(), fence]
            }
        }
    }
}

fn result_of_ptx(instruction: &str, inputs: &str) -> Vec<String> {
    let assembly = format!(r#"__asm__ volatile("{instruction}" : "=r"(got) : {inputs});"#);
    vec!["uint got;".into(), assembly, "return got;".into()]
}

impl Emitter<'_> {
    pub(super) fn sub_group_call(&mut self, operation: Operation, args: &[Operand]) -> String {
        let dialect = self.profile.capabilities.sub_groups.expect("`specialise` leaves these only where they exist");
        self.helper(Helper::SubGroup(dialect, operation), args).0
    }

    /// The dialect of the operations that have been written so far.
    pub(super) fn sub_groups_in_use(&self) -> Option<SubGroupDialect> {
        self.helpers.iter().find_map(|helper| match helper {
            Helper::SubGroup(dialect, _) => Some(*dialect),
            _ => None,
        })
    }
}
