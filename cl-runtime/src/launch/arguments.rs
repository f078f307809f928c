//! The arguments of a launch.

use super::host::{NewTotal, new_total};
use super::shares::Collector;
use crate::buffer::{Access, Element, Prepared, View};
use crate::driver::Mem;
use crate::reduce::Combine;
use crate::schedule::{Dependencies, Task};
use crate::site::Place;
use crate::{DeviceType, Error, Result, Slice};
use cl_codegen::{InputKind, Module};
use smallvec::SmallVec;
use std::mem::MaybeUninit;
use std::sync::Arc;

/// An expression of two arrays has about so many inputs, and so many bytes of values.
const USUAL_INPUTS: usize = 16;
const USUAL_BYTES: usize = 512;

/// What a launch supplies for each of a kernel's inputs, in order. A typical launch allocates nothing for it.
#[doc(hidden)]
#[derive(Default)]
pub struct Arguments<'k> {
    pub(crate) supplied: SmallVec<[Supplied<'k>; USUAL_INPUTS]>,
    /// The values, in the host's layout and not aligned.
    bytes: SmallVec<[MaybeUninit<u8>; USUAL_BYTES]>,
    pub(crate) reductions: SmallVec<[Reduction; 2]>,
    rejection: Option<String>,
}

/// An input that is the target of a reducer.
#[derive(Clone, Copy)]
pub(crate) struct Reduction {
    pub(crate) input: usize,
    pub(crate) new_total: NewTotal,
    collector: Option<Collector>,
}

#[derive(Clone, Copy)]
pub(crate) enum Supplied<'k> {
    Value { element: &'static Element, start: usize },
    Memory { view: &'k View, access: Access },
    Local { element: &'static Element, len: usize },
}

impl Supplied<'_> {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Value { .. } => 1,
            Self::Memory { view, .. } => view.range.len(),
            Self::Local { len, .. } => *len,
        }
    }
}

impl<'k> Arguments<'k> {
    /// No arguments yet, and room for `inputs` of them.
    pub fn with_capacity(inputs: usize) -> Self {
        Self { supplied: SmallVec::with_capacity(inputs), ..Self::default() }
    }

    /// Adds a value.
    pub fn value<T: DeviceType>(&mut self, value: T) {
        // SAFETY: these are the bytes of `value`, and `MaybeUninit` allows for its padding.
        let bytes = unsafe { std::slice::from_raw_parts((&raw const value).cast(), size_of::<T>()) };
        self.supplied.push(Supplied::Value { element: Element::of::<T>(), start: self.bytes.len() });
        self.bytes.extend_from_slice(bytes);
    }

    /// Adds a range that the kernel only reads.
    pub fn read<T>(&mut self, slice: &'k Slice<T>) {
        self.supplied.push(Supplied::Memory { view: slice.view(), access: Access::Read });
    }

    /// Adds a range that the kernel may write.
    pub fn write<T>(&mut self, slice: &'k mut Slice<T>) {
        self.supplied.push(Supplied::Memory { view: Slice::view(slice), access: Access::Modify });
    }

    /// Adds the target of a reducer.
    pub(crate) fn reduce<T: DeviceType, Op: Combine<T>>(&mut self, target: &'k mut Slice<T>) {
        let (input, collector) = (self.supplied.len(), Collector::of::<T, Op>());
        self.reductions.push(Reduction { input, new_total: new_total::<T, Op>, collector });
        self.write(target);
    }

    /// The reductions whose groups leave shares, with the collector of each.
    pub(super) fn collectors(&self) -> impl Iterator<Item = (Reduction, Collector)> {
        self.reductions.iter().filter_map(|reduction| Some((*reduction, reduction.collector?)))
    }

    /// The arguments of the kernel that collects the shares of one of these reductions.
    pub(super) fn for_collector<'a>(&'a self, reduction: Reduction, shares: &'a View) -> Arguments<'a> {
        let shares = Supplied::Memory { view: shares, access: Access::Read };
        Arguments {
            supplied: smallvec::smallvec![shares, self.supplied[reduction.input]],
            reductions: smallvec::smallvec![Reduction { input: 1, ..reduction }],
            ..Arguments::default()
        }
    }

