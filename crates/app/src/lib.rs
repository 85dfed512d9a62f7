//! Every operation of sakshi, once, with who may call it.
//!
//! An [`Operation`] is a struct that holds its input. A front end parses a request into one, gives
//! it to [`App::call`], and renders the output. That call is the only way to run an operation, and
//! it checks the operation's [`Access`] against the [`Caller`].
//!
//! [`OPERATIONS`] lists them all, each with the commands, the route and the MCP tool that lead to
//! it. The front ends are built from that list, and so is [`PERSON_ONLY_COMMANDS`].

mod caller;
mod context;
mod error;
mod listing;
mod operation;
mod operations;
mod protection;

pub use caller::{AgentCall, AgentSession, Caller, CallingRun};
pub use context::{App, Context, FrontEnd, Progress};
pub use error::{Error, Result, within};
pub use listing::{Arguments, JsonCall, JsonOutput, Listing, parse_arguments};
pub use operation::{Access, Effect, Operation};
pub use operations::*;
pub use protection::protected;
