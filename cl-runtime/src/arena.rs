//! Storage for structures whose values link to each other.

use crate::buffer::Home;
use crate::{ArenaMut, ArenaRef, Buffer, DeviceType, Resource, Result};
use std::fmt;
use std::sync::Arc;

/// Leaves the count room to overshoot while work-items find the arena full.
const MAX_CAPACITY: u64 = 1 << 31;

/// Values that link to each other by [`Handle`](crate::Handle), valid on the host and on every device.
///
/// Kernels take it as [`ArenaRef`] or [`ArenaMut`]. Host code gets the same two types, so one `#[device]` function
/// serves both sides.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[derive(Clone, Copy, DeviceType)]
/// struct Node {
///     value: f32,
///     next: Option<Handle<Node>>,
/// }
///
/// #[kernel]
/// fn total(_: Item, nodes: ArenaRef<Node>, mut next: Option<Handle<Node>>, sum: &mut f32) {
///     while let Some(node) = next {
///         *sum += nodes[node].value;
///         next = nodes[node].next;
///     }
/// }
///
/// let queue = Queue::new()?;
/// let (mut nodes, mut sum) = (queue.arena(10)?, queue.zeroed(1)?);
/// let head = nodes.edit(|mut nodes| [1.0, 2.0].into_iter().fold(None, |next, value| nodes.alloc(Node { value, next })))?;
/// queue.parallel_for(1, total(&nodes, head, &mut sum))?;
/// assert_eq!(sum.get(0)?, 3.0);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub struct Arena<T> {
    pub(crate) slots: Buffer<T>,
    pub(crate) used: Buffer<u32>,
}

impl<T: DeviceType> Arena<T> {
    pub(crate) fn empty(home: &Arc<Home>, capacity: usize) -> Result<Self> {
        home.executor.device().check(Resource::ArenaValues, capacity as u64, MAX_CAPACITY)?;
        let ty = T::device_type();
        let slots = Buffer::filled_with(home, capacity, T::decode(&ty, &vec![0; ty.size()]))?;
        Ok(Self { slots, used: Buffer::of_zeros(home, 1)? })
    }

    /// The most values that it can hold.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// Copies the values to the host, and lends them.
    pub fn read<R>(&self, reader: impl FnOnce(ArenaRef<'_, T>) -> R) -> Result<R> {
        let used = self.used.get(0)?;
        Ok(reader(ArenaRef::on_host(&self.slots.slice(..used as usize)?.to_vec()?, &used)))
    }

    /// Copies the arena to the host, lets `editor` change it, and copies it back.
    pub fn edit<R>(&mut self, editor: impl FnOnce(ArenaMut<'_, T>) -> R) -> Result<R> {
        let (mut slots, mut used) = (self.slots.to_vec()?, self.used.get(0)?);
        let result = editor(ArenaMut::exclusive(&mut slots, &mut used));
        self.slots.write(&slots)?;
        self.used.write(&[used])?;
        Ok(result)
    }

    /// Frees every value, and forgets any fault of a kernel that wrote them.
    pub fn clear(&mut self) -> Result<()> {
        self.slots.take_fault()?;
        self.used.fill(0)
    }
}

impl<T> fmt::Debug for Arena<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arena").field("capacity", &self.slots.len()).finish_non_exhaustive()
    }
}
