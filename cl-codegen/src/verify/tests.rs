use super::verify;
use crate::DeviceProfile;
use crate::ir::{Kernel, Phase, Stmt, Var};
use crate::testing::parse;

fn kernel(body: &str) -> Kernel {
    parse(&format!(
        "fn k(it: NdItem, n: u64, x: &[u32], out: &mut [u32], bytes: &mut [u8]) {{ let i = global_id(0); {body} }}"
    ))
}

fn broken_rule(kernel: &Kernel, phase: Phase, sample: &str) -> Option<&'static str> {
    let capabilities = DeviceProfile::sample(sample).unwrap().capabilities;
    verify(&Kernel { phase, ..kernel.clone() }, &capabilities).err().map(|violation| violation.rule)
}

#[test]
fn each_rule_is_enforced() {
    for (body, rule) in [
        ("let a = i + 1u32;", "an operation has the wrong operands"),
        ("let a = i << 1;", "an operation has the wrong operands"),
        ("let a = exact(1.0f32 + 2.0f32);", "an operation has the wrong operands"),
        ("let a = sqrt(i);", "an operation has the wrong operands"),
        ("let a = select(true, i, 1u32);", "an operation has the wrong operands"),
        ("let a = reinterpret::<f32>(i);", "an operation has the wrong operands"),
        ("let mut a = 1; a = 2u32;", "a variable gets a value of another type"),
        ("out[i] = i;", "memory gets a value of another type"),
        ("out[1.0f32] = 1u32;", "an index is not an integer"),
        ("out[i][0] = 1u32;", "an address does not lead to a scalar"),
        ("x[i] = 1u32;", "a store goes to read-only memory"),
        ("let a: [u32; 1]; let old = atomic(Add, a[0], 1u32);", "an atomic is not in shared memory"),
        ("let old = atomic(Add, bytes[0], 1u8);", "an atomic is not an integer of 32 or 64 bits"),
        ("let old = atomic(CompareExchange, out[0], 1u32);", "an atomic operation has the wrong operands"),
        ("if i { return; }", "a condition is not a `bool`"),
        ("let a = shuffle(i, 0u32);", "a shuffle or a ballot is not of `u32`s"),
        ("let a: u32; out[i] = a;", "a temporary is read before it is assigned"),
        ("let a = 1; a = 2;", "a temporary is assigned twice"),
        ("if i < n { let a = 1u32; } out[i] = a;", "some path reads a temporary without passing its assignment"),
        ("'a: {} 'a: {}", "a label is defined twice"),
        ("'a: {} break 'a;", "a break lies outside its label"),
        ("lockstep();", "a mark of `lockstep` is left"),
        ("fault(0, i, i, i, i, i, i, i, i, i, i, i, i, i);", "a report does not fit its record"),
    ] {
        assert_eq!(broken_rule(&kernel(body), Phase::Portable, "gpu"), Some(rule), "{body}");
    }
}

#[test]
fn names_must_exist() {
    let mut unknown_variable = kernel("");
    unknown_variable.body.push(Stmt::copy(Var(99), Var(0)));
    assert_eq!(broken_rule(&unknown_variable, Phase::Portable, "gpu"), Some("no such variable"));
    let unknown_site = Kernel { sites: [].into(), ..kernel("fault(0);") };
    assert_eq!(broken_rule(&unknown_site, Phase::Portable, "gpu"), Some("no such site"));
}

#[test]
fn each_phase_allows_its_own_statements() {
    use Phase::*;
    for (body, allowed, refused) in [
        ("let a = has_ptx();", (Portable, "gpu"), (Specialised, "gpu")),
        ("let a = ballot(1u32);", (Portable, "gpu"), (Specialised, "gpu")),
        ("warp_barrier(0);", (Vectorised, "nvidia"), (Vectorised, "pocl")),
        ("if n < i { fault(0); } barrier(1);", (Mapped, "gpu"), (Converged, "gpu")),
        ("if i < n { let a = 1u32; } if i < n { out[i] = a; }", (Converged, "gpu"), (Mapped, "gpu")),
        ("let a: [u32; 4]; wide_load(a, x[0]);", (Vectorised, "gpu"), (Converged, "gpu")),
    ] {
        assert_eq!(broken_rule(&kernel(body), allowed.0, allowed.1), None, "{body}");
        assert_ne!(broken_rule(&kernel(body), refused.0, refused.1), None, "{body}");
    }
}

#[test]
fn a_violation_shows_its_statement() {
    let violation = verify(&kernel("out[i] = i;"), &DeviceProfile::default().capabilities).unwrap_err();
    assert_eq!(violation.to_string(), "memory gets a value of another type, at `out[i] = i`");
}
