//! Windows, steps and transposes of views, cut in device code and at the launch.

use crate::support::{fault_of, queue};
use cl_runtime::prelude::*;
use cl_runtime::{Strided, StridedMut};

fn counting(queue: &Queue, len: u32) -> Buffer<u32> {
    queue.buffer(&Vec::from_iter(0..len)).unwrap()
}

#[kernel]
fn cut_inside(_: Item, cut: [[usize; 2]; 3], from: View<u32, 2>, mut to: ViewMut<u32, 2>) {
    let [corner, shape, steps] = cut;
    let part = Strided::from(from).window(corner, shape).step_by(steps).transposed();
    let mut target = StridedMut::from(&mut to).window([1, 0], [3, 2]);
    for y in 0..2 {
        let mut row = target.reborrow().window([0, y], [3, 1]);
        for x in 0..3 {
            row[[x, 0]] = part.get([x, y]).copied().unwrap_or(99);
        }
    }
}

/// What the kernel leaves of a grid of 5 by 6, or the fault's message.
fn cutting(cut: [[usize; 2]; 3]) -> Result<Vec<u32>, String> {
    let [on_device, on_host] = [queue(), Queue::host()].map(|queue| {
        let (from, mut to) = (counting(&queue, 30), queue.zeroed(8).unwrap());
        queue.parallel_for(1, cut_inside(cut, from.shaped([5, 6]), to.shaped_mut([4, 2]))).unwrap();
        to.to_vec().map_err(|error| fault_of(error).message().to_owned())
    });
    assert_eq!(on_device, on_host);
    on_device
}

#[test]
fn device_code_cuts_views() {
    assert_eq!(cutting([[1, 1], [4, 5], [3, 2]]).unwrap(), [0, 6, 16, 26, 0, 9, 19, 29]);
    assert_eq!(cutting([[4, 5], [1, 1], [usize::MAX; 2]]).unwrap(), [0, 29, 99, 99, 0, 99, 99, 99]);
    assert_eq!(cutting([[5, 6], [0, 0], [1, 1]]).unwrap(), [0, 99, 99, 99, 0, 99, 99, 99]);
    let outside = "window out of bounds: the len of axis 1 is 6 but the window takes";
    assert_eq!(cutting([[0, 2], [1, 5], [1, 1]]).unwrap_err(), format!("{outside} 5 from 2 on"));
    assert_eq!(cutting([[0, usize::MAX], [1, 2], [1, 1]]).unwrap_err(), format!("{outside} 2 from {} on", usize::MAX));
    assert_eq!(cutting([[0, 0], [1, 1], [1, 0]]).unwrap_err(), "a view's step must not be zero");
}

#[test]
fn lambdas_and_closures_take_cuts_and_check_each_axis() {
    #[kernel]
    fn first(_: Item, f: impl Fn(usize) -> u32, out: &mut [u32]) {
        out[0] = f(1);
    }

    for queue in [queue(), Queue::host()] {
        let (source, mut target) = (counting(&queue, 12), queue.zeroed::<u32>(6).unwrap());
        let from = source.shaped([4, 3]).window([1, 1], [3, 2]).unwrap();
        let mut to = target.shaped_mut([2, 3]).transposed().unwrap();
        queue.parallel_for([3, 2], lambda!(|it| to[it.global_ids()] = from[it.global_ids()])).unwrap();
        assert_eq!(target.to_vec().unwrap(), [5, 9, 6, 10, 7, 11]);

        queue.parallel_for(1, first(closure!(|x: usize| from[[x, 1]]), &mut target)).unwrap();
        assert_eq!(target.get(0).unwrap(), 10);
        queue.parallel_for(1, first(closure!(|x: usize| from[[x + 2, 0]]), &mut target)).unwrap();
        let fault = fault_of(target.get(0).unwrap_err());
        assert_eq!(fault.message(), "index out of bounds: the len of axis 0 is 3 but the index is 3");
    }
}

#[test]
fn rectangles_of_any_rank_are_copied() {
    for queue in [queue(), Queue::host()] {
        let (source, mut target) = (counting(&queue, 120), queue.zeroed::<u32>(16).unwrap());
        let from = source.shaped([2, 3, 4, 5]).window([1, 1, 1, 2], [1, 2, 2, 2]).unwrap();
        queue.copy_rectangle(from, target.shaped_mut([2; 4]).step_by([2, 1, 1, 1]).unwrap()).unwrap();
        assert_eq!(target.to_vec().unwrap(), [57, 59, 63, 65, 81, 83, 87, 89].map(|value| [value, 0]).as_flattened());

        let (from, to) = (source.shaped([120]).step_by([50]), target.shaped_mut([16]).window([0], [3]));
        queue.copy_rectangle(from.unwrap(), to.unwrap()).unwrap();
        let (from, to) =
            (source.shaped([60, 2]).window([0, 2], [1, 0]), target.shaped_mut([4, 4]).window([1, 1], [1, 0]));
        queue.copy_rectangle(from.unwrap(), to.unwrap()).unwrap();
        assert_eq!(target.to_vec().unwrap()[..5], [0, 50, 100, 0, 63]);
    }
}

#[test]
fn large_rectangles_are_copied() {
    let (queue, [width, height]) = (queue(), [1031, 70]);
    let (source, mut target) = (counting(&queue, 1040 * 80), queue.zeroed::<u32>(width * height).unwrap());
    let from = source.shaped([1040, 80]).window([9, 10], [width, height]).unwrap();
    queue.copy_rectangle(from, target.shaped_mut([width, height]).strided().unwrap()).unwrap();
    let expected = (10..80).flat_map(|y| (9..1040).map(move |x| y * 1040 + x));
    assert!(target.to_vec().unwrap().into_iter().eq(expected));
}

#[test]
fn a_cut_that_does_not_fit_is_an_error() {
    let queue = queue();
    let (source, mut target) = (counting(&queue, 6), counting(&queue, 6));
    let whole = source.shaped([3, 2]).strided().unwrap();
    let errors = [
        (source.shaped([2, 2]).strided().unwrap_err(), "shape [2, 2] does not fit a buffer of 6"),
        (whole.window([1, 0], [3, 1]).unwrap_err(), "shape [3, 1] at [1, 0] does not lie within [3, 2]"),
        (whole.window([usize::MAX, 0], [2, 1]).unwrap_err(), "does not lie within"),
        (whole.step_by([0, 1]).unwrap_err(), "must not be zero"),
        (
            queue.copy_rectangle(whole, target.shaped_mut([2, 3]).strided().unwrap()).unwrap_err(),
            "[3, 2] cannot be copied",
        ),
    ];
    for (error, words) in errors {
        assert!(error.to_string().contains(words), "{error}");
    }
}
