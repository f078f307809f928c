//! The trait that arrays and lazy expressions share.

use crate::array::{Array, ArrayBase, ArrayView};
use crate::cast::{self, Primitive};
use crate::functions::{self, Analytic, Signed};
use crate::lines::{Lines, Start, Steps};
use crate::node::{Fold, Given, Map, Node, Scalar, Zip, pair};
use crate::shape::{Axes, Axis};
use crate::statistics::{self, reduce};
use crate::storage::Storage;
use crate::store;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use num_traits::FromPrimitive;
use std::fmt;

/// An [`Expression`] that has not run yet, as operators and methods make it. It is `Copy`, and borrows its arrays.
#[derive(Clone, Copy)]
#[must_use = "an expression does nothing until it is evaluated, assigned or reduced"]
pub struct Expr<N>(pub(crate) N);

/// What an [`Expr`] computes. Its type has no name, so a function returns an expression as `Expr<impl Formula<Elem = T>>`.
pub trait Formula: Node {}

#[diagnostic::do_not_recommend]
impl<N: Node> Formula for N {}

impl<N: Node> fmt::Debug for Expr<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Expr").field("shape", &self.0.shape()).finish_non_exhaustive()
    }
}

/// What can stand beside an operator: an [`Expression`], or any single value, which counts for every element.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array expression or a scalar",
    note = "an `Array` must be borrowed, as in `&a`, and a `Result` needs its `?`"
)]
pub trait Operand: Copy {
    /// The type of its elements.
    type Elem: DeviceType;

    #[doc(hidden)]
    type Node: Node<Elem = Self::Elem>;

    #[doc(hidden)]
    fn into_node(self) -> Self::Node;
}

macro_rules! operands {
    ($([$($generics:tt)*] $operand:ty: $element:ty, |$value:ident| -> $node:ty { $made:expr })*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Operand for $operand {
            type Elem = $element;
            type Node = $node;

            fn into_node(self) -> $node {
                let $value = self;
                $made
            }
        }
    )*};
}

