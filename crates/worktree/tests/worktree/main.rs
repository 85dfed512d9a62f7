//! Snapshots and undo, on real repositories that Git itself has made.
#![cfg(test)]
#![cfg(unix)]

mod format;
mod properties;
mod repositories;
mod retention;
mod scratch;
