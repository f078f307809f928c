//! What the compiler hands to the runtime.

use crate::SubGroupDialect;
use crate::message::{Site, SiteKind};
use crate::syntax::Stream;
use std::sync::Arc;

/// The `u64` words of a fault record.
pub const FAULT_WORDS: usize = 16;

/// A record starts with its site's number plus one, and the work-item. The values follow.
pub(crate) const REPORT_HEADER: usize = 4;
pub(crate) const REPORT_VALUES: usize = FAULT_WORDS - REPORT_HEADER;

/// The `u64` words of the buffer that `println!` writes to.
pub const LOG_WORDS: usize = 1 << 17;

/// OpenCL C, with what it takes to launch it.
#[derive(Debug)]
pub struct Program {
    /// The source.
    pub source: String,
    /// The name of the `kernel` function.
    pub entry: String,
    /// The options to build it with.
    pub options: String,
    /// The kernel's arguments, in order.
    pub arguments: Vec<Argument>,
    /// The bytes that all of them take.
    pub parameter_bytes: usize,
    /// The contents of each [`Argument::Table`].
    pub tables: Vec<Vec<u8>>,
    /// Bytes of local memory that the source declares, apart from [`Argument::Local`].
    pub local_bytes: usize,
    /// Bytes of private arrays for each work-item.
    pub private_bytes: usize,
    /// Bytes of the variables that each work-item keeps across barriers.
    pub kept_bytes: usize,
    /// Whether it has a loop, so that an item may take any time.
    pub loops: bool,
    /// Whether its work-items wait for each other.
    pub has_barriers: bool,
    /// How deeply its branches nest, if each early exit counts as one around all that follows it.
    pub branch_depth: usize,
    /// Whether it needs `cl_khr_fp64`.
    pub uses_f64: bool,
    /// The dialect in which it uses the device's own sub-groups, if it does.
    pub sub_groups: Option<SubGroupDialect>,
    /// Whether its items are the lanes of vectors.
    pub is_vector_code: bool,
    /// How its work-items stand for the launch's items.
    pub mapping: Mapping,
    pub(crate) sites: Arc<[Site]>,
}

/// What a launch must keep to, for a program to mean what its source does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mapping {
    /// The only size of group that it can run in, if there is one.
    pub group_size: Option<[usize; 3]>,
    /// Its items end at very different times, so small and compact groups suit it.
    pub has_uneven_items: bool,
    /// Its neighbours along dimension 1 are neighbours in some slice, so square groups suit it.
    pub transposes: bool,
    /// How many items each work-item runs, along each dimension, if it runs several.
    pub(crate) merged: Option<[usize; 3]>,
    /// The dimensions along which the groups of an `Item` kernel must divide its range.
    pub(crate) whole_groups: [bool; 3],
    /// The first three values of each report are the ids of its item.
    pub(crate) reports_name_items: bool,
}

impl Mapping {
    /// Shrinks the group of an `Item` kernel until the program can run in it. Its sides must be powers of two.
    pub fn fit_group(&self, range: [usize; 3], mut group: [usize; 3]) -> [usize; 3] {
        for axis in (0..3).filter(|axis| self.whole_groups[*axis]) {
            group[axis] = group[axis].min(1 << range[axis].trailing_zeros());
        }
        group
    }

    /// The work-items to launch for a range of items, in whole groups.
    pub fn work_items(&self, range: [usize; 3], group: [usize; 3]) -> [usize; 3] {
        let merged = self.merged.unwrap_or([1; 3]);
        std::array::from_fn(|axis| range[axis].div_ceil(merged[axis]).next_multiple_of(group[axis]))
    }

    /// The items that a group of work-items runs.
    pub fn items_in_group(&self, group: [usize; 3]) -> [usize; 3] {
        let merged = self.merged.unwrap_or([1; 3]);
        std::array::from_fn(|axis| group[axis] * merged[axis])
    }
}

/// An argument of the OpenCL kernel. The numbers index [`Module::inputs`](crate::Module::inputs).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Argument {
    /// The bytes of a value.
    Value(usize),
    /// A buffer that holds the bytes of a value too large to pass directly.
    ValueBuffer(usize),
    /// The buffer of a slice or single element; null if it has no bytes.
    Memory(usize),
    /// Where the range starts in that buffer, in elements, as a `u64`.
    Offset(usize),
    /// The elements in a slice or in local memory, as a `u64`.
    Len(usize),
    /// Local memory sized at launch. Pass at least one byte.
    Local(usize),
    /// Local memory that no input stands for.
    Scratch {
        /// Its size.
        bytes: usize,
        /// Whether that size is for each item of the group.
        per_item: bool,
    },
    /// A buffer that holds this one of [`Program::tables`], for which the device's constant memory has no room.
    Table(usize),
    /// The size of an `Item` kernel's range in one dimension, as a `u64`. The kernel skips items beyond it, so the
    /// runtime may round the global size up to whole groups.
    Extent(usize),
    /// A buffer of `u64` words that holds this launch's zeroed fault record. Absent if the kernel cannot fault.
    Faults,
    /// The word at which that record starts, as a `u32`.
    FaultOffset,
    /// A buffer of [`LOG_WORDS`] words whose first is zero. Absent if the kernel does not print.
    Log,
}

/// A panic on the device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Rust's message, with the values.
    pub message: String,
    /// The source file.
    pub file: &'static str,
    /// The line in it.
    pub line: u32,
    /// The global id of the work-item.
    pub item: [u64; 3],
}

/// Text that a kernel printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    /// The text, with its line break if it has one.
    pub text: String,
    /// Whether it belongs on standard error.
    pub stderr: bool,
}

impl Program {
    /// Reads a fault record. Its first word is zero if the kernel did not fault.
    pub fn fault(&self, record: &[u64; FAULT_WORDS]) -> Option<Fault> {
        let (site, message) = self.read(record)?;
        Some(Fault { message, file: site.file, line: site.line, item: [record[1], record[2], record[3]] })
    }

    /// Reads the log buffer: a count, then records like those of faults.
    pub fn printed(&self, log: &[u64]) -> Vec<Printed> {
        let count = log.first().map_or(0, |word| counter(*word));
        let records = log.chunks_exact(FAULT_WORDS).skip(1);
        let room = records.len();
        let lines = records.take(count).filter_map(|record| self.read(record));
        let mut printed: Vec<_> =
            lines.map(|(site, text)| Printed { text, stderr: site.kind == SiteKind::Print(Stream::Stderr) }).collect();
        if count > room {
            printed.push(Printed { text: format!("(a launch prints at most {room} times)\n"), stderr: true });
        }
        printed
    }

    fn read(&self, record: &[u64]) -> Option<(&Site, String)> {
        let site = self.sites.get(counter(record[0]).checked_sub(1)?)?;
        Some((site, site.render(&record[REPORT_HEADER..])))
    }
}

/// The device updates one half of the word, and its byte order decides which.
fn counter(word: u64) -> usize {
    (word as u32 | (word >> 32) as u32) as usize
}
