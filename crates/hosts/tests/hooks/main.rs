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
mod say;
mod stage;
mod stored;
mod support;
mod tape;
mod tokens;
mod turns;
