//! Small kernels on which a careless compiler takes exponential time. At this depth, it would never finish.

// The `Option`s must start as `None`.
#![allow(unused_assignments)]

use cl_runtime::prelude::*;

/// A nest of loops, with one level for each `_`. `level!` gives a level's code, around that of the next.
macro_rules! nest {
    ($kernel:ident, $level:ident, $($depth:tt)*) => {
        nest!(@grow $kernel, $level, [x, v, found], { found = Some(x[0]); }, $($depth)*);
    };
    (@grow $kernel:ident, $level:ident, $names:tt, $inner:block, _ $($depth:tt)*) => {
        $level!($kernel, $names, $inner, $($depth)*);
    };
    (@grow $kernel:ident, $level:ident, [$x:ident, $v:ident, $found:ident], $body:block,) => {
        #[kernel]
        fn $kernel(it: Item, $x: &[u32], out: &mut [u32]) {
            let mut $v = $x[it.global_id(0)];
            let mut $found = None;
            $body
            out[it.global_id(0)] = $found.unwrap_or(0) ^ $v;
        }
    };
}

/// The `Option` first becomes `Some` before the inner loop.
macro_rules! grows_before {
    ($kernel:ident, [$x:ident, $v:ident, $found:ident], $inner:block, $($depth:tt)*) => {
        nest!(@grow $kernel, grows_before, [$x, $v, $found], {
            let mut last: Option<&u32> = None;
            for j in 0..($v & 1) as usize + 1 {
                $v = ($v ^ last.map_or(1, |last| *last)) << 1;
                last = Some(&$x[j]);
                $inner
            }
        }, $($depth)*);
    };
}

/// It does so after the inner loop.
macro_rules! grows_after {
    ($kernel:ident, [$x:ident, $v:ident, $found:ident], $inner:block, $($depth:tt)*) => {
        nest!(@grow $kernel, grows_after, [$x, $v, $found], {
            let mut last: Option<u32> = None;
            for j in 0..($v & 1) as usize + 1 {
                $v = ($v ^ last.unwrap_or(1)) << 1;
                $inner
                last = Some($x[j]);
            }
        }, $($depth)*);
    };
}

/// It does so only once the inner loop's own variables have settled, which takes that loop two attempts.
macro_rules! grows_last {
    ($kernel:ident, [$x:ident, $v:ident, $found:ident], $inner:block, $($depth:tt)*) => {
        nest!(@grow $kernel, grows_last, [$x, $v, $found], {
            let mut last: Option<u32> = None;
            let mut before_last: Option<u32> = None;
            for _ in 0..($v & 1) + 1 {
                before_last = last;
                let mut $found = None;
                $inner
                last = $found;
                $v <<= 1;
            }
            $found = before_last;
        }, $($depth)*);
    };
}

nest!(before, grows_before, _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _);
nest!(after, grows_after, _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _);
nest!(contrived, grows_last, _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _);

#[test]
fn nested_loops_whose_options_grow_are_compiled_rightly() {
    let results = [crate::support::queue(), Queue::host()].map(|queue| {
        let x = queue.buffer(&[5, 2, 7]).unwrap();
        let mut out = queue.zeroed(6).unwrap();
        queue.parallel_for(3, before(&x, &mut out.slice_mut(..3).unwrap())).unwrap();
        queue.parallel_for(3, after(&x, &mut out.slice_mut(3..).unwrap())).unwrap();
        out.to_vec().unwrap()
    });
    assert_eq!(results[0], results[1]);
}

#[test]
fn a_nest_that_never_settles_is_refused() {
    let error = contrived::source().unwrap_err().to_string();
    assert!(error.contains("these nested loops give their enums and references new cases too often"), "{error}");
}
