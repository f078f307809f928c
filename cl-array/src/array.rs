//! The array type, and reading and writing its elements.

use crate::expression::{Expression, Operand};
use crate::layout::Layout;
use crate::shape::IntoShape;
use crate::storage::{Owned, Shared, Storage, StorageMut, Unique};
use crate::store;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result, SliceMut, SliceRef};

/// An array of up to six axes in a [`Buffer`], with the queue that works on it. It goes by its aliases [`Array`],
/// [`ArrayView`] and [`ArrayViewMut`].
///
/// A reference to one is an [`Expression`], and has all its methods. As with a launch, nothing waits for the device
/// until a value is read.
#[derive(Clone, Copy)]
pub struct ArrayBase<S> {
    pub(crate) storage: S,
    pub(crate) layout: Layout,
}

/// An array that owns its buffer.
pub type Array<T> = ArrayBase<Owned<T>>;
/// An array that borrows its elements. It is `Copy`.
pub type ArrayView<'a, T> = ArrayBase<Shared<'a, T>>;
/// An array that borrows its elements for writing.
pub type ArrayViewMut<'a, T> = ArrayBase<Unique<'a, T>>;

impl<T: DeviceType, S: Storage<Elem = T>> ArrayBase<S> {
    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.layout.shape
    }

    /// The number of axes.
    pub fn ndim(&self) -> usize {
        self.shape().len()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.layout.len()
    }

    /// Whether some axis has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The queue that runs an expression which starts with this array.
    pub fn queue(&self) -> &Queue {
        self.storage.shared().queue
    }

    /// The elements, if they lie side by side in their order, as those of a new array do.
    pub fn as_slice(&self) -> Option<SliceRef<'_, T>> {
        self.storage.shared().elements.slice(self.layout.run()?).ok()
    }

    /// A copy whose elements lie side by side in their order.
    pub fn to_owned(&self) -> Result<Array<T>> {
        self.view().eval()
    }

    /// Waits for one element.
    pub fn get(&self, index: impl IntoShape) -> Result<T> {
        self.storage.shared().elements.get(self.layout.checked_place(index.into_lengths().as_ref())?)
    }

    /// Waits for the elements, and gives them with the last axis varying fastest.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.with_slice(Slice::to_vec)
    }

    /// Lends the elements side by side in their order, and copies them for that only if it must.
    pub(crate) fn with_slice<R>(&self, visit: impl FnOnce(&Slice<T>) -> Result<R>) -> Result<R> {
        match self.as_slice() {
            Some(elements) => visit(&elements),
            None => visit(&self.to_owned()?.storage.buffer),
        }
    }
}

impl<T: DeviceType, S: StorageMut<Elem = T>> ArrayBase<S> {
    /// Like [`as_slice`](Self::as_slice), for writing.
    pub fn as_slice_mut(&mut self) -> Option<SliceMut<'_, T>> {
        self.storage.unique().elements.slice_mut(self.layout.run()?).ok()
    }

    /// Overwrites the elements with an expression, an array or a scalar, which is broadcast to this shape. It takes one kernel.
    ///
    /// ```
    /// use cl_array::prelude::*;
    ///
    /// let queue = cl_runtime::Queue::new()?;
    /// let (x, mut slopes) = (Array::from_vec(&queue, vec![0, 1, 4, 9])?, Array::<i32>::zeros(&queue, 4)?);
    /// slopes.slice_mut(s![1..])?.assign(x.slice(s![1..])? - x.slice(s![..-1])?)?;
    /// assert_eq!(slopes.to_vec()?, [0, 1, 3, 5]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    #[doc(alias = "fill")]
    pub fn assign(&mut self, values: impl Operand<Elem = T>) -> Result<()> {
        store::update("assign", self.view_mut(), &values.into_node(), store::replacing())
    }

    /// Like [`assign`](Self::assign), with `combine(old, value)` for each element. That is how to write `+=`, which could
    /// not return an error.
    pub fn zip_mut_with<V: Operand>(
        &mut self,
        values: V,
        combine: impl KernelClosure<Native: Fn(T, V::Elem) -> T>,
    ) -> Result<()> {
        let combine = closure!(|old: &T, value: V::Elem| crate::node::call_with_two(combine, *old, value));
        store::update("zip_mut_with", self.view_mut(), &values.into_node(), combine)
    }

    /// Replaces each element with what `change` makes of it.
    pub fn mapv_inplace(&mut self, change: impl KernelClosure<Native: Fn(T) -> T>) -> Result<()> {
        self.zip_mut_with((), closure!(|old: T, _nothing: ()| crate::node::call(change, old)))
    }
}

impl<T: DeviceType> Array<T> {
    /// The elements in their order. They are copied only if they do not already fill the buffer in that way.
    pub fn into_buffer(self) -> Result<Buffer<T>> {
        Ok(self.in_standard_order()?.storage.buffer)
    }

    /// Every new array goes to the user like this, so that it is a slice and takes any shape.
    pub(crate) fn in_standard_order(self) -> Result<Self> {
        let fills_buffer = self.layout.run() == Some(0..self.storage.buffer.len());
        if fills_buffer { Ok(self) } else { self.to_owned() }
    }
}
