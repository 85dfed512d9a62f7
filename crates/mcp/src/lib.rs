//! sakshi's MCP server: an agent looks at its own run, asks its person, and remembers.
//!
//! [`serve`] speaks the protocol on standard input and output until the input closes. Its tools are
//! the operations that `sakshi_app` lists as such. Each reads its arguments, calls its operation as
//! an agent, and words the result. An idle server holds no store.

mod echo;
mod limit;
mod reply;
mod server;
mod tool;
mod tools;
mod transport;

use std::io;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use sakshi_app::App;

/// Serves one client on standard input and output, and returns when the input closes.
/// `hosts` has the variables in which a host may name its session.
pub fn serve(app: App, hosts: sakshi_hosts::Environment) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let refusal = limit::Refusal::default();
    let served = runtime.block_on(async {
        let (transport, closed) = transport::stdio(&refusal);
        match server::Server::new(app, hosts, closed).serve(transport).await {
            Ok(service) => service.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // A call that still waits for a locked store has nobody left to answer.
    runtime.shutdown_background();
    refusal.get().map_or(served, |cause| Err(io::Error::other(cause.clone())))
}
