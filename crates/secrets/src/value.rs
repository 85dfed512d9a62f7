//! Where a value ends, and whether it is a secret or only stands for one.

use sakshi_text::{among, contains_any, head};

use crate::names::sense;
use crate::rules::NameKind;
use crate::{PLACEHOLDER, is_word_byte};

/// Types and constants, which are what a name is most often set to in a program.
const KEYWORDS: &str = "none null nil true false undefined yes no on off str string bytes int bool \
    boolean number text any required optional enabled disabled empty redacted hidden masked include omit same-origin";

/// The content of the quotation that the line starts with.
pub(crate) fn quoted(line: &str) -> Option<&str> {
    // `b"…"`, `N'…'`, `@"…"` and their like.
    let is_prefixed = matches!(
        line.as_bytes(),
        [b'b' | b'r' | b'u' | b'f' | b'L' | b'N' | b'E' | b'@', b'"' | b'\'', ..]
    );
    let line = &line[usize::from(is_prefixed)..];
    let marks = ["\\\\\\\"", "\\\"", "\\'", "\"\"\"", "'''", "\"", "'", "&quot;"];
    let mark = marks.into_iter().find(|mark| line.starts_with(mark))?;
    let body = &line[mark.len()..];
    let is_doubled = |at: usize| {
        mark == "'" && at > 0 && (body[..at].ends_with('\'') || body[at + 1..].starts_with('\''))
    };
    let mut ends = body.match_indices(mark).map(|(at, _)| at);
    let end = ends.find(|at| {
        !(is_doubled(*at)
            || (mark == "\"" && body[..*at].ends_with('\\') && !body[..*at].ends_with("\\\\")))
    });
    let content = &body[..end.or_else(|| body.find(mark))?];
    // Otherwise the quote closes an outer string, as in `grep "password=" a "b"`.
    let is_gap =
        content.starts_with([' ', ';', ')', ',']) && (content.len() < 32 || !is_generated(content));
    (!is_gap).then_some(content)
}

/// The start of the line up to where a shell would end the word, so a command keeps its structure.
pub(crate) fn shell_word(line: &str) -> &str {
    let end = line.find(|c: char| c.is_whitespace() || "\"'`;&|<>()\\".contains(c));
    line[..end.unwrap_or(line.len())].trim_end_matches(',')
}

/// A quotation's content or a shell word, unless it stands for a value.
pub(crate) fn argument(line: &str) -> Option<&str> {
    let value = quoted(line).unwrap_or_else(|| shell_word(line));
    (!is_placeholder(value) || is_dollar_literal(line, value)).then_some(value)
}

/// Between single quotes a dollar is only a dollar.
pub(crate) fn is_dollar_literal(line: &str, value: &str) -> bool {
    line.starts_with("'$") && !value.contains(['(', '{', ' ']) && value.contains(char::is_lowercase)
}

/// Whether it is a variable, a template's gap, a mask or a keyword.
pub(crate) fn is_placeholder(value: &str) -> bool {
    let is_wrapped =
        |open, close| value.starts_with(open) && value.ends_with(close) && !is_generated(value);
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        let is_name = !is_generated(name) || !name.contains(char::is_lowercase);
        name.starts_with(['{', '(']) || (is_name && !name.contains(['!', '#', '@', '%', '^', '*']))
    });
    let is_gap = contains_any(value, &["$(", "${", "{{", "#{", "<%", " $"])
        && (value.contains("$(") || !is_generated(value) || value.ends_with('}'));
    !value.bytes().any(|byte| {
        (!byte.is_ascii() && value != "…")
            || (byte.is_ascii_alphanumeric() && !matches!(byte, b'x' | b'X'))
    }) || is_variable
        || value.ends_with("****")
        || value.ends_with("_xxx")
        || value.ends_with("xxxx")
        || is_gap
        || is_wrapped('<', '>')
        || is_wrapped('{', '}')
        || is_wrapped('[', ']')
        || is_wrapped('%', '%')
        || (value.len() <= 3 && value.starts_with(['%', '\\']))
        || (value.starts_with(PLACEHOLDER) && value.len() == PLACEHOLDER.len() + 3)
        || (value.len() <= 11 && among(&value.to_ascii_lowercase(), KEYWORDS))
        || (value.len() <= 16 && value.ends_with("..."))
        || (["your-", "your_", "YOUR_", "REPLACE_"].iter().any(|it| value.contains(it))
            && !is_generated(value))
}

