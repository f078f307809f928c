//! The communicator of a job: who may use it and when, and the calls that all ranks make together.

use super::USER_TAG;
use super::messages::Outgoing;
use crate::reduce::Operation;
use crate::sync::lock;
use crate::{AtomicNumber, Error, Result};
use rsmpi::Threading;
use rsmpi::collective::{CommunicatorCollectives, SystemOperation, UnsafeUserOperation};
use rsmpi::datatype::{DynBuffer, DynBufferMut, Equivalence};
use rsmpi::topology::{Communicator, SimpleCommunicator};
use std::ffi::{c_int, c_void};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::{any, fmt};

/// The highest tag that every MPI library allows.
const MAX_TAG: i32 = 32767;

/// MPI counts in `int`, so long messages go in pieces of this size.
pub(super) const PIECE_BYTES: usize = 16 << 20;

pub(super) const ONE_THREAD: &str = "MPI was started for one thread; ask for `Threading::Serialized`";

pub(in crate::distributed) struct Link {
    pub(super) rank: usize,
    pub(super) size: usize,
    /// The one thread that may call MPI, if the user started it without support for more.
    only_thread: Option<ThreadId>,
    /// `None` once the job is over.
    session: Mutex<Option<Session>>,
}

pub(super) struct Session {
    /// A duplicate, so that our messages never meet the user's.
    pub(super) communicator: SimpleCommunicator,
    pub(super) outgoing: Vec<Outgoing>,
    /// Messages sent less messages received, which over all ranks must come to zero.
    pub(super) balance: i64,
    last_tag: i32,
    failure: Option<Error>,
}

// SAFETY: MPI's handles belong to no thread, and `Link::with` keeps to the level of threading that MPI was started with.
unsafe impl Send for Session {}

/// The calls that every rank must make, in the same order.
#[derive(Clone, Copy)]
pub(super) enum Collective {
    Partition,
    Buffer,
    Gather,
    Reduce,
    End,
}

impl Collective {
    fn describe(self, [first, second, third]: [usize; 3]) -> String {
        match self {
            Self::Partition => format!("makes a partition of {first} rows"),
            Self::Buffer => format!("makes a buffer of width {first}, halo {second} and elements of {third} bytes"),
            Self::Gather => "gathers a buffer".into(),
            Self::Reduce => format!("reduces {first} elements by one operation and type"),
            Self::End => "has finished".into(),
        }
    }
}

impl Link {
    pub(super) fn new(world: &SimpleCommunicator) -> Self {
        let communicator = world.duplicate();
        let session = Session { communicator, outgoing: Vec::new(), balance: 0, last_tag: USER_TAG, failure: None };
        Self {
            rank: world.rank() as usize,
            size: world.size() as usize,
            only_thread: (rsmpi::environment::threading_support() < Threading::Serialized)
                .then(|| thread::current().id()),
            session: Mutex::new(Some(session)),
        }
    }

    /// Lends the session. A failure is kept, because other ranks may now wait for what this one left undone.
    pub(super) fn with<R>(&self, call: impl FnOnce(&mut Session) -> Result<R>) -> Result<R> {
        let mut session = lock(&self.session);
        let session = session.as_mut().ok_or(Error::unsupported("the MPI job is over"))?;
        session.failure.clone().map_or(Ok(()), Err)?;
        let outcome = if self.only_thread.is_some_and(|only| only != thread::current().id()) {
            Err(Error::unsupported(ONE_THREAD))
        } else {
            call(session)
        };
        outcome.inspect_err(|error| session.failure = Some(error.clone()))
    }

    /// Checks that all ranks make the same split buffer, and returns the tag for its messages.
    pub(in crate::distributed) fn open_buffer(&self, width: usize, halo: usize, element_size: usize) -> Result<i32> {
        self.with(|session| {
            session.agree(Collective::Buffer, [width, halo, element_size])?;
            session.last_tag = session.last_tag % MAX_TAG + 1;
            Ok(session.last_tag)
        })
    }

