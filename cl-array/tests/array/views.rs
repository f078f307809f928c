//! Cuts, shapes and text.

use crate::support::{Twins, queues, random_shape, refused};
use cl_array::prelude::*;
use cl_array::{DeviceView, DeviceViewMut};
use cl_runtime::prelude::*;
use fastrand::Rng;

#[test]
fn slices_are_spelled_as_in_ndarray() {
    let theirs = ndarray::Array::from_iter(0..60).into_shape_with_order([3, 4, 5]).unwrap();
    let ours = Array::from_ndarray(&Queue::host(), &theirs).unwrap();
    macro_rules! same {
        ($([$($entries:tt)*])*) => {$(
            let found = ours.slice(s![$($entries)*]).unwrap().to_ndarray().unwrap();
            assert_eq!(found, theirs.slice(ndarray::s![$($entries)*]).into_dyn(), stringify!($($entries)*));
        )*};
    }
    same! { [.., 1, -1] [..;-1, 1..;2, 1..4;-2] [..=-1, ..=1, -3..] [3.., 2..2;-1, ..;9] [0, 0, 0] [-2..=-2, .., ..-1;3] }
    assert_eq!(ours.slice(s![1, NewAxis, .., 2]).unwrap().shape(), [1, 4]);
    refused(ours.slice(s![.., ..]), &["[3, 4, 5]", "needs 3", "not 2"]);
    refused(ours.slice(s![.., 4, ..]), &["axis 1 has no index 4"]);
    refused(ours.slice(s![.., .., -6..]), &["axis 2 has no range -6.."]);
    refused(ours.slice(s![..;0, .., ..]), &["a step of 0"]);
    refused(ours.view().permuted_axes([0, 1, 1]), &["[0, 1, 1]", "[3, 4, 5]"]);
    refused(ours.broadcast([4, 5]), &["[3, 4, 5] does not broadcast to [4, 5]"]);
    refused(ours.get([2, 4, 0]), &["no element [2, 4, 0]"]);
}

#[test]
fn a_reshape_keeps_the_order_or_is_refused() {
    let (queue, mut shared) = (Queue::host(), 0);
    for seed in 0..600 {
        let random = &mut Rng::with_seed(seed);
        let a = Twins::new(&queue, &Vec::from_iter((0..3).map(|_| random.usize(1..7))), random);
        let len = a.ours().len();
        let divisor = random.choice(Vec::from_iter((1..=len).filter(|divisor| len.is_multiple_of(*divisor)))).unwrap();
        match a.ours().into_shape([divisor, 1, len / divisor]) {
            Ok(reshaped) => {
                assert!(reshaped.to_vec().unwrap().iter().eq(a.theirs()), "seed {seed}");
                shared += usize::from(!a.theirs().is_standard_layout());
            }
            Err(error) => assert!(!a.theirs().is_standard_layout(), "seed {seed}: {error}"),
        }
    }
    assert!(shared > 20, "only {shared} strided arrays could be reshaped");
    refused(Array::<u8>::zeros(&queue, 6).unwrap().to_shape([4, 2]), &["[6] cannot become [4, 2]"]);
}

#[test]
fn text_is_abbreviated_as_in_ndarray() {
    let queue = Queue::host();
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let a = Twins::new(&queue, &random_shape(random), random);
        assert_eq!(format!("{:4}", a.ours()), format!("{:4}", a.theirs()), "seed {seed}");
        assert_eq!(format!("{:.1e}", a.ours()), format!("{:.1e}", a.theirs()), "seed {seed}");
        assert_eq!(format!("{:#}", a.ours()), format!("{:#}", a.theirs()), "seed {seed}");
    }
}

#[test]
fn arrays_are_joined_and_gathered() {
    for queue in queues() {
        let random = &mut Rng::with_seed(1);
        let parts = [[2, 3, 4], [2, 0, 4], [2, 5, 4]].map(|shape| Twins::new(&queue, &shape, random));
        let joined = concatenate(Axis(1), &parts.each_ref().map(Twins::ours)).unwrap();
        let expected = ndarray::concatenate(ndarray::Axis(1), &parts.each_ref().map(Twins::theirs)).unwrap();
        assert_eq!(joined.to_ndarray().unwrap(), expected);
        refused(concatenate(Axis(0), &parts.each_ref().map(Twins::ours)), &["[2, 3, 4] and [2, 0, 4]"]);

        let indices = Array::from_vec(&queue, vec![4, 0, 4, 2]).unwrap();
        let (ours, theirs) = (parts[2].ours(), parts[2].theirs());
        let gathered = ours.select(Axis(1), &indices).unwrap().eval().unwrap();
        assert_eq!(gathered.to_ndarray().unwrap(), theirs.select(ndarray::Axis(1), &[4, 0, 4, 2]));
        refused(ours.select(Axis(2), &indices).unwrap().sum(), &["an axis of length 4 has no index 4"]);
    }
}

