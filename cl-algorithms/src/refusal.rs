//! Getting round a device that refuses a kernel's groups.
//!
//! A device's limit on groups holds for the simplest kernel. The limit for ours is known only once it is built, so an
//! algorithm starts with the shape that it prefers, and takes a smaller one if that launch is refused.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Resource, Result};

/// The most work-items that the refused kernel can have in a group, if its group was the trouble.
pub(crate) fn group_limit(error: &Error) -> Option<usize> {
    match *error {
        Error::TooLarge { resource: Resource::GroupSize | Resource::GroupExtent, limit, .. } => Some(limit as usize),
        _ => None,
    }
}

/// Whether a kernel without groups or local memory would avoid the error.
pub(crate) fn is_about_groups(error: &Error) -> bool {
    group_limit(error).is_some() || matches!(error, Error::TooLarge { resource: Resource::LocalMemory, .. })
}

/// Runs `attempt` with the largest group that its kernels may have. It must be harmless to repeat after a refusal.
pub(crate) fn with_largest_group<R>(queue: &Queue, mut attempt: impl FnMut(usize) -> Result<R>) -> Result<R> {
    let mut largest = queue.device().max_group_size();
    loop {
        let outcome = attempt(largest);
        match outcome.as_ref().err().and_then(group_limit) {
            Some(limit) if limit < largest => largest = limit,
            _ => return outcome,
        }
    }
}
