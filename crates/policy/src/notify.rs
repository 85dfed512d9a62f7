//! How notifications reach a person who is not looking at the agent.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Fault;

/// A way to reach the person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    /// A notification on this computer's desktop.
    Desktop,
    /// The notification as JSON, posted to a URL.
    Webhook,
    Ntfy,
    Slack,
    /// A program that reads the notification as JSON.
    Command,
}

serde_plain::derive_display_from_serialize!(Transport);

/// What a notification is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NotificationKind {
    /// A question that is worth an interruption.
    Ask,
    /// The questions that were deferred.
    Digest,
    /// An agent waits at its host's permission prompt.
    Waiting,
    Halted,
    /// Sent only to try the transports out.
    Test,
}

serde_plain::derive_display_from_serialize!(NotificationKind);

/// A token, or a URL that may be one. It cannot be printed by accident.
#[derive(Clone, Deserialize)]
pub struct Secret(String);

/// The table and key of every setting that holds a [`Secret`].
pub const SECRET_KEYS: [(&str, &str); 7] = [
    ("team", "url"),
    ("notify", "webhook"),
    ("notify", "webhook_token"),
    ("notify", "ntfy"),
    ("notify", "ntfy_token"),
    ("notify", "slack"),
    ("notify", "command"),
];

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl Secret {
    /// The text, for the request and nothing else.
    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

/// The `[notify]` table.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NotifyRules {
    desktop: bool,
    webhook: Option<Secret>,
    webhook_token: Option<Secret>,
    ntfy: Option<Secret>,
    ntfy_token: Option<Secret>,
    slack: Option<Secret>,
    command: Option<Vec<Secret>>,
    kinds: Vec<NotificationKind>,
    timeout_seconds: u32,
}

impl NotifyRules {
    pub fn transports(&self) -> impl Iterator<Item = Transport> + use<> {
        let set = [
            (Transport::Desktop, self.desktop),
            (Transport::Webhook, self.webhook.is_some()),
            (Transport::Ntfy, self.ntfy.is_some()),
            (Transport::Slack, self.slack.is_some()),
            (Transport::Command, self.command.is_some()),
        ];
        set.into_iter().filter_map(|(transport, is_set)| is_set.then_some(transport))
    }

    /// Whether the person wants notifications of this kind.
    pub fn wants(&self, kind: NotificationKind) -> bool {
        kind == NotificationKind::Test || self.kinds.contains(&kind)
    }

    /// The URL and the bearer token of a transport that has them.
    pub fn endpoint(&self, transport: Transport) -> Option<(&Secret, Option<&Secret>)> {
        match transport {
            Transport::Webhook => Some((self.webhook.as_ref()?, self.webhook_token.as_ref())),
            Transport::Ntfy => Some((self.ntfy.as_ref()?, self.ntfy_token.as_ref())),
            Transport::Slack => Some((self.slack.as_ref()?, None)),
            Transport::Desktop | Transport::Command => None,
        }
    }

    /// The program and its arguments, which may hold a token.
    pub fn command(&self) -> &[Secret] {
        self.command.as_deref().unwrap_or_default()
    }

    /// How long one attempt may take.
    pub fn timeout(&self) -> std::time::Duration {
        std::time::Duration::from_secs(self.timeout_seconds.into())
    }

    pub(crate) fn validate(&self) -> Result<(), Fault> {
        let fault = |key: &str, cause: &str| Err((format!("notify.{key}"), cause.to_owned()));
        let is_word = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_graphic());
        let endpoints = [
            ("webhook", &self.webhook, &self.webhook_token),
            ("ntfy", &self.ntfy, &self.ntfy_token),
            ("slack", &self.slack, &None),
        ];
        for (key, url, token) in endpoints {
            let is_url = |Secret(url): &Secret| {
                let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"));
                rest.is_some_and(|rest| is_word(rest) && !rest.starts_with('/'))
            };
            if url.as_ref().is_some_and(|url| !is_url(url)) {
                return fault(key, "must be an https:// or http:// URL, in ASCII without spaces");
            }
            let token_key = format!("{key}_token");
            match token {
                Some(_) if url.is_none() => return fault(&token_key, &format!("needs `{key}`")),
                Some(Secret(token)) if !is_word(token) => {
                    return fault(&token_key, "must be ASCII without spaces");
                }
                _ => {}
            }
        }
        if self.command.is_some() && self.command().first().is_none_or(|it| it.0.is_empty()) {
            return fault("command", "must start with a program, as in [\"my-pager\", \"--now\"]");
        }
        crate::within("notify.timeout_seconds", self.timeout_seconds.into(), 1.0, 120.0)
    }
}

/// What may be shown of a value, if it is not all.
pub(crate) fn masked(key: &[String], value: &toml::Value) -> Option<toml::Value> {
    const HIDDEN: &str = "[hidden]";
    let [table, name] = key else { return None };
    match (table.as_str(), name.as_str(), value) {
        ("notify", "command", toml::Value::Array(words)) => {
            let arguments = (words.len() > 1).then(|| HIDDEN.into());
            Some(words.first().cloned().into_iter().chain(arguments).collect::<Vec<_>>().into())
        }
        ("notify" | "team", _, toml::Value::String(_)) => Some(HIDDEN.into()),
        _ => None,
    }
}

/// A complaint about this table, less the value that it quotes.
pub(crate) fn discreet(cause: &str) -> String {
    match (cause.split_once(" \""), cause.rsplit_once('"')) {
        (Some((before, _)), Some((_, after))) if cause.starts_with("invalid") => {
            format!("{before}{after}")
        }
        _ => cause.to_owned(),
    }
}
