//! Secrets that are known by their own shape.

use std::ops::Range;

use sakshi_text::{among, head, starts_with_any, tail};

use crate::rules::{ADDRESSES, DOTTED_TOKENS, TOKENS};
use crate::value::{is_generated, is_placeholder, is_unique};
use crate::{is_word_byte, line_after, line_before, place_of, run_end};

pub(crate) fn find(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let (name, after) = (&text[word.clone()], &text[word.end..]);
    // The end of the word bytes and the marks that follow `from`.
    let run =
        |from, marks: &[u8]| run_end(text, from, |it| is_word_byte(it) || marks.contains(&it));
    let dotted = || word.start..run(word.start, b".");
    match name {
        "-----BEGIN" => key_after(text, word.end),
        _ if name.ends_with("-----END") => key_before(text, word.end - "-----END".len()),
        "Bearer" | "bearer" if after.starts_with(' ') => {
            Some(word.end + 1..run(word.end + 1, b".~+/="))
                .filter(|token| is_token(&text[token.clone()]))
        }
        "Basic" if after.starts_with(' ') => Some(word.end + 1..run(word.end + 1, b"+/="))
            .filter(|token| token.len() >= 12 && is_generated(&text[token.clone()])),
        _ if after.starts_with('.') && DOTTED_TOKENS.contains(&name) => {
            let start = head(&after[1..], 24);
            (start.len() == 24
                && start.bytes().all(|byte| is_word_byte(byte) || byte == b'.')
                && is_generated(start))
            .then(dotted)
        }
        _ if text[..word.start].ends_with('@') && after.starts_with(':') && name != "sha256" => {
            password_in_dsn(text, word.start).filter(|it| is_unique(&text[it.clone()]))
        }
        "tcp" | "unix" if after.starts_with('(') => password_in_dsn(text, word.start),
        _ if after.starts_with('$') && text[..word.start].ends_with('$') => {
            password_hash(text, word)
        }
        _ if after.starts_with(':')
            && name.ends_with(|c: char| c.is_ascii_digit())
            && !after.starts_with("://") =>
        {
            bot_token(text, word).or_else(|| password_in_pgpass(text, word))
        }
        _ if after.starts_with('/')
            && ADDRESSES.iter().any(|it| text[..word.end].ends_with(it.0)) =>
        {
            Some(word.end + 1..run(word.end, b"/@")).filter(|path| path.len() >= 16)
        }
        _ if after.starts_with("://") => credentials_in_url(text, word.end + 3),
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
            let is_known = TOKENS.iter().any(fits);
            let marks: &[u8] = if name.starts_with("LS0t") { b"=+/" } else { b"=" };
            (is_known && is_no_name()).then(|| word.start..run(word.end, marks))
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
        Some((_, password)) if is_placeholder(password) => None,
        Some((user, _)) if user.len() < 20 && !is_random(user) => Some(start + user.len() + 1..end),
        // A token in the place of a user's name.
        Some(_) => Some(start..end),
        None => is_token(credentials).then_some(start..end),
    }
}

/// `app:…@tcp(db)/shop`, as Go's MySQL driver has it.
fn password_in_dsn(text: &str, protocol: usize) -> Option<Range<usize>> {
    let before = line_before(text, protocol).strip_suffix('@')?;
    let pair =
        before.rsplit([' ', '\t', '"', '\'', '`']).next().filter(|it| !it.starts_with("jdbc:"))?;
    let (_, password) = pair.rsplit("://").next()?.split_once(':')?;
    (!is_placeholder(password)).then(|| place_of(text, password))
}

/// `$2y$10$…`, as in `htpasswd` and `shadow`.
fn password_hash(text: &str, scheme: &Range<usize>) -> Option<Range<usize>> {
    let is_known = among(&text[scheme.clone()], "1 5 6 y 2a 2b 2y apr1 argon2i argon2id");
    let hash = head(&text[scheme.end + 1..], 256);
    let length = run_end(hash, 0, |byte| byte.is_ascii_alphanumeric() || b"./$=,+".contains(&byte));
    (is_known && length >= 22 && is_generated(&hash[..length]))
        .then(|| place_of(text, &hash[..length]))
}

/// Telegram's, which is a number, a colon and 35 characters.
fn bot_token(text: &str, number: &Range<usize>) -> Option<Range<usize>> {
    (number.len() >= 8 && text[number.end..].starts_with(":AA"))
        .then(|| number.start..run_end(text, number.end + 1, is_word_byte))
        .filter(|token| token.len() >= 40)
}

/// `host:5432:database:user:…`.
fn password_in_pgpass(text: &str, port: &Range<usize>) -> Option<Range<usize>> {
    if !(4..=5).contains(&port.len()) || !text[..port.start].ends_with(':') {
        return None;
    }
    text[port.clone()].parse::<u16>().ok()?;
    let fields =
        line_after(head(text, port.end + 300), port.end + 1).split([' ', '"', '\'']).next()?;
    let mut fields = fields.splitn(3, ':');
    let is_name = |name: &str| {
        name == "*"
            || (name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.bytes().all(is_word_byte))
    };
    let (database, user, password) = (fields.next()?, fields.next()?, fields.next()?);
    let is_address = [database, user]
        .iter()
        .all(|it| it.len() <= 4 && it.bytes().all(|byte| byte.is_ascii_hexdigit()));
    (is_name(database) && is_name(user) && !is_address && !is_placeholder(password))
        .then(|| place_of(text, password))
}

fn is_token(text: &str) -> bool {
    !is_placeholder(text)
        && (is_random(text)
            || is_generated(text)
            || text.split(['-', '_', '.', '/']).any(|part| part.len() >= 16)
            || (text.len() >= 16 && text.contains(|c: char| c.is_ascii_digit())))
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
    (length >= 16).then(|| place_of(text, before[before.len() - length..].trim_start()))
}
