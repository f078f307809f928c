//! The answers that are more than a number or a string.

use crate::driver::Answer;
use std::fmt;

macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident { $($(#[doc = $about:literal])* $flag:ident = $bit:literal,)* })*) => {$(
        bitflags::bitflags! {
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct $name: u64 {
                $($(#[doc = $about])* const $flag = 1 << $bit;)*
            }
        }

        impl Answer for $name {
            fn parse(bytes: &[u8]) -> Option<Self> {
                u64::parse(bytes).map(Self::from_bits_retain)
            }
        }
    )*};
}

flags! {
    /// The types that a device claims. A simulator may claim them all.
    TypeFlags {
        /// The platform's default device.
        DEFAULT = 0,
        /// A CPU.
        CPU = 1,
        /// A GPU.
        GPU = 2,
        /// A dedicated accelerator.
        ACCELERATOR = 3,
        /// A device that runs only its built-in kernels.
        CUSTOM = 4,
    }

    /// What a device's arithmetic supports at one precision.
    FloatFlags {
        /// Subnormal numbers.
        DENORM = 0,
        /// Infinities and NaNs.
        INF_NAN = 1,
        /// Rounding to the nearest even number.
        ROUND_TO_NEAREST = 2,
        /// Rounding towards zero.
        ROUND_TO_ZERO = 3,
        /// Rounding towards either infinity.
        ROUND_TO_INF = 4,
        /// Fused multiply-add.
        FMA = 5,
        /// Basic operations are done in software.
        SOFT_FLOAT = 6,
        /// Division and square root can be rounded correctly.
        CORRECTLY_ROUNDED_DIVIDE_SQRT = 7,
    }

    /// What a device can run.
    ExecutionFlags {
        /// OpenCL kernels.
        KERNEL = 0,
        /// Host functions.
        NATIVE_KERNEL = 1,
    }

    /// The kinds of command queue that a device offers.
    QueueFlags {
        /// Commands may run out of order.
        OUT_OF_ORDER = 0,
        /// Commands can be timed.
        PROFILING = 1,
    }

    /// The parts of the memory hierarchy along which a device can be partitioned.
    AffinityFlags {
        /// NUMA nodes.
        NUMA = 0,
        /// Level 4 caches.
        L4_CACHE = 1,
        /// Level 3 caches.
        L3_CACHE = 2,
        /// Level 2 caches.
        L2_CACHE = 3,
        /// Level 1 caches.
        L1_CACHE = 4,
        /// The outermost level that can be split.
        NEXT_PARTITIONABLE = 5,
    }

    /// The kinds of shared virtual memory that a device offers.
    SvmFlags {
        /// Buffers that are shared at synchronisation points.
        COARSE_GRAIN_BUFFER = 0,
        /// Buffers that are shared byte by byte.
        FINE_GRAIN_BUFFER = 1,
        /// All host memory is shared.
        FINE_GRAIN_SYSTEM = 2,
        /// Atomics work between host and device.
        ATOMICS = 3,
    }

    /// The orderings and scopes of atomics or fences.
    AtomicFlags {
        /// Relaxed ordering.
        ORDER_RELAXED = 0,
        /// Acquire and release ordering.
        ORDER_ACQ_REL = 1,
        /// Sequentially consistent ordering.
        ORDER_SEQ_CST = 2,
        /// The scope of a work-item.
        SCOPE_WORK_ITEM = 3,
        /// The scope of a work-group.
        SCOPE_WORK_GROUP = 4,
        /// The scope of a device.
        SCOPE_DEVICE = 5,
        /// The scope of all devices.
        SCOPE_ALL_DEVICES = 6,
    }

    /// How far kernels can launch kernels.
    DeviceEnqueueFlags {
        /// They can.
        SUPPORTED = 0,
        /// The default queue on the device can be replaced.
        REPLACEABLE_DEFAULT = 1,
    }
}

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $code:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$about])* $variant,)*
        }

        impl Answer for $name {
            fn parse(bytes: &[u8]) -> Option<Self> {
                match u32::parse(bytes)? {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    )*};
}

choices! {
    /// The cache in front of global memory.
    CacheKind {
        /// There is none.
        None = 0,
        /// It serves reads.
        ReadOnly = 1,
        /// It serves reads and writes.
        ReadWrite = 2,
    }

    /// Where local memory lives.
    LocalMemoryKind {
        /// There is none.
        None = 0,
        /// In storage of its own.
        Dedicated = 1,
        /// In global memory.
        Global = 2,
    }

    /// A way to split a device into sub-devices.
    Partition {
        /// Into parts of one size.
        Equally = 0x1086,
        /// Into parts of given sizes.
        ByCounts = 0x1087,
        /// Along the memory hierarchy.
        ByAffinityDomain = 0x1088,
    }
}

/// Leaves out the terminating zero and vendors' own schemes.
impl Answer for Vec<Partition> {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let codes = Vec::<usize>::parse(bytes)?.into_iter();
        Some(codes.filter_map(|code| Partition::parse(&u32::try_from(code).ok()?.to_ne_bytes())).collect())
    }
}

/// A version of OpenCL, an extension or a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VersionNumber {
    /// The first part.
    pub major: u32,
    /// The second part.
    pub minor: u32,
    /// The third part.
    pub patch: u32,
}

impl Answer for VersionNumber {
    fn parse(bytes: &[u8]) -> Option<Self> {
        u32::parse(bytes).map(|bits| Self { major: bits >> 22, minor: (bits >> 12) & 0x3ff, patch: bits & 0xfff })
    }
}

impl fmt::Display for VersionNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

/// An extension, language or feature, with its version.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NamedVersion {
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: VersionNumber,
}

/// Each entry is a 4-byte version and a 64-byte name.
impl Answer for Vec<NamedVersion> {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let entry = |entry: &[u8]| {
            let (version, name) = entry.split_at_checked(4)?;
            Some(NamedVersion { name: String::parse(name)?, version: VersionNumber::parse(version)? })
        };
        bytes.chunks(68).map(entry).collect()
    }
}
