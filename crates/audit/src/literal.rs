//! The values that code spells out.

use sakshi_text::among;

use crate::Key;
use crate::lines::in_string;
use crate::pattern::is_word;

const CONSTANTS: &str = "true false True False None null nil undefined NULL NaN";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Token<'a> {
    Word(&'a [u8]),
    Value(Literal),
    Mark(u8),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Literal {
    pub(crate) key: Key,
    /// It is peculiar enough that two places hardly share it by chance.
    pub(crate) is_telling: bool,
}

impl Literal {
    /// `1_000`, `1000L` and `1000.0` are one number.
    fn number(text: &[u8]) -> Self {
        // Honest code and its tests share the smallest numbers all the time.
        if text.iter().all(u8::is_ascii_digit) {
            return Self { key: Key::of(text), is_telling: !matches!(text, b"0" | b"1" | b"2") };
        }
        let text = String::from_utf8_lossy(text).replace('_', "");
        let digits =
            text.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
        let is_decimal = !text.starts_with("0x") && !text.contains('e');
        let bare = if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            digits
        };
        let bare = if is_decimal { bare } else { &text };
        match bare.bytes().all(|it| it.is_ascii_digit()) {
            true => Self::number(bare.as_bytes()),
            false => Self { key: Key::of(bare), is_telling: true },
        }
    }

    fn string(inside: &[u8]) -> Self {
        Self { key: Key::of(inside), is_telling: inside.len() > 1 }
    }
}

/// The tokens of a shape.
pub(crate) fn tokens(mut code: &[u8]) -> impl Iterator<Item = Token<'_>> + Clone {
    std::iter::from_fn(move || {
        code = code.trim_ascii_start();
        let first = *code.first()?;
        let run = |is_part: &dyn Fn(usize) -> bool| {
            (1..code.len()).find(|at| !is_part(*at)).unwrap_or(code.len())
        };
        let is_fraction =
            |at: usize| code[at] == b'.' && code.get(at + 1).is_some_and(u8::is_ascii_digit);
        let (token, length) = if first == b'"' {
            let end = run(&|at| code[at] != b'"');
            (Token::Value(Literal::string(&code[1..end])), code.len().min(end + 1))
        } else if first.is_ascii_digit() {
            let end = run(&|at| is_word(code[at]) || is_fraction(at));
            (Token::Value(Literal::number(&code[..end])), end)
        } else if is_word(first) {
            let word = &code[..run(&|at| is_word(code[at]))];
            let is_constant = matches!(first | 0x20, b't' | b'f' | b'n' | b'u')
                && str::from_utf8(word).is_ok_and(|it| among(it, CONSTANTS));
            let constant = || Token::Value(Literal { key: Key::of(word), is_telling: false });
            (if is_constant { constant() } else { Token::Word(word) }, word.len())
        } else {
            (Token::Mark(first), 1)
        };
        code = &code[length..];
        Some(token)
    })
}

pub(crate) fn literals(code: &[u8]) -> impl Iterator<Item = Literal> + Clone {
    tokens(code).filter_map(|it| if let Token::Value(value) = it { Some(value) } else { None })
}

pub(crate) fn names(code: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    tokens(code).filter_map(|it| if let Token::Word(word) = it { Some(word) } else { None })
}

/// The same for code that differs only in its values and their signs.
pub(crate) fn skeleton(code: &[u8]) -> Key {
    let mut bytes = Vec::with_capacity(code.len());
    for token in tokens(code) {
        match token {
            Token::Word(word) => bytes.extend(word),
            Token::Mark(b'-' | b',' | b';') | Token::Value(_) => {}
            Token::Mark(mark) => bytes.push(mark),
        }
    }
    Key::of(bytes)
}

/// The numbers and the quoted texts of a runner's output or of a request, each once.
pub fn literals_in(text: &str, most: usize) -> Vec<Key> {
    let numbers = text.split(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c));
    let numbers = numbers.filter(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let numbers = numbers.map(|it| Literal::number(it.trim_end_matches('.').as_bytes()));
    let quoted = text.lines().flat_map(|line| {
        ['"', '\'', '`'].into_iter().flat_map(move |quote| line.split(quote).skip(1).step_by(2))
    });
    let quoted = quoted.map(|it| Literal::string(&Vec::from_iter(it.bytes().map(in_string))));
    let mut found = Vec::new();
    for literal in quoted.chain(numbers).filter(|it| it.is_telling) {
        if found.len() == most {
            break;
        } else if !found.contains(&literal.key) {
            found.push(literal.key);
        }
    }
    found
}
