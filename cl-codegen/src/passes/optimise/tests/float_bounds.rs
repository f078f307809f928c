//! `float_bounds`.

use crate::testing::Case;

/// `v` goes from -2 upwards, and is -0 for one item. `nan` is NaN for that item.
fn bounding(value: &str, choice: &str) -> Case {
    let text = format!(
        "fn k(it: Item, x: &[f32], out: &mut [f32]) {{
            let i = global_id(0);
            let v = -(2.0f32 - (i as f32));
            let nan = v / v;
            let mut a = {value};
            {choice}
            out[i] = a;
        }}"
    );
    Case::new("float_bounds", &text).on("nvidia")
}

const CLAMP: &str = "a = select(a < 0.0f32, 0.0f32, a); a = select(1.0f32 < a, 1.0f32, a);";
const AT_LEAST_ONE: &str = "a = select(a < 1.0f32, 1.0f32, a);";

#[test]
fn a_computed_float_is_clamped_in_two_instructions() {
    for value in ["1.0f32 - v", "nan + 0.5f32"] {
        bounding(value, CLAMP).gains(&["maximum(a, 0.0f32)", "minimum(a, 1.0f32)"]);
    }
    bounding("1.0f32 - v", CLAMP).on("gpu").stays();
}

#[test]
fn a_zero_keeps_its_sign() {
    for value in ["v * 2.0f32", "v + v", "v - 0.0f32"] {
        bounding(value, CLAMP).gains(&["minimum(a, 1.0f32)"]);
        bounding(value, CLAMP).lacks(&["maximum"]);
    }
    bounding("v + 1.0f32", "a = select(-0.0f32 < a, -0.0f32, a);").stays();
}

#[test]
fn a_nan_that_is_only_copied_keeps_its_bits() {
    bounding("x[i]", CLAMP).stays();
    bounding("select(i < 2, NaNf32, v * v)", CLAMP).stays();
    bounding("v * v", &format!("if i < 2 {{ a = x[i]; }} {AT_LEAST_ONE}")).stays();
    bounding("x[i]", &format!("if i < 2 {{ a = v * v; }} {AT_LEAST_ONE}")).stays();
    bounding("v * v", &format!("a = x[i]; {AT_LEAST_ONE}")).stays();
}

#[test]
fn other_choices_stay() {
    for choice in ["a < nan, nan, a", "a < 1.0f32, 2.0f32, a", "v < 1.0f32, 1.0f32, a", "a < 1.0f32, a, 1.0f32"] {
        bounding("v * 3.0f32", &format!("a = select({choice});")).stays();
    }
}
