//! The WebAssembly module of the npm package. It only converts values: pages cross the boundary as
//! bytes, and options, results and errors as JSON.

mod chrome;
mod error;
mod extractor;
mod page;
