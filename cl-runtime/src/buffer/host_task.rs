//! Lending buffers to a function that runs on the host later, once their earlier users have ended.

use super::storage::Source;
use super::{Access, Buffer, Home, Prepared, Slice, SliceMut, SliceRef, View};
use crate::fallible::try_with_capacity;
use crate::schedule::{Dependencies, Task};
use crate::{Plain, Result};
use std::marker::PhantomData;
use std::sync::Arc;

/// The buffers of a [host task](crate::Queue::host_task): a `&` or `&mut` to a buffer or a slice of [`Plain`] elements, or a
/// tuple of up to eight of those. The task gets a `&[T]` or a `&mut [T]` for each. The trait is sealed.
pub trait HostArguments: Sized + Sealed {
    #[doc(hidden)]
    type Claims: Claims;

    #[doc(hidden)]
    fn claim(self, dependencies: &mut Waits) -> Result<Self::Claims>;
}

pub trait Sealed {}

/// What a host task must wait for.
pub struct Waits(Dependencies);

/// Ranges that are reserved for a task.
pub trait Claims: Send + 'static {
    type Lent<'a>;

    fn commit(&self, task: &Pending);

    /// # Safety
    ///
    /// All that the task waits for must have ended, and the task itself must not have.
    unsafe fn lend(&mut self) -> Result<Self::Lent<'_>>;
}

pub struct Pending(Arc<Task>);

struct Claim {
    view: View,
    on_host: Prepared,
    sources: Vec<Source>,
}

impl Claim {
    fn new(view: &View, access: Access, Waits(dependencies): &mut Waits) -> Result<Self> {
        let view = view.narrow(0..view.range.len())?;
        Ok(Self { on_host: view.prepare_host_task(access, dependencies)?, sources: view.sources(dependencies), view })
    }

    /// The parts that are current only on a device.
    fn elsewhere(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|(_, replica)| !replica.is_at(None))
    }

    /// # Safety
    ///
    /// The range's writers must have ended, and nothing may use bytes of the host's replica that this changes.
    unsafe fn bring_to_host(&self) -> Result<()> {
        // SAFETY: the sources are current, and the caller vouches for the rest.
        self.elsewhere()
            .try_for_each(|(part, replica)| unsafe { replica.copy(part.clone(), &self.on_host.replica, part.start) })
    }

    fn start(&self) -> *mut u8 {
        self.on_host.replica.host_pointer(self.view.range.start)
    }
}

/// Others may bring the range to the host's replica meanwhile, so a range that is in other memory goes to a copy.
pub struct Reading<T>(Claim, Vec<T>);

pub struct Writing<T>(Claim, PhantomData<T>);

impl<T: Plain> Claims for Reading<T> {
    type Lent<'a> = &'a [T];

    fn commit(&self, Pending(task): &Pending) {
        self.0.view.commit(&self.0.on_host, Access::Read, task);
    }

    unsafe fn lend(&mut self) -> Result<&[T]> {
        let Self(claim, copy) = self;
        let range = &claim.view.range;
        if claim.elsewhere().all(|(_, replica)| claim.view.shares_with_host(replica)) {
            // SAFETY: writers wait for the task, and the bytes do not change.
            unsafe { claim.bring_to_host() }?;
            // SAFETY: the host's replica has the values, and writers wait for the task.
            return Ok(unsafe { std::slice::from_raw_parts(claim.start().cast(), range.len()) });
        }
        *copy = try_with_capacity(range.len())?;
        for (part, replica) in &claim.sources {
            // SAFETY: the replica is current, writers wait for the task, and the part lies within the copy's room.
            unsafe { replica.load(part.clone(), copy.as_mut_ptr().add(part.start - range.start).cast()) }?;
        }
        // SAFETY: the parts make up the range.
        unsafe { copy.set_len(range.len()) };
        Ok(copy)
    }
}

impl<T: Plain> Claims for Writing<T> {
    type Lent<'a> = &'a mut [T];

    fn commit(&self, Pending(task): &Pending) {
        self.0.view.commit(&self.0.on_host, Access::Modify, task);
    }

