//! Decoding what a `clGet*Info` function wrote.

/// A type that a query can return.
pub trait Answer: Sized {
    /// `None` if the bytes have the wrong size or meaning for this type.
    #[doc(hidden)]
    fn parse(bytes: &[u8]) -> Option<Self>;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Answer for $integer {
            fn parse(bytes: &[u8]) -> Option<Self> {
                bytes.try_into().ok().map(Self::from_ne_bytes)
            }
        }

        impl Answer for Vec<$integer> {
            fn parse(bytes: &[u8]) -> Option<Self> {
                bytes.chunks(size_of::<$integer>()).map(Answer::parse).collect()
            }
        }
    )*};
}

integers!(u32, u64, usize);

impl Answer for bool {
    fn parse(bytes: &[u8]) -> Option<Self> {
        u32::parse(bytes).map(|value| value != 0)
    }
}

impl Answer for [usize; 3] {
    fn parse(bytes: &[u8]) -> Option<Self> {
        Vec::<usize>::parse(bytes)?.first_chunk().copied()
    }
}

impl Answer for String {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let text = bytes.split(|&byte| byte == 0).next()?;
        Some(Self::from_utf8_lossy(text).trim().to_owned())
    }
}

/// Extensions are separated by spaces, and built-in kernels by semicolons.
impl Answer for Vec<String> {
    fn parse(bytes: &[u8]) -> Option<Self> {
        Some(String::parse(bytes)?.split([' ', ';']).filter(|name| !name.is_empty()).map(str::to_owned).collect())
    }
}
