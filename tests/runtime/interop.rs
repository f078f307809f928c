//! Handles of `ocl`, in and out.

use crate::kernels::*;
use crate::support::*;
use cl_runtime::Context;
use cl_runtime::prelude::*;

/// Runs in a process of its own, because calls that `ocl` makes do not take turns as Oclgrind needs.
#[test]
fn an_ocl_program_can_move_over_one_kernel() {
    Scenario::new(|| {
        let device = opencl_device();
        let (platform, ocl_device) = (device.platform().to_ocl().unwrap(), device.to_ocl().unwrap());
        assert_eq!(Device::from_ocl(ocl_device).unwrap(), device);
        let ocl_context = ocl::Context::builder().platform(platform).devices(ocl_device).build().unwrap();
        let ocl_queue = ocl::Queue::new(&ocl_context, ocl_device, None).unwrap();
        let theirs = ocl::Buffer::builder().queue(ocl_queue.clone()).len(3).copy_host_slice(&[1u32, 2, 3]);
        let theirs = theirs.build().unwrap();

        let queue = Queue::from_ocl(&Context::from_ocl(&ocl_context).unwrap(), &ocl_queue).unwrap();
        // SAFETY: it is initialised and idle, and is next used through `ocl` after `to_ocl`.
        let mut ours = unsafe { Buffer::<u32>::from_ocl(&queue, &theirs) }.unwrap();
        let event = queue.parallel_for(3, add(10, &mut ours)).unwrap();
        event.to_ocl().unwrap().wait_for().unwrap();
        Queue::host().parallel_for(3, add(100, &mut ours)).unwrap();
        // SAFETY: `ocl`'s commands below are blocking, and the queue is finished before `ours` is used again.
        assert_eq!(unsafe { ours.to_ocl(&queue) }.unwrap().as_ptr(), theirs.as_ptr());
        let mut values = [0; 3];
        theirs.read(&mut values[..]).enq().unwrap();
        assert_eq!(values, [111, 112, 113]);
        theirs.write(&[7u32, 8, 9][..]).enq().unwrap();
        ocl_queue.finish().unwrap();
        assert_eq!(ours.to_vec().unwrap(), [7, 8, 9]);

        assert_eq!(queue.to_ocl().unwrap().as_ptr(), ocl_queue.as_ptr());
        assert_eq!(queue.context().to_ocl().unwrap().as_ptr(), ocl_context.as_ptr());
        refused(Queue::from_ocl(opencl_queue().context(), &ocl_queue), &["another context"]);
        refused(Queue::host().to_ocl(), &["no OpenCL handles"]);
        // SAFETY: both are refused.
        unsafe {
            refused(Buffer::<u32>::from_ocl(&opencl_queue(), &theirs), &["another context"]);
            refused(Buffer::<u64>::from_ocl(&queue, &theirs), &["whole number of elements"]);
        }
    })
    .run(|command| command);
}
