//! Secrets that are known by the name or flag before them.

use std::ops::Range;

use crate::text::{among, contains_any, head, tail};

#[derive(Clone, Copy, PartialEq)]
enum Name {
    /// `password`: whatever it is set to is secret.
    Certain,
    /// `token`: also a word of parsers and of language models.
    Likely,
    /// `Authorization`: the value has spaces in it.
    Header,
}

pub(super) fn find(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let (name, after) = (&text[word.clone()], &text[word.end..]);
    if name.starts_with('-')
        && let Some(found) = after_short_flag(text, word)
    {
        return Some(found);
    }
    if name.len() < 3 || !after.starts_with(['=', ':', ' ', '"', '\'', '\\']) {
        return None;
    }
    let kind = classify(name)?;
    let unquoted = after.trim_start_matches(['\\', '"', '\'', ']']);
    let (rest, is_plain_assignment) = match unquoted.trim_start_matches(' ') {
        rest if rest.starts_with("==") || rest.starts_with("::") => return None,
        rest if rest.starts_with(['=', ':']) => {
            let value = rest.trim_start_matches(['=', ':', '>']);
            let is_tight = after.starts_with('=');
            (if is_tight { value } else { value.trim_start_matches(' ') }, is_tight)
        }
        rest if name.starts_with("--") && after.starts_with(' ') && !rest.starts_with('-') => {
            (rest, true)
        }
        rest if kind == Name::Certain && after.starts_with(" is ") => (&rest[3..], false),
        rest if kind == Name::Certain && after.starts_with(" '") => (rest, false),
        _ => return None,
    };
    let start = text.len() - rest.len();
    let (value, quoted) = value_at(text, start, kind)?;
    let content = &text[value.clone()];
    let has_digit = content.bytes().any(|byte| byte.is_ascii_digit());
    let ends_line =
        text[value.end..].starts_with(['\n', '\r', '\'', '"']) || value.end == text.len();
    let is_code = !quoted && text[value.end..].starts_with('(');
    let is_secret = match kind {
        _ if is_code || among(content, "None null nil true false True False str string String") => {
            false
        }
        Name::Header => true,
        Name::Certain => {
            quoted || is_plain_assignment || has_digit || (ends_line && !after.starts_with(" is "))
        }
        Name::Likely if is_plain_assignment && !name.contains(char::is_lowercase) => true,
        Name::Likely => {
            content.len() >= 6
                && (is_plain_assignment || has_digit || (quoted && content.len() >= 12))
        }
    };
    is_secret.then_some(value)
}

fn classify(name: &str) -> Option<Name> {
    let ends_with = |ending: &str| tail(name, ending.len()).eq_ignore_ascii_case(ending);
    let ends_with_any = |endings: &[&str]| endings.iter().any(|ending| ends_with(ending));
    let is_variable = || name.contains('_') && !name.contains(char::is_lowercase);
    match name.bytes().last()?.to_ascii_lowercase() {
        b'n' | b'e' if ends_with_any(&["authorization", "cookie"]) => Some(Name::Header),
        b'd' | b'e' | b't' | b's'
            if ends_with_any(&[
                "password",
                "passwd",
                "passphrase",
                "secret",
                "_pwd",
                "_pass",
                "sshpass",
            ]) =>
        {
            Some(Name::Certain)
        }
        b'y' if ends_with_any(&[
            "api_key",
            "api-key",
            "apikey",
            "secret_key",
            "secretkey",
            "access_key",
            "accesskey",
            "private_key",
            "accountkey",
        ]) =>
        {
            Some(Name::Certain)
        }
        b'n' | b's' | b'h' if ends_with_any(&["token", "credentials", "_auth"]) => {
            Some(Name::Likely)
        }
        b'y' if is_variable() && ends_with("_key") => Some(Name::Likely),
        _ => (is_variable()
            && contains_any(name, &["SECRET_", "PASSWORD_", "TOKEN_"])
            && !ends_with_any(&["_file", "_path", "_url"]))
        .then_some(Name::Likely),
    }
}

/// The value that starts here, and whether it is quoted. A variable or a substitution is no
/// secret, and a bare value ends where a shell word does, so a command keeps its structure.
fn value_at(text: &str, start: usize, kind: Name) -> Option<(Range<usize>, bool)> {
    let rest = head(&text[start..], 8 << 10);
    let quote = ["\\\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
    let body = &rest[quote.map_or(0, str::len)..];
    let line = body.split(['\n', '\r']).next().unwrap_or_default();
    let length = match quote.and_then(|quote| line.find(quote)) {
        Some(length) => length,
        None if kind == Name::Header => {
            line.find(['"', '\'', '\\', '`', '|', '&']).unwrap_or(line.len())
        }
        // The quote closes an outer string, as in `grep "password="`.
        None if quote.is_some() => return None,
        None => line
            .find(|c: char| c.is_whitespace() || "\"'`;&|<>()\\".contains(c))
            .unwrap_or(line.len()),
    };
    let value =
        if quote.is_some() { &line[..length] } else { line[..length].trim_end_matches([',', ' ']) };
    let is_reference =
        value.starts_with(['$', '{', '[']) || value.contains("$(") || value.contains(" $");
    let is_gap_between_strings = quote.is_some() && value.starts_with([' ', ';', ')']);
    let start = start + rest.len() - body.len();
    (!value.is_empty() && !is_reference && !is_gap_between_strings)
        .then_some((start..start + value.len(), quote.is_some()))
}

/// `mysql -pSECRET`, `sshpass -p SECRET`, `curl -u user:SECRET`.
fn after_short_flag(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let flag = &text[word.clone()];
    let command = tail(&text[..word.start], 200).rsplit(['\n', ';', '|', '&']).next()?;
    let value = |start| value_at(text, start, Name::Certain).map(|(value, _)| value);
    let next = || text[word.end..].starts_with([' ', '=']).then(|| value(word.end + 1)).flatten();
    match flag {
        _ if flag.starts_with("-p") && contains_any(command, &["mysql", "mariadb"]) => {
            value(word.start + 2)
        }
        "-p" if command.trim_end().ends_with("sshpass")
            || contains_any(command, &["login", "mongo"]) =>
        {
            next()
        }
        "-a" if command.contains("redis-cli") => next(),
        "-u" | "--user" if command.contains("curl") => {
            let pair = next()?;
            let (user, password) = text[pair.clone()].split_once(':')?;
            (!password.starts_with('$')).then_some(pair.start + user.len() + 1..pair.end)
        }
        _ => None,
    }
}
