//! Passes that keep a driver from miscompiling a correct program. Each runs only where the device's
//! [`Workarounds`](crate::Workarounds) ask for it, which also name the driver and its fault.

pub mod back_edges;
pub mod carries;
pub mod joins;

#[cfg(test)]
mod tests;
