//! The webhook, in its three shapes. A URL may be a secret, so no error names one.

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use sakshi_asks::Notification;
use sakshi_budget::{Failure, retry};
use sakshi_policy::{NotificationKind, NotifyRules, Transport};
use sakshi_store::outbox::Undelivered;
use serde_json::json;
use ureq::Proxy;
use ureq::tls::TlsConfig;

use super::{proxy, wording};
use crate::Variables;

/// Before the one retry that does not wait for the next flush.
const PAUSE: Duration = Duration::from_millis(250);
/// ntfy makes an attachment of a longer message.
const LONGEST_NTFY_MESSAGE: usize = 4095;

struct Request {
    headers: Vec<(&'static str, String)>,
    body: String,
}

pub(super) fn send(
    transport: Transport,
    notification: &Notification,
    rules: &NotifyRules,
    proxies: &Variables,
) -> Result<(), Undelivered> {
    let unset = || Undelivered::Down("it is not set".to_owned());
    let (url, token) = rules.endpoint(transport).ok_or_else(unset)?;
    let mut request = match transport {
        Transport::Ntfy => ntfy(notification),
        Transport::Slack => Request::json(&slack(notification)),
        _ => Request::json(&wording::json(notification)),
    };
    request.headers.extend(token.map(|it| ("Authorization", format!("Bearer {}", it.reveal()))));

    let url = url.reveal();
    let target = url.parse().map_err(|_| Undelivered::Down("the URL is not valid".to_owned()))?;
    let chosen = proxy::choose(&target, proxies);
    let (variable, proxy) = chosen.map_err(Undelivered::Down)?.unzip();

    let deadline = Instant::now() + rules.timeout();
    let attempt = |failed| {
        std::thread::sleep(PAUSE * failed);
        match request.post(url, proxy.clone(), deadline.saturating_duration_since(Instant::now())) {
            Ok(status) => judge(status),
            Err(error) => Err(explain(&error, rules.timeout())),
        }
    };
    retry(1, attempt).map_err(|(Failure::Transient(cause) | Failure::Lasting(cause))| {
        match (cause, variable) {
            (Undelivered::Down(cause), Some(variable)) => {
                Undelivered::Down(format!("{cause}, by way of the proxy in {variable}"))
            }
            (cause, _) => cause,
        }
    })
}

impl Request {
    fn json(value: &serde_json::Value) -> Self {
        let headers = vec![("Content-Type", "application/json".to_owned())];
        Self { headers, body: value.to_string() }
    }

    fn post(&self, url: &str, proxy: Option<Proxy>, timeout: Duration) -> Result<u16, ureq::Error> {
        #[allow(
            deprecated,
            reason = "the provider that replaces it is far larger, and every hook loads it"
        )]
        let ciphers = Arc::new(rustls::crypto::ring::default_provider());
        let agent = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ciphers).build())
            .proxy(proxy)
            .timeout_global(Some(timeout))
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(concat!("sakshi/", env!("CARGO_PKG_VERSION")))
            .build()
            .new_agent();
        let headers = self.headers.iter();
        let post = headers.fold(agent.post(url), |post, (name, value)| post.header(*name, value));
        Ok(post.send(&self.body)?.status().as_u16())
    }
}

fn ntfy(notification: &Notification) -> Request {
    let is_urgent = !matches!(notification.kind, NotificationKind::Digest | NotificationKind::Test);
    let headers = vec![
        ("Content-Type", "text/plain; charset=utf-8".to_owned()),
        ("Title", header_text(&wording::heading(notification))),
        ("Priority", if is_urgent { "high" } else { "default" }.to_owned()),
        ("Tags", notification.kind.to_string()),
    ];
    let details = Some(wording::details(notification)).filter(|details| !details.is_empty());
    let mut body = details.unwrap_or_else(|| wording::heading(notification));
    body.truncate(body.floor_char_boundary(LONGEST_NTFY_MESSAGE));
    Request { headers, body }
}

/// As RFC 2047 has it, where the text is not plain ASCII or could be taken for that encoding.
fn header_text(text: &str) -> String {
    match text.is_ascii() && !text.contains("=?") {
        true => text.to_owned(),
        false => format!("=?UTF-8?B?{}?=", BASE64_STANDARD.encode(text)),
    }
}

fn slack(notification: &Notification) -> serde_json::Value {
    // Other chats that take Slack's shape act on a bare @name, which a word joiner breaks.
    let text = wording::escaped(&wording::text(notification)).replace(" @", " @\u{2060}");
    let text = ["channel", "here", "everyone", "all"]
        .iter()
        .fold(text, |text, crowd| text.replace(&format!("@{crowd}"), &format!("@\u{2060}{crowd}")));
    json!({"text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false})
}

fn judge(status: u16) -> Result<(), Failure<Undelivered>> {
    let answer = |meaning: &str| format!("the server answered {status}{meaning}");
    let down = |meaning| Failure::Lasting(Undelivered::Down(answer(meaning)));
    Err(match status {
        200..=299 => return Ok(()),
        300..=399 => down(", a redirect, which is not followed"),
        401 | 403 => down(": the token or the URL is not accepted"),
        404 | 410 => down(": there is nothing at the URL"),
        408 | 429 => down(""),
        502 | 503 => Failure::Transient(Undelivered::Down(answer(""))),
        _ => Failure::Lasting(Undelivered::Refused(answer(""))),
    })
}

/// Only what surely did not arrive is tried again at once.
fn explain(error: &ureq::Error, timeout: Duration) -> Failure<Undelivered> {
    use ureq::Error;

    let cause = match error {
        Error::Io(error) if error.kind() == ErrorKind::ConnectionRefused => {
            return Failure::Transient(Undelivered::Down("the connection was refused".to_owned()));
        }
        Error::Timeout(_) => format!("the server did not answer in {} s", timeout.as_secs()),
        Error::HostNotFound => "the server's name was not found".to_owned(),
        Error::Io(error) if error.kind() == ErrorKind::InvalidData => {
            "TLS failed; the server's certificate may not be trusted".to_owned()
        }
        Error::Io(error) if error.to_string().contains("lookup") => {
            "the server's name was not found".to_owned()
        }
        Error::Io(error) => format!("the connection failed: {}", error.kind()),
        Error::Tls(_) | Error::Rustls(_) => "TLS failed".to_owned(),
        Error::BadUri(_) | Error::Http(_) => "the URL is not valid".to_owned(),
        Error::InvalidProxyUrl | Error::ConnectProxyFailed(_) => "the proxy failed".to_owned(),
        Error::Protocol(_) => "the server's answer is not HTTP".to_owned(),
        _ => "the connection failed".to_owned(),
    };
    Failure::Lasting(Undelivered::Down(cause))
}
