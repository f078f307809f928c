use super::Planner;
use crate::plan::{Plan, Property};
use crate::testing::Setup;
use crate::{DeviceProfile, Tuning};
use std::sync::Arc;

/// Plans launches of one kernel, as the runtime does.
struct Launches {
    setup: Setup,
    planner: Planner,
    tuning: Tuning,
}

impl Launches {
    fn of(text: &str) -> Self {
        let setup = Setup::new(text);
        Self { planner: Planner::new(&setup.kernel), setup, tuning: DeviceProfile::default().tuning }
    }

    fn plan(&self, change: impl FnOnce(Setup) -> Setup) -> Arc<Plan> {
        self.planner.plan(&self.setup.kernel, &self.tuning, &change(self.setup.clone()).launch()).unwrap()
    }

    fn removes_check(&self, change: impl FnOnce(Setup) -> Setup) -> bool {
        self.plan(change).proved.contains(&Property::Unreachable(0))
    }
}

const SHIFTED: &str = "fn k(it: Item, step: u32, by: u64, out: &mut [u32]) {
    let i = global_id(0) + by;
    if !(i < len(out)) { fault(0); }
    out[i] = step;
}";

#[test]
fn a_check_goes_exactly_as_long_as_it_cannot_fail() {
    let launches = Launches::of(SHIFTED);
    assert!(launches.removes_check(|setup| setup.with("by", 0).with("out", 20)));
    for by in (0..20).chain((0..20).rev()) {
        let is_removed = launches.removes_check(|setup| setup.with("by", by).with("out", 20));
        assert_eq!(is_removed, by + 8 <= 20, "by {by}");
    }
}

#[test]
fn an_argument_that_counts_up_needs_few_proofs() {
    let launches = Launches::of(SHIFTED);
    for step in 0..5000 {
        launches.plan(|setup| setup.with("step", step));
    }
    assert!(launches.planner.proofs() < 30, "{} proofs", launches.planner.proofs());
}

#[test]
fn a_launch_that_was_seen_before_needs_no_proof() {
    let launches = Launches::of(SHIFTED);
    let run_all_sizes = || {
        for size in (0..700).map(|at| 1 + at * 37 % 700) {
            assert!(launches.removes_check(|setup| setup.items(size).with("by", 0).with("out", size as i128)));
        }
        launches.planner.proofs()
    };
    assert_eq!(run_all_sizes(), run_all_sizes());
}

#[test]
fn a_counter_needs_few_proofs_beside_sizes_that_alternate() {
    let launches = Launches::of(SHIFTED);
    for step in 0..4000 {
        let size = 10 + step % 40;
        launches.plan(|setup| setup.items(size as usize).with("by", 0).with("out", size).with("step", step));
    }
    assert!(launches.planner.proofs() < 1000, "{} proofs", launches.planner.proofs());
}

#[test]
fn a_proof_follows_a_float_that_changes() {
    let launches = Launches::of(
        "fn k(it: Item, x: &[f32], out: &mut [u32]) {
            let mut position = x[0];
            if !((position as u64) < 4) { return; }
            position = position + x[1];
            if !((position as u64) < len(out)) { fault(0); }
        }",
    );
    assert!(!launches.removes_check(|setup| setup.with("out", 4)));
}

#[test]
fn a_proof_computes_no_float_that_the_device_may_round_otherwise() {
    let launches = Launches::of(
        "fn k(it: Item, n: u32, out: &mut [u32]) {
            let i = (((n as f32) / 3.0f32) * 3.0f32) as u64;
            if !(i < len(out)) { fault(0); }
        }",
    );
    assert!(!launches.removes_check(|setup| setup.with("n", 5).with("out", 6)));
}

#[test]
fn a_device_that_wants_no_plans_gets_the_general_one() {
    let mut launches = Launches::of(SHIFTED);
    launches.tuning.plans_launches = false;
    let plan = launches.plan(|setup| setup);
    assert!(!plan.is_tailored && !plan.assumes_values());
}
