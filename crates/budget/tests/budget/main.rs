//! The kernel through its public interface.
#![cfg(test)]

mod vectors;