/// Whether it looks drawn by chance: its letters and digits change kind more often than in words.
pub(crate) fn is_generated(value: &str) -> bool {
    let bytes = head(value, 256).as_bytes();
    let (mut turns, mut humps, mut letters) = (0, 0, 0);
    for (one, two) in bytes.iter().zip(bytes.iter().skip(1)) {
        let are_joined = one.is_ascii_alphanumeric() && two.is_ascii_alphanumeric();
        letters += usize::from(are_joined);
        turns += usize::from(are_joined && one.is_ascii_digit() != two.is_ascii_digit());
        humps += usize::from(one.is_ascii_lowercase() && two.is_ascii_uppercase());
    }
    // Of the letters of a name in camel case, few are capitals.
    let count = |kind: fn(&u8) -> bool| bytes.iter().filter(|byte| kind(byte)).count();
    let is_even = || count(u8::is_ascii_uppercase) * 2 >= count(u8::is_ascii_lowercase);
    bytes.len() >= 8
        && ((turns >= 3 && turns * 7 >= letters)
            || (turns + humps >= 3 && (turns + humps) * 8 >= letters && is_even()))
}

/// Whether it would be no word, name, number or place wherever else it stood.
pub fn is_unique(value: &str) -> bool {
    let is_host = value.rsplit_once('.').is_some_and(|(_, end)| {
        end.len() <= 5 && end.bytes().all(|byte| byte.is_ascii_lowercase())
    });
    is_mixed(value)
        && (has_both_cases(value) || is_generated(value))
        && !is_host
        && !value.starts_with('/')
        && !value.contains(PLACEHOLDER)
}

pub(crate) fn has_both_cases(value: &str) -> bool {
    value.contains(char::is_uppercase) && value.contains(char::is_lowercase)
}

/// Whether it is more than words: generated, or letters with digits, as people make passwords.
pub(crate) fn is_mixed(value: &str) -> bool {
    let has_both =
        value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic);
    !value.contains(' ')
        && !is_location(value)
        && ((value.len() >= 6 && has_both) || is_generated(value))
}

/// A path or an address, where a secret may be kept.
pub(crate) fn is_location(value: &str) -> bool {
    let is_path = ["/", "./", "../", "~/"].iter().any(|it| value.starts_with(it));
    (is_path && !is_generated(value))
        || value.contains("://")
        || value.starts_with("arn:")
        || value.starts_with("urn:")
        || matches!(
            value.as_bytes(),
            [_, b':', b'/' | b'\\', ..] | [b'\\', b'\\', ..] | [b'H', b'K', _, _, b':', ..]
        )
}

/// Whether it names a secret, as `DB_PASSWORD` and `config.apiKey` do.
pub(crate) fn is_name(value: &str) -> bool {
    let is_plain =
        value.bytes().all(|byte| (is_word_byte(byte) && !byte.is_ascii_digit()) || byte == b'.');
    is_plain && sense(value).is_some()
}

/// Whether a literal that is given to a name of this sense is secret.
pub(crate) fn is_secret(value: &str, sense: NameKind) -> bool {
    let is_number = || value.len() >= 4 && value.bytes().all(|byte| byte.is_ascii_digit());
    let is_long = || {
        let mut parts = value.split(['-', '_', '.', ' ', '/']);
        parts.any(|part| part.len() >= 16 && !part.contains(char::is_uppercase))
    };
    let is_wording = || value.contains(' ') && value.split(' ').any(speaks_of_secrets);
    match sense {
        NameKind::Key if value.contains(',') && value.trim_end_matches('=').contains('=') => false,
        NameKind::Password | NameKind::Phrase => {
            value.len() >= 3 && !is_location(value) && !is_wording()
        }
        NameKind::Header => {
            value.contains('=')
                || value.split(' ').skip(1).any(|it| it.len() >= 6)
                || is_mixed(value)
        }
        NameKind::Token => {
            let is_dashed =
                value.len() >= 20 && value.matches('-').count() >= 3 && !value.contains(' ');
            let is_drawn = || is_long() || (value.len() >= 16 && is_generated(value)) || is_dashed;
            is_mixed(value) || is_number() || (!is_location(value) && is_drawn())
        }
        NameKind::Key => {
            is_generated(value)
                && !is_location(value)
                && (value.len() >= 32 || !value.contains(' '))
        }
    }
}

/// Whether a word of a sentence speaks of secrets, as in a label or a message.
fn speaks_of_secrets(word: &str) -> bool {
    let word = word.trim_matches([':', '.', ',']).to_ascii_lowercase();
    among(&word, "password passwords key token required invalid must")
}
