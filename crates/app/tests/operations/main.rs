//! Operations on a store in a temporary folder, with no front end.
#![cfg(test)]

mod access;
mod guard;
mod runs;
mod scratch;
