//! A launch whose memory lies on the host.

use crate::LaunchFacts;

/// All that a kernel runs on.
#[derive(Clone, Debug)]
pub struct Launch {
    /// The size of the range. It is not zero.
    pub range: [usize; 3],
    /// The size of a group. For an `Item` kernel it is the one that the runtime would like, and its sides must be
    /// powers of two, of at most the tuning's `largest_group`.
    pub group: [usize; 3],
    /// One for each of the module's inputs.
    pub arguments: Vec<Argument>,
}

/// One input, in the device's layout.
#[derive(Clone, Debug)]
pub enum Argument {
    /// The bytes of a value.
    Value(Vec<u8>),
    /// A range of a buffer. Any access outside it is undefined.
    Slice {
        /// The elements of the range.
        bytes: Vec<u8>,
        /// How many they are.
        len: usize,
        /// The bytes of the buffer before them, which decide what is aligned.
        offset: usize,
    },
    /// Local memory of this many elements.
    Local(usize),
}

impl Argument {
    pub(super) fn bytes(&self) -> &[u8] {
        match self {
            Self::Value(bytes) | Self::Slice { bytes, .. } => bytes,
            Self::Local(_) => &[],
        }
    }

    pub(super) fn offset(&self) -> usize {
        if let Self::Slice { offset, .. } = self { *offset } else { 0 }
    }
}

impl LaunchFacts for Launch {
    fn global_size(&self) -> [usize; 3] {
        self.range
    }

    fn local_size(&self) -> [usize; 3] {
        self.group
    }

    fn len(&self, input: usize) -> usize {
        match self.arguments[input] {
            Argument::Value(_) => 1,
            Argument::Slice { len, .. } | Argument::Local(len) => len,
        }
    }

    fn has_offsets(&self) -> bool {
        self.arguments.iter().any(|argument| argument.offset() > 0)
    }

    fn is_aligned(&self, bytes: usize) -> bool {
        self.arguments.iter().all(|argument| argument.offset().is_multiple_of(bytes) || argument.bytes().len() < bytes)
    }

    fn read(&self, input: usize, offset: usize, field: &mut [u8]) {
        field.copy_from_slice(&self.arguments[input].bytes()[offset..][..field.len()]);
    }
}
