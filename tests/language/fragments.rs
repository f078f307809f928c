//! Fragments give what plain loops give: in matrix units where the device has them, and otherwise emulated.

use crate::support::{fault_of, queue};
use cl_codegen::DeviceProfile;
use cl_runtime::fragment::{Element, Factor, Fragment, Left, Right, Sums, Swizzled, Tf32};
use cl_runtime::prelude::*;
use fastrand::Rng;
use half::{bf16, f16};
use std::fmt::Debug;

const WIDTH: usize = 40;
const HEIGHT: usize = 32;
const SHAPE: [usize; 2] = [WIDTH, HEIGHT];
const AREA: usize = WIDTH * HEIGHT;

fn queues() -> [Queue; 2] {
    [queue(), Queue::host()]
}

/// Two sub-groups each add a product to their own fragment of `c`. The left factors come from local memory, and the
/// right one from a buffer. With `transposes`, each is read transposed.
#[kernel]
fn add_products<T: Factor<Sum = S>, S: Element>(
    it: NdItem,
    Specialized((transposes, shift)): Specialized<(bool, usize)>,
    a: &[T],
    b: View<T, 2>,
    mut c: ViewMut<S, 2>,
    mut tile: Local<[T; AREA]>,
) {
    for at in (it.local_id(0)..AREA).step_by(64) {
        tile[at] = a[at];
    }
    it.barrier();
    let (own, staged) = ([shift, 16 * it.sub_group_id()], View::new(&tile[..], SHAPE));
    let (left, right): (Fragment<T, Left>, Fragment<T, Right>) = match transposes {
        false => (it.load_fragment(staged, own), it.load_fragment(b, [3, 5])),
        true => (it.load_transposed_fragment(staged, own), it.load_transposed_fragment(b, [3, 5])),
    };
    let also_right: Fragment<T, Right> = match transposes {
        false => it.load_fragment(staged, [16, 0]),
        true => it.load_transposed_fragment(staged, [16, 0]),
    };
    let before: Fragment<S, Sums> = it.fragment_from_fn(|[x, y]| c[[own[0] + x, own[1] + y]]);
    let between = it.sub_group_mul_add(left, right, before);
    let after = it.sub_group_mul_add(left, also_right, between);
    it.store_fragment(after, &mut c, own);
}

/// `check` gets each sum, and its old value with the factors of its terms in order.
fn check_products<T: Factor<Sum = S>, S: Element + Debug + PartialEq>(
    make: impl Fn(&mut Rng) -> T,
    make_sum: impl Fn(&mut Rng) -> S,
    check: impl Fn(S, S, &[(T, T)]) -> bool,
) {
    let mut random = Rng::with_seed(1);
    let [a, b] = [(); 2].map(|()| Vec::from_iter((0..AREA).map(|_| make(&mut random))));
    let c = Vec::from_iter((0..AREA).map(|_| make_sum(&mut random)));
    for (queue, (transposes, shift)) in
        queues().iter().flat_map(|queue| [(false, 8), (true, 16), (true, 1)].map(|how| (queue, how)))
    {
        let (a_buffer, b_buffer, mut found) =
            (queue.buffer(&a).unwrap(), queue.buffer(&b).unwrap(), queue.buffer(&c).unwrap());
        let launch =
            add_products(Specialized((transposes, shift)), &a_buffer, b_buffer.shaped(SHAPE), found.shaped_mut(SHAPE));
        queue.parallel_for(NdRange::new(64, 64), launch).unwrap();
        let element = |values: &[T], [left, top]: [usize; 2], x: usize, y: usize| {
            let (x, y) = if transposes { (y, x) } else { (x, y) };
            values[(top + y) * WIDTH + left + x]
        };
        for (at, found) in found.to_vec().unwrap().into_iter().enumerate() {
            let (x, y, top) = ((at % WIDTH).wrapping_sub(shift), at / WIDTH % 16, at / WIDTH / 16 * 16);
            if x >= 16 {
                assert_eq!(found, c[at]);
                continue;
            }
            let terms = |right, origin| (0..16).map(move |k| (k, element(right, origin, x, k)));
            let terms =
                terms(&b, [3, 5]).chain(terms(&a, [16, 0])).map(|(k, right)| (element(&a, [shift, top], k, y), right));
            assert!(
                check(found, c[at], &Vec::from_iter(terms)),
                "{found:?} at {at} with {transposes}, {shift} on {queue:?}"
            );
        }
    }
}

