//! The example apps, each against answers that are known independently.

mod gabor;
mod heat;
mod nas_ep;
mod nas_generator;
