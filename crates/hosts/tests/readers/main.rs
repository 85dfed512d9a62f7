//! The readers, tested through the crate's public API.

#![expect(clippy::unwrap_used, clippy::expect_used, reason = "a test's helpers may fail it")]

mod benchmarks;
mod code_mode;
mod damage;
mod detection;
mod fixtures;
mod packed;
mod recent;
mod relayed;
mod sessions;
mod shared_data;
mod support;
