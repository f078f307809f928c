//! A launch's arguments as the native code of a kernel takes them.

use super::totals::AnyTotal;
use crate::buffer::{Element, HostArray};
use crate::fallible::try_filled;
use crate::launch::{Arguments, Bindings, Supplied};
use crate::{DeviceType, Result};
use cl_lang::host::RawInput;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

pub(super) struct Inputs {
    raw: Vec<RawInput>,
    /// The values and the local memory that `raw` points to.
    owned: Vec<HostArray>,
    /// The totals that `raw` points to in place of reducers' targets, with those targets.
    totals: Vec<(Box<dyn AnyTotal>, *mut u8)>,
}

impl Inputs {
    pub(super) fn new(arguments: &Arguments, bindings: &Bindings) -> Result<Self> {
        let mut inputs =
            Self { raw: Vec::with_capacity(arguments.supplied.len()), owned: Vec::new(), totals: Vec::new() };
        for (index, supplied) in arguments.supplied.iter().enumerate() {
            let pointer = match *supplied {
                Supplied::Memory { view, .. } => {
                    bindings.get(index).map_or(std::ptr::null_mut(), |it| it.replica.host_pointer(view.range.start))
                }
                Supplied::Value { element, start } => {
                    let (bytes, aligned) = (arguments.value_bytes(element, start), HostArray::new(element, 1)?);
                    // SAFETY: the array is fresh, and has room for the one value that the bytes are.
                    unsafe { aligned.at(0).copy_from_nonoverlapping(bytes.as_ptr().cast(), bytes.len()) };
                    inputs.keep(aligned)
                }
                Supplied::Local { element, len } => inputs.keep(local_memory(element, len)?),
            };
            inputs.raw.push(RawInput { pointer, len: supplied.len() });
        }
        for reduction in &arguments.reductions {
            let raw = &mut inputs.raw[reduction.input];
            let (total, _) = inputs.totals.push_mut(((reduction.new_total)(), raw.pointer));
            raw.pointer = total.pointer();
        }
        Ok(inputs)
    }

    /// Combines what the work-items gave each reducer into its target.
    ///
    /// # Safety
    ///
    /// Nothing else may be using the inputs.
    pub(super) unsafe fn commit_totals(&self) {
        for (total, target) in &self.totals {
            // SAFETY: this is the target that the total stood in for.
            unsafe { total.commit(*target) };
        }
    }

    fn keep(&mut self, array: HostArray) -> *mut u8 {
        let start = array.at(0);
        self.owned.push(array);
        start
    }

    pub(super) fn raw(&self) -> &[RawInput] {
        &self.raw
    }
}

/// Holds what zeroed device memory stands for, since zero bytes need not be a valid value in Rust's layout. The groups
/// of a launch use it in turn.
fn local_memory(element: &Element, len: usize) -> Result<HostArray> {
    let array = HostArray::new(element, len)?;
    if element.size() > 0 {
        let ty = (element.device_type)();
        let zeros = try_filled(ty.size(), 0)?;
        for index in 0..len {
            // SAFETY: the array is aligned, and has room for `len` elements.
            unsafe { (element.decode)(&zeros, &ty, array.at(index)) };
        }
    }
    Ok(array)
}

/// Local memory that is never freed, for a `Local` that has left its work-item. Indexing has no way to give an error.
pub(crate) fn leak_local_memory<T: DeviceType>(len: usize) -> NonNull<u8> {
    let array = ManuallyDrop::new(local_memory(Element::of::<T>(), len).expect("the host is out of memory"));
    NonNull::new(array.at(0)).expect("an allocation is not null")
}
