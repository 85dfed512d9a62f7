//! Just enough of JavaScript's lexical grammar to tell code from strings and comments.

/// The rest of a longer script is not looked at.
const MOST_TOKENS: usize = 100_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name, keyword or number.
    Word,
    /// A string in single or double quotes.
    Quoted,
    /// A string in backticks.
    Template,
    Regex,
    /// One character of punctuation.
    Mark,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    /// As written, with any quotes.
    pub(super) text: &'a str,
    pub(super) offset: usize,
    /// From 1.
    pub(super) line: usize,
}

impl<'a> Token<'a> {
    /// A string without its quotes.
    pub(super) fn inner(&self) -> &'a str {
        let (quote, rest) = self.text.split_at(1);
        rest.strip_suffix(quote).unwrap_or(rest)
    }
}

pub(super) fn tokenize(source: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut offset, mut line) = (0, 1);
    while let Some(first) = source[offset..].chars().next()
        && tokens.len() < MOST_TOKENS
    {
        let rest = &source[offset..];
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        let (kind, length) = match first {
            _ if first.is_whitespace() => (None, rest.len() - rest.trim_start().len()),
            _ if rest.starts_with("//") => (None, rest.find('\n').unwrap_or(rest.len())),
            _ if rest.starts_with("/*") => {
                (None, rest.find("*/").map_or(rest.len(), |end| end + 2))
            }
            '"' | '\'' => (Some(Kind::Quoted), delimited_length(rest.as_bytes())),
            '`' => (Some(Kind::Template), template_length(rest.as_bytes())),
            '/' if expects_value(tokens.last()) => {
                (Some(Kind::Regex), delimited_length(rest.as_bytes()))
            }
            _ if is_word(first) => {
                (Some(Kind::Word), rest.find(|c| !is_word(c)).unwrap_or(rest.len()))
            }
            _ => (Some(Kind::Mark), first.len_utf8()),
        };
        let text = &rest[..length];
        if let Some(kind) = kind {
            tokens.push(Token { kind, text, offset, line });
        }
        offset += length;
        line += memchr::memchr_iter(b'\n', text.as_bytes()).count();
    }
    tokens
}

/// Whether a slash after this token opens a regular expression instead of dividing.
fn expects_value(previous: Option<&Token>) -> bool {
    previous.is_none_or(|token| {
        token.text == "return" || token.kind == Kind::Mark && !matches!(token.text, ")" | "]" | "}")
    })
}

/// The length of a string or regular expression, which ends with its line at the latest.
fn delimited_length(bytes: &[u8]) -> usize {
    let mut in_class = false;
    let mut index = 1;
    while let Some(&byte) = bytes.get(index) {
        match byte {
            b'\\' => index += 1,
            b'\n' => return index,
            b'[' | b']' if bytes[0] == b'/' => in_class = byte == b'[',
            _ if byte == bytes[0] && !in_class => return index + 1,
            _ => {}
        }
        index += 1;
    }
    bytes.len()
}

fn template_length(bytes: &[u8]) -> usize {
    let mut braces = 0_usize;
    let mut index = 1;
    while let Some(&byte) = bytes.get(index) {
        match byte {
            b'\\' => index += 1,
            b'`' if braces == 0 => return index + 1,
            b'$' if braces == 0 && bytes.get(index + 1) == Some(&b'{') => {
                braces = 1;
                index += 1;
            }
            b'{' if braces > 0 => braces += 1,
            b'}' if braces > 0 => braces -= 1,
            b'"' | b'\'' if braces > 0 => index += delimited_length(&bytes[index..]) - 1,
            _ => {}
        }
        index += 1;
    }
    bytes.len()
}
