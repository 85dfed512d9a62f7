//! Faults that pass by themselves and say nothing about the code.

use crate::text::contains_any;

const SIGNS: &[&str] = &[
    "rate limit",
    "rate-limit",
    "ratelimit",
    "too many requests",
    "error 429",
    "status 429",
    "code 429",
    "error: 429",
    "e429",
    "quota exceeded",
    "overloaded",
    "econnreset",
    "etimedout",
    "eai_again",
    "enotfound",
    "socket hang up",
    "temporary failure in name resolution",
    "could not resolve host",
    "couldn't resolve host",
    "connection reset",
    "network is unreachable",
    "network error",
    "tls handshake timeout",
    "connection timed out",
    "read timed out",
    "i/o timeout",
    "bad gateway",
    "gateway timeout",
    "gateway time-out",
    "remote end hung up",
];

/// A test of a rate limiter prints the same words, but it asserts or names a test.
pub(crate) fn is_transient(error_line: &str) -> bool {
    let line = error_line.to_lowercase();
    contains_any(&line, SIGNS)
        && !contains_any(
            &line,
            &["assert", "expected ", "test_", "no module", "not defined", "cannot find"],
        )
}
