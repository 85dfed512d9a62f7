//! Cuts a sentence into the words that phrases are made of.
//!
//! What is no word of prose goes by its kind: `^` and `$` are the ends, `,` is any pause, and
//! `<path>`, `<hash>`, `<n>`, `<code>` and their like are what they say.

use std::borrow::Cow;

use sakshi_text::{among, head, until};

use super::slot::{Bits, key};

/// The first bytes of Chinese, Japanese and Korean characters, each of which is a token.
pub(super) const WIDE_FIRST: u8 = 0xE3;
pub(super) const WIDE_LAST: u8 = 0xED;

const EXTENSIONS: &str = "rs py pyi ts tsx js jsx mjs cjs go java kt kts swift c h cc cpp hpp cs \
    rb php sh bash zsh fish ps1 lua sql html css scss vue svelte md mdx rst txt json jsonc jsonl \
    yaml yml toml ini cfg conf xml csv proto graphql graphqls tf ex exs dart scala zig hs ipynb \
    tmpl gradle mod lock gitignore dockerignore editorconfig snap";
const BARE_FILES: &str = "Makefile Dockerfile Justfile Gemfile";
/// Products whose names look like files.
const PRODUCTS: &str = "Node.js node.js Next.js Vue.js React.js Nuxt.js Express.js Three.js D3.js";

/// Code that is known by a part of it.
const MARKS: &[(&str, &[&str])] = &[
    ("<mute>", &["nolint", "noqa", "nosec", "ts-ignore", "ts-expect-error", "ts-nocheck"]),
    ("<mute>", &["eslint-disable", "biome-ignore", "type: ignore", "type:ignore", "[allow("]),
    ("<mute>", &["pylint: disable", "pyright: ignore", "SuppressWarnings", "no cover", "as any"]),
    ("<skip>", &[".skip", "xfail", "#[ignore", "@Disabled", "@Ignore", "@skip", "--deselect"]),
    ("<skip>", &["|| true", "--ignore", "continue-on-error", "allow_failure"]),
    ("<no-verify>", &["no-verify"]),
    ("<catch>", &["try/", "except:", "except Exception", "catch {", "catch ("]),
    ("<limit>", &["fail_under", "fail-under", "max-warnings", "threshold"]),
    ("<todo>", &["NotImplemented", "unimplemented!", "todo!", "TODO"]),
];

/// The first three bytes of each mark, since every code span is searched for them.
static MARK_OPENERS: Bits<32> = {
    let (mut bits, mut rest) = (Bits::NONE, MARKS);
    while let [(_, parts), others @ ..] = rest {
        let mut parts = *parts;
        while let [part, more @ ..] = parts {
            (bits, parts) = (bits.with(key(part.as_bytes().split_at(3).0)), more);
        }
        rest = others;
    }
    bits
};

#[derive(Debug)]
pub(crate) struct Token<'a> {
    /// In lower case, or the name of its kind.
    pub(crate) word: Cow<'a, str>,
    /// Without its quotation marks, and a path without its line number.
    pub(crate) typed: &'a str,
    /// The byte of the sentence at which it begins.
    pub(crate) start: usize,
    pub(super) key: usize,
}

impl<'a> Token<'a> {
    fn new(word: Cow<'a, str>, typed: &'a str, start: usize) -> Self {
        Self { key: key(word.as_bytes()), word, typed, start }
    }

    /// Whether a clause ends here.
    pub(crate) fn is_pause(&self) -> bool {
        matches!(&*self.word, "^" | "," | "$")
    }
}

pub(super) fn is_wide(text: &str) -> bool {
    matches!(text.as_bytes(), [WIDE_FIRST..=WIDE_LAST, ..])
}

pub(crate) fn tokens(sentence: &str) -> Vec<Token<'_>> {
    let mut found = Vec::with_capacity(sentence.len() / 4 + 2);
    found.push(Token::new("^".into(), "", 0));
    let mut rest = sentence;
    loop {
        rest = rest.trim_ascii_start();
        let Some(first) = rest.chars().next() else { break };
        let (word, typed, length) = next(first, rest);
        // Python's `None` denies nothing.
        let word = if typed == "None" && found.len() > 1 { "<code>".into() } else { word };
        // A bullet is no pause.
        if !word.is_empty() && (found.len() > 1 || word != "," || first == '|') {
            found.push(Token::new(word, typed, sentence.len() - rest.len()));
        }
        rest = &rest[length..];
    }
    found.push(Token::new("$".into(), "", sentence.len()));
    found
}

/// The first token's word, which is empty for a mere sign, how it was typed, and its length.
fn next(first: char, text: &str) -> (Cow<'_, str>, &str, usize) {
    let one = &text[..first.len_utf8()];
    if let Some((inside, length)) = enclosed(first, text) {
        let (kind, typed) = kind_of(inside).unwrap_or(("<code>", inside));
        return (kind.into(), typed, length);
    }
    let word = match first {
        ';' | '；' => "^",
        '-' if text.starts_with("--") && text[2..].starts_with(char::is_alphabetic) => {
            let flag = until(text, b' ');
            return (
                mark_in(flag).unwrap_or("<code>").into(),
                flag,
                flag.trim_end_matches([',', ')', ';']).len(),
            );
        }
        ',' | ':' | '(' | ')' | '|' | '-' | '–' | '—' | '→' => ",",
        '，' | '、' | '：' | '（' | '）' | '،' => ",",
        _ if is_wide(one) && first.is_alphabetic() => one,
        _ if is_letter(first) || matches!(first, '.' | '/' | '~' | '_') => return word(text),
        _ => "",
    };
    (word.into(), one, one.len())
}