operands! {
    [T: DeviceType] T: T, |value| -> Scalar<T> { Scalar(value) }
    ['a, S: Storage] &'a ArrayBase<S>: S::Elem, |array| -> Self { array }
    ['a, T: DeviceType] ArrayView<'a, T>: T, |view| -> Self { view }
    [N: Node] Expr<N>: N::Elem, |expression| -> N { expression.0 }
    [N: Node] &Expr<N>: N::Elem, |expression| -> N { expression.0 }
}

impl<S: Storage> Expression for &ArrayBase<S> {}
impl<T: DeviceType> Expression for ArrayView<'_, T> {}
impl<N: Node> Expression for Expr<N> {}
impl<N: Node> Expression for &Expr<N> {}

macro_rules! of_several_kinds {
    ($bound:ident $kinds:literal: $($name:ident)*) => {$(
        #[doc = concat!("`", stringify!($name), "` of each ", $kinds, ".")]
        fn $name<Kind>(self) -> Expr<impl Formula<Elem = Self::Elem>>
        where
            Self::Elem: $bound<Kind>,
        {
            self.map(<Self::Elem as $bound<Kind>>::$name())
        }
    )*};
}

macro_rules! of_floats {
    ($output:ty: $($name:ident)*) => {$(
        #[doc = concat!("`", stringify!($name), "` of each float.")]
        #[allow(clippy::wrong_self_convention)]
        fn $name(self) -> Expr<impl Formula<Elem = $output>>
        where
            Self::Elem: DeviceFloat,
        {
            self.map(functions::$name::<Self::Elem>())
        }
    )*};
}

macro_rules! of_complex_numbers {
    ($output:ty: $($name:ident)*) => {$(
        #[doc = concat!("`", stringify!($name), "` of each complex number.")]
        fn $name<T: DeviceFloat>(self) -> Expr<impl Formula<Elem = $output>>
        where
            Self: Operand<Elem = Complex<T>>,
        {
            self.map(functions::$name::<T>())
        }
    )*};
}

macro_rules! of_two {
    ($bound:ident => $output:ty: $($name:ident $doc:literal)*) => {$(
        #[doc = $doc]
        fn $name(self, other: impl Operand<Elem = Self::Elem>) -> Expr<impl Formula<Elem = $output>>
        where
            Self::Elem: $bound,
        {
            self.zip(other, functions::$name::<Self::Elem>())
        }
    )*};
}

/// Each entry gives a method for all the elements, and one for some axes.
macro_rules! reductions {
    ($(
        $(#[$doc:meta])*
        fn $all:ident | $along:ident($($argument:ident: $ty:ty),*) where [$($bounds:tt)*] |$node:ident, $axes:ident| $body:expr;
    )*) => {$(
        $(#[$doc])*
        fn $all(self, $($argument: $ty),*) -> Result<Self::Elem>
        where
            $($bounds)*
        {
            let ($node, $axes) = (self.into_node(), None);
            $body?.get(())
        }

        #[doc = concat!("Like [`", stringify!($all), "`](Self::", stringify!($all), "), along one axis or several, which the result lacks.")]
        fn $along(self, axes: impl Axes, $($argument: $ty),*) -> Result<Array<Self::Elem>>
        where
            $($bounds)*
        {
            let ($node, $axes) = (self.into_node(), Some(axes.axes()));
            $body
        }
    )*};
}

/// A borrowed array, a view, or an [`Expr`] of those.
///
/// Operators, and the methods that return an `Expr`, only build a larger expression. It runs as one kernel when it is
/// [evaluated](Self::eval) or [assigned](ArrayBase::assign), and as a part of the first kernel of a reduction.
///
/// A reduction of all elements waits for its value, and one along axes does not. Sums of floats are added as a tree, and
/// repeat their bits on one device.
///
/// ```
/// use cl_array::prelude::*;
///
/// fn smooth_step(x: impl Expression<Elem = f32>) -> Expr<impl Formula<Elem = f32>> {
///     let t = x.clamp(0.0, 1.0);
///     t * t * (3.0 - 2.0 * t)
/// }
///
/// let x = Array::from_vec(&cl_runtime::Queue::new()?, vec![-1.0f32, 0.25, 2.0])?;
/// assert_eq!((4.0 * smooth_step(&x * 2.0)).eval()?.to_vec()?, [0.0, 2.0, 4.0]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub trait Expression: Operand {
    /// Stores the elements in a new array.
    fn eval(self) -> Result<Array<Self::Elem>> {
        let node = self.into_node();
        store::evaluate_on(store::queue_of(&node)?, &node)
    }

    /// The same as an [`Expr`]. Generic code needs that for the left side of an operator.
    fn lazy(self) -> Expr<impl Formula<Elem = Self::Elem>> {
        Expr(self.into_node())
    }

    /// What a `closure!` makes of each element.
    #[doc(alias = "mapv")]
    fn map<U: DeviceType>(
        self,
        function: impl KernelClosure<Native: Fn(Self::Elem) -> U>,
    ) -> Expr<impl Formula<Elem = U>> {
        Expr(Map::new(self.into_node(), function))
    }

    /// What a `closure!` makes of each element and that of `other`. The two are broadcast together.
    fn zip<R: Operand, U: DeviceType>(
        self,
        other: R,
        function: impl KernelClosure<Native: Fn(Self::Elem, R::Elem) -> U>,
    ) -> Expr<impl Formula<Elem = U>> {
        Expr(Zip(self.into_node(), other.into_node(), Given::new(function)))
    }

    /// Goes through one axis in order, from `first` on, for each element of the result.
    ///
    /// Unlike a reduction it stays lazy, as a loop in the kernel. That suits a short axis, such as that of coordinates.
    fn fold_axis<B: DeviceType>(
        self,
        axis: Axis,
        first: B,
        next: impl KernelClosure<Native: Fn(B, Self::Elem) -> B>,
    ) -> Expr<impl Formula<Elem = B>> {
        Expr(Fold { child: self.into_node(), axis, first, next })
    }

    /// The lines along an axis, so as to combine each element with a total of its line, as a softmax does.
    fn lines(self, axis: Axis) -> Lines<impl Steps<Elem = Self::Elem>> {
        Lines { steps: Start(self.into_node()), axis }
    }

    /// Converts each element as `as` does. A number becomes `true` unless it is zero.
    fn cast<U: Primitive>(self) -> Expr<impl Formula<Elem = U>>
    where
        Self::Elem: Primitive,
    {
        self.map(cast::cast::<Self::Elem, U>())
    }

    /// The element of `if_true` where this is true, and that of `if_false` elsewhere. Both are worked out everywhere.
    fn if_else<T: DeviceType>(
        self,
        if_true: impl Operand<Elem = T>,
        if_false: impl Operand<Elem = T>,
    ) -> Expr<impl Formula<Elem = T>>
    where
        Self: Operand<Elem = bool>,
    {
        self.zip(Expr(pair(if_true.into_node(), if_false.into_node())), functions::choose::<T>())
    }

    of_two! {
        DevicePartialOrd => bool:
        lt "`<` of each pair of elements." le "`<=` of each pair of elements." eq "`==` of each pair of elements."
        gt "`>` of each pair of elements." ge "`>=` of each pair of elements." ne "`!=` of each pair of elements."
    }

    /// The lesser of each pair of elements. As in NumPy, it is NaN if either of them is.
    fn minimum(self, other: impl Operand<Elem = Self::Elem>) -> Expr<impl Formula<Elem = Self::Elem>>
    where
        Self::Elem: DevicePartialOrd,
    {
        self.zip(other, functions::minimum::<Self::Elem>())
    }

    /// The greater of each pair of elements. As in NumPy, it is NaN if either of them is.
    fn maximum(self, other: impl Operand<Elem = Self::Elem>) -> Expr<impl Formula<Elem = Self::Elem>>
    where
        Self::Elem: DevicePartialOrd,
    {
        self.zip(other, functions::maximum::<Self::Elem>())
    }

    /// Each element, or the bound that it lies beyond. Should the bounds cross, `least` is tried first.
    fn clamp(self, least: Self::Elem, most: Self::Elem) -> Expr<impl Formula<Elem = Self::Elem>>
    where
        Self::Elem: DevicePartialOrd,
    {
        self.map(functions::clamp(least, most))
    }

    /// The square of each number.
    fn pow2(self) -> Expr<impl Formula<Elem = Self::Elem>>
    where
        Self::Elem: DeviceNum,
    {
        self.map(functions::pow2::<Self::Elem>())
    }

    /// Each float or complex number to a whole power.
    fn powi<Kind>(self, exponent: i32) -> Expr<impl Formula<Elem = Self::Elem>>
    where
        Self::Elem: Analytic<Kind>,
    {
        self.map(<Self::Elem as Analytic<Kind>>::powi(exponent))
    }

    of_two! {
        DeviceFloat => Self::Elem:
        powf "Each float to the power of `other`." hypot "`hypot` of each pair of floats." atan2 "`atan2` of each pair of floats."
    }

    of_several_kinds! {
        Analytic "float or complex number":
        sqrt cbrt exp exp2 ln log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
    }
    of_several_kinds!(Signed "float or signed integer": abs signum);
    of_floats!(Self::Elem: floor ceil round trunc fract recip exp_m1 ln_1p);
    of_floats!(bool: is_nan is_infinite is_finite);
    of_complex_numbers!(T: re im norm norm_sqr arg);
    of_complex_numbers!(Complex<T>: conj);

    reductions! {
        /// The sum, which is 0 for no elements.
        fn sum | sum_axis() where [Self::Elem: DeviceNum]
            |node, axes| reduce("sum", &node, axes, Some(num_traits::zero()), statistics::plus());
        /// The product, which is 1 for no elements.
        fn product | product_axis() where [Self::Elem: DeviceNum]
            |node, axes| reduce("product", &node, axes, Some(num_traits::one()), statistics::times());
        /// The sum over the number of elements. It is an `Err` if there are none. The sum has the elements' type, so convert
        /// small integers and `f16` first.
        fn mean | mean_axis() where [Self::Elem: DeviceNum + FromPrimitive]
            |node, axes| statistics::mean(&node, axes);
        /// The variance, whose divisor is the number of elements less `ddof`. It reads the elements twice.
        fn var | var_axis(ddof: Self::Elem) where [Self::Elem: DeviceFloat]
            |node, axes| statistics::variance("var", node, axes, ddof);
        /// The square root of the [variance](Self::var).
        fn std | std_axis(ddof: Self::Elem) where [Self::Elem: DeviceFloat]
            |node, axes| statistics::square_roots(statistics::variance("std", node, axes, ddof)?);
        /// The least element. A NaN is chosen only if there is nothing else. It is an `Err` if there are no elements.
        fn min | min_axis() where [Self::Elem: DevicePartialOrd]
            |node, axes| reduce("min", &node, axes, None, statistics::extreme::<_, false>());
        /// Like [`min`](Self::min), for the greatest.
        fn max | max_axis() where [Self::Elem: DevicePartialOrd]
            |node, axes| reduce("max", &node, axes, None, statistics::extreme::<_, true>());
        /// Whether some element is true.
        fn any | any_axis() where [Self: Operand<Elem = bool>]
            |node, axes| reduce("any", &node, axes, Some(false), statistics::either());
        /// Whether no element is false.
        fn all | all_axis() where [Self: Operand<Elem = bool>]
            |node, axes| reduce("all", &node, axes, Some(true), statistics::both());
        /// Combines the elements with a `closure!`, in any grouping and **any order**. `identity` is the result for none.
        fn reduce | reduce_axis(identity: Self::Elem, op: impl KernelClosure<Native: Fn(Self::Elem, Self::Elem) -> Self::Elem>)
            where [Self: Sized]
            |node, axes| reduce("reduce", &node, axes, Some(identity), op);
    }

    /// The index of the first [least](Self::min) element.
    fn argmin(self) -> Result<Vec<usize>>
    where
        Self::Elem: DevicePartialOrd,
    {
        statistics::index_of_extreme::<_, false>(self.into_node())
    }

    /// The index of the first [greatest](Self::max) element.
    fn argmax(self) -> Result<Vec<usize>>
    where
        Self::Elem: DevicePartialOrd,
    {
        statistics::index_of_extreme::<_, true>(self.into_node())
    }

    /// Where along the axis the first least element lies.
    fn argmin_axis(self, axis: Axis) -> Result<Array<usize>>
    where
        Self::Elem: DevicePartialOrd,
    {
        statistics::find_extreme::<_, false>(self.into_node(), Some(&[axis]))
    }

    /// Where along the axis the first greatest element lies.
    fn argmax_axis(self, axis: Axis) -> Result<Array<usize>>
    where
        Self::Elem: DevicePartialOrd,
    {
        statistics::find_extreme::<_, true>(self.into_node(), Some(&[axis]))
    }
}
