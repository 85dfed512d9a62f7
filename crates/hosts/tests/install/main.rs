//! Installation, against real files in scratch folders.
#![cfg(test)]
#![cfg(unix)]

mod editing;
mod files;
mod inspection;
mod profiles;
mod round_trip;
mod scratch;
mod server;
