//! The server on loopback.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use axum::body::Bytes;
use axum::middleware;
use axum::response::Html;
use axum::routing::get;
use sakshi_store::Project;
use sakshi_supervisor::Policy;

use crate::api::{self, Answering, Home};
use crate::gate::{self, Gate};
use crate::page::{Content, Page};

/// A forgetting rewrites the whole store, and must not keep the page from its other requests.
const MOST_THREADS: usize = 4;

/// Serves the page, and the store behind it, to whoever has its [address](Self::address).
///
/// Each request opens the store and closes it again, so an idle server holds nothing.
pub struct Server {
    listener: TcpListener,
    gate: Gate,
    html: String,
    home: Home,
}

impl Server {
    /// Listens on a port of 127.0.0.1; 0 picks a free one. The store is in `folder`, or will be.
    /// `project` is where the person stands, and `policy` gives the one in force when it is called.
    pub fn bind(
        port: u16,
        folder: PathBuf,
        project: Project,
        policy: impl Fn() -> Policy + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let Page { html, policy: csp } = Page::of(&Content::Live { project: project.name() })?;
        let gate = Gate::new(listener.local_addr()?.port(), &csp)?;
        let answer: Answering =
            |store, id, reply| store.change(|it| it.answer(id, reply, jiff::Timestamp::now()));
        Ok(Self {
            listener,
            gate,
            html,
            home: Home { folder, project, policy: Box::new(policy), answer },
        })
    }

    /// The same server, with answers going this way and not straight into the store.
    #[must_use]
    pub fn answering(mut self, answer: Answering) -> Self {
        self.home.answer = answer;
        self
    }

    /// The address to open, with its secret token.
    pub fn address(&self) -> String {
        self.gate.address()
    }

    /// Serves until the process ends. Every change is one transaction, so it may end at any time.
    pub fn run(self) -> io::Result<()> {
        let html = Html(Bytes::from(self.html));
        let routes = api::routes()
            .route("/", get(async move || html))
            .with_state(Arc::new(self.home))
            .layer(middleware::from_fn_with_state(Arc::new(self.gate), gate::keep));
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.max_blocking_threads(MOST_THREADS).enable_io().enable_time().build()?.block_on(
            async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await },
        )
    }
}
