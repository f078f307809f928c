//! A function's table of probes, while it is being filled.
//!
//! Each instantiation of a device function has code that fills its table, and that is most of what a user's build
//! optimises. So an entry is one call with a few words, and there is nothing to drop.

use cl_codegen::definition::{Callee, Constant, FnDef, Probe, RustType};
use cl_codegen::syntax::Function;
use cl_codegen::{Adt, Scalar};
use std::mem::ManuallyDrop;

pub struct Table(ManuallyDrop<Vec<Probe>>);

impl Table {
    #[inline(never)]
    pub(super) fn new(probes: usize) -> Self {
        Self(ManuallyDrop::new(vec![Probe::Missing; probes]))
    }

    #[inline(never)]
    pub(super) fn finish(self, tree: &'static Function) -> FnDef {
        FnDef::Source(tree, ManuallyDrop::into_inner(self.0))
    }

    #[inline(never)]
    pub(super) fn put(&mut self, id: u32, probe: Probe) {
        self.0[id as usize] = probe;
    }
}

macro_rules! entries {
    ($($method:ident: $variant:ident($($field:ident: $ty:ty),*);)*) => {
        impl Table {$(
            #[inline(never)]
            pub(super) fn $method(&mut self, id: u32, $($field: $ty),*) {
                self.put(id, Probe::$variant($($field),*));
            }
        )*}
    };
}

entries! {
    put_scalar: Scalar(scalar: Scalar);
    put_type: Type(ty: RustType);
    put_array: Array(element: RustType, len: usize);
    put_adt: Adt(adt: &'static Adt, field_types: fn(usize) -> Vec<RustType>);
    put_constant: Constant(evaluate: fn() -> Constant);
    put_callee: Callee(callee: Callee);
    put_path: Path(callee: Callee, function: RustType, companion: RustType);
}
