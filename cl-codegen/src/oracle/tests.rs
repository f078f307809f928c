use super::{Failure, Oracle, Snapshot};
use crate::DeviceProfile;
use crate::Module;
use crate::ir::Phase;
use crate::testing::{Setup, parse};

fn text(body: &str) -> String {
    format!(
        "fn k(it: NdItem, n: u32, x: &[u32], out: &mut [u32], tile: Local<[u32; 4]>) {{ let i = global_id(0); {body} }}"
    )
}

/// The first elements of `out`.
fn results(body: &str) -> Vec<u32> {
    let execution = Setup::new(&text(body)).run().unwrap();
    execution.memory[2].as_chunks().0.iter().take(8).map(|bytes| u32::from_ne_bytes(*bytes)).collect()
}

#[test]
fn work_items_meet_at_barriers_and_exchange_values() {
    let mirrored = "tile[local_id(0)] = i as u32; barrier(0); out[i] = tile[3 - local_id(0)];";
    assert_eq!(results(mirrored), [3, 2, 1, 0, 7, 6, 5, 4]);
    assert_eq!(results("let v = shuffle(i as u32, 2u32); out[i] = v;"), [2, 2, 2, 2, 6, 6, 6, 6]);
    assert_eq!(results("let v = ballot((i as u32) % 3u32); out[i] = v;"), [6, 6, 6, 6, 11, 11, 11, 11]);
    assert_eq!(
        results("let old = atomic(Max, out[20], (i as u32) + 50u32); out[i] = old;"),
        [0, 50, 51, 52, 53, 54, 55, 56]
    );
}

#[test]
fn what_c_leaves_undefined_is_refused() {
    for (body, problem) in [
        ("out[len(out)] = 1u32;", "goes out of bounds: the len is 160 but the index is 160"),
        ("out[i] = x[-1i32];", "goes out of bounds: the len is 160 but the index is -1"),
        ("let a: [[u32; 2]; 2]; a[0][2] = 1u32;", "goes out of bounds: the len is 2 but the index is 2"),
        ("out[i] = exact(n - 6u32);", "overflows in an exact operation"),
        ("out[i] = 1u32 / (n - 5u32);", "divides by zero, or with overflow"),
        ("let a = -128i8 % -1i8;", "divides by zero, or with overflow"),
        ("let mut a: u32; if a < 1u32 { return; }", "branches on an unspecified value"),
        ("let a: [u32; 2]; out[a[0]] = 1u32;", "indexes with an unspecified value"),
        ("out[i] = n << 32u32;", "stores an unspecified value to shared memory"),
        ("let a: [u32; 4]; wide_load(a, x[2]);", "makes a wide access that is misaligned or out of bounds"),
        ("loop {}", "hangs"),
    ] {
        let found = Setup::new(&text(body)).run().unwrap_err();
        assert!(found.starts_with(problem), "{body}: {found}");
    }
}

#[test]
fn an_unspecified_value_is_harmless_where_nothing_depends_on_it() {
    let body = "let mut a: u32; out[i] = select(false & (a < 1u32), a + 1u32, 7u32);";
    assert_eq!(results(body), [7; 8]);
}

#[test]
fn a_missed_barrier_is_a_fault_until_the_kernel_has_converged() {
    let mut setup = Setup::new(&text("if i == 1 { return; } barrier(0);"));
    assert!(!setup.run().unwrap().has_fault());
    setup.kernel.phase = Phase::Converged;
    assert_eq!(setup.run().unwrap_err(), "brings only some work-items of a group to a barrier");
    assert!(Setup::new(&text("if i == 1 { return; } collective(0);")).run().unwrap().missed_barrier);
    assert!(Setup::new(&text("if i == 1 { barrier(0); } else { barrier(1); }")).run().unwrap().missed_barrier);
}

#[test]
fn going_on_past_a_barrier_is_told_from_returning_before_it() {
    let may_miss = |body: &str| Setup::new(&text(body)).run().unwrap().may_miss_barrier;
    assert!(may_miss("if i == 1 { barrier(0); } out[i] = n;"));
    assert!(may_miss("if i == 1 { barrier(0); } let unused = n;"));
    let rounds = "let mut k = 0; 'a: { loop { k = k + 1; if k == 3 { break 'a; } if i == 1 { barrier(0); } } }";
    assert!(may_miss(rounds));
    assert!(may_miss(&rounds.replace("i == 1", "k == 1 + (i % 2)")));
    assert!(!may_miss(&rounds.replace("i == 1", "k == 2")));
    assert!(!may_miss("if i == 1 { return; } barrier(0); out[i] = n;"));
}

/// What the oracle says if a pass called `guilty` turns `GOOD` into this body, after a harmless pass.
fn verdict(body: &str) -> Option<String> {
    let setup = Setup::new(&text(GOOD));
    let mut steps = Vec::new();
    Snapshot::record(&mut steps, "lower", &setup.kernel);
    Snapshot::record(&mut steps, "harmless", &parse(&text(&format!("let unused = n; {GOOD}"))));
    Snapshot::record(&mut steps, "guilty", &parse(&text(body)));
    let module = Module::of_kernel(setup.kernel.clone(), Vec::new(), 1..=1);
    match Oracle::of_module(module, steps).check(&setup.launch(), &[DeviceProfile::default()]) {
        Ok(_) => None,
        Err(Failure::Miscompiled(finding)) => Some(format!("{} {}", finding.pass, finding.problem)),
        Err(refused) => panic!("{refused}"),
    }
}

const GOOD: &str = "if i == 6 { fault(0, i); } report(1, n); out[i] = n;";

#[test]
fn the_oracle_names_the_pass_that_changes_anything() {
    assert_eq!(verdict("if 6 == i { fault(0, 6); } out[i] = n; report(1, n);"), None);
    for (body, problem) in [
        (GOOD.replace("= n", "= n + 1u32"), "changes a result"),
        (GOOD.replace("fault(0, i)", "return"), "loses the fault"),
        (GOOD.replace("fault(0, i)", "fault(0, n)"), "loses the fault"),
        (GOOD.replace("i == 6", "5 < i"), "gains the fault"),
        (GOOD.replace("report(1, n);", ""), "prints"),
        (GOOD.replace("out[i]", "out[i - 1]"), "goes out of bounds"),
        (format!("{GOOD} loop {{}}"), "hangs"),
    ] {
        let verdict = verdict(&body).unwrap();
        assert!(verdict.starts_with(&format!("guilty {problem}")), "{body}: {verdict}");
    }
}
