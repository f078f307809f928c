//! The host's panics, to compare with faults.

use cl_runtime::Fault;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

#[derive(Debug)]
pub struct Panic {
    message: String,
    file: String,
    line: u32,
}

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: Cell<Option<Panic>> = const { Cell::new(None) };
}

pub fn install_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| match (CATCHING.get(), info.payload_as_str(), info.location()) {
        (true, Some(message), Some(at)) => {
            CAUGHT.set(Some(Panic { message: message.into(), file: at.file().into(), line: at.line() }));
        }
        _ => previous(info),
    }));
}

pub fn catch<R>(run: impl FnOnce() -> R) -> Result<R, Panic> {
    CATCHING.set(true);
    let ended = panic::catch_unwind(AssertUnwindSafe(run));
    CATCHING.set(false);
    ended.map_err(|_| CAUGHT.take().expect("the hook saw the panic"))
}

impl Panic {
    /// Where the host names a line inside std, the device names the caller's.
    pub fn is(&self, fault: &Fault) -> bool {
        self.message == fault.message() && (self.file != fault.file() || self.line == fault.line())
    }
}
