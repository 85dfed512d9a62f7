//! Snapshots and undo, on real repositories that Git itself has made.
#![cfg(all(test, unix))]

mod properties;
mod repositories;
mod retention;
mod scratch;