    unsafe fn lend(&mut self) -> Result<&mut [T]> {
        let claim = &self.0;
        // SAFETY: the earlier users of the range have ended, and all later ones wait for the task.
        unsafe { claim.bring_to_host() }?;
        // SAFETY: as above, and the whole range is now on the host.
        Ok(unsafe { std::slice::from_raw_parts_mut(claim.start().cast(), claim.view.range.len()) })
    }
}

macro_rules! shared_ranges {
    ($($range:ty),*) => {$(
        impl<T: Plain> Sealed for &$range {}

        impl<T: Plain> HostArguments for &$range {
            type Claims = Reading<T>;

            fn claim(self, waits: &mut Waits) -> Result<Reading<T>> {
                Ok(Reading(Claim::new(self.view(), Access::Read, waits)?, Vec::new()))
            }
        }
    )*};
}

macro_rules! unique_ranges {
    ($($range:ty),*) => {$(
        impl<T: Plain> Sealed for &mut $range {}

        impl<T: Plain> HostArguments for &mut $range {
            type Claims = Writing<T>;

            fn claim(self, waits: &mut Waits) -> Result<Writing<T>> {
                Ok(Writing(Claim::new(self.view(), Access::Modify, waits)?, PhantomData))
            }
        }
    )*};
}

shared_ranges!(Slice<T>, Buffer<T>, SliceRef<'_, T>, SliceMut<'_, T>);
unique_ranges!(Slice<T>, Buffer<T>, SliceMut<'_, T>);

macro_rules! tuples {
    ($(($($index:tt $element:ident),*))*) => {$(
        impl<$($element: Sealed),*> Sealed for ($($element,)*) {}

        #[allow(unused_variables)]
        impl<$($element: HostArguments),*> HostArguments for ($($element,)*) {
            type Claims = ($($element::Claims,)*);

            fn claim(self, waits: &mut Waits) -> Result<Self::Claims> {
                Ok(($(self.$index.claim(waits)?,)*))
            }
        }

        #[allow(unused_variables)]
        impl<$($element: Claims),*> Claims for ($($element,)*) {
            type Lent<'a> = ($($element::Lent<'a>,)*);

            fn commit(&self, task: &Pending) {
                $(self.$index.commit(task);)*
            }

            unsafe fn lend(&mut self) -> Result<Self::Lent<'_>> {
                // SAFETY: the caller keeps the same contract.
                let lent = ($(unsafe { self.$index.lend() },)*);
                // Each has been brought to the host, even if an earlier one has failed.
                Ok(($(lent.$index?,)*))
            }
        }
    )*};
}

tuples! {
    () (0 A) (0 A, 1 B) (0 A, 1 B, 2 C) (0 A, 1 B, 2 C, 3 D) (0 A, 1 B, 2 C, 3 D, 4 E) (0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G) (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
}

/// `work` must not panic. It gets `None` if an input carries a fault or cannot be brought to the host.
pub(crate) fn submit_host_task<A: HostArguments>(
    home: &Arc<Home>,
    arguments: A,
    work: impl FnOnce(Option<<A::Claims as Claims>::Lent<'_>>) -> Result<()> + Send + 'static,
) -> Result<Arc<Task>> {
    let thread = home.worker.start()?;
    let mut waits = Waits(Dependencies::default());
    let mut claims = arguments.claim(&mut waits)?;
    let task = Pending(Task::on_host());
    claims.commit(&task);
    let (Pending(task), Waits(dependencies)) = (task, waits);
    let running = Arc::clone(&task);
    let job = move || {
        let inherited = dependencies.wait();
        // SAFETY: its dependencies have ended, and it ends below. A marked range is lent too, so that it can be read later.
        let outcome = match unsafe { claims.lend() } {
            Ok(lent) => work(inherited.is_ok().then_some(lent)),
            Err(error) => work(None).and(Err(error)),
        };
        running.end_and_settle(outcome, inherited);
    };
    home.worker.run(&thread, &task, Box::new(job));
    Ok(task)
}
