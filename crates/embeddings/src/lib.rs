//! Sentence embeddings on the CPU, with all-MiniLM-L6-v2 or another BERT of its kind.
//!
//! The crate is empty without its feature `model`. With it, `download` fetches the model into a
//! folder, and `Model` loads such a folder and embeds texts.

#[cfg(feature = "model")]
mod download;
#[cfg(feature = "model")]
mod model;

#[cfg(feature = "model")]
pub use {
    download::{HUB, REPOSITORY, download, is_complete},
    model::{Error, Model},
};