    /// A copy in which some inputs are other ranges, to be written.
    pub(super) fn with_ranges<'a>(&'a self, ranges: impl Iterator<Item = (usize, &'a View)>) -> Arguments<'a> {
        let mut supplied: SmallVec<[Supplied<'a>; USUAL_INPUTS]> = self.supplied.iter().copied().collect();
        for (input, view) in ranges {
            supplied[input] = Supplied::Memory { view, access: Access::Modify };
        }
        Arguments { supplied, bytes: self.bytes.clone(), ..Arguments::default() }
    }

    /// Adds local memory of `len` elements.
    pub fn local<T: DeviceType>(&mut self, len: usize) {
        self.supplied.push(Supplied::Local { element: Element::of::<T>(), len });
    }

    /// Makes the launch fail with `message`, unless an earlier argument already has.
    pub fn reject(&mut self, message: String) {
        self.rejection.get_or_insert(message);
    }

    /// The host bytes of a [`Supplied::Value`].
    pub(crate) fn value_bytes(&self, element: &Element, start: usize) -> &[MaybeUninit<u8>] {
        &self.bytes[start..start + element.size()]
    }

    /// Lends the device bytes of an input, if it is a value.
    pub(super) fn with_value<R>(
        &self,
        module: &Module,
        input: usize,
        lend: impl FnOnce(&[MaybeUninit<u8>]) -> R,
    ) -> Option<R> {
        let Supplied::Value { element, start } = self.supplied[input] else { return None };
        let bytes = self.value_bytes(element, start);
        if element.plain {
            return Some(lend(bytes));
        }
        let ty = &module.inputs[input].ty;
        let mut encoded: SmallVec<[u8; 64]> = smallvec::smallvec![0; ty.size()];
        // SAFETY: these are the bytes of a value of the element's type.
        unsafe { (element.encode)(bytes.as_ptr().cast(), ty, &mut encoded) };
        Some(lend(crate::buffer::as_uninit(&encoded)))
    }

    pub(super) fn check(&self, module: &Module) -> Result<()> {
        let refuse = |problem| Err(Error::Argument { kernel: module.name.into(), problem });
        let mismatch = || Err(Error::Internal { detail: format!("the arguments of `{}` do not fit it", module.name) });
        if let Some(problem) = &self.rejection {
            return refuse(problem.clone());
        }
        if self.supplied.len() != module.inputs.len() {
            return mismatch();
        }
        for (supplied, input) in self.supplied.iter().zip(&module.inputs) {
            match (supplied, input.kind) {
                (Supplied::Memory { view, .. }, InputKind::Single { .. } | InputKind::FloatSum | InputKind::Shares)
                    if view.range.len() != 1 =>
                {
                    let (name, len) = (&input.name, view.range.len());
                    return refuse(format!("`{name}` is one element, but its argument has {len}; pass a slice of one"));
                }
                (Supplied::Memory { access, .. }, InputKind::Slice { writable } | InputKind::Single { writable })
                    if !writable || *access == Access::Modify => {}
                (Supplied::Memory { access: Access::Modify, .. }, InputKind::FloatSum | InputKind::Shares) => {}
                (Supplied::Value { .. }, InputKind::Value) | (Supplied::Local { .. }, InputKind::Local) => {}
                _ => return mismatch(),
            }
        }
        Ok(())
    }

    /// Brings every buffer to `place`.
    pub(crate) fn bind(&self, place: Place) -> Result<(Bindings<'_>, Dependencies)> {
        let mut dependencies = Dependencies::default();
        let mut prepared = SmallVec::new();
        for supplied in &self.supplied {
            prepared.push(match supplied {
                Supplied::Memory { view, access } => Some(view.prepare(place, *access, &mut dependencies)?),
                _ => None,
            });
        }
        Ok((Bindings { supplied: &self.supplied, prepared }, dependencies))
    }
}

/// The replica behind each argument that is a buffer.
pub(crate) struct Bindings<'a> {
    supplied: &'a [Supplied<'a>],
    prepared: SmallVec<[Option<Prepared>; USUAL_INPUTS]>,
}

impl Bindings<'_> {
    pub(crate) fn get(&self, input: usize) -> Option<&Prepared> {
        self.prepared.get(input)?.as_ref()
    }

    /// The device's buffer behind an input, and the element of it at which the input starts.
    pub(super) fn device_memory(&self, input: usize) -> Option<(&Mem, usize)> {
        let Supplied::Memory { view, .. } = self.supplied.get(input)? else { return None };
        Some((self.get(input)?.replica.mem()?, view.range.start))
    }

    /// Records in every buffer that `task` uses it.
    pub(crate) fn commit(&self, task: &Arc<Task>) {
        (0..self.supplied.len()).for_each(|input| self.commit_input(input, task));
    }

    /// Records that `task` uses one input, if that is a buffer.
    pub(super) fn commit_input(&self, input: usize, task: &Arc<Task>) {
        if let (Some(Supplied::Memory { view, access }), Some(prepared)) = (self.supplied.get(input), self.get(input)) {
            view.commit(prepared, *access, task);
        }
    }
}