    /// Waits for the other ranks, and frees what MPI holds.
    pub(super) fn close(&self) -> Result<()> {
        self.with(|session| {
            session.agree(Collective::End, [0; 3])?;
            let mut unreceived = 0i64;
            session.communicator.all_reduce_into(&session.balance, &mut unreceived, SystemOperation::sum());
            if unreceived != 0 {
                let problem = format!("all ranks have finished, but {unreceived} of their messages were not received");
                return Err(Error::Communication { problem });
            }
            session.outgoing.drain(..).for_each(Outgoing::wait);
            Ok(())
        })?;
        *lock(&self.session) = None;
        Ok(())
    }
}

impl Session {
    /// Fails on every rank unless all have come to the same call, with the same arguments.
    pub(super) fn agree(&mut self, call: Collective, arguments: [usize; 3]) -> Result<()> {
        let [a, b, c] = arguments;
        // A bit that differs between ranks is set both in the union of the words and in that of their complements.
        let words = [call as usize, a, b, c].map(|word| [word as u64, !(word as u64)]);
        let mut unions = [[0u64; 2]; 4];
        self.communicator.all_reduce_into(
            words.as_flattened(),
            unions.as_flattened_mut(),
            SystemOperation::bitwise_or(),
        );
        if unions == words {
            return Ok(());
        }
        let problem = format!("this rank {}, but another does something else", call.describe(arguments));
        Err(Error::Communication { problem })
    }

    pub(super) fn all_gather(&mut self, own: usize) -> Vec<usize> {
        let mut all = vec![0; self.communicator.size() as usize];
        self.communicator.all_gather_into(&own, &mut all[..]);
        all
    }

    /// The operation is ours, since MPI's own leave NaN and overflow unspecified.
    pub(super) fn all_reduce<Op: Operation, T: AtomicNumber>(&mut self, values: &[T]) -> Result<Vec<T>> {
        let mut kind = DefaultHasher::new();
        any::type_name::<(Op, T)>().hash(&mut kind);
        self.agree(Collective::Reduce, [values.len(), kind.finish() as usize, 0])?;
        let datatype = if size_of::<T>() == 4 { u32::equivalent_datatype() } else { u64::equivalent_datatype() };
        // SAFETY: the function neither unwinds nor calls MPI, and below it is applied only to values of type `T`.
        let operation = unsafe { UnsafeUserOperation::associative(combine::<Op, T>) };
        let mut results = crate::fallible::try_filled(values.len(), Op::identity::<T>())?;
        let piece = PIECE_BYTES / size_of::<T>();
        for (from, to) in values.chunks(piece).zip(results.chunks_mut(piece)) {
            let count = from.len() as c_int;
            // SAFETY: both hold `count` numbers of the size of `datatype`, for which any bits are valid.
            let (from, mut to) = unsafe {
                (
                    DynBuffer::from_raw(from.as_ptr(), count, datatype),
                    DynBufferMut::from_raw(to.as_mut_ptr(), count, datatype),
                )
            };
            self.communicator.all_reduce_into(&from, &mut to, &operation);
        }
        Ok(results)
    }
}

/// # Safety
///
/// `from` and `into` each point to `*count` values of type `T`.
unsafe extern "C" fn combine<Op: Operation, T: AtomicNumber>(
    from: *mut c_void,
    into: *mut c_void,
    count: *mut c_int,
    _: *mut rsmpi::ffi::MPI_Datatype,
) {
    // SAFETY: the caller vouches for the values, though not for their alignment.
    unsafe {
        for index in 0..*count as usize {
            let (from, into) = (from.cast::<T>().add(index), into.cast::<T>().add(index));
            into.write_unaligned(Op::apply(from.read_unaligned(), into.read_unaligned()));
        }
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link").field("rank", &self.rank).field("size", &self.size).finish_non_exhaustive()
    }
}
