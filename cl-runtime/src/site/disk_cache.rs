//! Built programs, kept between runs. Whatever goes wrong here costs a rebuild and nothing more.
//!
//! An entry is a checksum, the key's length, the whole key and the binary. Its name is a hash of the key.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;
use std::{env, process};
use twox_hash::XxHash3_128;

const MAX_BYTES: u64 = 256 << 20;

/// The cache deletes only files with this in their names, since the folder may hold others.
const SUFFIX: &str = ".cl-runtime-1";

pub(super) struct DiskCache {
    folder: PathBuf,
    max_bytes: u64,
    /// The user has named the folder, and may rely on it where no other cache lasts.
    pub(super) is_chosen: bool,
}

impl DiskCache {
    /// The cache in the folder that `CL_RUNTIME_CACHE` names, or else in the user's own. None if the variable is `off`.
    pub(super) fn configured() -> Option<Self> {
        let setting = env::var_os("CL_RUNTIME_CACHE").filter(|setting| !setting.is_empty());
        let is_chosen = setting.is_some();
        let folder = match setting {
            Some(setting) if setting == "off" => return None,
            Some(folder) => folder.into(),
            None => dirs::cache_dir()?.join("cl-runtime"),
        };
        Some(Self { folder, max_bytes: MAX_BYTES, is_chosen })
    }

    pub(super) fn load(&self, key: &str) -> Option<Vec<u8>> {
        let path = self.folder.join(name(key));
        // Opening something that is not a file could block.
        fs::metadata(&path).ok().filter(|found| found.is_file() && found.len() <= self.max_bytes)?;
        let entry = fs::read(&path).ok()?;
        let (checksum, contents) = entry.split_first_chunk()?;
        if XxHash3_128::oneshot(contents).to_le_bytes() != *checksum {
            log::debug!("ignoring the damaged cache entry {}", path.display());
            return None;
        }
        let binary = contents.strip_prefix(&header(key)[..])?;
        // The least recently used entries are the first to go.
        let _ = File::options().append(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(binary.to_vec())
    }

    pub(super) fn store(&self, key: &str, binary: &[u8]) {
        if let Err(error) = self.write(key, binary).and_then(|()| self.trim()) {
            log::debug!("cannot write to the cache in {}: {error}", self.folder.display());
        }
    }

    fn write(&self, key: &str, binary: &[u8]) -> io::Result<()> {
        static WRITES: AtomicU64 = AtomicU64::new(0);
        let contents = [&header(key), binary].concat();
        let entry = [&XxHash3_128::oneshot(&contents).to_le_bytes(), &contents[..]].concat();
        let name = name(key);
        let draft = self.folder.join(format!("{name}.{}.{}", process::id(), WRITES.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir_all(&self.folder)?;
        // A rename is atomic, so other processes see the whole entry or none.
        fs::write(&draft, entry)
            .and_then(|()| fs::rename(&draft, self.folder.join(name)))
            .inspect_err(|_| _ = fs::remove_file(&draft))
    }

    /// Keeps the newest entries that fit. Drafts that a killed process left count too, and so go in the end.
    fn trim(&self) -> io::Result<()> {
        let ours = fs::read_dir(&self.folder)?.flatten().filter(|it| it.file_name().to_string_lossy().contains(SUFFIX));
        let describe = |file: fs::DirEntry| {
            let metadata = file.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), file.path()))
        };
        let mut files: Vec<_> = ours.filter_map(describe).collect();
        files.sort_unstable();
        let mut total = 0u64;
        for (_, bytes, path) in files.into_iter().rev() {
            total = total.saturating_add(bytes);
            if total > self.max_bytes {
                // Another process may have got there first.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

fn name(key: &str) -> String {
    format!("{:032x}{SUFFIX}", XxHash3_128::oneshot(key.as_bytes()))
}

fn header(key: &str) -> Vec<u8> {
    [&(key.len() as u64).to_le_bytes(), key.as_bytes()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    fn cache(max_bytes: u64) -> (tempfile::TempDir, DiskCache) {
        let folder = tempfile::tempdir().unwrap();
        let cache = DiskCache { folder: folder.path().into(), max_bytes, is_chosen: true };
        (folder, cache)
    }

    #[test]
    fn any_damage_is_a_miss() {
        let (folder, cache) = cache(1000);
        cache.store("key", b"binary");
        assert_eq!(cache.load("key").unwrap(), b"binary");
        let path = folder.path().join(name("key"));
        let entry = fs::read(&path).unwrap();
        for at in 0..entry.len() {
            let mut flipped = entry.clone();
            flipped[at] ^= 1;
            for damaged in [&flipped[..], &entry[..at]] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(cache.load("key"), None, "byte {at}");
            }
        }
    }

    #[test]
    fn an_entry_under_the_wrong_name_is_a_miss() {
        let (folder, cache) = cache(1000);
        cache.store("key and more", b"binary");
        fs::rename(folder.path().join(name("key and more")), folder.path().join(name("key"))).unwrap();
        assert_eq!(cache.load("key"), None);
    }

    #[test]
    fn the_least_recently_used_entry_goes_and_other_files_stay() {
        let (folder, cache) = cache(300);
        fs::write(folder.path().join("notes"), [0; 1000]).unwrap();
        for (key, seconds) in [("a", 1), ("b", 2)] {
            cache.store(key, &[0; 100]);
            let file = File::options().append(true).open(folder.path().join(name(key))).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
        }
        cache.load("a").unwrap();
        cache.store("c", &[0; 100]);
        assert_eq!(["a", "b", "c"].map(|key| cache.load(key).is_some()), [true, false, true]);
        assert!(folder.path().join("notes").exists());
    }
}
