//! Makes a CPU's driver stand in for a GPU. Load it with `LD_PRELOAD`, and name a model in `CL_SIMULATE`.
//!
//! It changes the answers to queries, and refuses what the model would refuse. The real driver runs the kernels, and
//! keeps its name, so that it still gets its workarounds. Launching a kernel whose name holds `lose_device` kills its
//! context, as a watchdog would.

#![cfg(target_os = "linux")]

mod models;
mod opencl;

use models::MODEL;
use opencl::*;
use std::ptr::null_mut;
use std::sync::Mutex;

/// The addresses of the contexts that are dead.
static LOST: Mutex<Vec<usize>> = Mutex::new(Vec::new());

#[unsafe(no_mangle)]
unsafe extern "C" fn clGetDeviceInfo(device: Ptr, code: u32, room: usize, value: Ptr, written: *mut usize) -> i32 {
    // SAFETY: the caller keeps OpenCL's contract.
    unsafe {
        match MODEL.answer(code) {
            Some(answer) => reply(&answer, room, value, written),
            None => real::clGetDeviceInfo(device, code, room, value, written),
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clGetKernelWorkGroupInfo(
    kernel: Ptr,
    device: Ptr,
    code: u32,
    room: usize,
    value: Ptr,
    written: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps OpenCL's contract.
    unsafe {
        match code {
            KERNEL_WORK_GROUP_SIZE => reply(&group_limit(kernel).to_ne_bytes(), room, value, written),
            _ => real::clGetKernelWorkGroupInfo(kernel, device, code, room, value, written),
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clBuildProgram(program: Ptr, count: u32, devices: Ptr, options: Ptr, done: Ptr, data: Ptr) -> i32 {
    // SAFETY: the caller keeps OpenCL's contract.
    unsafe {
        let source = text(|room, value, written| real::clGetProgramInfo(program, PROGRAM_SOURCE, room, value, written));
        if !MODEL.can_build(&source) {
            return BUILD_PROGRAM_FAILURE;
        }
        real::clBuildProgram(program, count, devices, options, done, data)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clEnqueueNDRangeKernel(
    queue: Ptr,
    kernel: Ptr,
    rank: u32,
    offset: Ptr,
    global: Ptr,
    local: Ptr,
    count: u32,
    after: Ptr,
    event: Ptr,
) -> i32 {
    // SAFETY: the caller keeps OpenCL's contract, and cl-runtime always gives the size of a group.
    unsafe {
        let name = text(|room, value, written| real::clGetKernelInfo(kernel, KERNEL_NAME, room, value, written));
        if name.contains("lose_device") {
            LOST.lock().unwrap().push(context_of(queue));
        }
        let group: usize = std::slice::from_raw_parts(local.cast::<usize>(), rank as usize).iter().product();
        if group > group_limit(kernel) {
            return INVALID_WORK_GROUP_SIZE;
        }
        if is_lost(queue) || kernel_property::<u64>(kernel, KERNEL_LOCAL_MEM_SIZE) > MODEL.local_bytes {
            return OUT_OF_RESOURCES;
        }
        let required: [usize; 3] = kernel_property(kernel, KERNEL_COMPILE_WORK_GROUP_SIZE);
        let global = if MODEL.mishandles_groups_of_one && required == [1; 3] { local } else { global };
        real::clEnqueueNDRangeKernel(queue, kernel, rank, offset, global, local, count, after, event)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clEnqueueReadBuffer(
    queue: Ptr,
    buffer: Ptr,
    blocks: u32,
    offset: usize,
    len: usize,
    to: Ptr,
    count: u32,
    after: Ptr,
    event: Ptr,
) -> i32 {
    // SAFETY: the caller keeps OpenCL's contract.
    unsafe {
        if is_lost(queue) {
            return OUT_OF_RESOURCES;
        }
        real::clEnqueueReadBuffer(queue, buffer, blocks, offset, len, to, count, after, event)
    }
}

unsafe fn group_limit(kernel: Ptr) -> usize {
    // SAFETY: the caller passes a valid kernel.
    let required: [usize; 3] = unsafe { kernel_property(kernel, KERNEL_COMPILE_WORK_GROUP_SIZE) };
    MODEL.kernel_group_limit(required.into_iter().product())
}

unsafe fn kernel_property<T: Default>(kernel: Ptr, code: u32) -> T {
    let mut value = T::default();
    // SAFETY: the caller passes a valid kernel, and the type of the answer.
    let status = unsafe {
        real::clGetKernelWorkGroupInfo(kernel, null_mut(), code, size_of::<T>(), (&raw mut value).cast(), null_mut())
    };
    assert_eq!(status, SUCCESS);
    value
}

unsafe fn context_of(queue: Ptr) -> usize {
    let mut context = 0;
    // SAFETY: the caller passes a valid queue, and a context is a pointer.
    let status = unsafe {
        real::clGetCommandQueueInfo(queue, QUEUE_CONTEXT, size_of::<usize>(), (&raw mut context).cast(), null_mut())
    };
    assert_eq!(status, SUCCESS);
    context
}

unsafe fn is_lost(queue: Ptr) -> bool {
    // SAFETY: the caller passes a valid queue.
    LOST.lock().unwrap().contains(&unsafe { context_of(queue) })
}
