//! The kernel through its public interface.
#![cfg(test)]

mod invariants;
mod mends;
mod seams;
mod streams;
mod support;
mod vectors;
