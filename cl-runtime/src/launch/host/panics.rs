//! Catching a kernel's panic together with its place, which only a panic hook is told.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

pub(crate) struct Panic {
    pub(crate) message: String,
    pub(crate) file: String,
    pub(crate) line: u32,
}

thread_local! {
    static IN_KERNEL: Cell<bool> = const { Cell::new(false) };
    static PLACE: Cell<Option<(String, u32)>> = const { Cell::new(None) };
}

pub(crate) fn catch<R>(kernel: impl FnOnce() -> R) -> Result<R, Panic> {
    static HOOK: Once = Once::new();
    // Setting a hook during a panic is itself a panic.
    if !std::thread::panicking() {
        HOOK.call_once(chain_hook);
    }
    let outer = IN_KERNEL.replace(true);
    // What the kernel half wrote gets marked, which is the safeguard that `UnwindSafe` asks for.
    let ended = panic::catch_unwind(AssertUnwindSafe(kernel));
    IN_KERNEL.set(outer);
    ended.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref().copied());
        // There is no place if the program has since replaced our hook. Its own was told instead.
        let (file, line) = PLACE.try_with(Cell::take).ok().flatten().unwrap_or_else(|| ("<unknown>".into(), 0));
        Panic { message: text.unwrap_or("explicit panic").into(), file, line }
    })
}

/// A kernel's panic is a value, so it is printed only if a backtrace is wanted or if it cannot be caught.
fn chain_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if IN_KERNEL.get() {
            let _ = PLACE.try_with(|place| place.set(info.location().map(|at| (at.file().into(), at.line()))));
            if cfg!(panic = "unwind") && std::env::var_os("RUST_BACKTRACE").is_none_or(|setting| setting == "0") {
                return;
            }
        }
        previous(info);
    }));
}
