//! Prints each platform with its devices, marks the default, and says why a device may be missing.

use cl_runtime::prelude::*;
use cl_runtime::{Platform, Result, info};

fn main() -> Result<()> {
    let default = Device::best();
    for platform in Platform::all().chain([Device::host().platform()]) {
        match platform.info::<info::platform::Version>() {
            Ok(version) => println!("{platform}: {version}"),
            Err(_) => println!("{platform}"),
        }
        for device in platform.devices() {
            let mark = if default.as_ref().is_ok_and(|default| *default == device) { '*' } else { ' ' };
            let gibibytes = device.global_memory() as f64 / f64::from(1 << 30);
            println!("  {mark} {device} ({}, {gibibytes:.1} GiB)", device.kind());
        }
    }
    for problem in Platform::diagnose() {
        println!("problem: {problem}");
    }

    // A device knows its platform, so it is all that needs passing around.
    let default = default?;
    println!("* is the default, on the platform {}; CL_RUNTIME_DEVICE chooses another.", default.platform());
    Ok(())
}
