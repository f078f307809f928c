//! Memory shared by a work-group.

use std::marker::PhantomData;

/// Memory shared by a work-group.
pub struct Local<T: ?Sized>(PhantomData<T>);
