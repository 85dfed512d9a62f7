//! Secrets that are known by the name or flag before them.

use std::ops::Range;

use crate::text::{among, contains_any, head, starts_with_any, tail};

/// `_pwd` and `_key`.
const SHORTEST_NAME: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Name {
    /// `password`: whatever it is set to is secret.
    Certain,
    /// `token`: also a word of parsers and of language models.
    Likely,
    /// `Authorization`: the value has spaces in it.
    Header,
}

/// How names end, in any case.
const ENDINGS: &[(&str, Name)] = &[
    ("authorization", Name::Header),
    ("cookie", Name::Header),
    ("password", Name::Certain),
    ("passwd", Name::Certain),
    ("passphrase", Name::Certain),
    ("secret", Name::Certain),
    ("_pwd", Name::Certain),
    ("_pass", Name::Certain),
    ("sshpass", Name::Certain),
    ("api_key", Name::Certain),
    ("api-key", Name::Certain),
    ("apikey", Name::Certain),
    ("secret_key", Name::Certain),
    ("secretkey", Name::Certain),
    ("access_key", Name::Certain),
    ("accesskey", Name::Certain),
    ("private_key", Name::Certain),
    ("accountkey", Name::Certain),
    ("token", Name::Likely),
    ("credentials", Name::Likely),
    ("_auth", Name::Likely),
];

/// Whether the last three bytes of any of those have this hash.
const ENDS: [bool; 512] = {
    let (mut ends, mut endings) = ([false; 512], ENDINGS);
    while let [(ending, _), rest @ ..] = endings {
        if let [.., one, two, last] = *ending.as_bytes() {
            ends[end_of([one, two, last])] = true;
        }
        endings = rest;
    }
    ends
};

/// Nearly every word fails this quick test, and for those [`find`] finds nothing.
#[inline]
pub(super) fn may_name(word: &[u8]) -> bool {
    match word {
        [b'-', ..] => true,
        // Without a small letter at its end, it may be a variable.
        [.., _, one, two, last] => !last.is_ascii_lowercase() || ENDS[end_of([*one, *two, *last])],
        _ => false,
    }
}

const fn end_of([one, two, last]: [u8; 3]) -> usize {
    const CASE: u8 = b'a' ^ b'A';
    (((one | CASE) as usize * 31 + (two | CASE) as usize) * 31 + last as usize) % 512
}

