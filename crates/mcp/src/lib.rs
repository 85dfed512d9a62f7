//! sakshi's MCP server: an agent looks at its own run, asks its person, and remembers.
//!
//! This crate is internal to sakshi: any release may change its API.
//!
//! [`serve`] speaks the protocol on standard input and output until the input closes. Each tool
//! reads its arguments, calls one operation of the store and words the result. The store is opened
//! for each call and closed after it, so an idle server holds nothing. What depends on the computer
//! comes from the [`Surroundings`].

mod call;
mod echo;
mod intake;
mod reply;
mod server;
mod tool;
mod tools;
mod transport;

use std::io;
use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use sakshi_store::{Project, Store};
use sakshi_supervisor::Policy;

/// A cause in plain words, which the agent is shown as the tool's error.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// What the server needs of the computer that it runs on.
pub trait Surroundings: Send + Sync + 'static {
    /// The project that the server was started in.
    fn project(&self) -> Project;
    /// The policy as it is now.
    fn policy(&self) -> Result<Policy, Failure>;
    /// Opens the store, making it if need be.
    fn store(&self) -> Result<Store, Failure>;
    /// Whether there is a store. A tool that only reads makes none.
    fn has_store(&self) -> bool;
    /// The session that Claude Code names in the server's environment.
    fn claude_session(&self) -> Option<String>;
    /// A question has been filed, and word of it may be waiting to go out.
    fn announce(&self);
    /// A question is queued for a team's budget, whose ruling is wanted now.
    fn consult_team(&self, _store: &mut Store) {}
    /// An agent is waiting for an answer that may be given on another machine.
    fn await_team(&self) {}
}

/// Serves one client on standard input and output, and returns when the input closes.
pub fn serve(surroundings: impl Surroundings) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let refusal = intake::Refusal::default();
    let served = runtime.block_on(async {
        let (transport, closed) = transport::stdio(&refusal);
        match server::Server::new(Arc::new(surroundings), closed).serve(transport).await {
            Ok(service) => service.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // A call that still waits for a locked store has nobody left to answer.
    runtime.shutdown_background();
    refusal.get().map_or(served, |cause| Err(io::Error::other(cause.clone())))
}
