//! Runs part of a test in processes of its own, and the manual's pages about optional features as doctests.

use std::fmt;
use std::process::{Command, Output, Stdio};

#[cfg(all(doctest, feature = "ecosystem"))]
#[doc = include_str!("../../../docs/ecosystem.md")]
struct Ecosystem;

#[cfg(all(doctest, feature = "mpi"))]
#[doc = include_str!("../../../docs/mpi.md")]
struct Mpi;

const CHILD_VARIABLE: &str = "CL_RUNTIME_TEST_CHILD";
const STARTED: &str = "[child started]";

/// Code that is run by starting the enclosing test again.
pub struct Child {
    test: &'static str,
}

/// How a child ended, and what it printed.
#[allow(missing_docs)]
pub struct Ending {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Child {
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

    /// Runs one process, without `mpiexec`.
    pub fn alone(&self, configure: impl FnOnce(&mut Command) -> &mut Command) -> Ending {
        self.run(configure(&mut Command::new(std::env::current_exe().unwrap())))
    }

    /// Runs so many ranks on this machine, under MPICH. A job that hangs fails the test.
    pub fn as_ranks(&self, ranks: usize, configure: impl FnOnce(&mut Command) -> &mut Command) -> Ending {
        let mut command = Command::new("mpiexec.hydra");
        command.args(["-launcher", "fork", "-hosts", "localhost", "-iface", "lo", "-n", &ranks.to_string()]);
        let ending = self.run(configure(command.arg(std::env::current_exe().unwrap()).env("MPIEXEC_TIMEOUT", "180")));
        assert!(!ending.to_string().to_lowercase().contains("timed out"), "{ending}");
        ending
    }

    fn run(&self, command: &mut Command) -> Ending {
        command.args(["--exact", self.test, "--nocapture", "--quiet"]).env(CHILD_VARIABLE, "1");
        // Shared memory alone, so that MPI stays off the network.
        command.env("UCX_TLS", "self,sm").env_remove("RUST_BACKTRACE").stdin(Stdio::null());
        let Output { status, stdout, stderr } = command.output().expect("`cargo xtask setup` installs MPICH");
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let ending = Ending { success: status.success(), stdout, stderr };
        assert!(ending.stdout.contains(STARTED), "{ending}");
        ending
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "success: {}\n{}\n{}", self.success, self.stdout, self.stderr)
    }
}
