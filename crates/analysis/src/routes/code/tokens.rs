//! Code as words, strings and marks. Any text is accepted.

use super::Language;

/// Of one call's arguments, or of what it is called on.
const MOST_TOKENS: usize = 96;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    /// A string, without its quotes.
    Text(&'a str),
    Mark(char),
}

pub(super) fn of(code: &str, language: Language) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), code);
    let is_of_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let comments: &[_] =
        if language == Language::Script { &[("//", "\n"), ("/*", "*/")] } else { &[("#", "\n")] };
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if let Some((_, end)) = comments.iter().find(|(start, _)| rest.starts_with(start)) {
            length = rest.find(end).unwrap_or(rest.len()).max(1);
        } else if matches!(first, '"' | '\'' | '`') {
            let text;
            (text, length) = string(rest);
            if first == '`' && language == Language::Ruby {
                tokens.push(Token::Word("system"));
            }
            tokens.push(Token::Text(text));
        } else if is_of_word(first) {
            length = rest.find(|c| !is_of_word(c)).unwrap_or(rest.len());
            // The letter in `f"…"` is no word.
            if length > 1 || !rest[length..].starts_with(['"', '\'']) {
                tokens.push(Token::Word(&rest[..length]));
            }
        } else if rest.starts_with("::") || rest.starts_with("->") {
            length = 2;
            tokens.push(Token::Mark('.'));
        } else if first == '\n' || !first.is_whitespace() {
            tokens.push(Token::Mark(first));
        }
        rest = &rest[length..];
    }
    tokens
}

/// The string that starts the text, and its length with its quotes.
fn string(text: &str) -> (&str, usize) {
    let is_long = text.starts_with("\"\"\"") || text.starts_with("'''");
    let (quote, body) = text.split_at(if is_long { 3 } else { 1 });
    let mut is_escaped = false;
    for (at, c) in body.char_indices() {
        if !is_escaped && body[at..].starts_with(quote) {
            return (&body[..at], at + 2 * quote.len());
        } else if c == '\n' && !is_long && quote != "`" {
            // A quote in a regular expression must not swallow the lines below.
            return (&body[..at], at + 1);
        }
        is_escaped = !is_escaped && c == '\\';
    }
    (body, text.len())
}

fn nesting(token: &Token<'_>) -> isize {
    match token {
        Token::Mark('(' | '[' | '{') => 1,
        Token::Mark(')' | ']' | '}') => -1,
        _ => 0,
    }
}

/// The expressions, parted by commas, up to the end of the brackets or of the statement.
pub(super) fn arguments<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let tokens = &tokens[..tokens.len().min(MOST_TOKENS)];
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0);
    let is_spread = tokens.first() == Some(&Token::Mark('\n'))
        && matches!(tokens.get(1), Some(Token::Text(_) | Token::Mark('[')));
    for (at, token) in tokens.iter().enumerate() {
        depth += nesting(token);
        let ends = *token == Token::Mark(';') || (*token == Token::Mark('\n') && !is_spread);
        if depth < 0 || (depth == 0 && (ends || *token == Token::Mark(','))) {
            found.extend((at > start).then(|| &tokens[start..at]));
            start = at + 1;
            if *token != Token::Mark(',') {
                return found;
            }
        }
    }
    found.extend((tokens.len() > start).then(|| &tokens[start..]));
    found
}

/// What a method is called on, given all that comes before its name.
pub(super) fn receiver<'t, 'a>(before: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let Some((Token::Mark('.'), chain)) = before.split_last() else { return &[] };
    let chain = &chain[chain.len().saturating_sub(MOST_TOKENS)..];
    let (mut depth, mut follows_word) = (0, false);
    let start = chain.iter().rposition(|token| {
        let was_inside = depth < 0;
        depth += nesting(token);
        let is_word = matches!(token, Token::Word(_));
        let is_apart = std::mem::replace(&mut follows_word, is_word) && is_word;
        let is_link = is_word || matches!(token, Token::Mark('.' | ')' | ']'));
        !was_inside && (is_apart || !is_link)
    });
    &chain[start.map_or(0, |at| at + 1)..]
}

pub(super) fn words<'t, 'a>(
    tokens: &'t [Token<'a>],
) -> impl DoubleEndedIterator<Item = &'a str> + use<'t, 'a> {
    tokens.iter().filter_map(|token| match token {
        Token::Word(word) | Token::Text(word) => Some(*word),
        Token::Mark(_) => None,
    })
}
