//! What the tests of the feature `mpi-0_8` need.

use crate::install::Software;
use crate::process::is_on_path;
use std::fs;
use std::path::Path;

/// Debian's name for MPICH's compiler wrapper, which holds even where another library is the default.
const DEBIAN_WRAPPER: &str = "mpicc.mpich";

/// Builds against MPICH, and keeps it off the network.
pub fn environment() -> [(&'static str, &'static str); 2] {
    [("MPICC", if is_on_path(DEBIAN_WRAPPER) { DEBIAN_WRAPPER } else { "mpicc" }), ("UCX_TLS", "self,sm")]
}

pub fn missing() -> impl Iterator<Item = Software> {
    [(has_mpich(), Software::Mpich), (has_libclang(), Software::Libclang)]
        .into_iter()
        .filter_map(|(present, software)| (!present).then_some(software))
}

/// Debian has the programs in one package, and the headers in another.
fn has_mpich() -> bool {
    let has_headers = || any_folder_in("/usr/include", |folder| folder.join("mpich/mpi.h").exists());
    is_on_path("mpiexec.hydra") && (!is_on_path(DEBIAN_WRAPPER) || has_headers())
}

/// It needs its own headers too, which are in the folder `clang` beside it.
fn has_libclang() -> bool {
    let is_in = |folder: &Path| ["libclang.so", "libclang.so.1"].iter().any(|name| folder.join(name).exists());
    std::env::var_os("LIBCLANG_PATH").is_some()
        || any_folder_in("/usr", is_in)
        || any_folder_in("/usr/lib", |llvm| is_in(&llvm.join("lib")) && llvm.join("lib/clang").exists())
}

fn any_folder_in(parent: &str, test: impl Fn(&Path) -> bool) -> bool {
    fs::read_dir(parent).into_iter().flatten().flatten().any(|entry| test(&entry.path()))
}
