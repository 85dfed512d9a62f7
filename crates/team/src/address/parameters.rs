//! The parameters of a URL, under libpq's names. Each is obeyed, has no bearing here, or is refused.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;

use super::url_error;
use crate::Result;
use crate::tls::{Authority, Mode, TlsSettings};

/// These change nothing: the client always speaks UTF-8, and never GSSAPI or compression.
const IDLE: [&str; 9] = [
    "client_encoding",
    "fallback_application_name",
    "gssdelegation",
    "gsslib",
    "krbsrvname",
    "sslcompression",
    "ssl_max_protocol_version",
    // Hints that hosted databases put in their URLs for other clients.
    "pgbouncer",
    "supa",
];

pub(super) fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// What the query says of TLS, and the rest of it for the client library.
pub(super) fn read(query: &str) -> Result<(TlsSettings, String)> {
    let (mut tls, mut others, mut follows_password) = (TlsSettings::default(), Vec::new(), false);
    for parameter in query.split('&').filter(|it| !it.is_empty()) {
        let (name, written) = parameter.split_once('=').unwrap_or((parameter, ""));
        let (name, value) = (decoded(name), decoded(written));
        // After a password, what looks like a name may be the rest of it.
        let is_showable = !follows_password && parameter.contains('=') && is_word(&name);
        follows_password |= name.contains("password");
        match (name.as_str(), value.as_str()) {
            ("sslmode", _) => tls.mode = Some(mode(&value)?),
            ("ssl", "true") | ("requiressl", "1") => tls.mode = Some(Mode::Require),
            ("sslrootcert", "system") => tls.authority = Some(Authority::System),
            ("sslrootcert", _) => tls.authority = file(&name, value)?.map(Authority::File),
            ("sslcert", _) => tls.certificate = file(&name, value)?,
            ("sslkey", _) => tls.key = file(&name, value)?,
            ("sslsni", "0" | "1") => tls.hides_name = value == "0",
            ("ssl_min_protocol_version", "TLSv1" | "TLSv1.1" | "TLSv1.2" | "TLSv1.3") => {
                tls.needs_newest = value == "TLSv1.3";
            }
            ("gssencmode", "disable" | "prefer") | ("requiressl", "0") => {}
            ("gssencmode", _) => {
                return Err(url_error("has a gssencmode that needs GSSAPI; use disable or prefer"));
            }
            (name, _) if IDLE.contains(&name) => {}
            (name, _) => {
                let known_as = if name == "keepalives_count" { "keepalives_retries" } else { name };
                let parameter = format!("{known_as}={written}");
                if !is_word(name) || format!("postgresql://?{parameter}").parse::<Config>().is_err()
                {
                    let name = if is_showable { format!(" `{name}`") } else { String::new() };
                    return Err(url_error(format!(
                        "has a parameter{name} that sakshi does not support, or not with that value"
                    )));
                }
                others.push(parameter);
            }
        }
    }
    Ok((tls, others.join("&")))
}

fn is_word(name: &str) -> bool {
    name.len() <= 40 && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

fn mode(value: &str) -> Result<Mode> {
    let known = "disable, allow, prefer, require, verify-ca or verify-full";
    serde_plain::from_str(value)
        .map_err(|_| url_error(format!("has an unknown sslmode; use {known}")))
}

/// A sync starts in whatever folder an agent is in, and must not trust a file of that one's.
fn file(name: &str, value: String) -> Result<Option<PathBuf>> {
    match Some(PathBuf::from(value)).filter(|path| !path.as_os_str().is_empty()) {
        Some(path) if path.is_relative() => {
            Err(url_error(format!("needs an absolute path in {name}")))
        }
        path => Ok(path),
    }
}
