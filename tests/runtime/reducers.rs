//! Reducers of types that cannot be atomic.

use crate::support::queue;
use cl_runtime::prelude::*;
use cl_runtime::reduce::{Combine, Max, MaxWithIndex, Min, MinWithIndex, Sum};
use cl_runtime::{Dual, Error};

/// One group, a few, and so many that their shares are collected in several steps.
const LENGTHS: [usize; 6] = [0, 1, 37, 1000, 70_001, 300_000];

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Survey {
    count: u64,
    flags: u8,
    last_odd: Option<u32>,
}

enum Merge {}

#[device]
impl Combine<Survey> for Merge {
    fn identity() -> Survey {
        Survey { count: 0, flags: 0, last_odd: None }
    }

    fn combine(a: Survey, b: Survey) -> Survey {
        Survey { count: a.count + b.count, flags: a.flags | b.flags, last_odd: a.last_odd.max(b.last_odd) }
    }
}

#[device]
fn survey_of(i: usize) -> Survey {
    Survey { count: 1, flags: 1 << (i % 7), last_odd: (i % 2 == 1).then_some(i as u32) }
}

#[kernel]
fn survey_items(it: Item, mut survey: Reducer<Survey, Merge>) {
    let [x, y] = it.global_ids();
    survey.combine(survey_of(y * it.global_size(0) + x));
}

#[kernel]
fn survey_groups(it: NdItem, mut survey: Reducer<Survey, Merge>) {
    survey.combine(survey_of(it.global_id(0)));
}

const EARLIER: Survey = Survey { count: 5, flags: 128, last_odd: None };

fn expected_survey(len: usize) -> Survey {
    (0..len).map(survey_of).fold(EARLIER, Merge::combine)
}

#[test]
fn a_users_operation_takes_each_value_once_and_writes_only_its_target() {
    let queue = queue();
    for range in LENGTHS.map(|len| [len, 1]).into_iter().chain([[3, 5000], [301, 77]]) {
        let mut surveys = queue.filled(3, EARLIER).unwrap();
        queue.parallel_for(range, survey_items(&mut surveys.slice_mut(1..2).unwrap())).unwrap();
        assert_eq!(surveys.to_vec().unwrap(), [EARLIER, expected_survey(range[0] * range[1]), EARLIER], "{range:?}");
    }
    for (len, group) in [(33, 33), (66, 33), (20_000, 1), (40_960, 64)] {
        let mut survey = queue.filled(1, EARLIER).unwrap();
        queue.parallel_for(NdRange::new(len, group), survey_groups(&mut survey)).unwrap();
        assert_eq!(survey.get(0).unwrap(), expected_survey(len), "{len} in groups of {group}");
    }
}

#[derive(KernelParam)]
struct Statistics<'a> {
    count: Reducer<'a, u32, Sum>,
    lowest: Reducer<'a, (f32, usize), MinWithIndex>,
    highest: Reducer<'a, (f32, u32), MaxWithIndex>,
    corner: Reducer<'a, [i32; 2], Min>,
    reach: Reducer<'a, Vector<f32, 2>, Max>,
    phase: Reducer<'a, Complex<f32>, Sum>,
    cost: Reducer<'a, Dual<f32, 1>, Sum>,
}

#[kernel]
fn gather_statistics(it: Item, values: &[f32], mut all: Statistics<'_>) {
    let (i, value) = (it.global_id(0), values[it.global_id(0)]);
    all.count.combine(1);
    all.lowest.combine((value, i));
    all.highest.combine((value, i as u32));
    all.corner.combine([value as i32, -(i as i32)]);
    all.reach.combine(Vector([value, -value]));
    all.phase.combine(Complex::new(1.0, -2.0));
    all.cost.combine(Dual::variable(3.0, 0) * 2.0);
}

