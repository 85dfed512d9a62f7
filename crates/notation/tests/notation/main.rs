//! The library, through its public API.
#![cfg(test)]

mod vectors;
