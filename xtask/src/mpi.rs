//! What the tests of the feature `mpi-0_8` need.

use crate::install::Software;
use crate::process::is_on_path;
use std::fs;
use std::path::Path;

/// Builds against MPICH even where another library is the default, and keeps it off the network.
pub const ENVIRONMENT: [(&str, &str); 2] = [("MPICC", "mpicc.mpich"), ("UCX_TLS", "self,sm")];

pub fn missing() -> impl Iterator<Item = Software> {
    let has_mpich = is_on_path("mpiexec.mpich") && is_on_path("mpicc.mpich") && has_mpich_headers();
    [(has_mpich, Software::Mpich), (has_libclang(), Software::Libclang)]
        .into_iter()
        .filter_map(|(present, software)| (!present).then_some(software))
}

/// Debian has the compiler wrapper in one package, and the headers in another.
fn has_mpich_headers() -> bool {
    any_folder_in("/usr/include", |folder| folder.join("mpich/mpi.h").exists())
}

fn has_libclang() -> bool {
    std::env::var_os("LIBCLANG_PATH").is_some()
        || any_folder_in("/usr/lib", |folder| {
            folder.join("lib/libclang.so.1").exists() && folder.join("lib/clang").exists()
        })
}

fn any_folder_in(parent: &str, test: impl Fn(&Path) -> bool) -> bool {
    fs::read_dir(parent).into_iter().flatten().flatten().any(|entry| test(&entry.path()))
}
