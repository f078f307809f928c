//! Installing missing system software, or saying how to.

use crate::process::{is_on_path, output_of, run};
use anyhow::{Context, Result, bail};
use std::process::Command;

#[derive(Clone, Copy)]
pub enum Software {
    CpuDriver,
    Oclgrind,
    Mpich,
    Libclang,
    ClBlast,
}

#[derive(Clone, Copy, PartialEq)]
enum PackageManager {
    Apt,
    Dnf,
    Pacman,
    Zypper,
    Apk,
    Brew,
    Conda,
}

impl Software {
    fn name(self) -> &'static str {
        match self {
            Self::CpuDriver => "OpenCL driver for the CPU",
            Self::Oclgrind => "Oclgrind (the OpenCL race detector)",
            Self::Mpich => "MPICH",
            Self::Libclang => "libclang (which the `mpi` crate needs to build)",
            Self::ClBlast => "CLBlast (a peer in the benchmarks)",
        }
    }

    /// The packages that hold this software, or `None` where `manager` has none.
    fn packages(self, manager: PackageManager) -> Option<&'static [&'static str]> {
        use PackageManager::*;
        Some(match (self, manager) {
            (Self::CpuDriver, Apt) => &["pocl-opencl-icd", "ocl-icd-opencl-dev"],
            (Self::CpuDriver, Dnf | Pacman) => &["pocl", "ocl-icd"],
            (Self::CpuDriver, Zypper) => &["pocl", "libOpenCL1"],
            (Self::CpuDriver, Apk) => &["pocl", "opencl-icd-loader"],
            (Self::CpuDriver, Brew | Conda) => &["pocl"],
            (Self::Oclgrind, Apt | Brew | Conda) => &["oclgrind"],
            (Self::Oclgrind, Dnf | Pacman | Zypper | Apk) => return None,
            (Self::Mpich, Apt) => &["mpich", "libmpich-dev"],
            (Self::Mpich, Brew | Conda) => &["mpich"],
            (Self::Libclang, Apt) => &["libclang-dev"],
            (Self::Libclang, Conda) => &["libclang"],
            (Self::Mpich | Self::Libclang, _) => return None,
            (Self::ClBlast, Apt) => &["libclblast-dev"],
            (Self::ClBlast, Pacman | Brew | Conda) => &["clblast"],
            (Self::ClBlast, _) => return None,
        })
    }

    /// The command that installs this software, through conda-forge where `manager` lacks it.
    fn install_command(self, manager: PackageManager) -> String {
        match self.packages(manager) {
            Some(packages) => format!("{} {}", manager.install_command(), packages.join(" ")),
            None => self.install_command(PackageManager::Conda),
        }
    }
}

impl PackageManager {
    fn of_this_system() -> Self {
        let by_program = [
            ("apt-get", Self::Apt),
            ("dnf", Self::Dnf),
            ("pacman", Self::Pacman),
            ("zypper", Self::Zypper),
            ("apk", Self::Apk),
            ("brew", Self::Brew),
        ];
        by_program.into_iter().find(|(program, _)| is_on_path(program)).map_or(Self::Conda, |(_, manager)| manager)
    }

    fn install_command(self) -> &'static str {
        match self {
            Self::Apt => "sudo apt-get install",
            Self::Dnf => "sudo dnf install",
            Self::Pacman => "sudo pacman -S",
            Self::Zypper => "sudo zypper install",
            Self::Apk => "sudo apk add",
            Self::Brew => "brew install",
            Self::Conda => "conda install -c conda-forge",
        }
    }
}

/// Installs `missing` on Debian and its relatives. Elsewhere, fails with the commands that would.
pub fn ensure(missing: impl IntoIterator<Item = Software>) -> Result<()> {
    let missing: Vec<_> = missing.into_iter().collect();
    if missing.is_empty() {
        return Ok(());
    }
    for software in &missing {
        eprintln!("No {} was found.", software.name());
    }
    let manager = PackageManager::of_this_system();
    let advice = advice(&missing, manager);
    if manager != PackageManager::Apt {
        bail!(advice);
    }
    install_with_apt(&missing).context(advice)
}

fn advice(missing: &[Software], manager: PackageManager) -> String {
    let commands: Vec<_> = missing.iter().map(|software| software.install_command(manager)).collect();
    format!("run `{}`, then try again", commands.join(" && "))
}

fn install_with_apt(missing: &[Software]) -> Result<()> {
    let is_root = output_of(Command::new("id").arg("-u"))?.trim() == "0";
    let apt_get = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]);
        command
    };
    // One unreachable source fails the update, although the others may well hold the packages.
    if let Err(error) = run(apt_get().arg("update")) {
        eprintln!("warning: {error:#}");
    }
    let packages = missing.iter().filter_map(|software| software.packages(PackageManager::Apt)).flatten();
    run(apt_get().args(["install", "-y", "--no-install-recommends"]).args(packages))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_falls_back_to_conda_for_what_the_system_lacks() {
        assert_eq!(
            advice(&[Software::CpuDriver, Software::Oclgrind], PackageManager::Pacman),
            "run `sudo pacman -S pocl ocl-icd && conda install -c conda-forge oclgrind`, then try again"
        );
    }
}