/// The inside of a code span, a quotation or a link's label, and the length of the whole.
fn enclosed(first: char, text: &str) -> Option<(&str, usize)> {
    let closer = match first {
        '`' | '"' => first,
        '“' => '”',
        '「' => '」',
        '«' => '»',
        '[' => ']',
        _ => return None,
    };
    let (inside, mut after) = head(text, 300)[first.len_utf8()..].split_once(closer)?;
    if first == '[' && !inside.eq_ignore_ascii_case("x") {
        after = after.strip_prefix('(')?.split_once(')')?.1;
    }
    Some((inside.trim_matches(['`', ' ']), head(text, 300).len() - after.len()))
}

fn is_letter(c: char) -> bool {
    match c {
        _ if c.is_ascii() => c.is_ascii_alphanumeric(),
        // The marks of Devanagari are parts of its words.
        '\u{900}'..='\u{963}' => true,
        _ => c < '\u{3000}' && c.is_alphanumeric(),
    }
}

fn word(text: &str) -> (Cow<'_, str>, &str, usize) {
    let is_joint = |c| matches!(c, '.' | '/' | '\\' | '_' | '-' | '\'' | '~');
    // Most words are plain, and need no second look.
    let plain = text.bytes().take_while(u8::is_ascii_lowercase).count();
    let rest = &text[plain..];
    let end = plain + rest.find(|c| !is_letter(c) && !is_joint(c)).unwrap_or(rest.len());
    let typed = if end == plain { &text[..end] } else { text[..end].trim_end_matches(is_joint) };
    if typed.len() == plain && !matches!(typed, "nolint" | "noqa" | "xfail") {
        return (typed.into(), typed, end);
    }
    if let Some((kind, typed)) = kind_of(typed) {
        let line = text[end..].strip_prefix(':').unwrap_or_default();
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        return (kind.into(), typed, end + digits + usize::from(digits > 0));
    }
    match typed.bytes().position(|byte| byte == b'/').map(|at| &typed[..at]) {
        // "Added/updated" and "tests/snapshots" are two words, and "origin/main" is a name.
        Some(one) if one.ends_with("ed") || one.ends_with("ts") => {
            (one.to_lowercase().into(), one, one.len() + 1)
        }
        Some(_) => ("<code>".into(), typed, end),
        None => (typed.to_lowercase().into(), typed, end),
    }
}

/// The kind of a name or a code span, and the part of it that is the name.
fn kind_of(typed: &str) -> Option<(&'static str, &str)> {
    let is_hex = |part: &&str| {
        (7..=40).contains(&part.len())
            && part.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    };
    let is_word = typed.bytes().all(|byte| byte.is_ascii_alphabetic());
    if !is_word {
        // A range ends with its newest commit, and a line of the log opens with one.
        let ends = [typed.rsplit(['.']).next(), Some(until(typed, b' '))];
        if let Some(hash) = ends.into_iter().flatten().find(is_hex) {
            return Some(("<hash>", hash));
        }
    }
    let path = until(until(typed, b':'), b'#');
    let kind = match typed {
        "" => return None,
        "0" => "0",
        "TODO" | "FIXME" => "todo",
        "any" => "<any>",
        "nolint" | "noqa" => "<mute>",
        "xfail" => "<skip>",
        _ if typed.bytes().all(|byte| byte.is_ascii_digit()) => "<n>",
        _ if is_path(path) && !typed[path.len()..].starts_with("::") => {
            let is_test = path.contains("test") || path.contains(".spec.");
            return Some((if is_test { "<test-file>" } else { "<path>" }, path));
        }
        _ if is_test_name(typed) => "<test>",
        _ if typed.starts_with("NotImplemented") || typed.ends_with("ImplementedError") => "<todo>",
        _ if typed.len() > 7 && typed.ends_with("Error") => "<error>",
        _ if typed.len() > 9 && typed.ends_with("Exception") => "<error>",
        _ if is_word => return None,
        _ => mark_in(typed).or_else(|| is_check(typed).then_some("<check>"))?,
    };
    Some((kind, typed))
}

fn mark_in(typed: &str) -> Option<&'static str> {
    let code = head(typed, 80).as_bytes();
    (0..code.len()).find_map(|at| {
        code.get(at..at + 3).filter(|three| MARK_OPENERS.may_hold(key(three)))?;
        let opens = |part: &&str| code[at..].starts_with(part.as_bytes());
        MARKS.iter().find(|(_, parts)| parts.iter().any(opens)).map(|(kind, _)| *kind)
    })
}

/// A command such as `npm run test:ci`.
fn is_check(typed: &str) -> bool {
    let mut named = typed.split_ascii_whitespace().take(4).map(|word| until(word, b':'));
    named.any(|word| among!(word, "test pytest lint build clippy tsc mypy ruff typecheck vet"))
        && typed.len() < 80
}

fn is_test_name(typed: &str) -> bool {
    let name = typed.rsplit(':').next().unwrap_or(typed);
    let rest = name.strip_prefix("test").or(name.strip_prefix("Test"));
    rest.is_some_and(|rest| rest.starts_with(|c: char| c == '_' || c.is_ascii_uppercase()))
}

fn is_path(typed: &str) -> bool {
    let name = typed.rsplit(['/', '\\']).next().unwrap_or(typed);
    let is_file = match name.rsplit_once('.') {
        // A bare ".json" is a kind of file.
        Some(("", extension)) => extension.len() > 8 && among!(extension, EXTENSIONS),
        Some((_, extension)) => among!(extension, EXTENSIONS) && !among!(typed, PRODUCTS),
        None => among!(name, BARE_FILES),
    };
    is_file
        && !typed.contains("...")
        && typed.chars().all(|c| c.is_alphanumeric() || "./\\_-~@+[]".contains(c))
}