fn check_reduced<T: Factor<Sum = f32>>(from_f32: fn(f32) -> T, to_f32: fn(T) -> f32) {
    let number = |random: &mut Rng| (random.f32() - 0.5) * 2f32.powi(random.i32(-6..6));
    check_products(
        |random| from_f32(number(random)),
        number,
        |found, old, terms| {
            let terms = || terms.iter().map(|(a, b)| f64::from(to_f32(*a)) * f64::from(to_f32(*b))).chain([old.into()]);
            (f64::from(found) - terms().sum::<f64>()).abs() <= 2.0 * 2f64.powi(-18) * terms().map(f64::abs).sum::<f64>()
        },
    );
}

#[test]
fn products_in_reduced_precision_keep_their_bound() {
    check_reduced(f16::from_f32, f16::to_f32);
    check_reduced(bf16::from_f32, bf16::to_f32);
    check_reduced(Tf32::from_f32, Tf32::to_f32);
}

#[test]
fn products_of_bytes_are_exact_and_wrap() {
    let exact = |old: i32, terms: &[(i8, i8)]| {
        terms.iter().fold(old, |sum, (a, b)| sum.wrapping_add(i32::from(*a) * i32::from(*b)))
    };
    check_products(
        |random| random.i8(..),
        |random| i32::MAX - random.i32(0..50_000),
        |found, old, terms| found == exact(old, terms),
    );
}

#[test]
fn products_of_doubles_are_fused_multiply_adds_in_order() {
    let number = |random: &mut Rng| (random.f64() - 0.5) * 2f64.powi(random.choice([0, 0, 30, -530]).unwrap());
    check_products(number, number, |found, old, terms| {
        found == terms.iter().fold(old, |sum, (a, b)| a.mul_add(*b, sum))
    });
}

#[test]
fn tensor_floats_round_to_eleven_bits() {
    let step = 2f32.powi(-10);
    let cases = [
        (1.0 + 0.49 * step, 1.0),
        (1.0 + 0.5 * step, 1.0 + step),
        (-1.0 - 0.5 * step, -1.0 - step),
        (f32::MAX, f32::INFINITY),
    ];
    assert_eq!(cases.map(|(value, _)| Tf32::from_f32(value).to_f32()), cases.map(|(_, rounded)| rounded));
    let nans = [f32::from_bits(0x7F80_0001), f32::from_bits(u32::MAX)];
    assert!(nans.into_iter().all(|nan| Tf32::from_f32(nan).to_f32().is_nan()));
    agree!(
        |x: f32| -> f32 { Tf32::from_f32(x).to_f32() },
        crate::support::each(cases.map(|case| case.0).into_iter().chain(nans))
    );
}

/// Each lane loads from a place of its own, which no instruction for a whole sub-group could do.
#[kernel]
fn load_apart(it: NdItem, values: &[f16], mut found: ViewMut<f16, 2>, mut tile: Local<[f16; AREA]>) {
    for at in (it.local_id(0)..AREA).step_by(32) {
        tile[at] = values[at];
    }
    it.barrier();
    let fragment: Fragment<f16, Left> =
        it.load_fragment(View::new(&tile[..], SHAPE), [it.lane() % 3 * 8, it.lane() / 2]);
    it.visit_fragment(fragment.map(|value| -value), |at, value| found[at] = value);
}

#[test]
fn lanes_that_disagree_get_the_same_everywhere() {
    let values = Vec::from_iter((0..AREA).map(|at| f16::from_f32(1.0 + at as f32)));
    let [found, expected] = queues().map(|queue| {
        let (values, mut found) = (queue.buffer(&values).unwrap(), queue.zeroed(256).unwrap());
        queue.parallel_for(NdRange::new(32, 32), load_apart(&values, found.shaped_mut([16, 16]))).unwrap();
        found.to_vec().unwrap()
    });
    assert!(found == expected && found.iter().all(|value| value.to_f32() < 0.0));
}

#[kernel]
fn square(it: NdItem, origin: [usize; 2], leaver: usize, a: View<f64, 2>, mut c: ViewMut<f64, 2>) {
    let (left, right) = (it.load_fragment(a, origin), it.load_fragment(a, [0, 0]));
    if it.local_id(0) == leaver {
        return;
    }
    let sums = it.sub_group_mul_add::<f64>(left, right, Fragment::filled(0.0));
    it.store_fragment(sums, &mut c, [0, 0]);
}