#[test]
fn several_reducers_of_the_librarys_kinds() {
    let queue = queue();
    for len in [37, 70_001] {
        // Each extreme comes many times, and a NaN comes first.
        let values = Vec::from_iter((0..len).map(|i| if i % 50 == 0 { f32::NAN } else { (i * 7 % 11) as f32 - 4.0 }));
        let (mut count, mut phase, mut cost) =
            (queue.zeroed(1).unwrap(), queue.zeroed(1).unwrap(), queue.zeroed(1).unwrap());
        let (mut corner, mut reach) = (queue.zeroed(1).unwrap(), queue.zeroed(1).unwrap());
        let mut lowest = queue.filled(1, MinWithIndex::identity()).unwrap();
        let mut highest = queue.filled(1, MaxWithIndex::identity()).unwrap();
        let all = StatisticsArgs {
            count: &mut count,
            lowest: &mut lowest,
            highest: &mut highest,
            corner: &mut corner,
            reach: &mut reach,
            phase: &mut phase,
            cost: &mut cost,
        };
        queue.parallel_for(len, gather_statistics(&queue.buffer(&values).unwrap(), all)).unwrap();
        assert_eq!(count.get(0).unwrap() as usize, len);
        assert_eq!((lowest.get(0).unwrap(), highest.get(0).unwrap()), ((-4.0, 11), (6.0, 3)));
        assert_eq!((corner.get(0).unwrap(), reach.get(0).unwrap()), ([-4, 1 - len as i32], Vector([6.0, 4.0])));
        assert_eq!(phase.get(0).unwrap(), Complex::new(1.0, -2.0) * len as f32);
        let cost = cost.get(0).unwrap();
        assert_eq!((cost.value, cost.gradient), (6.0 * len as f32, [2.0 * len as f32]));
    }
}

#[kernel]
fn repeat<T: DeviceFloat, const N: usize>(_: Item, times: usize, value: [T; N], mut total: Reducer<[T; N], Sum>) {
    for _ in 0..times {
        total.combine(value);
    }
}

#[test]
fn sums_of_arrays_do_not_drift() {
    let queue = queue();
    for (items, times) in [(2, 1 << 19), (1 << 20, 1)] {
        let mut total = queue.zeroed(1).unwrap();
        queue.parallel_for(items, repeat(times, [0.1f32, -0.7], &mut total)).unwrap();
        let means = total.get(0).unwrap().map(|total| total / (1 << 20) as f32);
        assert!((means[0] / 0.1 - 1.0).abs() < 2e-6 && (means[1] / -0.7 - 1.0).abs() < 2e-6, "{means:?}");
    }
}

#[test]
fn a_large_type_gets_smaller_groups() {
    let queue = queue();
    let mut total = queue.zeroed(1).unwrap();
    queue.parallel_for(3000, repeat(1, std::array::from_fn::<_, 100, _>(|at| at as f32), &mut total)).unwrap();
    assert_eq!(total.get(0).unwrap(), std::array::from_fn(|at| 3000.0 * at as f32));
}

enum Capped {}

#[device]
impl Combine<u32> for Capped {
    fn identity() -> u32 {
        0
    }

    fn combine(a: u32, b: u32) -> u32 {
        assert!(a + b <= 50_000, "over the cap");
        a + b
    }
}

#[kernel]
fn count_to_cap(it: Item, failing: usize, mut count: Reducer<u32, Capped>) {
    assert!(it.global_id(0) != failing, "a bad item");
    count.combine(1);
}

#[test]
fn a_fault_in_the_kernel_or_in_the_operation_reaches_the_event_and_the_target() {
    let queue = queue();
    let cases =
        [(40_000, 777, 0, "a bad item"), (40_000, usize::MAX, 20_000, "over the cap"), (1, 9, 50_000, "over the cap")];
    for (len, failing, earlier, message) in cases {
        let mut count = queue.filled(1, earlier).unwrap();
        let event = queue.parallel_for(len, count_to_cap(failing, &mut count)).unwrap();
        for error in [event.wait().unwrap_err(), count.get(0).unwrap_err(), queue.finish().unwrap_err()] {
            assert!(matches!(&error, Error::Fault(fault) if fault.message() == message), "{error}");
        }
    }
}

#[test]
fn the_target_is_one_element() {
    let queue = queue();
    let error = queue.parallel_for(9, count_to_cap(0, &mut queue.zeroed(2).unwrap())).unwrap_err();
    assert!(error.to_string().contains("`count` is one element, but its argument has 2"), "{error}");
}
