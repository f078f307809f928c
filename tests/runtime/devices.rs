//! Queries, selectors and contexts.

use crate::kernels::*;
use crate::support::*;
use cl_runtime::prelude::*;
use cl_runtime::{Context, Error, EventFuture, Fault, Kernel, Platform, SliceMut, SliceRef, info};

#[test]
fn handles_cross_threads() {
    fn is_a_handle<T: Send + Sync + std::fmt::Debug>() {}
    is_a_handle::<(Platform, Device, Context, Queue, Kernel, Event, EventFuture, Error, Fault)>();
    is_a_handle::<(Buffer<u8>, SliceRef<u8>, SliceMut<u8>, &Slice<u8>)>();
    assert_eq!(format!("{:?}", queue().zeroed::<f32>(3).unwrap()), "Buffer([f32; 3])");
}

#[test]
fn a_device_knows_its_platform() {
    for device in [opencl_device(), Device::host()] {
        let platform = device.platform();
        assert!(platform.devices().any(|sibling| sibling == device));
        assert_eq!(platform.info::<info::platform::Name>().unwrap(), platform.name());
        assert_eq!(Platform::all().any(|listed| listed == platform), !device.is_host());
    }
}

#[test]
fn queries_agree_with_the_accessors() {
    for device in [opencl_device(), Device::host()] {
        assert_eq!(device.info::<info::Name>().unwrap(), device.name());
        assert_eq!(device.info::<info::MaxComputeUnits>().unwrap() as usize, device.compute_units());
        assert_eq!(device.info::<info::MaxMemAllocSize>().unwrap(), device.max_allocation());
        assert!(device.info::<info::LocalMemSize>().unwrap() <= device.local_memory());
        assert_eq!(device.info::<info::MaxWorkGroupSize>().unwrap(), device.max_group_size());
        assert_eq!(device.info::<info::MaxWorkItemSizes>().unwrap().len(), 3);
    }
    let device = opencl_device();
    assert_eq!(device.info::<info::Extensions>().unwrap().contains(&"cl_khr_fp64".into()), device.has(Aspect::Fp64));
    assert!(device.info::<info::SingleFpConfig>().unwrap().contains(info::FloatFlags::INF_NAN));
    refused(Device::host().info::<info::ImageSupport>(), &["host executor"]);
}

#[test]
fn versions_are_decoded() {
    let device = opencl_device();
    let text = device.info::<info::Version>().unwrap();
    match device.info::<info::NumericVersion>() {
        Ok(version) => {
            // Oclgrind gives one version as text and another as a number.
            let agrees = text.starts_with(&format!("OpenCL {}.{}", version.major, version.minor));
            assert!(agrees || is_simulated(&device), "{text}: {version}");
            let languages = device.info::<info::OpenClCAllVersions>().unwrap();
            assert!(languages.iter().any(|it| it.name == "OpenCL C" && it.version.to_string() == "1.2.0"));
        }
        Err(error) => assert!(!text.starts_with("OpenCL 3"), "{text}: {error}"),
    }
}

#[test]
fn selectors_choose_by_kind_aspect_name_or_score() {
    let device = opencl_device();
    assert_eq!(Device::select(device.kind()).unwrap().kind(), device.kind());
    assert!(Device::select(Aspect::Fp64).unwrap().has(Aspect::Fp64));
    assert_eq!(Device::select(device.name()).unwrap().name(), device.name());
    assert_eq!(Device::select(device.platform().name()).unwrap().platform(), device.platform());
    assert_eq!(Device::select(|other: &Device| Some(u64::from(*other == device))).unwrap(), device);
    refused(Device::select("abacus"), &["abacus", device.name()]);
    refused(Device::select(|_: &Device| None), &[device.name()]);
}

#[test]
fn contexts_come_from_devices_or_from_a_platform_and_a_kind() {
    for device in [opencl_device(), Device::host()] {
        let from_devices = Context::builder().devices([device.clone(), device.clone()]).build().unwrap();
        assert_eq!(from_devices.devices(), std::slice::from_ref(&device));
        let from_kind = Context::builder().platform(&device.platform()).kind(device.kind()).build().unwrap();
        for context in [from_devices, from_kind] {
            assert_eq!(context.platform(), device.platform());
            let queue = Queue::builder().context(&context).device(&device).build().unwrap();
            let mut out = queue.zeroed(2).unwrap();
            queue.parallel_for(2, fill(4, &mut out)).unwrap();
            assert_eq!(out.to_vec().unwrap(), [4, 4]);
        }
    }
}

#[test]
fn impossible_contexts_are_refused() {
    let device = opencl_device();
    refused(Context::builder().devices([]).build(), &["no device"]);
    refused(Context::builder().platform(&device.platform()).kind(DeviceKind::Host).build(), &["no device"]);
    refused(Context::builder().devices([device, Device::host()]).build(), &["span platforms"]);
    refused(Queue::builder().context(opencl_queue().context()).device(&Device::host()).build(), &["context's devices"]);
}

#[test]
fn one_context_serves_several_devices() {
    Scenario::new(|| {
        let context = Context::builder().platform(&opencl_device().platform()).build().unwrap();
        let devices = context.devices();
        assert!(devices.len() == 2 || !context.platform().name().contains("Portable"), "{devices:?}");
        let mut counts = queue().zeroed(4).unwrap();
        for device in devices.iter().chain(devices) {
            let queue = Queue::builder().context(&context).device(device).build().unwrap();
            queue.parallel_for(4, add(1, &mut counts)).unwrap();
        }
        assert_eq!(counts.to_vec().unwrap(), [2 * devices.len() as u32; 4]);
    })
    .run(|command| on_a_real_driver(command).env("POCL_DEVICES", "pthread basic"));
}

#[test]
fn a_built_kernel_answers_queries() {
    let queue = opencl_queue();
    let mut out = queue.zeroed(1).unwrap();
    let launch = fill(1, &mut out);
    let kernel = queue.build(&launch).unwrap();
    assert!(kernel.info::<info::kernel::FunctionName>().unwrap().contains("fill"));
    let most = kernel.info::<info::kernel::WorkGroupSize>().unwrap();
    assert!((1..=queue.device().max_group_size()).contains(&most));
    refused(Queue::host().build(&launch), &["needs an OpenCL device"]);
}
