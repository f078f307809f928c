//! Starting, exiting, and the environment.

use crate::kernels::*;
use crate::support::*;
use cl_runtime::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Barrier;

fn run_a_kernel(queue: &Queue) {
    let mut out = queue.zeroed(8).unwrap();
    queue.parallel_for(8, fill(5, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [5; 8]);
}

/// Prints what the runtime logs.
struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        println!("{}", record.args());
    }

    fn flush(&self) {}
}

fn print_the_log() {
    log::set_logger(&Logger).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect()
}

#[test]
fn threads_start_together_and_build_a_program_once() {
    let scenario = Scenario::new(|| {
        print_the_log();
        let start = Barrier::new(8);
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    start.wait();
                    run_a_kernel(&opencl_queue());
                });
            }
        });
    });
    for _ in 0..3 {
        let (log, _) = scenario.run(|command| command.env("CL_RUNTIME_CACHE", "off"));
        assert_eq!((log.matches("built `").count(), log.matches("launching `fill`").count()), (1, 8), "{log}");
    }
}

/// An empty cache makes PoCL compile on its worker threads, which is when an exit can catch it out.
fn with_cold_caches(scenario: &Scenario) {
    let cache = tempfile::tempdir().unwrap();
    scenario.run(|command| command.env("POCL_CACHE_DIR", cache.path()).env("CL_RUNTIME_CACHE", "off"));
}

#[test]
fn a_process_may_exit_with_work_pending() {
    with_cold_caches(&Scenario::new(|| {
        let queue = opencl_queue();
        let (source, mut out) = (queue.zeroed(4).unwrap(), queue.zeroed(4).unwrap());
        for _ in 0..5 {
            queue.parallel_for(4, slow_copy(rounds(&queue), &source, &mut out)).unwrap();
        }
        std::process::exit(0);
    }));
}

#[test]
fn a_process_may_exit_while_another_thread_launches() {
    with_cold_caches(&Scenario::new(|| {
        let (launched, first_launch) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let queue = opencl_queue();
            let (source, mut out) = (queue.zeroed(4).unwrap(), queue.zeroed(4).unwrap());
            while queue.parallel_for(4, add(0, &mut out)).is_ok() {
                let _ = launched.send(());
                let _ = queue.parallel_for(4, copy(&source, &mut out));
            }
        });
        first_launch.recv().unwrap();
    }));
}

/// It has the C of `slow_copy`, so PoCL takes the two for one program.
mod twin {
    use cl_runtime::prelude::*;

    #[kernel]
    pub fn slow_copy(it: Item, rounds: u32, from: &[u32], to: &mut [u32]) {
        let mut state = 1u32;
        for _ in 0..rounds {
            state ^= state << 13;
            state ^= state >> 17;
            state ^= state << 5;
        }
        if state != 0 {
            let i = it.global_id(0);
            to[i] = from[i];
        }
    }
}

#[test]
fn a_process_may_exit_while_threads_launch_and_build_one_program() {
    with_cold_caches(&Scenario::new(|| {
        let launch = |queue: &Queue, rounds: u32, as_twin: bool| -> cl_runtime::Result<()> {
            let (source, mut out) = (queue.zeroed(1)?, queue.zeroed(1)?);
            let kernel = if as_twin { twin::slow_copy } else { slow_copy };
            queue.parallel_for(1, kernel(rounds, &source, &mut out)).map(drop)
        };
        let queue = opencl_queue();
        launch(&queue, 1, false).unwrap();
        launch(&queue, 1000 * rounds(&queue), false).unwrap();
        for (as_twin, milliseconds) in [(false, 100), (true, 900)] {
            std::thread::spawn(move || launch(&opencl_queue(), 1, as_twin));
            std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        }
        std::process::exit(0);
    }));
}

#[test]
#[cfg(unix)]
fn a_forked_child_gets_an_error_and_keeps_the_host_executor() {
    let scenario = Scenario::new(|| {
        let inherited = opencl_queue();
        run_a_kernel(&inherited);
        // SAFETY: no other thread of the test holds a lock, and the child ends in `_exit` or by its alarm.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                libc::alarm(20);
                refused(inherited.zeroed::<u32>(4), &["was forked"]);
                refused(Queue::builder().device(inherited.device()).build(), &["was forked"]);
                drop(inherited);
                run_a_kernel(&Queue::host());
                println!("the child got through");
                libc::_exit(0);
            }
            libc::waitpid(child, &mut 0, 0);
        }
        run_a_kernel(&inherited);
    });
    let (output, errors) = scenario.run(|command| command);
    assert!(output.contains("the child got through"), "{errors}");
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_address_space_is_an_error() {
    let scenario = Scenario::new(|| {
        let queue = Queue::builder().device(&Device::select(DeviceKind::Cpu).unwrap()).build().unwrap();
        run_a_kernel(&queue);
        let statistics = fs::read_to_string("/proc/self/statm").unwrap();
        let pages: u64 = statistics.split(' ').next().unwrap().parse().unwrap();
        // SAFETY: `sysconf` has no preconditions, and `setrlimit` only reads the limit.
        unsafe {
            let bytes = pages * libc::sysconf(libc::_SC_PAGESIZE) as u64 + (200 << 20);
            assert_eq!(libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes }), 0);
        }
        refused(queue.zeroed::<u8>(400 << 20).and_then(|buffer| buffer.get(0)), &["drop some buffers"]);
        run_a_kernel(&queue);
    });
    scenario.run(on_a_real_driver);
}

