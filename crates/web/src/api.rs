//! The JSON that the page asks for: a route for each listed operation. A GET only reads.

use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, RawQuery, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use sakshi_app::{App, Arguments, Caller, Effect, Error, JsonCall, JsonOutput, OPERATIONS};
use sakshi_store::StoreError;
use serde_json::Value;

/// The longest memory, with every character escaped.
const LARGEST_BODY: usize = 8 << 20;

pub(crate) fn routes() -> Router<App> {
    let routes = OPERATIONS.iter().filter_map(|it| Some((it.route?, it.effect)));
    let router = routes.fold(Router::new(), |router, ((path, call), effect)| {
        let handler = if effect == Effect::Reads { reads(call) } else { writes(call) };
        router.route(&format!("/api/{path}"), handler)
    });
    router.layer(DefaultBodyLimit::max(LARGEST_BODY))
}

fn reads(call: JsonCall) -> MethodRouter<App> {
    get(move |State(app): State<App>, RawQuery(query): RawQuery| {
        let work =
            move || call(&app, &Caller::Person, Arguments::Query(&query.unwrap_or_default()));
        respond(work, StatusCode::BAD_REQUEST)
    })
}

fn writes(call: JsonCall) -> MethodRouter<App> {
    post(move |State(app): State<App>, body: Result<Json<Value>, JsonRejection>| async move {
        match body {
            Ok(Json(body)) => {
                let work = move || call(&app, &Caller::Person, Arguments::Json(body));
                respond(work, StatusCode::UNPROCESSABLE_ENTITY).await
            }
            Err(refusal) if refusal.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                let words = format!("The request is larger than {} MiB.", LARGEST_BODY >> 20);
                (refusal.status(), words).into_response()
            }
            Err(refusal) => refusal.into_response(),
        }
    })
}

/// The store blocks, so it is used off the thread that serves.
async fn respond(
    work: impl FnOnce() -> Result<JsonOutput, Error> + Send + 'static,
    if_invalid: StatusCode,
) -> Response {
    let error = match tokio::task::spawn_blocking(work).await {
        Ok(Ok(output)) => return Json(output.data).into_response(),
        Ok(Err(error)) => error,
        Err(panic) => {
            return (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response();
        }
    };
    let (status, words) = match &error {
        Error::Invalid(_) => (if_invalid, None),
        Error::Forbidden(_) => (StatusCode::FORBIDDEN, None),
        Error::Store(StoreError::NoMemory(_)) => (
            StatusCode::NOT_FOUND,
            Some("There is no such memory. It may have been forgotten.".into()),
        ),
        Error::NotFound(_) | Error::Store(StoreError::NoAsk(_) | StoreError::NoGrant(_)) => {
            (StatusCode::NOT_FOUND, None)
        }
        Error::Refused(_) | Error::Store(StoreError::Refused(_)) => (StatusCode::CONFLICT, None),
        _ => (StatusCode::SERVICE_UNAVAILABLE, Some(format!("{error}; `sakshi doctor` says more"))),
    };
    (status, words.unwrap_or_else(|| error.to_string())).into_response()
}
