//! The JSON that the page asks for. A GET only reads, and a POST is one operation of the store.

mod inbox;
mod memory;
mod mutes;
mod runs;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use sakshi_store::asks::{Answered, Reply};
use sakshi_store::{Project, Store, StoreError};
use sakshi_supervisor::Policy;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(5);
/// The longest memory, with every character escaped.
const LARGEST_BODY: usize = 8 << 20;

/// Takes a person's reply to the ask with an id.
pub type Answering = fn(&mut Store, &str, Reply<'_>) -> Result<Answered, StoreError>;

pub(crate) struct Home {
    pub(crate) folder: PathBuf,
    pub(crate) project: Project,
    pub(crate) policy: Box<dyn Fn() -> Policy + Send + Sync>,
    pub(crate) answer: Answering,
}

/// Why a request came to nothing, in words for the person.
struct Fault(StatusCode, String);

type Answer = Result<Value, Fault>;

#[derive(Deserialize)]
struct Nothing {}

#[derive(Deserialize)]
struct ById<T> {
    id: T,
}

pub(crate) fn routes() -> Router<Arc<Home>> {
    Router::new()
        .route("/api/pulse", reads(runs::pulse))
        .route("/api/now", reads(runs::now))
        .route("/api/run", reads(runs::run))
        .route("/api/record", reads(runs::record))
        .route("/api/mute", writes(mutes::set))
        .route("/api/inbox", reads(inbox::all))
        .route("/api/ask", reads(inbox::one))
        .route("/api/answer", writes(inbox::answer))
        .route("/api/revoke", writes(inbox::revoke))
        .route("/api/memories", reads(memory::list))
        .route("/api/memory", reads(memory::one))
        .route("/api/remember", writes(memory::remember))
        .route("/api/revise", writes(memory::revise))
        .route("/api/forget", writes(memory::forget))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
}

fn reads<T: DeserializeOwned + Send + 'static>(
    work: fn(&Home, T) -> Answer,
) -> MethodRouter<Arc<Home>> {
    get(move |State(home), Query(request)| aside(home, request, work))
}

fn writes<T: DeserializeOwned + Send + 'static>(
    work: fn(&Home, T) -> Answer,
) -> MethodRouter<Arc<Home>> {
    post(move |State(home), body: Result<Json<T>, JsonRejection>| async move {
        match body {
            Ok(Json(request)) => aside(home, request, work).await,
            Err(refusal) if refusal.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                let words = format!("The request is larger than {} MiB.", LARGEST_BODY >> 20);
                (refusal.status(), words).into_response()
            }
            Err(refusal) => refusal.into_response(),
        }
    })
}

/// The store blocks, so it is used off the thread that serves.
async fn aside<T: Send + 'static>(
    home: Arc<Home>,
    request: T,
    work: fn(&Home, T) -> Answer,
) -> Response {
    match tokio::task::spawn_blocking(move || work(&home, request)).await {
        Ok(Ok(value)) => Json(value).into_response(),
        Ok(Err(Fault(status, words))) => (status, words).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

impl Home {
    /// Looking leaves no empty store behind.
    fn existing(&self) -> Result<Option<Store>, Fault> {
        Store::exists(&self.folder).then(|| self.store()).transpose()
    }

    fn required(&self) -> Result<Store, Fault> {
        self.existing()?.ok_or_else(|| Fault::missing("Nothing has been stored yet."))
    }

    fn store(&self) -> Result<Store, Fault> {
        Ok(Store::open(&self.folder, PATIENCE)?)
    }
}

impl Fault {
    fn missing(words: &str) -> Self {
        Self(StatusCode::NOT_FOUND, words.to_owned())
    }
}

impl From<StoreError> for Fault {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::NoMemory(_) => {
                Self::missing("There is no such memory. It may have been forgotten.")
            }
            StoreError::NoAsk(_) => Self(StatusCode::NOT_FOUND, error.to_string()),
            StoreError::Refused(words) => Self(StatusCode::CONFLICT, words),
            _ => {
                Self(StatusCode::SERVICE_UNAVAILABLE, format!("{error}; `sakshi doctor` says more"))
            }
        }
    }
}
