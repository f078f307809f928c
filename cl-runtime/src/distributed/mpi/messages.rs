//! Messages from one rank to another.
//!
//! A message is some full pieces and then a shorter one, which may be empty. So the receiver can tell its length.

use super::link::{PIECE_BYTES, Session};
use crate::fallible::try_with_capacity;
use crate::{Error, Plain, Result};
use rsmpi::datatype::{DynBuffer, DynBufferMut, Equivalence};
use rsmpi::point_to_point::{Destination, Source};
use rsmpi::request::{Request, StaticScope};
use rsmpi::topology::Communicator;
use rsmpi::{Count, Rank, Tag};
use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

/// A piece on its way, and the memory that MPI reads it from.
pub(super) struct Outgoing {
    request: Request<'static, ()>,
    tag: Tag,
    values: Arc<dyn Any + Send + Sync>,
}

impl Outgoing {
    pub(super) fn wait(self) {
        self.request.wait_without_status();
    }

    fn unless_done(self) -> Option<Self> {
        let Self { request, tag, values } = self;
        request.test().err().map(|request| Self { request, tag, values })
    }
}

fn pieces(bytes: usize) -> impl Iterator<Item = Range<usize>> {
    (0..=bytes).step_by(PIECE_BYTES).map(move |start| start..bytes.min(start + PIECE_BYTES))
}

impl Session {
    /// Starts to send. Later calls free the values, once they have gone.
    pub(super) fn send<T: Plain>(&mut self, values: Vec<T>, to: usize, tag: Tag) {
        self.outgoing = self.outgoing.drain(..).filter_map(Outgoing::unless_done).collect();
        let (receiver, values) = (self.communicator.process_at_rank(to as Rank), Arc::new(values));
        for piece in pieces(size_of_val(&values[..])) {
            // SAFETY: the piece lies within the values, which stay alive and unchanged beside the request.
            let request = unsafe {
                let start = values.as_ptr().cast::<u8>().add(piece.start);
                let bytes = DynBuffer::from_raw(start, piece.len() as Count, u8::equivalent_datatype());
                let raw =
                    rsmpi::request::scope(|scope| receiver.immediate_send_with_tag(scope, &bytes, tag).into_raw().0);
                Request::from_raw(raw, &(), StaticScope)
            };
            self.outgoing.push(Outgoing { request, tag, values: values.clone() });
        }
        self.balance += 1;
    }

    /// For messages whose receiver is waiting: some libraries move a long one only while its sender is in a call.
    pub(super) fn complete_sends(&mut self, tag: Tag) {
        self.outgoing.extract_if(.., |piece| piece.tag == tag).for_each(Outgoing::wait);
    }

    /// Waits for a message of `len` elements.
    pub(super) fn receive<T: Plain>(&mut self, len: usize, from: usize, tag: Tag) -> Result<Vec<T>> {
        let (sender, byte) = (self.communicator.process_at_rank(from as Rank), u8::equivalent_datatype());
        let mut values = try_with_capacity::<T>(len)?;
        let bytes = len * size_of::<T>();
        for piece in pieces(bytes) {
            let count = loop {
                // A blocking probe spins, on a core that a CPU device or another rank may need.
                match sender.immediate_probe_with_tag(tag) {
                    Some(status) => break status.count(byte) as usize,
                    None => std::thread::yield_now(),
                }
            };
            if count != piece.len() {
                let (sent, more) = (piece.start + count, if count == PIECE_BYTES { " or more" } else { "" });
                let problem = format!("rank {from} sent {sent} bytes{more}, but the {len} elements here take {bytes}");
                return Err(Error::Communication { problem });
            }
            // SAFETY: the piece lies within the vector's capacity.
            let mut room = unsafe {
                DynBufferMut::from_raw(values.as_mut_ptr().cast::<u8>().add(piece.start), count as Count, byte)
            };
            sender.receive_into_with_tag(&mut room, tag);
        }
        // SAFETY: the pieces have filled this many elements, and any bytes are a value of a plain type.
        unsafe { values.set_len(len) };
        self.balance -= 1;
        Ok(values)
    }
}
