//! Secrets that are known by the shape of an assignment and the sense of its name.

mod beside;
mod listed;

pub(crate) use listed::find_listed;
use std::ops::Range;

use sakshi_text::{among, head, strip_any_case};

use crate::names::{before_part, sense};
use crate::rules::NameKind;
use crate::value::{
    argument, has_both_cases, is_dollar_literal, is_generated, is_mixed, is_name, is_placeholder,
    is_secret, quoted, shell_word,
};
use crate::{MARGIN, before_suffix, is_word_byte, line_after, line_before, place_of, run_end};

const BLANKS: [char; 2] = [' ', '\t'];
/// Longer ones come first.
const OPERATORS: [&str; 12] =
    [":=", "=>", "?=", "||=", "??=", "+=", "<-", "=", ":", "||", "??", "?:"];

/// A telling name in its text.
struct Named<'a> {
    text: &'a str,
    name: &'a str,
    sense: NameKind,
    /// The line before the name, and after it.
    before: &'a str,
    after: &'a str,
}

pub(crate) fn find(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let name = &text[word.clone()];
    // A word in a list of arguments.
    if matches!(
        text.as_bytes()[word.end..],
        [b',', b' ', b'a'..=b'z', ..] | [b')', b'\n' | b' ', ..]
    ) && !text[word.end..].starts_with(", value")
    {
        return None;
    }
    let mut sense = sense(name)?;
    let (before, after) = (line_before(text, word.start), line_after(text, word.end));
    if name == "PASS" && before.ends_with("--- ") {
        return None;
    } else if sense == NameKind::Key
        && ["api.", "API ", "api ", "secret.", "access."].iter().any(|it| before.ends_with(it))
    {
        sense = NameKind::Token;
    }
    let it = Named { text, name, sense, before, after };
    let value = it
        .assigned()
        .or_else(|| it.in_markup())
        .or_else(|| it.paired())
        .or_else(|| after.starts_with('"').then(|| it.paired_backwards())?)
        .or_else(|| it.in_call())
        .or_else(|| it.in_form())
        .or_else(|| it.after_space());
    value.map(|value| place_of(text, value))
}