fn without_drivers<'a>(command: &'a mut Command, vendors: &Path) -> &'a mut Command {
    command.env_remove("LD_PRELOAD").env_remove("OCL_ICD_FILENAMES").env("OCL_ICD_VENDORS", vendors)
}

#[test]
fn without_a_driver_kernels_run_on_the_host_with_one_warning() {
    let scenario = Scenario::new(|| {
        for queue in [queue(), queue()] {
            assert!(queue.device().is_host());
            run_a_kernel(&queue);
        }
        assert_eq!(Device::all().count(), 0);
        println!("{:?}", Device::select(DeviceKind::Cpu).unwrap_err());
    });
    let vendors = tempfile::tempdir().unwrap();
    fs::write(vendors.path().join("gone.icd"), "libgone.so\n").unwrap();
    let (error, warnings) = scenario.run(|it| without_drivers(it, vendors.path()).env("CL_RUNTIME_DEVICE", ""));
    assert_eq!(warnings.matches("warning:").count(), 1, "{warnings}");
    // Other systems do not list their drivers in files.
    assert_eq!(error.contains("gone.icd names libgone.so"), cfg!(target_os = "linux"), "{error}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_starts_without_the_opencl_library() {
    let scenario = Scenario::new(|| run_a_kernel(&queue()));
    // The dynamic linker gives up at a library that it finds and cannot read.
    let libraries = tempfile::tempdir().unwrap();
    for name in ["libOpenCL.so", "libOpenCL.so.1"] {
        fs::write(libraries.path().join(name), "").unwrap();
    }
    // The program may need the rest of the path for other libraries, such as MPI's.
    let rest = std::env::var("LD_LIBRARY_PATH").unwrap_or_default();
    let path = format!("{}:{rest}", libraries.path().display());
    let (_, warning) =
        scenario.run(|it| it.env_remove("LD_PRELOAD").env_remove("CL_RUNTIME_DEVICE").env("LD_LIBRARY_PATH", path));
    assert!(warning.contains("libOpenCL.so.1 is not installed"), "{warning}");
}

#[test]
fn the_variable_chooses_the_device() {
    let scenario = Scenario::new(|| match Queue::new() {
        Ok(queue) => println!("chose {}", queue.device()),
        Err(error) => println!("{error}"),
    });
    let choose = |setting: &str| scenario.run(|command| command.env("CL_RUNTIME_DEVICE", setting)).0;
    let device = opencl_device();
    assert!(choose("HOST").contains("chose host executor"));
    assert!(choose(&device.name()[1..].to_uppercase()).contains(&format!("chose {device}")));
    assert!(!choose("").contains("host executor"));
    let error = choose("abacus");
    assert!(["CL_RUNTIME_DEVICE=abacus", device.name(), "(host)"].iter().all(|it| error.contains(it)), "{error}");
}

#[test]
fn a_bad_disk_cache_costs_only_a_rebuild() {
    let scenario = Scenario::new(|| {
        print_the_log();
        run_a_kernel(&opencl_queue());
    });
    let rebuilds = |cache: &Path| {
        let (log, _) = scenario.run(|command| command.env("CL_RUNTIME_CACHE", cache));
        assert_ne!(log.contains("built `"), log.contains("from the disk cache"), "{log}");
        log.contains("built `")
    };
    let cache = tempfile::tempdir().unwrap();
    assert_eq!([rebuilds(cache.path()), rebuilds(cache.path())], [true, false]);

    let [entry] = &files_in(cache.path())[..] else { panic!("expected one entry") };
    let bytes = fs::read(entry).unwrap();
    fs::write(entry, &bytes[..bytes.len() - 100]).unwrap();
    assert_eq!([rebuilds(cache.path()), rebuilds(cache.path())], [true, false]);

    // Nothing can be made below a file.
    assert!(rebuilds(&entry.join("cache")));
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_program_is_left_to_pocls_cache_unless_that_is_off_or_a_folder_is_named() {
    #[kernel]
    fn scramble(it: Item, out: &mut [u32]) {
        for _ in 0..8 {
            for step in 1..=8 {
                out[it.global_id(0)] = out[it.global_id(0)].wrapping_mul(2 * step + 1).rotate_left(step);
            }
        }
    }

    let scenario = Scenario::new(|| {
        let queue = opencl_queue();
        queue.parallel_for(1, scramble(&mut queue.zeroed(1).unwrap())).unwrap().wait().unwrap();
    });
    let is_stored = |variable: &str, value: &dyn Fn(&Path) -> std::ffi::OsString| {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("cl-runtime");
        scenario.run(|command| {
            command.env_remove("CL_RUNTIME_CACHE").env("XDG_CACHE_HOME", home.path()).env(variable, value(&folder))
        });
        folder.exists()
    };
    let is_pocl = opencl_queue().device().platform().name().contains("Portable Computing");
    assert_eq!(is_stored("POCL_KERNEL_CACHE", &|_| "1".into()), !is_pocl);
    assert!(is_stored("POCL_KERNEL_CACHE", &|_| "0".into()));
    assert!(is_stored("CL_RUNTIME_CACHE", &|folder| folder.into()));
}

#[test]
fn the_source_can_be_dumped() {
    let scenario = Scenario::new(|| run_a_kernel(&opencl_queue()));
    let folder = tempfile::tempdir().unwrap();
    scenario.run(|command| command.env("CL_RUNTIME_DUMP", folder.path()));
    let [file] = &files_in(folder.path())[..] else { panic!("expected one file") };
    let source = fs::read_to_string(file).unwrap();
    assert!(source.contains("fill") && source.contains("-cl-std=CL1.2"), "{source}");
    assert_eq!(scenario.run(|command| command.env("CL_RUNTIME_DUMP", "-")).1, source);
}

#[test]
fn the_ir_can_be_dumped_after_each_pass() {
    let scenario = Scenario::new(|| run_a_kernel(&opencl_queue()));
    let folder = tempfile::tempdir().unwrap();
    scenario.run(|command| command.env("CL_RUNTIME_DUMP_IR", folder.path()));
    let [file] = &files_in(folder.path())[..] else { panic!("expected one file") };
    let trace = fs::read_to_string(file).unwrap();
    let (before, after) = trace.split_once("// After specialise:\n").unwrap();
    assert!(before.starts_with("// After lower:\nfn fill(") && before.contains("fault("), "{trace}");
    assert!(after.contains("// After items:\n") && !after.contains("fault("), "{trace}");
}

#[test]
fn a_device_can_be_tuned_as_another() {
    let scenario = Scenario::new(|| {
        let devices = [opencl_queue().device().clone(), Device::host()];
        println!("{:?}", devices.map(|device| device.preferences().parallelism));
    });
    for (tuning, expected) in
        [("gpu", "[WorkItems, Serial]"), ("nvidia", "[WorkItems, Serial]"), ("cpu", "[Vectors, Serial]")]
    {
        let (printed, _) = scenario.run(|command| command.env("CL_RUNTIME_OPTIMISE", tuning));
        assert!(printed.contains(expected), "{tuning}: {printed}");
    }
}

#[kernel]
fn add_quads(it: Item, x: &[f32], y: &mut [f32]) {
    for j in 0..4 {
        y[4 * it.global_id(0) + j] += x[4 * it.global_id(0) + j];
    }
}

#[test]
fn a_gpu_gets_wide_accesses_of_aligned_slices() {
    let scenario = Scenario::new(|| {
        let queue = opencl_queue();
        let (x, mut y) = (queue.filled(12, 1.5).unwrap(), queue.zeroed(8).unwrap());
        for start in [4, 1] {
            queue.parallel_for(2, add_quads(&x.slice(start..).unwrap(), &mut y)).unwrap();
        }
        assert_eq!(y.to_vec().unwrap(), [3.0; 8]);
    });
    let (_, sources) = scenario.run(|command| command.env("CL_RUNTIME_DUMP", "-").env("CL_RUNTIME_OPTIMISE", "gpu"));
    let wide_accesses = sources.split("kernel void").skip(1).map(|source| source.matches("float4*").count());
    assert_eq!(Vec::from_iter(wide_accesses), [3, 0], "{sources}");
}

#[kernel]
fn greet(it: Item, name: u32) {
    if it.global_id(0) == 2 {
        println!("hello from {name}");
        eprintln!("{name} complains");
    }
}

#[test]
fn a_kernel_prints_before_its_launch_returns() {
    let scenario = Scenario::new(|| {
        for name in [7, 8] {
            queue().parallel_for(4, greet(name)).unwrap();
            println!("returned");
        }
    });
    let (stdout, stderr) = scenario.run(|command| command);
    assert!(stdout.contains("hello from 7\nreturned\nhello from 8\nreturned\n"), "{stdout}");
    assert_eq!(stderr, "7 complains\n8 complains\n");
}

#[test]
fn a_panic_on_the_host_executor_is_quiet_unless_a_backtrace_is_wanted() {
    let scenario = Scenario::new(|| {
        let queue = Queue::host();
        queue.parallel_for(1, fill(1, &mut queue.zeroed(0).unwrap())).unwrap();
        refused(queue.finish(), &["kernels.rs"]);
        std::panic::catch_unwind(|| panic!("not in a kernel")).unwrap_err();
    });
    let (_, quiet) = scenario.run(|command| command);
    assert!(quiet.contains("not in a kernel") && !quiet.contains("out of bounds"), "{quiet}");
    let (_, loud) = scenario.run(|command| command.env("RUST_BACKTRACE", "1"));
    assert!(loud.contains("out of bounds") && loud.matches("stack backtrace").count() == 2, "{loud}");
}
