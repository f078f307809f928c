//! Device code in other modules and another crate, and names that mean something else in OpenCL C.

use crate::support::{each, queue};
use cl_runtime::prelude::*;
use cl_test_library::{self as library, Weighted, thrice};

mod left {
    use cl_runtime::prelude::*;

    pub const STEP: i32 = 1;

    #[device]
    pub fn shift(value: i32) -> i32 {
        value + STEP
    }

    #[device]
    #[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
    pub enum Turn {
        Back(i32),
        Forth(i32),
        Stay,
        Halt,
    }
}

mod right {
    pub const STEP: i32 = 100;

    #[cl_runtime::device]
    pub fn shift(value: i32) -> i32 {
        super::left::shift(value) + self::STEP
    }
}

use left::*;
use right::shift as leap;

#[derive(Clone, Copy, Debug, DeviceType)]
struct Counter {
    count: i32,
}

#[device]
impl Weighted for Counter {
    fn weight(&self) -> i32 {
        self.count + 1
    }
}

#[test]
fn renames_and_globs() {
    use left::Turn::{Halt as Stop, Stay};
    cases!(|a: i32|
        number: i32 [
            shift(a), leap(a), right::shift(a) + right::STEP + STEP, crate::paths::left::shift(a), thrice(a),
            { use right::*; STEP }, { use right::shift; shift(a) }, { const STEP: i32 = 7; a + STEP },
            library::Counter::new(a).tick() + Counter { count: a }.doubled(),
        ]
        foreign: library::Counter [library::Counter::new(a)]
        turn: Turn [if a > 0 { Stop } else { Stay }, match Turn::Back(a) { Turn::Back(0) => Stop, _ => Turn::Forth(a) }]
    )
    .agree(each([0, 5]));
}

#[test]
fn a_pattern_cannot_name_a_variant_by_another_name() {
    use left::Turn::Stay as Wait;
    let queue = queue();
    let (turn, mut out) = (Turn::Stay, queue.buffer(&[false]).unwrap());
    let error = queue.parallel_for(1, lambda!(|it| out[it.global_id(0)] = matches!(turn, Wait))).unwrap_err();
    assert!(error.to_string().contains("`Turn` has no variant `Wait`"), "{error}");
}

#[test]
fn another_crates_kernel_calls_this_crates_impl() {
    let queue = queue();
    let (things, mut weights) = (queue.buffer(&[Counter { count: 4 }]).unwrap(), queue.zeroed(1).unwrap());
    queue.parallel_for(1, library::weigh(&things, &mut weights)).unwrap();
    assert_eq!(weights.to_vec().unwrap(), [10]);
}

/// Each name is a mutable variable, a field, an array and a parameter, since the OpenCL C shows all of those.
macro_rules! names {
    ($($test:ident: $($name:ident)*;)*) => {$(
        #[test]
        #[allow(non_snake_case, clippy::too_many_arguments, clippy::let_and_return)]
        fn $test() {
            #[derive(Clone, Copy, DeviceType)]
            struct Fields {
                $($name: u32,)*
            }

            #[kernel]
            fn named(it: Item, fields: &[Fields], out: &mut [f32], $($name: u32),*) {
                let i = it.global_id(0);
                let mut total = 0;
                $(
                    let mut $name = $name;
                    while $name < fields[i].$name {
                        $name += 2;
                    }
                    let $name = [$name, 0];
                    total += $name[i];
                )*
                out[i] = (total as f32).min(1e9).abs().floor();
            }

            let queue = queue();
            let (fields, mut out) = (queue.buffer(&[Fields { $($name: 4),* }]).unwrap(), queue.zeroed(1).unwrap());
            queue.parallel_for(1, named(&fields, &mut out, $({ let $name = 1; $name }),*)).unwrap();
            assert_eq!(out.to_vec().unwrap(), [5.0 * [$(stringify!($name)),*].len() as f32]);
        }
    )*};
}

names! {
    keywords: kernel global local constant private generic read_only half long double int char short signed default
        switch case auto register restrict inline volatile goto void sizeof vec_step image2d_t;
    macros_and_reserved_words: M_PI NAN INFINITY MAXFLOAT INT_MAX NULL CHAR_BIT cl_khr_fp64 r#type r#struct uniform
        pipe quad complex imaginary float2 uint size_t __global _0;
    built_ins: step length dot min fmin fabs floor printf barrier get_global_id größe grüße 変数;
}

macro_rules! kernels {
    ($($name:ident)*) => {
        #[test]
        fn kernels_named_like_built_ins() {
            let queue = queue();
            let mut count = queue.zeroed::<u32>(1).unwrap();
            $({
                #[kernel]
                fn $name(_: Item, count: &mut u32) {
                    *count += 1;
                }

                queue.parallel_for(1, $name(&mut count)).unwrap();
            })*
            assert_eq!(count.to_vec().unwrap(), [[$(stringify!($name)),*].len() as u32]);
        }
    };
}

kernels!(dot step length normalize mix select rotate max main größe r#if);

#[device]
fn dot(a: f32, b: f32) -> f32 {
    a - b
}

/// Not std's, which the language also knows by this name.
#[device]
fn min(a: f32, b: f32) -> f32 {
    a + b
}

#[test]
fn helpers_named_like_built_ins() {
    cases!(|a: f32| number: f32 [dot(a, 2.0), min(a, 2.0), std::cmp::min(a as i32, 2) as f32]).agree(each([5.0]));
}