#[test]
fn arrays_are_stacked_along_any_new_axis() {
    for queue in queues() {
        let random = &mut Rng::with_seed(2);
        let parts = [(); 3].map(|()| Twins::new(&queue, &[2, 4], random));
        let (ours, theirs) = (parts.each_ref().map(Twins::ours), parts.each_ref().map(Twins::theirs));
        for axis in 0..=2 {
            let expected = ndarray::stack(ndarray::Axis(axis), &theirs).unwrap();
            assert_eq!(stack(Axis(axis), &ours).unwrap().to_ndarray().unwrap(), expected, "axis {axis}");
        }
        refused(stack(Axis(3), &ours), &["axis 3", "[2, 4]"]);
        refused(stack(Axis(0), &[ours[0], ours[1].t()]), &["[2, 4] and [4, 2]"]);
        refused(stack::<i64>(Axis(0), &[]), &["no arrays"]);
    }
}

#[kernel]
fn add_rows(it: Item, shift: usize, from: DeviceView<'_, i64, 2>, mut to: DeviceViewMut<'_, i64, 2>) {
    let [column, row] = it.global_ids();
    to[[row, column]] += from[[row, column + shift]];
}

#[test]
fn any_part_goes_into_a_kernel() {
    for (queue, seed) in queues().iter().flat_map(|queue| (0..8).map(move |seed| (queue, seed))) {
        let random = &mut Rng::with_seed(seed);
        let (from, mut to) = (Twins::new(queue, &[3, 5], random), Twins::new(queue, &[3, 5], random));
        let (source, (mut ours, mut theirs)) = (from.ours(), to.both_mut());
        queue
            .parallel_for([5, 3], add_rows(0, source.device_view().unwrap(), ours.device_view_mut().unwrap()))
            .unwrap();
        theirs += &from.theirs();
        assert!(to.agree(), "seed {seed} on {queue:?}");

        let (mut ours, _) = to.both_mut();
        let launch =
            queue.parallel_for([5, 3], add_rows(1, source.device_view().unwrap(), ours.device_view_mut().unwrap()));
        refused(launch.and_then(|event| event.wait()), &["the len of axis 1 is 5 but the index is 5"]);
        refused(source.device_view::<3>(), &["3 axes", "[3, 5]"]);
    }
}

#[test]
fn a_part_of_a_buffer_can_be_seen_as_an_array() {
    for queue in queues() {
        let mut buffer = queue.buffer(&[0, 1, 2, 3, 4, 5]).unwrap();
        let mut middle = buffer.slice_mut(1..5).unwrap();
        ArrayViewMut::from_shape(&queue, [2, 2], &mut middle).unwrap().slice_mut(s![.., 0]).unwrap().assign(9).unwrap();
        assert_eq!(ArrayView::from_shape(&queue, [2, 3], &buffer).unwrap().t().to_vec().unwrap(), [0, 9, 9, 4, 2, 5]);
        refused(ArrayView::from_shape(&queue, [2, 2], &buffer), &["[2, 2] has 4 elements, and not 6"]);
    }
}

#[test]
fn every_new_array_is_a_slice() {
    let queue = Queue::host();
    let (a, b) = (Array::<f32>::ones(&queue, [5, 1, 1]).unwrap(), Array::<f32>::ones(&queue, [3, 4]).unwrap());
    let sum = &a + &b;
    let results = [
        (b.sorted(Axis(0)), vec![1.0; 12]),
        (b.cumsum(Axis(0)), [[1.0; 4], [2.0; 4], [3.0; 4]].concat()),
        (sum.sum_axis(Axis(2)), vec![8.0; 15]),
        (sum.mean_axis(Axis(2)), vec![2.0; 15]),
        (sum.var_axis(Axis(2), 0.0), vec![0.0; 15]),
    ];
    for (result, expected) in results {
        assert_eq!(result.unwrap().as_slice().unwrap().to_vec().unwrap(), expected);
    }
}

#[test]
fn an_error_names_the_operation_that_was_called() {
    let queue = Queue::host();
    let (mut a, b) = (Array::<i32>::ones(&queue, 3).unwrap(), Array::<i32>::ones(&queue, 4).unwrap());
    refused(a.index_axis(Axis(0), 3), &["index_axis", "no index 3"]);
    refused(stack(Axis(2), &[a.view()]), &["stack", "no room for an axis 2"]);
    refused(a.zip_mut_with(&b, closure!(|a: i32, b: i32| a + b)), &["zip_mut_with", "[3]", "[4]"]);
}
