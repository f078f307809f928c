use cl_runtime::prelude::*;
use cl_runtime::{Context, Error};
use std::fmt::Debug;
use std::process::{Command, Output};

pub fn queue() -> Queue {
    Queue::new().unwrap()
}

/// The chosen device if it is an OpenCL one, and otherwise the best that is.
pub fn opencl_device() -> Device {
    let chosen = Device::best().unwrap();
    let device = if chosen.is_host() { Device::select(|_: &Device| Some(0)).unwrap() } else { chosen };
    assert!(!device.is_host());
    device
}

pub fn opencl_queue() -> Queue {
    Queue::builder().device(&opencl_device()).build().unwrap()
}

/// A queue that shares no memory with any other, as if it were on a device of its own.
pub fn distant_queue() -> Queue {
    Queue::builder().context(&Context::builder().devices([opencl_device()]).build().unwrap()).build().unwrap()
}

/// Queues that are apart in every way: within a context, across contexts, and on the host.
pub fn assorted_queues() -> [Queue; 4] {
    [opencl_queue(), opencl_queue(), distant_queue(), Queue::host()]
}

pub fn is_simulated(device: &Device) -> bool {
    device.platform().name() == "Oclgrind"
}

/// Asserts that `result` is an error whose text has all of `parts`, and returns it.
#[track_caller]
pub fn refused<T: Debug>(result: Result<T, Error>, parts: &[&str]) -> Error {
    let error = result.unwrap_err();
    for part in parts {
        assert!(error.to_string().contains(part), "{part:?} is missing from: {error}");
    }
    error
}

/// Code that needs a process of its own. It is run by starting the enclosing test again.
pub struct Scenario {
    test: &'static str,
}

const CHILD_VARIABLE: &str = "CL_RUNTIME_TEST_CHILD";
const STARTED: &str = "[scenario started]";

impl Scenario {
    /// In the child process this runs `body` and exits, so it must come first in its test.
    pub fn new<F: FnOnce()>(body: F) -> Self {
        if std::env::var_os(CHILD_VARIABLE).is_some() {
            println!("{STARTED}");
            body();
            std::process::exit(0);
        }
        let (_crate, path) = std::any::type_name::<F>().split_once("::").unwrap();
        Self { test: path.trim_end_matches("::{{closure}}") }
    }

    /// Runs the scenario, asserts that it succeeds, and returns its standard output and standard error.
    #[track_caller]
    pub fn run(&self, configure: impl FnOnce(&mut Command) -> &mut Command) -> (String, String) {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", self.test, "--nocapture"]).env(CHILD_VARIABLE, "1").env_remove("RUST_BACKTRACE");
        let Output { status, stdout, stderr } = configure(&mut command).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success() && stdout.contains(STARTED), "{status}\n{stdout}\n{stderr}");
        (stdout, stderr)
    }
}

/// Leaves Oclgrind behind, for work that needs a real driver or is too large to simulate.
pub fn on_a_real_driver(command: &mut Command) -> &mut Command {
    if is_simulated(&opencl_device()) {
        command.env_remove("LD_PRELOAD").env("CL_RUNTIME_DEVICE", "cpu");
    }
    command
}
