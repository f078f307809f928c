use crate::kernels::*;
use crate::support::*;
use cl_runtime::prelude::*;

#[test]
fn any_length_runs_each_item_once() {
    let queue = queue();
    for n in [0, 1, 2, 127, 257, 1009, 8209] {
        let mut counts = queue.zeroed(n + 300).unwrap();
        queue.parallel_for(n, add(1, &mut counts)).unwrap();
        assert_eq!(counts.to_vec().unwrap(), [vec![1; n], vec![0; 300]].concat(), "{n}");
    }
}

#[kernel]
fn number_2d(it: Item, out: &mut [usize]) {
    let i = it.global_id(1) * it.global_size(0) + it.global_id(0);
    out[i] += i + it.global_size(1);
}

#[kernel]
fn number_3d(it: Item, out: &mut [usize]) {
    let i = (it.global_id(2) * it.global_size(1) + it.global_id(1)) * it.global_size(0) + it.global_id(0);
    out[i] += i + it.global_size(2);
}

#[test]
fn any_shape_runs_each_item_once() {
    let queue = queue();
    for [w, h] in [[1, 1], [3, 211], [211, 3], [67, 37], [0, 5], [5, 0]] {
        let mut out = queue.zeroed(w * h).unwrap();
        queue.parallel_for([w, h], number_2d(&mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), Vec::from_iter(h..h + w * h), "{w} x {h}");
    }
    for [w, h, d] in [[2, 3, 5], [1, 1, 307], [31, 5, 7], [usize::MAX, 2, 0]] {
        let n = d * h * w;
        let mut out = queue.zeroed(n).unwrap();
        queue.parallel_for([w, h, d], number_3d(&mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), Vec::from_iter(d..d + n), "{w} x {h} x {d}");
    }
}

#[test]
fn a_range_of_the_wrong_rank_is_refused() {
    let queue = queue();
    let (mut wide, mut narrow) = (queue.zeroed(4).unwrap(), queue.zeroed(4).unwrap());
    refused(queue.parallel_for(4, number_2d(&mut wide)), &["number_2d", "1-D", "[width, height]"]);
    refused(queue.parallel_for([0, 0, 0], number_2d(&mut wide)), &["3-D"]);
    refused(queue.parallel_for([2, 2], fill(1, &mut narrow)), &["fill", "2-D", "`n`"]);
    queue.parallel_for([4], fill(1, &mut narrow)).unwrap();
    assert_eq!(narrow.to_vec().unwrap(), [1; 4]);
}

#[kernel]
fn double(_it: Item, value: &u32, out: &mut u32) {
    *out = 2 * *value;
}

#[test]
fn a_single_element_needs_a_buffer_of_one() {
    let queue = queue();
    let (values, mut out) = (queue.buffer(&[3u32, 4]).unwrap(), queue.zeroed(1).unwrap());
    refused(queue.parallel_for(1, double(&values, &mut out)), &["`value`", "has 2"]);
    refused(queue.parallel_for(1, double(&values.slice(..0).unwrap(), &mut out)), &["`value`", "has 0"]);
    queue.parallel_for(1, double(&values.slice(1..).unwrap(), &mut out)).unwrap();
    assert_eq!(out.get(0).unwrap(), 8);
}