impl<'a> Named<'a> {
    /// What follows the name and the quote or bracket that closes it.
    fn after_name(&self) -> &'a str {
        let is_of_name = |c: char| c.is_ascii_alphanumeric() || "_-.:/ ".contains(c);
        let is_quoted = self.before.trim_end_matches(is_of_name).ends_with(['"', '\'']);
        let rest =
            if is_quoted { self.after.trim_start_matches(['\\', '"', '\'']) } else { self.after };
        let rest = rest
            .strip_prefix('[')
            .map_or(rest, |it| it.trim_start_matches(|c: char| c.is_ascii_digit()));
        rest.trim_start_matches([']', ')', '*', '`'])
    }

    /// The text from the end of a slice, up to a bound.
    fn beyond(&self, slice: &str, most: usize) -> &'a str {
        head(&self.text[place_of(self.text, slice).end..], most)
    }

    fn secret(&self, value: &'a str) -> Option<&'a str> {
        (!is_placeholder(value) && is_secret(value, self.sense)).then_some(value)
    }

    /// For places where a plain word is as likely to be something else.
    fn unmistakable(&self, value: &'a str) -> Option<&'a str> {
        self.secret(value)
            .filter(|value| is_mixed(value) || (value.len() >= 32 && is_generated(value)))
    }

    fn assigned(&self) -> Option<&'a str> {
        let spaced = self.after_name();
        // A property of C# has its accessors between its name and its value.
        let accessors = spaced.strip_prefix(" { get;").and_then(|it| it.split_once('}'));
        let spaced = accessors.map_or(spaced, |it| it.1);
        let rest = spaced.trim_start_matches(BLANKS);
        if rest.starts_with("::") || rest.starts_with("://") {
            return None;
        } else if rest.starts_with("==") || rest.starts_with("!=") {
            return self.unmistakable(quoted(rest.trim_start_matches(['=', '!', ' ']))?);
        }
        let Some(operator) = OPERATORS.into_iter().find(|it| rest.starts_with(it)) else {
            return self.literal(after_type(rest).filter(|_| rest.len() < spaced.len())?);
        };
        let tight = &rest[operator.len()..];
        let value = tight.strip_prefix("** ").unwrap_or(tight).trim_start_matches(BLANKS);
        let is_tight = rest.len() == spaced.len() && value.len() == tight.len();
        let is_bare_key = self.sense == NameKind::Key && self.name.len() == 3;
        if is_tight && operator == ":" && is_bare_key && quoted(value).is_none() {
            return None;
        } else if self.before.ends_with("${") {
            let default = value.strip_prefix('-').unwrap_or(value).split('}').next()?;
            return self.secret(default).filter(|it| !it.starts_with(['?', '+']));
        } else if operator == "="
            && rest.len() == spaced.len()
            && !is_tight
            && !self.name.contains(char::is_lowercase)
        {
            // A shell reads this as an empty value before a command.
            return self.unmistakable(argument(value)?);
        }
        let value = after_type(value).filter(|_| operator == ":" && !is_tight).unwrap_or(value);
        match value.trim_end() {
            "" | "(" | "\\" => self.on_next_line(value),
            "|" | "|-" | "|+" | ">" | ">-" | ">+" | "!vault |" | "!!binary |"
                if operator == ":" =>
            {
                self.block()
            }
            "\"\"\"" | "'''" => {
                self.secret(self.beyond(value, MARGIN).split(value.trim_end()).next()?.trim())
            }
            mark if mark.starts_with("<<") && mark.len() < 32 && operator == "=" && !is_tight => {
                let mark = mark.trim_matches(['<', '-', '~', '"', '\'']);
                self.secret(self.beyond(value, MARGIN).split_once(mark)?.0.trim())
            }
            _ if quoted(value).is_some() || value.starts_with(['"', '\'']) => self.literal(value),
            _ if matches!(operator, "||" | "??" | "?:") => None,
            _ if self.sense == NameKind::Header => self.header(value),
            _ if is_tight && operator == "=" => {
                self.bare_in_shell(value).or_else(|| self.wrapped(value))
            }
            _ => self.wrapped(value).or_else(|| self.bare(value, is_tight)),
        }
    }

    fn literal(&self, rest: &'a str) -> Option<&'a str> {
        let value = quoted(rest)?;
        let is_own_name = is_name(value)
            && (before_suffix(value, self.name).is_some()
                || (value.contains('_') && !value.contains(char::is_lowercase)));
        let is_token = before_part(self.name, "token").is_some_and(|it| !it.is_empty())
            && value.len() >= 12
            && !value.contains([' ', ':', '/'])
            && !is_placeholder(value)
            && !is_own_name;
        if is_token || is_dollar_literal(rest, value) {
            Some(value)
        } else {
            self.secret(value).filter(|_| !is_own_name)
        }
    }

    fn header(&self, rest: &'a str) -> Option<&'a str> {
        let start = head(rest, 200);
        let is_sent = start.contains('=')
            || start.split(' ').take(2).any(is_mixed)
            || among(shell_word(start), "Bearer Basic Token token");
        let rest = Some(rest).filter(|_| is_sent)?;
        let value =
            rest.split(['"', '\'', '\\', '`', '|', '&']).next()?.trim_end_matches([',', ' ']);
        let is_sent = value.contains('=')
            || value.split(' ').take(2).any(is_mixed)
            || (value.split(' ').count() == 2
                && among(shell_word(value), "Bearer Basic Token token"));
        self.secret(value).filter(|_| is_sent && !value.contains(['(', '<', '{']))
    }

    /// `String::from("…")`, `[]byte("…")`, and a literal between backticks.
    fn wrapped(&self, rest: &'a str) -> Option<&'a str> {
        if let Some(body) = rest.strip_prefix('`') {
            return self.unmistakable(body.split_once('`')?.0);
        }
        // A command, or a call in Ruby or Haskell, needs no brackets.
        let mut words = head(rest, 1024).splitn(2, ' ');
        if let Some((command, operands)) = words.next().zip(words.next())
            && command.bytes().all(|byte| byte.is_ascii_alphabetic() || b"(-._".contains(&byte))
            && let Some(value) =
                quoted(operands.trim_start_matches("-String ").trim_start_matches("-AsPlainText "))
        {
            return self.unmistakable(value);
        }
        let (callee, arguments) = head(rest, 1024).split_once('(')?;
        let is_of_callee = |byte| is_word_byte(byte) || b".:[]&!".contains(&byte);
        let is_callee = callee.trim_start_matches("new ").bytes().all(is_of_callee);
        let value =
            quoted(arguments).filter(|it| is_callee && (is_generated(it) || has_both_cases(it)))?;
        self.unmistakable(value)
    }

    /// Whether the name is the first word of its line, as in a file of settings.
    fn starts_line(&self) -> bool {
        let lead =
            self.before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-.".contains(c));
        !lead.trim_end_matches("export ").contains(|c: char| c.is_ascii_alphabetic())
    }

    /// `NAME=value`.
    fn bare_in_shell(&self, rest: &'a str) -> Option<&'a str> {
        let is_variable = !self.name.contains(char::is_lowercase);
        let mut value = shell_word(rest);
        if let Some((braced, _)) = rest.strip_prefix('{').and_then(|it| it.split_once("};")) {
            return self.unmistakable(braced);
        }
        // In a file of settings nothing is special to a shell.
        // A call is told by its first bytes, so a long line of code is not read to its end.
        if rest[value.len()..].starts_with('(') && !is_variable && !is_mixed(value) {
            return None;
        }
        let whole = rest.split(BLANKS).next()?;
        let more = whole.get(value.len()..)?;

        let ends_line = whole.len() == rest.trim_end().len() && self.starts_line();
        if ends_line
            && more.contains(char::is_alphanumeric)
            && !more.contains(['=', '`'])
            && !sakshi_text::contains_any(more, &["$(", "&&", "||", "./"])
            && !more.starts_with("\\n")
        {
            value = whole;
        } else if is_variable
            && matches!(more.as_bytes(), [b'&' | b'(' | b'<' | b'>', next, ..] if next.is_ascii_alphanumeric())
        {
            value = whole.split(['"', '\'', '\\', ';', '|']).next()?;
        }
        let is_argument = more.starts_with([',', ')']) && !is_variable;
        if !is_variable && is_code(value, is_argument) && value.contains(['.', '['])
            || (is_argument && !is_mixed(value) && is_code(value, true))
            || value == self.name
        {
            return None;
        }
        let is_token = self.sense == NameKind::Token
            && value.len() >= 6
            && !is_placeholder(value)
            && !is_name(value)
            && ["token", "_key", "_auth"].iter().any(|it| before_suffix(self.name, it).is_some())
            && !value.starts_with('/');
        self.words(rest).or_else(|| self.secret(value)).or(is_token.then_some(value))
    }

    /// A value of several words that fills its line: a phrase, or a password in groups of four.
    fn words(&self, rest: &'a str) -> Option<&'a str> {
        let words = rest.trim_end().split(' ');
        let is_grouped = words.clone().all(|word| word.len() == 4);
        let are_plain =
            words.clone().all(|word| word.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        // After `=`, a few words may be a command that runs with the variable.
        let least = if self.after.starts_with('=') { 12 } else { 3 };
        let is_one = match words.count() {
            4 if is_grouped => true,
            count => self.sense == NameKind::Phrase && count >= least,
        };
        (is_one && are_plain).then(|| rest.trim_end())
    }

    /// `name: value` and `name = value`.
    fn bare(&self, rest: &'a str, is_tight: bool) -> Option<&'a str> {
        let whole = rest.split(BLANKS).next()?;
        let whole = whole.split("\\n").next()?;
        let is_setting = self.starts_line() && !is_tight;
        let ends = ['"', '\'', '`', ';', '|', '\\'];
        let word = if is_setting { whole } else { whole.split(ends).next()? };
        let value = word.trim_end_matches([',', ';', '"', '\'', '\\']);
        let is_whole = is_setting && is_generated(value);
        let value = if is_whole { value } else { value.trim_end_matches([')', '}', '.']) };
        let more = rest[value.len()..].trim();
        let is_last =
            more.is_empty() || more.starts_with(['#', '"', '\'']) || more.starts_with("\\n");
        // `openssl -passin pass:…`.
        let is_certain = is_tight && self.name == "pass";
        let is_plausible = is_mixed(value)
            || is_certain
            || (is_last && (is_setting || !is_tight) && value.len() >= 4);
        self.words(rest).or_else(|| {
            self.secret(value)
                .filter(|_| is_plausible && !is_code(value, more.starts_with([',', ';', ')'])))
        })
    }

    fn on_next_line(&self, end: &'a str) -> Option<&'a str> {
        let line = unnumbered(self.beyond(end, MARGIN).lines().nth(1)?);
        let value = line.trim();
        match quoted(value) {
            Some(content) if !value[content.len()..].contains(':') => self.secret(content),
            None if !value.contains([' ', ':'])
                && !is_code(value, value.ends_with(','))
                && !value.starts_with(['"', '-']) =>
            {
                if line.starts_with(' ') && self.starts_line() {
                    self.secret(value)
                } else {
                    self.unmistakable(value).filter(|it| is_generated(it))
                }
            }
            _ => None,
        }
    }

    /// A block scalar of YAML: the following lines that are indented further than the name.
    fn block(&self) -> Option<&'a str> {
        let block = self.indented()?;
        let is_secret = matches!(self.sense, NameKind::Password | NameKind::Phrase)
            || block.split_whitespace().any(|word| is_secret(word, self.sense));
        (is_secret && !is_placeholder(block)).then_some(block)
    }

    fn indented(&self) -> Option<&'a str> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let own = indent(unnumbered(self.before));
        let lines = self.beyond(self.after, MARGIN).lines().skip(1).map(unnumbered);
        let mut inner = lines.take_while(|line| {
            indent(line) > own || line.trim_start().starts_with("- ") && indent(line) == own
        });
        let first = inner.next()?.trim();
        let last = inner.last().map_or(first, str::trim_end);
        self.text.get(place_of(self.text, first).start..place_of(self.text, last).end)
    }
}

/// What follows `String =` in a declaration.
fn after_type(rest: &str) -> Option<&str> {
    let (declared, value) = head(rest, 48).split_once('=')?;
    let declared = strip_any_case(declared, "as ")
        .unwrap_or(declared)
        .trim_start_matches("&'static ")
        .trim_end_matches([':', ' '])
        .trim_end_matches(" | None");
    let is_type = !declared.is_empty()
        && declared.bytes().all(|byte| is_word_byte(byte) || b"&<>[]?.()".contains(&byte));
    let value = rest[place_of(rest, value).start..].trim_start();
    (is_type && !is_generated(declared) && quoted(value).is_some()).then_some(value)
}

/// Whether a bare value is an expression. A lone word is one if it is `listed` like an argument.
fn is_code(value: &str, listed: bool) -> bool {
    let value = value.trim_start_matches(['&', '*', '!', '@', ':']);
    let end = run_end(value, 0, |byte| byte.is_ascii_alphanumeric() || b"_.?".contains(&byte));
    let (path, rest) = value.split_at(end);
    let is_word = path.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && !(is_generated(path)
            && (rest.is_empty() || path.contains(|c: char| c.is_ascii_digit())));
    let has_digit = path.contains(|c: char| c.is_ascii_digit());
    let is_applied =
        rest.starts_with(['(', '[', '<', '{']) || rest.starts_with("::") || rest.starts_with("->");
    let is_path = rest.trim_end_matches('!').is_empty()
        && (listed || (!has_digit && (path.contains('.') || is_name(path))));
    (is_word && ((is_applied && (!has_digit || !is_generated(value))) || is_path))
        || (value.starts_with(['(', '[', '{', '/']) && !is_generated(value))
}

/// A line without the number that a reader has put before it.
fn unnumbered(line: &str) -> &str {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(['→', '\t']).filter(|_| rest.len() < line.trim_start().len()).unwrap_or(line)
}
