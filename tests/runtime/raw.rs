//! Hand-written OpenCL C.

use crate::kernels::*;
use crate::support::*;
use cl_runtime::prelude::*;
use cl_runtime::{Error, RawArguments, info};

const SOURCE: &str = "
    kernel void reverse(uint scale, global const uint* from, global uint* to, local uint* tile) {
        tile[get_local_id(0)] = from[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        to[get_global_id(0)] = scale * tile[get_local_size(0) - 1 - get_local_id(0)] + BIAS;
    }";

/// Reverses the first four elements of `from` into `to`, times ten and plus one.
fn reverse(queue: &Queue, from: &Slice<u32>, to: &mut Slice<u32>, tile: usize) -> Result<Event, Error> {
    assert!(from.len() >= 4 && to.len() >= 4 && tile >= 4);
    let kernel = queue.build_raw(SOURCE, "reverse", "-D BIAS=1")?;
    let arguments = RawArguments::new().value(10u32).read(from).write(to).local::<u32>(tile);
    // SAFETY: the arguments match the source, and each has an element for each of the four work-items.
    unsafe { queue.launch_raw(NdRange::new(4, 4), &kernel, arguments) }
}

#[test]
fn c_and_rust_kernels_share_buffers_and_marks() {
    let (queue, other) = (opencl_queue(), queue());
    let (mut from, mut to) = (other.buffer(&[0, 1, 2, 3]).unwrap(), other.zeroed(4).unwrap());
    other.parallel_for(4, add(1, &mut from)).unwrap();
    reverse(&queue, &from, &mut to, 4).unwrap();
    other.parallel_for(4, add(1, &mut to)).unwrap();
    assert_eq!(to.to_vec().unwrap(), [42, 32, 22, 12]);

    other.parallel_for(5, add(1, &mut from)).unwrap();
    reverse(&queue, &from, &mut to, 4).unwrap();
    refused(to.to_vec(), &["out of bounds"]);
}

#[test]
fn a_sub_range_must_be_aligned() {
    let queue = opencl_queue();
    let from = queue.buffer(&Vec::from_iter(0..1028)).unwrap();
    let mut to = queue.zeroed(1028).unwrap();
    reverse(&queue, &from.slice(1024..).unwrap(), &mut to.slice_mut(1024..).unwrap(), 4).unwrap();
    assert_eq!(to.slice(1023..).unwrap().to_vec().unwrap(), [0, 10271, 10261, 10251, 10241]);
    refused(reverse(&queue, &from.slice(1..).unwrap(), &mut to, 4), &["whole buffer"]);
}

#[test]
fn the_halves_of_a_buffer_go_to_one_launch() {
    let queue = opencl_queue();
    let mut whole = queue.buffer(&Vec::from_iter(0..1028)).unwrap();
    let (mut front, mut back) = whole.split_at_mut(1024).unwrap();
    reverse(&queue, &front, &mut back, 4).unwrap();
    reverse(&queue, &back, &mut front, 4).unwrap();
    let values = whole.to_vec().unwrap();
    assert_eq!(values[..5], [11, 111, 211, 311, 4]);
    assert_eq!(values[1023..], [1023, 31, 21, 11, 1]);
}

#[test]
fn mistakes_are_errors() {
    let queue = opencl_queue();
    let error = refused(queue.build_raw("kernel void k(global int* x) { *x = missing; }", "k", ""), &["missing"]);
    assert!(matches!(error, Error::Build { .. }));
    refused(queue.build_raw(SOURCE, "forward", "-D BIAS=1"), &["CL_INVALID_KERNEL_NAME"]);
    refused(queue.build_raw(SOURCE, "re\0verse", "-D BIAS=1"), &["NUL"]);
    refused(Queue::host().build_raw(SOURCE, "reverse", ""), &["needs an OpenCL device"]);

    let (from, mut to) = (queue.zeroed(4).unwrap(), queue.zeroed(4).unwrap());
    refused(reverse(&queue, &from, &mut to, usize::MAX), &["local memory"]);

    let kernel = queue.build_raw(SOURCE, "reverse", "-D BIAS=1").unwrap();
    assert_eq!(kernel.info::<info::kernel::NumArgs>().unwrap(), 4);
    // SAFETY: with no work-items, nothing can run.
    let launch = |queue: &Queue| unsafe { queue.launch_raw(NdRange::new(0, 1), &kernel, RawArguments::new()) };
    refused(launch(&queue), &["takes 4 arguments, but was given 0"]);
    refused(launch(&distant_queue()), &["another device or context"]);
}
