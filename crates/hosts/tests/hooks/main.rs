//! The live hooks, tested through the crate's public API.
#![cfg(test)]

mod authors;
mod calls;
mod damage;
mod halts;
mod permissions;
mod real;
mod recorded;
mod replies;
mod stage;
mod support;
mod tape;
mod tokens;
mod turns;
