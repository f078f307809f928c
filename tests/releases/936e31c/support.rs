//! What the programs share. It is frozen with them, so that no later change can weaken a check.

use cl_runtime::{Device, Queue, Result};
use std::process::Command;

/// Runs a program on the best device, and then on the host executor.
pub fn on_each_queue(program: impl Fn(&Queue) -> Result<()>) {
    for queue in [Queue::new().unwrap(), Queue::host()] {
        program(&queue).unwrap_or_else(|error| panic!("on {}: {error}", queue.device()));
    }
}

/// For what the host executor cannot do.
pub fn opencl_device() -> Device {
    let best = Device::best().unwrap();
    if best.is_host() { Device::all().next().expect("this test needs an OpenCL driver") } else { best }
}

/// Something that a case gives.
pub trait Outcome: Copy + std::fmt::Debug {
    fn agrees_with(self, host: Self) -> bool;
}

impl Outcome for i64 {
    fn agrees_with(self, host: Self) -> bool {
        self == host
    }
}

/// Functions such as `sin` may differ in their last bits.
impl Outcome for f32 {
    fn agrees_with(self, host: Self) -> bool {
        self == host || (self - host).abs() <= 1e-4 * host.abs().max(1.0)
    }
}

/// A test that computes each case in one kernel, and compares it with what the same Rust gives on the host.
macro_rules! same_as_host {
    ($test:ident($($name:ident: $ty:ty = $value:expr),* $(,)?) -> $outcome:ty { $($case:expr),* $(,)? }) => {
        #[test]
        fn $test() -> cl_runtime::Result<()> {
            // Each case is spelt as the manual lists it, whether or not there is a neater way.
            #[allow(clippy::all)]
            #[cl_runtime::device]
            fn cases($($name: $ty,)* outcomes: &mut [$outcome]) {
                let mut count = 0;
                $(
                    outcomes[count] = $case as $outcome;
                    count += 1;
                )*
                assert!(count == outcomes.len());
            }

            let texts = [$(stringify!($case)),*];
            $(let $name: $ty = $value;)*
            let mut expected = vec![<$outcome>::default(); texts.len()];
            cases($($name,)* &mut expected);

            let queue = cl_runtime::Queue::new()?;
            let mut outcomes = queue.zeroed::<$outcome>(texts.len())?;
            queue.parallel_for(1, cl_runtime::lambda!(|_| cases($($name,)* &mut outcomes[..])))?;
            for ((text, device), host) in texts.iter().zip(outcomes.to_vec()?).zip(expected) {
                assert!(super::support::Outcome::agrees_with(device, host), "`{text}` is {device:?}, not {host:?}");
            }
            Ok(())
        }
    };
}

const IS_CHILD: &str = "RELEASE_TEST_IS_CHILD";
const FINISHED: &str = "[the child finished]";

/// A program that runs in a process of its own, by starting the enclosing test again.
pub struct Child {
    test: &'static str,
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Child {
    /// In the child this runs `program` and exits, so it must come first in its test.
    pub fn new<F: FnOnce() -> Result<()>>(program: F) -> Self {
        if std::env::var_os(IS_CHILD).is_some() {
            program().unwrap();
            println!("{FINISHED}");
            std::process::exit(0);
        }
        let (_crate, path) = std::any::type_name::<F>().split_once("::").unwrap();
        Self { test: path.trim_end_matches("::{{closure}}") }
    }

    /// Fails unless the program runs to its end.
    pub fn run(&self, configure: impl FnOnce(&mut Command) -> &mut Command) -> Printed {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", self.test, "--nocapture"]).env(IS_CHILD, "1");
        let output = configure(&mut command).output().unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success() && stdout.contains(FINISHED), "{command:?}\n{stdout}\n{stderr}");
        Printed { stdout, stderr }
    }
}
