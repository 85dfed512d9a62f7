//! The live hooks, tested through the crate's public API.
#![cfg(test)]

mod calls;
mod damage;
mod recorded;
mod replies;
mod support;
mod tape;
mod turns;
