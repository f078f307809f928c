//! Handing values from one group to another while a launch runs.

use crate::library::intrinsics as i;
use crate::{Atomic, DeviceType};
use cl_macros::{device, library};
use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

/// Each word carries 32 bits of a value, and this mark. So a reader needs no fence to know that it has them all.
const POSTED: u64 = 1 << 32;
const MOST_WORDS: usize = 64;
/// Looking for a fault at every poll would make a hot spot of its record.
const POLLS_BETWEEN_LOOKS: u32 = 1024;

/// Places for values of up to 256 bytes, each of which one work-item posts once, for any other to take.
///
/// They lie in atomic words that start as zeros.
///
/// ```
/// use cl_runtime::Mailboxes;
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// fn post_and_peek(_: Item, words: &[Atomic<u64>], found: &mut [Option<(u8, f32)>]) {
///     let boxes = Mailboxes::new(words);
///     boxes.post(1, (7, 0.5));
///     (found[0], found[1]) = (boxes.peek(0), boxes.peek(1));
/// }
///
/// let queue = Queue::new()?;
/// let (mut words, mut found) = (queue.zeroed(2 * Mailboxes::<(u8, f32)>::words_in_each())?, queue.scratch(2)?);
/// queue.parallel_for(1, post_and_peek(&mut words, &mut found))?;
/// assert_eq!(found.to_vec()?, [None, Some((7, 0.5))]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[device(crate = crate)]
#[derive(Clone, Copy)]
pub struct Mailboxes<'a, T> {
    words: &'a [Atomic<u64>],
    value: PhantomData<T>,
}

#[device(crate = crate)]
impl<'a, T: DeviceType> Mailboxes<'a, T> {
    /// Sees the words as mailboxes. It panics if `T` is too large.
    #[track_caller]
    pub fn new(words: &'a [Atomic<u64>]) -> Self {
        assert!(Self::words_in_each() <= MOST_WORDS, "a mailbox holds at most 256 bytes");
        Self { words, value: PhantomData }
    }

    /// The words that one mailbox takes.
    pub fn words_in_each() -> usize {
        Self::word_count().max(1)
    }

    /// Fills a mailbox. It panics if there is no such one.
    #[track_caller]
    pub fn post(self, index: usize, value: T) {
        let (slots, words) = (self.slots(index), Self::to_words(value));
        #[unroll]
        for at in 0..Self::words_in_each() {
            slots[at].store(POSTED | u64::from(words[at]), Relaxed);
        }
    }

    /// The value in a mailbox, if it has arrived. That says nothing of the poster's other writes.
    #[track_caller]
    pub fn peek(self, index: usize) -> Option<T> {
        let (words, has_arrived) = self.read(index);
        if has_arrived { Some(Self::from_words(&words)) } else { None }
    }

    /// Waits for the value in a mailbox. Unlike a loop around [`peek`](Self::peek), it gives `None` once any work-item
    /// has panicked, since that one may never post. The launch then reports that panic.
    ///
    /// It may wait for ever unless the device's `Preferences::groups_may_wait` is set, and the value comes from another
    /// group that has started.
    #[track_caller]
    pub fn wait(self, index: usize) -> Option<T> {
        let mut polls = 0u32;
        loop {
            let (words, has_arrived) = self.read(index);
            if has_arrived {
                return Some(Self::from_words(&words));
            }
            polls = polls.wrapping_add(1);
            if polls.is_multiple_of(POLLS_BETWEEN_LOOKS) && Self::launch_has_faulted(words[0]) {
                return None;
            }
        }
    }

    /// A mailbox's words, and whether all have arrived.
    #[track_caller]
    fn read(self, index: usize) -> ([u32; MOST_WORDS], bool) {
        let (slots, mut words, mut marks) = (self.slots(index), [0; MOST_WORDS], POSTED);
        #[unroll]
        for at in 0..Self::words_in_each() {
            let word = slots[at].load(Relaxed);
            (words[at], marks) = (word as u32, marks & word);
        }
        (words, marks != 0)
    }

    #[track_caller]
    fn slots(self, index: usize) -> &'a [Atomic<u64>] {
        let count = self.words.len() / Self::words_in_each();
        assert!(index < count, "there is no mailbox {index} among {count}");
        &self.words[index * Self::words_in_each()..][..Self::words_in_each()]
    }
}

#[library(extension = MailboxPrimitives)]
impl<T: DeviceType> Mailboxes<'_, T> {
    fn launch_has_faulted(polled: u32) -> bool {
        i::launch_has_faulted(polled)
    }

    fn word_count() -> usize {
        i::word_count::<T>()
    }

    fn to_words(value: T) -> [u32; MOST_WORDS] {
        let (encoded, mut words) = (i::encode_words(value), [0; MOST_WORDS]);
        #[unroll]
        for at in 0..encoded.len().min(MOST_WORDS) {
            words[at] = encoded[at];
        }
        words
    }

    fn from_words(words: &[u32; MOST_WORDS]) -> T {
        i::decode_words::<T>(&words[..])
    }
}

impl<T: DeviceType> Mailboxes<'_, T> {
    /// The host's groups may not wait.
    fn launch_has_faulted(_polled: u32) -> bool {
        false
    }

    fn word_count() -> usize {
        T::size_on_device().div_ceil(size_of::<u32>())
    }

    fn to_words(value: T) -> [u32; MOST_WORDS] {
        let mut bytes = [[0; size_of::<u32>()]; MOST_WORDS];
        value.encode(&T::device_type(), bytes.as_flattened_mut());
        bytes.map(u32::from_ne_bytes)
    }

    fn from_words(words: &[u32; MOST_WORDS]) -> T {
        T::decode(&T::device_type(), words.map(u32::to_ne_bytes).as_flattened())
    }
}