pub(super) fn find(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let (name, after) = (&text[word.clone()], &text[word.end..]);
    if starts_with_any(name, &["-p", "-a", "-u", "--user"])
        && let Some(found) = after_short_flag(text, word)
    {
        return Some(found);
    }
    if name.len() < SHORTEST_NAME || !after.starts_with(['=', ':', ' ', '"', '\'', '\\', '>', '\n'])
    {
        return None;
    }
    let kind = classify(name)?;
    if let Some(found) = in_markup(text, word).or_else(|| after_space(text, word, kind)) {
        return Some(found);
    }
    let unquoted = after.trim_start_matches(['\\', '"', '\'', ']']);
    let (rest, is_plain_assignment) = match unquoted.trim_start_matches(' ') {
        rest if rest.starts_with("==") || rest.starts_with("::") => return None,
        rest if rest.starts_with(['=', ':']) => {
            let value = rest.trim_start_matches(['=', ':', '>']);
            let is_tight = after.starts_with('=');
            let value = if is_tight { value } else { value.trim_start_matches(' ') };
            let typed = ["str = ", "string = ", "String = ", "&str = "]
                .iter()
                .find_map(|it| value.strip_prefix(it));
            (typed.unwrap_or(value), is_tight)
        }
        rest if name.starts_with("--") && after.starts_with(' ') && !rest.starts_with('-') => {
            (rest, true)
        }
        rest if kind == Name::Certain && after.starts_with(" is ") => (&rest[3..], false),
        rest if kind == Name::Certain && after.starts_with(" '") => (rest, false),
        _ => return None,
    };
    let start = text.len() - rest.len();
    let (mut value, quoted) = value_at(text, start, kind)?;
    // In a file of variables nothing is special to a shell.
    let goes_on = matches!(text.as_bytes()[value.end..], [b'&' | b'(' | b'<' | b'>', next, ..] if next.is_ascii_alphanumeric());
    if goes_on && !quoted && is_plain_assignment && !name.contains(char::is_lowercase) {
        value.end = super::run_end(text, value.end, |byte| {
            !byte.is_ascii_whitespace() && !b"\"'\\".contains(&byte)
        });
    }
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

/// `<password>…</password>`, and in YAML a value on the next line or under `value:`.
fn in_markup(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let after = head(&text[word.end..], 1024);
    let start = if text[..word.start].ends_with('<') && after.starts_with('>') {
        let length = after.find("</").filter(|length| !after[..*length].contains(['\n', '$']))?;
        return Some(word.end + 1..word.end + length);
    } else if let Some(below) = after.strip_prefix(":\n") {
        let line = below
            .lines()
            .next()
            .filter(|line| line.starts_with(' ') && !line.trim().contains([' ', ':']))?;
        word.end + 2 + line.len() - line.trim_start().len()
    } else {
        let value = after.strip_prefix('\n')?.trim_start().strip_prefix("value: ")?;
        word.end + after.len() - value.len()
    };
    value_at(text, start, Name::Certain).map(|(value, _)| value)
}

/// `ENV DB_PASSWORD …` or `login ada password …`. Only a value that is no word counts.
fn after_space(text: &str, word: &Range<usize>, kind: Name) -> Option<Range<usize>> {
    if kind != Name::Certain || !text[word.end..].starts_with(' ') {
        return None;
    }
    let (value, _) = value_at(text, word.end + 1, kind)?;
    let content = &text[value.clone()];
    let is_mixed =
        content.contains(|c: char| c.is_ascii_digit()) && content.contains(char::is_alphabetic);
    (is_mixed && content.len() >= 8 && !content.starts_with(['=', ':']) && !content.contains('.'))
        .then_some(value)
}

fn classify(name: &str) -> Option<Name> {
    let ends_with = |ending: &str| {
        let mut pairs = name.bytes().rev().zip(ending.bytes().rev());
        name.len() >= ending.len()
            && pairs.all(|(typed, lower)| typed.to_ascii_lowercase() == lower)
    };
    let ends_with_any = |endings: &[&str]| endings.iter().any(|ending| ends_with(ending));
    let is_variable = || !name.bytes().any(|byte| byte.is_ascii_lowercase()) && name.contains('_');
    let listed = ENDINGS.iter().find(|(ending, _)| ends_with(ending)).map(|(_, kind)| *kind);
    let holds_secret = || {
        contains_any(name, &["SECRET_", "PASSWORD_", "TOKEN_"])
            && !ends_with_any(&["_file", "_path", "_url"])
    };
    listed.or_else(|| {
        (is_variable() && (ends_with("_key") || holds_secret())).then_some(Name::Likely)
    })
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
    // Between single quotes a dollar is only a dollar.
    let is_literal = quote == Some("'") && !value.contains(['(', '{', ' ']);
    let is_reference =
        value.starts_with(['$', '{', '[']) || value.contains("$(") || value.contains(" $");
    let is_gap_between_strings = quote.is_some() && value.starts_with([' ', ';', ')']);
    let start = start + rest.len() - body.len();
    (!value.is_empty() && (is_literal || !is_reference) && !is_gap_between_strings)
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
        _ if (flag.starts_with("-u") || flag == "--user") && command.contains("curl") => {
            let pair =
                if matches!(flag, "-u" | "--user") { next() } else { value(word.start + 2) }?;
            let (user, password) = text[pair.clone()].split_once(':')?;
            (!password.starts_with('$')).then_some(pair.start + user.len() + 1..pair.end)
        }
        _ => None,
    }
}
