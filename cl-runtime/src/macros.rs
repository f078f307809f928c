//! The macros, with their documentation.

/// Makes a function a kernel.
///
/// Its first parameter is its work-item: [`Item`](crate::Item) for a plain range, or [`NdItem`](crate::NdItem) for
/// work-groups. Calling it with buffers in place of slices makes a [`Launch`](crate::Launch), and `name::source()`
/// gives its OpenCL C.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// fn scale(it: Item, factor: f32, values: &mut [f32]) {
///     values[it.global_id(0)] *= factor;
/// }
///
/// let queue = Queue::new()?;
/// let mut values = queue.buffer(&[1.0, 2.0])?;
/// queue.parallel_for(2, scale(3.0, &mut values))?;
/// assert_eq!(values.to_vec()?, [3.0, 6.0]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
///
/// | Argument | Effect |
/// |---|---|
/// | `fused` | `a * b + c` may round once. |
/// | `fast_math` | The driver may also reorder float arithmetic, flush subnormals to zero and use approximate functions. |
/// | `crate = path` | Where `cl_runtime` is, if it is renamed or re-exported. |
#[doc(inline)]
pub use cl_macros::kernel;

/// Makes a function, an `impl` block, a trait or a type usable in kernels. The host can still use it.
///
/// On a type it goes above the derives, and makes the derived `PartialEq`, `PartialOrd`, `Ord` and `Clone` usable too.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[device]
/// fn energy(z: &[Complex<f32>]) -> f32 {
///     z.iter().map(|z| z.norm_sqr()).sum()
/// }
///
/// assert_eq!(energy(&[Complex::new(3.0, 4.0)]), 25.0);
/// ```
///
/// | Argument | Effect |
/// |---|---|
/// | `slices` | A trait can be implemented for `[T]`, at the price of `dyn`. |
/// | `crate = path` | Where `cl_runtime` is, if it is renamed or re-exported. |
#[doc(inline)]
pub use cl_macros::device;

/// Lets a `Copy` struct or enum live in buffers and be passed to kernels. Any `repr` will do.
///
/// If `cl_runtime` is renamed or re-exported, add `#[device_type(crate = path)]`.
#[doc(inline)]
pub use cl_macros::DeviceType;

/// Lets a struct of slices and values be one kernel parameter. For `Name`, the launch passes a `NameArgs`.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[derive(KernelParam)]
/// struct Particles<'a> {
///     position: &'a mut [f32],
///     velocity: &'a [f32],
///     dt: f32,
/// }
///
/// #[kernel]
/// fn drift(it: Item, p: Particles<'_>) {
///     let i = it.global_id(0);
///     p.position[i] += p.dt * p.velocity[i];
/// }
///
/// let queue = Queue::new()?;
/// let (mut x, v) = (queue.buffer(&[1.0])?, queue.buffer(&[4.0])?);
/// queue.parallel_for(1, drift(ParticlesArgs { position: &mut x, velocity: &v, dt: 0.5 }))?;
/// assert_eq!(x.to_vec()?, [3.0]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[doc(inline)]
pub use cl_macros::KernelParam;

/// A kernel written in place. It sees each buffer that it names as a slice, and gets a copy of every other variable.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let (a, x, mut y) = (2.0f32, queue.buffer(&[1.0f32, 2.0])?, queue.buffer(&[0.5f32; 2])?);
/// queue.parallel_for(2, lambda!(|it| {
///     let i = it.global_id(0);
///     y[i] += a * x[i];
/// }))?;
/// assert_eq!(y.to_vec()?, [2.5, 4.5]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
///
/// A buffer is writable if the body assigns to it, borrows it with `&mut`, or calls `swap`, `fill` or a `*_mut` method
/// on it. For any other write, list it first: `lambda!(mut y, |it| y[0].bump())`.
///
/// | A variable that holds | Is seen as |
/// |---|---|
/// | a buffer, or a part of one | `&[T]` or `&mut [T]` |
/// | a buffer on whose element the body calls an atomic method, as in `counts[i].fetch_add(1, Relaxed)` | `&[Atomic<T>]` |
/// | `buffer.shaped(shape)` or `buffer.shaped_mut(shape)` | [`View`](crate::View) or [`ViewMut`](crate::ViewMut) |
/// | an [`Arena`](crate::Arena) | [`ArenaRef`](crate::ArenaRef) or [`ArenaMut`](crate::ArenaMut) |
#[macro_export]
macro_rules! lambda {
    ($($closure:tt)*) => { $crate::__private::expand_lambda!($crate, $($closure)*) };
}

/// A closure for a kernel that takes `impl Fn(..)`. Its parameters need types.
///
/// It copies the values that it captures. It borrows a buffer, a view or an arena, and reads it as [`lambda!`] would.
/// It may capture another `closure!`, and pass that to a `#[device]` function. In a call `f(x)`, `f` would name a function.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// fn update<T: DeviceType>(it: Item, f: impl Fn(T) -> T, values: &mut [T]) {
///     let i = it.global_id(0);
///     values[i] = f(values[i]);
/// }
///
/// let queue = Queue::new()?;
/// let (offset, mut values) = (10, queue.buffer(&[1, 2])?);
/// queue.parallel_for(2, update(closure!(|x: i32| x + offset), &mut values))?;
/// assert_eq!(values.to_vec()?, [11, 12]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[macro_export]
macro_rules! closure {
    ($($closure:tt)*) => { $crate::__private::expand_closure!($crate, $($closure)*) };
}
