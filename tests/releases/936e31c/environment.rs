//! Each value of each environment variable.

use super::support::{Child, opencl_device};
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

#[test]
fn cl_runtime_device_chooses_the_device() {
    let child = Child::new(|| {
        match Queue::new() {
            Ok(queue) => {
                let device = queue.device();
                println!("[{:?}] [{}] [{}]", device.kind(), device.name(), device.platform().name());
            }
            Err(Error::NoDevice { available, .. }) => println!("[none] {available:?}"),
            Err(error) => return Err(error),
        }
        Ok(())
    });
    let choice = |value: &str| child.run(|command| command.env("CL_RUNTIME_DEVICE", value)).stdout;

    for (value, kind) in [("gpu", DeviceKind::Gpu), ("cpu", DeviceKind::Cpu), ("accelerator", DeviceKind::Accelerator)]
    {
        let exists = Device::all().any(|device| device.kind() == kind);
        let expected = if exists { format!("[{kind:?}]") } else { "[none]".to_owned() };
        assert!(choice(value).contains(&expected), "{value}");
    }
    assert!(choice("host").contains("[Host]"));

    let device = opencl_device();
    let platform = device.platform();
    for name in [device.name(), platform.name()] {
        assert!(choice(&name[1..]).contains(&format!("[{name}]")), "{name}");
    }
    let refusal = choice("no such device");
    assert!(refusal.contains("[none]") && refusal.contains(device.name()));
    assert!(!choice("").contains("[none]") && !choice("").contains("[Host]"));
}

#[kernel]
fn shift_left(it: Item, from: &[u32], to: &mut [u32]) {
    to[it.global_id(0)] = from[it.global_id(0) + 1];
}

fn shift() -> Result<()> {
    let queue = Queue::builder().device(&opencl_device()).build()?;
    let from = queue.buffer(&[1, 2, 3])?;
    let mut to = queue.zeroed(2)?;
    let mut run = |&items: &usize| queue.parallel_for(items, shift_left(&from, &mut to));
    queue.tune("shift", &[1, 2], &mut run)?;
    run(&2)?;
    assert_eq!(to.to_vec()?, [2, 3]);
    Ok(())
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect()
}

#[test]
fn cl_runtime_cache_places_the_cache() {
    let child = Child::new(|| {
        shift()?;
        Ok(())
    });
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    let run = |configure: &dyn Fn(&mut Command) -> &mut Command| {
        child.run(|command| {
            // The driver's own cache stays in one place, so that it compiles the kernel only once.
            command.env("POCL_CACHE_DIR", home.join("pocl")).env("HOME", home);
            configure(command.env_remove("CL_RUNTIME_CACHE").env_remove("XDG_CACHE_HOME"))
        })
    };

    run(&|command| command.env("CL_RUNTIME_CACHE", "off").current_dir(home));
    assert!(!home.join(".cache/cl-runtime").exists() && !home.join("off").exists());
    run(&|command| command);
    assert!(!files_in(&home.join(".cache/cl-runtime")).is_empty());
    run(&|command| command.env("XDG_CACHE_HOME", home.join("xdg")));
    assert!(!files_in(&home.join("xdg/cl-runtime")).is_empty());

    let chosen = home.join("chosen");
    run(&|command| command.env("CL_RUNTIME_CACHE", &chosen));
    let entries = files_in(&chosen);
    assert!(!entries.is_empty());
    for entry in &entries {
        fs::write(entry, "damaged").unwrap();
    }
    run(&|command| command.env("CL_RUNTIME_CACHE", &chosen));
    // No folder can be made inside a file.
    run(&|command| command.env("CL_RUNTIME_CACHE", entries[0].join("unwritable")));
}

#[test]
fn cl_runtime_optimise_changes_no_result() {
    let child = Child::new(|| {
        shift()?;
        let queue = Queue::new()?;
        let from = queue.zeroed(2)?;
        let mut to = queue.zeroed(2)?;
        let error = queue.parallel_for(2, shift_left(&from, &mut to))?.wait().unwrap_err();
        assert_eq!(error.fault().unwrap().work_item(), [1]);
        Ok(())
    });
    for value in ["0", "gpu"] {
        child.run(|command| command.env("CL_RUNTIME_OPTIMISE", value));
    }
}

#[test]
fn cl_runtime_dump_gets_the_opencl_c() {
    let child = Child::new(|| {
        shift()?;
        Ok(())
    });
    let is_the_program = |text: &str| text.contains("kernel") && text.contains("shift_left");

    let folder = tempfile::tempdir().unwrap();
    child.run(|command| command.env("CL_RUNTIME_DUMP", folder.path()));
    assert!(files_in(folder.path()).iter().any(|file| is_the_program(&fs::read_to_string(file).unwrap())));
    assert!(is_the_program(&child.run(|command| command.env("CL_RUNTIME_DUMP", "-")).stderr));
}
