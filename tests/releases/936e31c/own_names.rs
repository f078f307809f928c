//! A program's own types, traits and items, under names that a later release might want.

use super::support::on_each_queue;
use cl_algorithms::{GemmScalar, SortKey};
use cl_runtime::prelude::*;
use cl_runtime::reduce::{Operation, Sum};
use cl_runtime::{AtomicNumber, Size};

/// Takes a type of each name as a value, a generic value, a buffer's element and a struct of parameters.
macro_rules! types_named {
    ($($name:ident $arguments:ident $variable:ident),*) => {
        mod values {
            use cl_runtime::prelude::*;

            $(
                #[derive(Clone, Copy, DeviceType)]
                pub struct $name<T>(pub T);
            )*

            #[allow(clippy::too_many_arguments)]
            #[kernel]
            pub fn by_value<T: DeviceNum>(_: Item, $($variable: $name<T>,)* total: &mut T) {
                $(*total += $variable.0;)*
            }

            #[allow(clippy::too_many_arguments)]
            #[kernel]
            pub fn in_buffers(_: Item, $($variable: &[$name<u32>],)* total: &mut u32) {
                $(*total += $variable[0].0;)*
            }
        }

        mod structs {
            use cl_runtime::prelude::*;

            $(
                #[derive(KernelParam)]
                pub struct $name<'a> {
                    pub values: &'a [u32],
                }
            )*

            #[allow(clippy::too_many_arguments)]
            #[kernel]
            pub fn borrowing(_: Item, $($variable: $name<'_>,)* total: &mut u32) {
                $(*total += $variable.values[0];)*
            }
        }

        #[test]
        fn a_parameter_can_have_any_type_that_is_not_reserved() {
            let count = [$(stringify!($name)),*].len() as u32;
            on_each_queue(|queue| {
                let mut total = queue.zeroed(1)?;
                queue.parallel_for(1, values::by_value($(values::$name(1),)* &mut total))?;
                $(let $variable = queue.buffer(&[values::$name(10)])?;)*
                queue.parallel_for(1, values::in_buffers($(&$variable,)* &mut total))?;
                let hundred = queue.buffer(&[100])?;
                queue.parallel_for(1, structs::borrowing($(structs::$arguments { values: &hundred },)* &mut total))?;
                assert_eq!(total.get(0)?, 111 * count);
                Ok(())
            });
        }
    };
}

types_named!(
    Accessor AccessorArgs accessor, Array ArrayArgs array, Constant ConstantArgs constant, Dual DualArgs dual,
    Fragment FragmentArgs fragment, Global GlobalArgs global, Group GroupArgs group, Image ImageArgs image,
    Matrix MatrixArgs matrix, Private PrivateArgs private, Sampler SamplerArgs sampler, Shared SharedArgs shared,
    SubGroup SubGroupArgs sub_group, Tensor TensorArgs tensor, Tile TileArgs tile, Uniform UniformArgs uniform
);

/// Bounds of the program's own. The macros give some foreign traits a hidden second bound, by name.
macro_rules! traits_named {
    ($($name:ident $method:ident),*) => {
        $(
            #[device]
            trait $name {
                fn $method(self) -> u32;
            }

            #[device]
            impl $name for u32 {
                fn $method(self) -> u32 {
                    self
                }
            }
        )*

        #[device]
        fn through_own_traits<T: Copy $(+ $name)*>(x: T) -> u32 {
            0 $(+ x.$method())*
        }
    };
}

traits_named!(
    Bounded bounded, DeviceReal real_part, Differentiable derivative, Element element, Hash hashed, Integer whole,
    Inv inverted, MulAdd fused, Number number, Pow power, Real real, Scalar scalar, Unsigned unsigned
);

/// A reserved name is told apart by its path.
#[device]
trait Float {
    fn floated(self) -> u32;
}

#[device]
impl self::Float for u32 {
    fn floated(self) -> u32 {
        self
    }
}

#[device]
fn through_reserved_name<T: self::Float>(x: T) -> u32 {
    x.floated()
}

/// If a bound of the library gained an item of one of these names, its use below would be ambiguous.
#[device]
trait Own: Sized {
    type Accumulator: Default;
    type Bits: Default;
    type Real: Default;
    type Wide: Default;
    const BITS: u32 = 1;
    const BYTES: u32 = 1;
    const EPSILON: u32 = 1;
    const IDENTITY: u32 = 1;
    const IS_SIGNED: u32 = 1;
    const LANES: u32 = 1;
    const MAX: u32 = 1;
    const MIN: u32 = 1;
    const NAME: u32 = 1;
    const ONE: u32 = 1;
    const TILE: u32 = 1;
    const ZERO: u32 = 1;

    fn accumulate(&self) -> u32 {
        1
    }

    fn combine(&self) -> u32 {
        1
    }

    fn splat() -> u32 {
        1
    }

    fn two_sum(&self) -> u32 {
        1
    }

    fn widen(&self) -> u32 {
        1
    }
}

#[device]
impl<T> Own for T {
    type Accumulator = u8;
    type Bits = u8;
    type Real = u8;
    type Wide = u8;
}

macro_rules! beside {
    ($($function:ident: $bound:path),*) => {$(
        #[device]
        fn $function<T: $bound + Own>() -> u32 {
            let types = size_of::<(T::Accumulator, T::Bits, T::Real, T::Wide)>() as u32;
            let limits = T::BITS + T::BYTES + T::EPSILON + T::MAX + T::MIN + T::ONE + T::ZERO;
            let others = T::IDENTITY + T::IS_SIGNED + T::LANES + T::NAME + T::TILE + T::splat();
            let methods = None::<&T>.map_or(4, |x| T::accumulate(x) + T::combine(x) + T::two_sum(x) + T::widen(x));
            types + limits + others + methods
        }
    )*};
}

beside!(
    float: DeviceFloat, integer: DeviceInt, ordered: DevicePartialOrd, atomic: AtomicNumber, operation: Operation,
    key: SortKey, factor: GemmScalar, extent: Size
);

#[test]
fn own_traits_can_stand_beside_the_exported_bounds() {
    on_each_queue(|queue| {
        let mut out = queue.zeroed::<([u32; 2], [u32; 8])>(1)?;
        let launch = lambda!(|_| {
            out[0].0 = [through_own_traits(1u32), through_reserved_name(2u32)];
            out[0].1 = [
                float::<f32>(),
                integer::<u8>(),
                ordered::<char>(),
                atomic::<u32>(),
                operation::<Sum>(),
                key::<bool>(),
                factor::<f32>(),
                extent::<usize>(),
            ];
        });
        queue.parallel_for(1, launch)?;
        assert_eq!(out.get(0)?, ([13, 2], [21; 8]));
        Ok(())
    });
}
