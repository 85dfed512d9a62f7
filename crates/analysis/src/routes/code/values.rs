//! The text that an expression stands for: a path, a command or a query.

use std::cell::Cell;

use sakshi_text::{among, head};

use super::tokens::{self, Token};

/// Stands for what cannot be worked out, as a variable of the shell would.
pub(super) const UNKNOWN: &str = "$_";
/// They only join, convert or list what they are given.
const NEUTRAL: &str = "os path Path pathlib Pathname File Dir join resolve expanduser expandvars \
    expand_path abspath realpath absolute str String new process env environ ENV get getenv fetch \
    require await text sql glob rglob iterdir sorted list __import__ to_s dedent textwrap";
const MOST_VARIABLES: usize = 128;
const MOST_TURNS: usize = 8;
const LONGEST_VALUE: usize = 4 << 10;

#[derive(Default)]
pub(super) struct Variables<'a> {
    /// A loop's variable has several values.
    known: Vec<(&'a str, Vec<String>)>,
    /// Which of them is meant.
    turn: Cell<usize>,
}

impl<'a> Variables<'a> {
    /// Takes in `name = …`, and `for name in …`.
    pub(super) fn note(&mut self, name: &'a str, before: &[Token<'a>], after: &[Token<'a>]) {
        let is_loop = matches!(before.last(), Some(Token::Word("for" | "const" | "let")));
        let expression = match after {
            [Token::Mark('='), Token::Mark('=' | '>'), ..] => return,
            // A keyword argument is no variable.
            _ if matches!(before.last(), Some(Token::Mark(',' | '(' | '.'))) => return,
            [Token::Mark('='), rest @ ..] => rest,
            [Token::Word("in" | "of"), rest @ ..] if is_loop => rest,
            _ => return,
        };
        let expression = tokens::arguments(expression).first().copied().unwrap_or_default();
        let end = expression.iter().position(|it| is_loop && *it == Token::Mark(':'));
        let mut values = match &expression[..end.unwrap_or(expression.len())] {
            [Token::Mark('[' | '('), list @ .., Token::Mark(']' | ')')] => {
                let items = tokens::arguments(list).into_iter().take(MOST_TURNS);
                items.map(|it| self.value(it)).collect()
            }
            expression => self.in_each_turn(|| Some(self.value(expression))),
        };
        values.retain(|it| it != UNKNOWN);
        self.known.retain(|(known, _)| *known != name);
        if self.known.len() < MOST_VARIABLES && !values.is_empty() {
            self.known.push((name, values));
        }
    }

    /// The different things that `work` gives as the variables go through their values.
    pub(super) fn in_each_turn(&self, mut work: impl FnMut() -> Option<String>) -> Vec<String> {
        let mut found = Vec::new();
        for turn in 0..self.known.iter().map(|it| it.1.len()).max().unwrap_or(1) {
            self.turn.set(turn);
            found.extend(work().filter(|it| !found.contains(it)));
        }
        self.turn.set(0);
        found
    }

    fn get(&self, name: &str) -> Option<&str> {
        let (_, values) = self.known.iter().find(|it| it.0 == name)?;
        values.get(self.turn.get()).or(values.first()).map(String::as_str)
    }

    /// Pieces are joined as parts of a path, unless `+` stands between them.
    pub(super) fn value(&self, expression: &[Token<'_>]) -> String {
        let (mut value, mut is_added, mut called) = (String::new(), false, "");
        for token in expression {
            let piece = match *token {
                Token::Mark(mark) => {
                    is_added |= mark == '+';
                    continue;
                }
                Token::Text(_) if among(called, "require __import__") => String::new(),
                Token::Word("home" | "homedir") if self.get("home").is_none() => "~".to_owned(),
                Token::Text("HOME" | "USERPROFILE")
                | Token::Word("HOME" | "USERPROFILE" | "homedir") => "~".to_owned(),
                Token::Text(_) if among(called, "env environ ENV get getenv fetch") => {
                    UNKNOWN.to_owned()
                }
                Token::Text(text) => self.filled(text),
                Token::Word("cwd" | "getcwd" | "pwd") => ".".to_owned(),
                Token::Word("parent") => "..".to_owned(),
                Token::Word(word) => match self.get(word) {
                    Some(known) => known.to_owned(),
                    None if among(word, NEUTRAL) => String::new(),
                    None => UNKNOWN.to_owned(),
                },
            };
            called = if let Token::Word(word) = token { word } else { "" };
            if !piece.is_empty() && value.len() < LONGEST_VALUE {
                let is_joined = !std::mem::take(&mut is_added) && !value.is_empty();
                value.extend([if is_joined { "/" } else { "" }, &piece]);
            }
        }
        if value.is_empty() || value.starts_with(UNKNOWN) { UNKNOWN.to_owned() } else { value }
    }

    /// The string with `{x}`, `${x}` and `#{x}` filled in.
    fn filled(&self, text: &str) -> String {
        let (mut filled, mut rest) = (String::new(), head(text, LONGEST_VALUE));
        while let Some((before, after)) = rest.split_once('{')
            && let Some((inner, after)) = after.split_once('}')
            && filled.len() < LONGEST_VALUE
        {
            let is_home = inner.to_ascii_lowercase().contains("home");
            let value = self.get(inner).unwrap_or(if is_home { "~" } else { UNKNOWN });
            filled.extend([before.trim_end_matches(['$', '#']), value]);
            rest = after;
        }
        (filled + rest)
            .replace("\\n", "\n")
            .replace("\\\"", "\"")
            .replace("\\'", "'")
            .replace("\\\\", "\\")
    }
}
