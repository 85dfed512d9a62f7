//! Steps of the loop on a real store.
#![cfg(test)]

mod asks;
mod runs;
