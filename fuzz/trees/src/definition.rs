//! Gives a generated kernel the form in which the compiler and the runtime take it.
//!
//! Both want plain function pointers, which can capture nothing. So a process has one *current* kernel at a time.

use crate::program::Kernel;
use crate::program::translate::translate;
use cl_codegen::KernelDef;
use cl_codegen::definition::{FloatMode, FnDef, Inlining, Parameter, Probe};
use cl_codegen::syntax::Function;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

struct Current {
    kernel: Kernel,
    function: &'static Function,
    probes: Vec<Probe>,
}

static CURRENT: Mutex<Option<Current>> = Mutex::new(None);

fn with_current<T>(read: impl FnOnce(&Current) -> T) -> T {
    read(CURRENT.lock().unwrap().as_ref().expect("a kernel has been made current"))
}

/// Makes the kernel current. Its definition holds until the next call.
pub fn define(kernel: &Kernel) -> KernelDef {
    let translation = translate(kernel);
    let current = Current { kernel: kernel.clone(), function: translation.function, probes: translation.probes };
    *CURRENT.lock().unwrap() = Some(current);
    current_definition()
}

fn current_definition() -> KernelDef {
    with_current(|Current { kernel, .. }| {
        let mut parameters = vec![if kernel.is_grouped { Parameter::GroupItem } else { Parameter::Item }];
        parameters.extend(kernel.parameters.iter().map(|parameter| parameter.kind.definition()));
        KernelDef {
            function: || with_current(|current| FnDef::Source(current.function, current.probes.clone())),
            parameters,
            overflow_checks: kernel.overflow_checks,
            floats: FloatMode::Exact,
            inlining: if kernel.has_functions { Inlining::WhereNeeded } else { Inlining::WhileSmall },
        }
    })
}

pub type Define = fn() -> KernelDef;

/// How often a process can call [`fresh_define`].
pub const CAPACITY: usize = ROW * ROW;
const ROW: usize = 8;

const DEFINES: [[Define; ROW]; ROW] =
    [row::<0>(), row::<1>(), row::<2>(), row::<3>(), row::<4>(), row::<5>(), row::<6>(), row::<7>()];

const fn row<const R: usize>() -> [Define; ROW] {
    [at::<R, 0>, at::<R, 1>, at::<R, 2>, at::<R, 3>, at::<R, 4>, at::<R, 5>, at::<R, 6>, at::<R, 7>]
}

fn at<const R: usize, const COLUMN: usize>() -> KernelDef {
    // Functions with the same code would be merged into one.
    std::hint::black_box(R * ROW + COLUMN);
    current_definition()
}

/// A function that defines the current kernel. The runtime knows a kernel by this address, and has not seen this one.
pub fn fresh_define() -> Define {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    DEFINES.as_flattened()[NEXT.fetch_add(1, Ordering::Relaxed)]
}
