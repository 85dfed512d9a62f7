//! What kind of secret a name stands for, whatever its case and its separators.

use sakshi_text::{among, tail};

use crate::before_suffix;
use crate::rules::{ABOUT, HARMLESS, NAMES, NameKind, QUALIFIERS};
use crate::sieve::{NAME, QUALIFIER, by_end, last_letters, rows_ending_like};

const LAST_LETTERS: [u16; NAMES.len()] = last_letters(NAMES);

pub(crate) fn sense(name: &str) -> Option<NameKind> {
    let name = tail(name, 80);
    // Such a name says that there is one, as `has_signature` does in our own lessons.
    if name.starts_with("has_") {
        return None;
    }
    let mut rest = name;
    for _ in 0..3 {
        rest = before_part(rest, "b64").or_else(|| before_part(rest, "base64")).unwrap_or(rest);
        rest = rest.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_' || c == '-');
        let kinds = by_end(rest.as_bytes());
        if kinds & NAME != 0
            && let Some(sense) = by_ending(rest)
        {
            return sense;
        }
        let mut qualifiers = QUALIFIERS.iter().take_while(|_| kinds & QUALIFIER != 0);
        let Some(shorter) = qualifiers.find_map(|word| before_part(rest, word)) else { break };
        rest = shorter;
    }
    in_variable(name)
}

/// The inner `None` is for a name that is known to be harmless.
fn by_ending(name: &str) -> Option<Option<NameKind>> {
    let mut rows = rows_ending_like(NAMES, &LAST_LETTERS, name);
    let (before, ending, sense) = rows.find_map(|(ending, sense, _)| {
        let before = if ending.len() <= 4 { before_part } else { before_letters };
        Some((before(name, ending)?, *ending, *sense))
    })?;
    let before = before.trim_end_matches(['_', '-']);
    let is_loose = matches!(ending, "key" | "token" | "pass");
    if is_loose && HARMLESS.iter().any(|word| before_part(before, word).is_some()) {
        return Some(None);
    }
    Some(Some(match name {
        // Test runners print it before a test's name.
        "PASS" => NameKind::Token,
        _ if ending == "key" && name.contains('_') && !name.contains(char::is_lowercase) => {
            NameKind::Token
        }
        _ => sense,
    }))
}

/// `PASSWORD_FOR_REPORTS`: the telling word may stand anywhere.
fn in_variable(name: &str) -> Option<NameKind> {
    if name.bytes().any(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let (start, last) = name.rsplit_once('_')?;
    let is_telling = start.split('_').any(|part| among!(part, "PASSWORD PASS SECRET TOKEN KEY"));
    (is_telling && !among(&last.to_ascii_lowercase(), ABOUT)).then_some(NameKind::Token)
}

/// What precedes the word, if it is the name's last part: `db_pass` or `dbPass`.
#[inline]
pub(crate) fn before_part<'a>(name: &'a str, word: &str) -> Option<&'a str> {
    let before = before_suffix(name, word)?;
    let is_hump = || {
        let part = &name[before.len()..];
        part.starts_with(char::is_uppercase)
            && (!before.ends_with(char::is_uppercase) || part.ends_with(char::is_lowercase))
    };
    (!before.ends_with(char::is_alphabetic) || is_hump() || before.ends_with("-D"))
        .then_some(before)
}

/// What precedes these letters at the name's end. Separators among them are passed over.
fn before_letters<'a>(name: &'a str, letters: &str) -> Option<&'a str> {
    name.len().checked_sub(letters.len())?;
    let mut typed = name.bytes().enumerate().rev().filter(|(_, byte)| !matches!(byte, b'_' | b'-'));
    let mut start = name.len();
    for letter in letters.bytes().rev() {
        (start, _) = typed.next().filter(|(_, byte)| byte.to_ascii_lowercase() == letter)?;
    }
    name.get(..start)
}
