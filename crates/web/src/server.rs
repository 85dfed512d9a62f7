//! The server on loopback.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::body::Bytes;
use axum::middleware;
use axum::response::Html;
use axum::routing::get;
use sakshi_app::App;

use crate::api;
use crate::auth::{self, Auth};
use crate::page::Page;

/// A forgetting rewrites the whole store, and must not keep the page from its other requests.
const MOST_THREADS: usize = 4;

/// Serves the page, and the store behind it, to whoever has its [address](Self::address).
///
/// Each request opens the store and closes it again, so an idle server holds nothing.
pub struct Server {
    listener: TcpListener,
    auth: Auth,
    html: String,
    app: App,
}

impl Server {
    /// Listens on a port of 127.0.0.1; 0 picks a free one.
    pub fn bind(port: u16, app: App) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let Page { html, policy } = Page::live(app.project().name())?;
        let auth = Auth::new(listener.local_addr()?.port(), &policy)?;
        Ok(Self { listener, auth, html, app })
    }

    /// The address to open, with its secret token.
    pub fn address(&self) -> String {
        self.auth.address()
    }

    /// Serves until the process ends. Every change is one transaction, so it may end at any time.
    pub fn run(self) -> io::Result<()> {
        let html = Html(Bytes::from(self.html));
        let routes = api::routes()
            .route("/", get(async move || html))
            .with_state(self.app)
            .layer(middleware::from_fn_with_state(Arc::new(self.auth), auth::check));
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.max_blocking_threads(MOST_THREADS).enable_io().enable_time().build()?.block_on(
            async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await },
        )
    }
}
