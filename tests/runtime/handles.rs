//! The traits that let the runtime's types into other people's code. The test is that this compiles.

use cl_runtime::distributed::{Part, Partition, SplitBuffer};
use cl_runtime::*;
use std::fmt::Debug;

const fn is_handle<T: Send + Sync + Debug + ?Sized>() {}

const fn is_error<T: std::error::Error + Send + Sync + Clone + 'static>() {}

const _: () = {
    is_error::<Error>();
    is_error::<Fault>();
    is_handle::<(Platform, Device, Context, ContextBuilder, Queue, QueueBuilder)>();
    is_handle::<(Event, EventFuture, Profile, Kernel, Explanation, NdRange, Problem, Status)>();
    is_handle::<(Buffer<f32>, SliceRef<f32>, SliceMut<f32>, Shaped<&Slice<f32>, 2>, Arena<f32>, Handle<f32>)>();
    is_handle::<Slice<f32>>();
    is_handle::<(Partition, Part, SplitBuffer<f32>)>();
};
