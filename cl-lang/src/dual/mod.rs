//! Numbers that carry their derivatives.

mod conversions;
mod float;
mod operators;

use cl_macros::device;
use num_traits::Float;
use std::array::from_fn;

/// A value with its derivatives by `N` variables. It is a [`Float`], so generic code computes both, on either side.
///
/// ```
/// use cl_runtime::Dual;
/// use cl_runtime::prelude::*;
/// use num_traits::Float;
///
/// #[device]
/// fn area<T: Float>(width: T, height: T) -> T {
///     width * height
/// }
///
/// #[kernel]
/// fn slopes(_: Item, sides: [f32; 2], out: &mut Dual<f32, 2>) {
///     let [width, height] = Dual::variables(sides);
///     *out = area(width, height);
/// }
///
/// let queue = Queue::new()?;
/// let mut out = queue.zeroed(1)?;
/// queue.parallel_for(1, slopes([2.0, 5.0], &mut out))?;
/// let result = out.get(0)?;
/// assert_eq!((result.value, result.gradient), (10.0, [5.0, 2.0]));
/// # Ok::<(), cl_runtime::Error>(())
/// ```
///
/// - Comparisons look at the value alone, so a function takes the branches that it would take for plain floats. The
///   exception is `is_zero`, which also needs a gradient of zeros. `Complex` relies on that along its axes.
/// - Going through a plain number, as `to_f64` and `T::from(x)` do, drops the gradient.
/// - A derivative of zero stays zero through a function whose slope is infinite there, so constants such as `acos(-1)`
///   are harmless. The price is that `(x * x * x).cbrt()` has the derivative 0 at 0.
/// - `Dual<Dual<T, N>, N>` gives [second derivatives](Self::second_order).
#[device(crate = crate)]
#[derive(Clone, Copy, Debug, cl_macros::DeviceType)]
#[device_type(crate = crate)]
pub struct Dual<T, const N: usize> {
    /// What the computation gives for plain floats.
    pub value: T,
    /// The derivative of the value by each variable.
    pub gradient: [T; N],
}

#[device(crate = crate)]
impl<T: Float, const N: usize> Dual<T, N> {
    /// A number that depends on no variable.
    pub fn constant(value: T) -> Self {
        Self { value, gradient: [T::zero(); N] }
    }

    /// The variable number `index`. It panics unless that is below `N`.
    #[track_caller]
    pub fn variable(value: T, index: usize) -> Self {
        let count = N;
        assert!(index < count, "a `Dual` of {count} variables has no variable {index}");
        Self { value, gradient: from_fn(|at| if at == index { T::one() } else { T::zero() }) }
    }

    /// All the variables, in order.
    pub fn variables(values: [T; N]) -> [Self; N] {
        from_fn(|index| Self::variable(values[index], index))
    }

    /// All the variables, for second derivatives. In a result `y`, the value is `y.value.value`, the gradient is
    /// `y.value.gradient`, and the derivative by variables `i` and `j` is `y.gradient[i].gradient[j]`.
    pub fn second_order(values: [T; N]) -> [Dual<Self, N>; N] {
        Dual::variables(Self::variables(values))
    }

    /// The chain rule, for a function of your own. It has `value` and `slope` at `self.value`.
    pub fn chain(self, value: T, slope: T) -> Self {
        Self { value, gradient: from_fn(|at| scaled(self.gradient[at], slope)) }
    }

    /// The chain rule for a function of `self` and `other`, with a slope for each.
    fn chain_with(self, other: Self, value: T, [own_slope, other_slope]: [T; 2]) -> Self {
        let derivative = |at: usize| scaled(self.gradient[at], own_slope) + scaled(other.gradient[at], other_slope);
        Self { value, gradient: from_fn(derivative) }
    }
}

/// What does not depend on a variable must not come to, even where the slope is infinite or NaN.
#[device(crate = crate)]
fn scaled<T: Float>(derivative: T, slope: T) -> T {
    let product = derivative * slope;
    if derivative.is_zero() { derivative } else { product }
}

impl<T: Float, const N: usize> Default for Dual<T, N> {
    fn default() -> Self {
        Self::constant(T::zero())
    }
}
