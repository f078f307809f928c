//! Instructions that only some devices have. The library has other code for each, which does the same.
//!
//! A *fragment* is a matrix of 16 x 16 that a sub-group holds, with 8 elements in each lane. A factor's elements are
//! packed into *words* of 32 bits, unless they are larger. `cl-lang/src/fragment` says which element lies where.

use super::{Address, Operand, Var};
use crate::Scalar;

/// The rows of a fragment, and its columns.
pub const FRAGMENT_SIDE: usize = 16;
/// The elements of a fragment that one lane holds.
pub const FRAGMENT_SHARE: usize = FRAGMENT_SIDE * FRAGMENT_SIDE / crate::SUB_GROUP_SIZE;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Native {
    pub op: NativeOp,
    /// Present while the statement is an *attempt*, which may do nothing: this `bool` gets whether it did its work. The
    /// pass `attempts` settles that.
    pub done: Option<Var>,
    /// It stores at the first, and loads at the last.
    pub addresses: Vec<Address>,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NativeOp {
    /// Adds a product of fragments to the sums in a private array. The operands are the words of the left factor, and
    /// then those of the right. It follows a [`Barrier::Shuffle`](super::Barrier::Shuffle).
    MultiplyAdd(Factors),
    /// Fills a private array with this lane's words of a factor of 16-bit elements, from a matrix in local memory. The
    /// addresses are the array and the matrix's first element. The operands are the stride, and the fragment's first
    /// column and row.
    LoadFragment(FragmentLayout),
    /// Starts to copy from a read-only slice to local memory, and the copy is complete at a barrier. The operand is the
    /// number of elements. Each instruction moves `piece` bytes, which is 0 in an attempt.
    CopyAsync { piece: usize },
}

/// How a factor lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FragmentLayout {
    pub is_right: bool,
    /// A *line* is a row of a left factor or a column of a right one. This says that the elements of one lie side by side.
    pub by_lines: bool,
    /// An element lies in the column `column ^ row % 8 * 8`.
    pub is_swizzled: bool,
}

/// The type of the elements that a matrix unit multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Factors {
    F16,
    Bf16,
    Tf32,
    I8,
    F64,
}

impl Factors {
    pub(crate) fn per_word(self) -> usize {
        match self {
            Self::I8 => 4,
            Self::F16 | Self::Bf16 => 2,
            Self::Tf32 | Self::F64 => 1,
        }
    }

    /// How many words of one factor a lane holds.
    pub(crate) fn words(self) -> usize {
        FRAGMENT_SHARE / self.per_word()
    }

    pub(crate) fn word_type(self) -> Scalar {
        if self == Self::F64 { Scalar::F64 } else { Scalar::U32 }
    }

    pub(crate) fn sum_type(self) -> Scalar {
        match self {
            Self::F16 | Self::Bf16 | Self::Tf32 => Scalar::F32,
            Self::I8 => Scalar::I32,
            Self::F64 => Scalar::F64,
        }
    }
}
