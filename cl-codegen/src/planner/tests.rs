use super::{MAX_PLANS, Planner};
use crate::DeviceProfile;
use crate::plan::{Plan, Property};
use crate::testing::{Setup, counted_loop};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Plans launches of one kernel, as the runtime does.
struct Launches {
    setup: Setup,
    planner: Planner,
    profile: DeviceProfile,
}

impl Launches {
    fn of(text: &str) -> Self {
        let setup = Setup::new(text);
        Self { planner: Planner::new(&setup.kernel), setup, profile: DeviceProfile::default() }
    }

    fn plan(&self, change: impl FnOnce(Setup) -> Setup) -> Arc<Plan> {
        self.planner.plan(&self.setup.kernel, &self.profile, &change(self.setup.clone()).launch()).unwrap()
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
    launches.profile.tuning.plans_launches = false;
    let plan = launches.plan(|setup| setup);
    assert!(!plan.is_tailored && !plan.assumes_values());
}

const WITH_BARRIER: &str = "fn k(it: NdItem, out: &mut [u32]) { barrier(0); out[global_id(0)] = 1u32; }";

#[test]
fn without_plans_only_a_driver_that_mishandles_barriers_learns_the_size_of_the_group() {
    let known_size = |sample: &str, text: &str| {
        let mut launches = Launches::of(text);
        launches.profile = DeviceProfile::sample(sample).unwrap();
        launches.profile.tuning.plans_launches = false;
        launches.plan(|setup| setup).group_size()
    };
    assert_eq!(known_size("pocl", WITH_BARRIER), Some([4, 1, 1]));
    assert_eq!(known_size("pocl", &WITH_BARRIER.replace("barrier(0);", "")), None);
    assert_eq!(known_size("pocl", SHIFTED), None);
    assert_eq!(known_size("cpu", WITH_BARRIER), None);
}

#[test]
fn past_the_last_plan_each_size_of_group_still_has_its_own() {
    let mut launches = Launches::of(WITH_BARRIER);
    launches.profile = DeviceProfile::sample("pocl").unwrap();
    let numbers = || {
        let plan_number = |size| {
            let plan = launches.plan(|setup| setup.items(size).in_groups_of(size));
            assert_eq!(plan.group_size(), Some([size, 1, 1]));
            plan.number
        };
        BTreeSet::from_iter((1..=MAX_PLANS + 5).map(plan_number))
    };
    let first = numbers();
    assert_eq!(first.len(), MAX_PLANS + 5);
    assert_eq!(numbers(), first);
}

#[test]
fn nvidia_gets_the_first_small_bounds_of_loops_compiled_in() {
    let text = counted_loop("n", "sum = sum + (m as f32);");
    let fixed = |launches: &Launches, items: usize, n: i128| {
        let plan = launches.plan(|setup| setup.items(items).with("n_", n));
        plan.fixed.iter().map(|(_, value)| value.integer()).collect::<Vec<_>>()
    };
    assert_eq!(fixed(&Launches::of(&text), 1 << 16, 6), []);
    let mut launches = Launches::of(&text);
    launches.profile = DeviceProfile::sample("nvidia").unwrap();
    assert_eq!(fixed(&launches, 100, 6), []);
    assert_eq!(fixed(&launches, 1 << 16, 100), []);
    assert_eq!(fixed(&launches, 1 << 16, 17), []);
    assert_eq!(fixed(&launches, 1 << 16, 6), [6]);
    assert_eq!(fixed(&launches, 1 << 16, 3), [3]);
    assert_eq!(fixed(&launches, 1 << 16, 4), []);
    assert_eq!(fixed(&launches, 1 << 17, 6), [6]);
}
