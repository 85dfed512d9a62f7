//! Faults that pass by themselves and say nothing about the code.

use sakshi_text::contains_any;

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
    "error connecting to",
    "operation timed out",
    "rpc failed",
    "early eof",
    "throttl",
    "rate exceeded",
    "error: 502",
    "error: 504",
    "503 service",
    "spurious network",
    "bad gateway",
    "gateway timeout",
    "gateway time-out",
    "remote end hung up",
];

/// Whether an output's telling lines show one. A test of a rate limiter prints the same words, but
/// it also asserts or names a test.
pub(crate) fn is_among<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let mut text = lines.collect::<Vec<_>>().join("\n");
    text.make_ascii_lowercase();
    let of_code =
        ["assert", "expected ", "test_", "no module", "not defined", "cannot find", "error["];
    !contains_any(&text, &of_code) && contains_any(&text, SIGNS)
}
