//! A plain version of every seam, an adapter over them, and a batch as a document. No decision
//! depends on this module.

mod adapter;
mod batch;
mod memory;
mod pack;

pub use adapter::{InProcess, Recorder, Resolutions, Unobservable};
pub use batch::{Batch, BatchDocument};
pub use memory::MemoryStore;
pub use pack::{kernel, pack};
