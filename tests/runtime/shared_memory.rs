//! Buffers that lie in the host's own memory.

use crate::kernels::*;
use crate::support::*;
use cl_runtime::RawArguments;
use cl_runtime::prelude::*;

#[test]
fn a_vector_becomes_a_buffer_in_place_where_memory_is_unified() {
    for queue in assorted_queues() {
        let mut values = Vec::with_capacity(2000);
        values.extend(0..1001u32);
        let address = values.as_ptr();
        let mut buffer = queue.buffer_from_vec(values).unwrap();
        queue.parallel_for(1001, add(5, &mut buffer)).unwrap();
        buffer.slice_mut(1000..).unwrap().map_mut().unwrap()[0] = 0;
        queue.parallel_for(1001, add(1, &mut buffer)).unwrap();
        let mapped = buffer.map().unwrap();
        assert!(mapped.iter().copied().eq((6..1006).chain([1])));
        assert!(mapped.as_ptr() == address || !queue.device().has(Aspect::UnifiedMemory));
    }
}

#[test]
fn any_vector_can_become_a_buffer() {
    for queue in assorted_queues() {
        assert_eq!(queue.buffer_from_vec(Vec::<u32>::with_capacity(9)).unwrap().to_vec().unwrap(), []);
        assert_eq!(queue.buffer_from_vec(vec![(); 3]).unwrap().to_vec().unwrap(), [(); 3]);
        let mut options = queue.buffer_from_vec(vec![Some(true), None]).unwrap();
        queue.parallel_for(1, lambda!(|_| options.swap(0, 1))).unwrap();
        assert_eq!(options.to_vec().unwrap(), [None, Some(true)]);
    }
}

#[test]
fn the_memory_outlives_a_buffer_that_is_dropped_while_in_use() {
    let queue = opencl_queue();
    let mut out = queue.zeroed(1).unwrap();
    // So large that freeing it gives its pages back to the system.
    let source = queue.buffer_from_vec(vec![7; if is_simulated(queue.device()) { 1 } else { 10 << 20 }]).unwrap();
    let mut delay = queue.zeroed(1).unwrap();
    for _ in 0..2 {
        queue.parallel_for(1, slow_copy(rounds(&queue), &source, &mut delay)).unwrap();
        queue.parallel_for(1, slow_copy(1, &source, &mut out)).unwrap();
    }
    drop(source);
    assert_eq!(out.get(0).unwrap(), 7);
}

#[test]
fn hand_written_c_never_gets_a_misaligned_vector() {
    let queue = opencl_queue();
    let kernel = queue.build_raw("kernel void k(global float16* x) { x[0] += 1.0f; }", "k", "").unwrap();
    // The allocator places these at different offsets.
    for values in Vec::from_iter((16..48).map(|len| vec![1.0f32; len])) {
        let (address, mut buffer) = (values.as_ptr(), queue.buffer_from_vec(values).unwrap());
        let is_misaligned = queue.device().has(Aspect::UnifiedMemory)
            && address.addr().is_multiple_of(16)
            && !address.addr().is_multiple_of(128);
        // SAFETY: the buffer has at least sixteen floats.
        let launch = unsafe { queue.launch_raw(NdRange::new(1, 1), &kernel, RawArguments::new().write(&mut buffer)) };
        match launch {
            Ok(_) => assert!(!is_misaligned && buffer.get(15).unwrap() == 2.0),
            error => _ = refused(error, &["took over a `Vec`", "try_clone"]),
        }
    }
}
