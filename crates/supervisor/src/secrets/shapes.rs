//! Secrets that are known by their own shape.

use std::ops::Range;

use crate::text::{head, starts_with_any, tail};

use super::{is_word_byte, run_end};

const SHORTEST_TOKEN: usize = 12;

/// A prefix, and the least length of the whole token.
pub(super) const TOKENS: &[(&str, usize)] = &[
    ("ghp_", 20),
    ("gho_", 20),
    ("ghu_", 20),
    ("ghs_", 20),
    ("ghr_", 20),
    ("github_pat_", 30),
    ("glpat-", 20),
    ("gsk_", 30),
    ("sk-", 22),
    ("sk_live_", 20),
    ("sk_test_", 20),
    ("rk_live_", 20),
    ("shpat_", 30),
    ("whsec_", 24),
    ("xoxb-", 18),
    ("xoxp-", 18),
    ("xoxa-", 18),
    ("xoxs-", 18),
    ("xapp-", 18),
    ("xai-", 40),
    ("AKIA", 20),
    ("ASIA", 20),
    ("AIza", 30),
    ("AGE-SECRET-KEY-", 40),
    ("GOCSPX-", 24),
    ("npm_", 36),
    ("pypi-", 40),
    ("hf_", 32),
    ("dop_v1_", 40),
    ("dckr_pat_", 24),
];

/// Whether any token starts with the byte.
const INITIALS: [bool; 256] = {
    let (mut initials, mut tokens) = ([false; 256], TOKENS);
    while let [(prefix, _), rest @ ..] = tokens {
        (initials[prefix.as_bytes()[0] as usize], tokens) = (true, rest);
    }
    initials
};

/// Nearly every word fails this quick test, and for those [`find`] finds nothing.
#[inline]
pub(super) fn may_start(text: &[u8], word: &Range<usize>) -> bool {
    word.len() >= SHORTEST_TOKEN
        || matches!(
            &text[word.clone()],
            [b'-', ..]
                | [.., b'-', b'E', b'N', b'D']
                | b"Bearer"
                | b"bearer"
                | b"SG"
                | b"ya29"
                | b"services"
        )
        || text[word.end..].starts_with(b"://")
}

pub(super) fn find(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let (name, after) = (&text[word.clone()], &text[word.end..]);
    let dotted =
        || word.start..run_end(text, word.start, |byte| is_word_byte(byte) || byte == b'.');
    match name {
        "-----BEGIN" => key_after(text, word.end),
        _ if name.ends_with("-----END") => key_before(text, word.end - "-----END".len()),
        "Bearer" | "bearer" if after.starts_with(' ') => {
            let end =
                run_end(text, word.end + 1, |byte| is_word_byte(byte) || b".~+/=".contains(&byte));
            Some(word.end + 1..end)
                .filter(|token| token.len() >= 16 || is_random(&text[token.clone()]))
        }
        "SG" | "ya29" => Some(dotted()).filter(|token| token.len() >= 30),
        "services"
            if text[..word.start].ends_with("hooks.slack.com/") && after.starts_with('/') =>
        {
            Some(word.end + 1..run_end(text, word.end, |byte| is_word_byte(byte) || byte == b'/'))
        }
        _ if after.starts_with("://") => credentials_in_url(text, word.end + 3),
        _ if name.len() < SHORTEST_TOKEN => None,
        _ if name.starts_with("eyJ") && after.starts_with('.') => Some(dotted()),
        _ => {
            let fits = |(prefix, least): &(&str, usize)| {
                name.len() >= *least && starts_with_any(name, &[prefix])
            };
            // `npm_config_…` and `sk-learn-…` are names made of short words.
            let is_no_name = || {
                name.split(['-', '_']).any(|part| {
                    part.len() >= 10
                        && (part.len() >= 16 || !part.bytes().all(|byte| byte.is_ascii_lowercase()))
                })
            };
            (INITIALS[usize::from(name.as_bytes()[0])] && TOKENS.iter().any(fits) && is_no_name())
                .then(|| word.clone())
        }
    }
}

fn credentials_in_url(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = head(&text[start..], 512);
    let address = rest.split(|c: char| c.is_whitespace() || "\"'`<>".contains(c)).next()?;
    let authority = address.split('/').next()?;
    // What follows the colon is no port, so the slash is part of a password.
    let has_slash = authority
        .split_once(':')
        .is_some_and(|(_, port)| !port.contains('@') && port.starts_with(char::is_alphabetic));
    let (credentials, _) =
        if has_slash { address.split_once('@') } else { authority.rsplit_once('@') }?;
    let end = start + credentials.len();
    match credentials.split_once(':') {
        Some((_, password)) if password.starts_with('$') => None,
        Some((user, _)) if user.len() < 20 => Some(start + user.len() + 1..end),
        // A token in the place of a user's name.
        _ => (credentials.len() >= 20 || is_random(credentials)).then_some(start..end),
    }
}

fn is_random(text: &str) -> bool {
    let has = |class: fn(&u8) -> bool| text.as_bytes().iter().any(class);
    text.len() >= 10
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_lowercase)
}

fn is_key_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=\\\r\n".contains(&byte)
}

/// The length of ` RSA PRIVATE KEY-----`, if that is what follows.
fn private_label(after: &str) -> Option<usize> {
    let (label, _) = head(after, 48).split_once("-----")?;
    label.contains("PRIVATE KEY").then_some(label.len() + 5)
}

fn key_after(text: &str, at: usize) -> Option<Range<usize>> {
    let start = at + private_label(&text[at..])?;
    let rest = head(&text[start..], 16 << 10);
    // Without its last line, the key is as much as looks like one; a reader may number the lines.
    let cut_short = || {
        let is_key_line = |line: &&str| {
            line.split_whitespace()
                .last()
                .is_none_or(|last| last.len() >= 16 && last.bytes().all(is_key_byte))
        };
        rest.split_inclusive('\n').take_while(is_key_line).map(str::len).sum()
    };
    let body = &rest[..rest.find("-----END").unwrap_or_else(cut_short)];
    let has_key = body.as_bytes().split(|byte| !is_key_byte(*byte)).any(|run| run.len() >= 12);
    let indent = body.len() - body.trim_start().len();
    has_key.then(|| start + indent..start + body.trim_end().len())
}

/// The end of a key whose first line was cut off.
fn key_before(text: &str, at: usize) -> Option<Range<usize>> {
    private_label(&text[at + "-----END".len()..])?;
    let before = tail(&text[..at], 16 << 10).trim_end();
    let length = before.bytes().rev().take_while(|byte| is_key_byte(*byte)).count();
    let end = text[..at].trim_end().len();
    (length >= 16).then_some(end - length..end)
}
