//! Why a device that should be there is not.

use crate::{Device, Platform};
use cl_codegen::Driver;
use std::path::PathBuf;
use std::{env, fmt, fs};

const NVIDIA_DRIVER: &str = "libnvidia-opencl.so.1";

/// Something wrong with the machine's OpenCL installation. It prints with its remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// The library that finds the drivers is not installed.
    NoLoader,
    /// A driver is installed, but the loader has not been told of it.
    #[non_exhaustive]
    UnregisteredDriver {
        /// The driver's library.
        library: String,
    },
    /// A driver is registered, but its library does not load.
    #[non_exhaustive]
    BrokenRegistration {
        /// The `.icd` file.
        file: PathBuf,
        /// The library that it names.
        library: String,
    },
    /// No driver is installed.
    NoDriver,
    /// A driver finds no hardware.
    NoDevices(Platform),
    /// A device cannot run kernels, so it is never chosen.
    #[non_exhaustive]
    UnusableDevice {
        /// The device.
        device: Device,
        /// What it lacks, as the rest of a sentence that starts with its name.
        reason: String,
    },
}

impl Platform {
    /// Looks for reasons why devices may be missing, the likeliest first.
    pub fn diagnose() -> Vec<Problem> {
        let platforms: Vec<_> = Self::all().collect();
        if platforms.is_empty() && cl_loader::is_library_missing() {
            return vec![Problem::NoLoader];
        }
        let mut problems = Vec::new();
        let registered = registrations();
        let nvidia_is_known = platforms.iter().any(|platform| platform.driver() == Driver::Nvidia)
            || registered.iter().any(|(_, library)| library.contains(NVIDIA_DRIVER));
        // Containers often get this library without its registration.
        if !nvidia_is_known && loads(NVIDIA_DRIVER) == Some(true) {
            problems.push(Problem::UnregisteredDriver { library: NVIDIA_DRIVER.into() });
        }
        let broken = registered.into_iter().filter(|(_, library)| loads(library) == Some(false));
        problems.extend(broken.map(|(file, library)| Problem::BrokenRegistration { file, library }));
        if platforms.is_empty() && problems.is_empty() {
            problems.push(Problem::NoDriver);
        }
        problems.extend(platforms.into_iter().filter(|it| it.devices().next().is_none()).map(Problem::NoDevices));
        for device in Device::all() {
            if let Some(obstacle) = device.properties().obstacle {
                problems.push(Problem::UnusableDevice { device, reason: obstacle.to_string() });
            }
        }
        problems
    }
}

/// The `.icd` files that the loader reads, each with the library that it names.
fn registrations() -> Vec<(PathBuf, String)> {
    let folder = env::var_os("OCL_ICD_VENDORS").filter(|folder| !folder.is_empty());
    let files = fs::read_dir(folder.unwrap_or_else(|| "/etc/OpenCL/vendors".into())).into_iter().flatten().flatten();
    let files = files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|it| it == "icd"));
    files.filter_map(|file| fs::read_to_string(&file).ok().map(|library| (file, library.trim().into()))).collect()
}

/// Whether a library loads, if this system lets us tell.
#[cfg(target_os = "linux")]
fn loads(library: &str) -> Option<bool> {
    let name = std::ffi::CString::new(library).ok()?;
    // SAFETY: the name is terminated, and the library is one that the OpenCL loader would open. It stays open, because
    // drivers do not all survive being closed.
    Some(!unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_LOCAL) }.is_null())
}

#[cfg(not(target_os = "linux"))]
fn loads(_library: &str) -> Option<bool> {
    None
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoLoader if cfg!(windows) => {
                f.write_str("OpenCL.dll is not installed (it comes with a GPU's driver)")
            }
            Self::NoLoader => f.write_str(
                "libOpenCL.so.1 is not installed (on Debian it is in ocl-icd-libopencl1, and pocl-opencl-icd adds a \
                 driver for the CPU)",
            ),
            Self::UnregisteredDriver { library } => write!(
                f,
                "the driver {library} is installed but not registered (put its name in a file \
                 /etc/OpenCL/vendors/NAME.icd, or set OCL_ICD_FILENAMES={library})"
            ),
            Self::BrokenRegistration { file, library } => {
                write!(f, "{} names {library}, which does not load (reinstall that driver)", file.display())
            }
            Self::NoDriver => f.write_str(
                "no OpenCL driver was found (install the one for your GPU, or PoCL for the CPU: on Debian, \
                 pocl-opencl-icd)",
            ),
            Self::NoDevices(platform) => {
                write!(f, "the driver {platform} finds no device (check that this user may open the hardware)")
            }
            Self::UnusableDevice { device, reason } => write!(f, "{device} {reason}"),
        }
    }
}