#[test]
fn a_misused_fragment_is_a_fault() {
    let cases = [
        ([25, 0], 99, 32, "the len of axis 0 is 40 but the index is 40"),
        ([0, usize::MAX - 3], 99, 32, "the len of axis 1 is 32"),
        ([0, 0], 99, 48, "fragments need whole sub-groups, but the group has 48 work-items"),
        ([0, 0], 7, 32, "only some work-items of the group reached this barrier"),
    ];
    for (queue, (origin, leaver, group, message)) in queues().iter().flat_map(|queue| cases.map(|case| (queue, case))) {
        let (a, mut c) = (queue.zeroed(AREA).unwrap(), queue.zeroed(256).unwrap());
        queue
            .parallel_for(NdRange::new(group, group), square(origin, leaver, a.shaped(SHAPE), c.shaped_mut([16, 16])))
            .unwrap();
        let fault = fault_of(c.to_vec().unwrap_err());
        assert!(fault.message().contains(message), "{fault} on {queue:?}");
    }
}

#[test]
fn a_view_of_a_slice_needs_its_shape() {
    agree!(
        |width: usize, height: usize| -> u8 { View::new(&[1u8, 2, 3, 4, 5, 6][..], [width, height])[[1, 1]] },
        [(3, 2), (2, 3), (6, 1), (2, 2), (usize::MAX / 2 + 4, 2)]
    );
}

#[test]
fn matrix_units_are_used_where_the_profile_has_them() {
    let (queue, nvidia) = (Queue::host(), DeviceProfile::sample("nvidia").unwrap());
    let (a, mut c) = (queue.zeroed::<f16>(AREA).unwrap(), queue.zeroed(AREA).unwrap());
    let mut count = |profile: &DeviceProfile, shift: usize| {
        let launch = add_products(Specialized((false, shift)), &a, a.shaped(SHAPE), c.shaped_mut(SHAPE));
        let source = launch.source_for(NdRange::new(64, 64), profile).unwrap();
        ["mma.sync", "ldmatrix"].map(|instruction| source.matches(instruction).count())
    };
    assert_eq!([count(&nvidia, 8), count(&nvidia, 1), count(&DeviceProfile::default(), 8)], [[4, 2], [4, 1], [0, 0]]);
}

/// Multiplies blocks of a matrix of 64 x 32, which it reads from a swizzled copy or else from the buffer.
#[kernel]
fn multiply_blocks(
    it: NdItem,
    Specialized(is_swizzled): Specialized<bool>,
    a: View<f16, 2>,
    mut c: ViewMut<f32, 2>,
    mut tile: Local<[f16; 64 * 32]>,
) {
    for column in 0..64 {
        let [x, y] = Swizzled::<f16>::place([column, it.lane()]);
        tile[y * 64 + x] = a[[column, it.lane()]];
    }
    it.barrier();
    let staged = Swizzled::new(View::new(&tile[..], [64, 32]));
    let (left, right): (Fragment<f16, Left>, Fragment<f16, Right>) = match is_swizzled {
        true => (it.load_fragment(staged, [24, 3]), it.load_transposed_fragment(staged, [48, 16])),
        false => (it.load_fragment(a, [24, 3]), it.load_transposed_fragment(a, [48, 16])),
    };
    let also_right: Fragment<f16, Right> =
        if is_swizzled { it.load_fragment(staged, [5, 9]) } else { it.load_fragment(a, [5, 9]) };
    let sums = it.sub_group_mul_add(left, right, Fragment::filled(0.0));
    it.store_fragment(it.sub_group_mul_add(left, also_right, sums), &mut c, [0, 0]);
}

#[test]
fn a_swizzled_copy_gives_the_same_fragments() {
    let mut random = Rng::with_seed(2);
    let values = Vec::from_iter((0..64 * 32).map(|_| f16::from(random.i8(-9..9))));
    for queue in queues() {
        let (a, mut c) = (queue.buffer(&values).unwrap(), queue.zeroed(16 * 16).unwrap());
        let [swizzled, plain] = [true, false].map(|is_swizzled| {
            let launch = multiply_blocks(Specialized(is_swizzled), a.shaped([64, 32]), c.shaped_mut([16, 16]));
            queue.parallel_for(NdRange::new(32, 32), launch).unwrap();
            c.to_vec().unwrap()
        });
        assert_eq!(swizzled, plain);
    }
}
