//! Who may talk to the server. Whoever can may answer for the person, so every request is checked.

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

pub(crate) struct Auth {
    /// No cookie holds it: a browser would send that to every other port of this computer.
    token: String,
    port: u16,
    policy: HeaderValue,
}

impl Auth {
    pub(crate) fn new(port: u16, policy: &str) -> io::Result<Self> {
        let mut secret = [0; 24];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let token = secret.iter().map(|byte| format!("{byte:02x}")).collect();
        let policy =
            format!("{policy}; frame-ancestors 'none'").parse().map_err(io::Error::other)?;
        Ok(Self { token, port, policy })
    }

    pub(crate) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    fn refusal(&self, request: &Request) -> Option<(StatusCode, &'static str)> {
        let headers = request.headers();
        // A site whose name has been pointed at this computer still sends its own name.
        let Some(host) = only(headers, header::HOST).filter(|host| self.is_ours(host)) else {
            let cause = "sakshi answers only to 127.0.0.1 and localhost.\n";
            return Some((StatusCode::FORBIDDEN, cause));
        };
        let origin = only(headers, header::ORIGIN).and_then(|it| it.strip_prefix("http://"));
        if headers.contains_key(header::ORIGIN) && origin != Some(host) {
            return Some((StatusCode::FORBIDDEN, "sakshi answers only its own page.\n"));
        }
        let bearer = only(headers, header::AUTHORIZATION).and_then(|it| it.strip_prefix("Bearer "));
        let query = request.uri().query().unwrap_or_default();
        let token = bearer.or_else(|| query.split('&').find_map(|it| it.strip_prefix("token=")));
        let is_known = token.unwrap_or_default().as_bytes().ct_eq(self.token.as_bytes());
        let advice =
            "Open the whole address that `sakshi ui` printed. Its token is new at each start.\n";
        (!bool::from(is_known)).then_some((StatusCode::UNAUTHORIZED, advice))
    }

    fn is_ours(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
            && port == self.port.to_string()
    }
}

/// A header's value, if it has exactly one.
fn only(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).into_iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}

pub(crate) async fn check(State(auth): State<Arc<Auth>>, request: Request, next: Next) -> Response {
    let mut response = match auth.refusal(&request) {
        Some(refusal) => refusal.into_response(),
        None => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, auth.policy.clone());
    for (name, value) in [
        ("cache-control", "no-store"),
        ("cross-origin-opener-policy", "same-origin"),
        ("cross-origin-resource-policy", "same-origin"),
        ("referrer-policy", "no-referrer"),
        ("x-content-type-options", "nosniff"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}
