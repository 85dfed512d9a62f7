//! The slips of hand-typed JSON and TOML, which a parser reports only as an unexpected token.

/// What a line is meant to be written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// JSON, or a line of it.
    Json,
    /// JSON that may have comments.
    CommentedJson,
    /// TOML.
    Toml,
}

/// What the error says, without its line and column.
pub fn cause_of(error: &serde_json::Error) -> String {
    let mut message = error.to_string();
    if error.line() > 0 {
        message.truncate(message.rfind(" at line ").unwrap_or(message.len()));
    }
    message
}

/// A message of serde's without the names of Rust's types.
pub fn in_plain_words(message: &str) -> String {
    const WORDS: [(&str, &str); 9] = [
        ("expected f64", "expected a number"),
        ("expected i32", "expected a whole number"),
        ("expected i64", "expected a whole number"),
        ("expected u16", "expected a whole number, 0 or more"),
        ("expected u32", "expected a whole number, 0 or more"),
        ("expected u64", "expected a whole number, 0 or more"),
        ("expected usize", "expected a whole number, 0 or more"),
        ("recursion limit exceeded", "it nests more than 128 deep"),
        ("EOF while parsing", "it ends in the middle of"),
    ];
    WORDS.iter().fold(message.to_owned(), |message, (rust, plain)| message.replace(rust, plain))
}

const BACKSLASH: &str = "a backslash between double quotes must be doubled, as in \"C:\\\\work\"";

impl Syntax {
    /// A parser's `cause` about a line of `text`, from 1, and the slip in that line if there is one.
    pub fn explain(self, cause: &str, text: &str, line: usize) -> String {
        if self == Self::Toml
            && (cause.contains("recursion limit") || cause.contains("recursion depth"))
        {
            return "it nests more than 80 deep".to_owned();
        }
        let slip = text.lines().nth(line.saturating_sub(1)).and_then(|line| self.slip(line));
        slip.map_or_else(|| cause.to_owned(), |slip| format!("{cause}; {slip}"))
    }

    /// The first slip in a line, and its remedy. It quotes nothing, since a line may hold a secret.
    pub fn slip(self, line: &str) -> Option<&'static str> {
        if line.as_bytes().windows(3).take(8).any(|it| it[0] == 0 && it[1] != 0 && it[2] == 0) {
            return Some("this is UTF-16, as PowerShell's `>>` writes it; save the file as UTF-8");
        }
        let is_json = self != Self::Toml;
        let (mut rest, mut last) = (line, ',');
        while let Some(first) = rest.chars().next() {
            let mut after = &rest[first.len_utf8()..];
            let starts_a_token = matches!(last, ',' | ':' | '=' | '[' | '{');
            match first {
                '#' if !is_json => return None,
                '\'' if !is_json => after = after.split_once('\'')?.1,
                '"' => match self.after_string(after) {
                    Some(after_it) => after = after_it,
                    None => return Some(BACKSLASH),
                },
                '\r' => return Some("its lines end in CR alone; save it with LF or CRLF"),
                '“' | '”' | '„' | '‘' | '’' | '«' | '»' if starts_a_token => {
                    return Some("type straight quotes (\") in place of the curly ones");
                }
                '\u{200b}' | '\u{feff}' => return Some("delete the invisible character in it"),
                _ if first.is_whitespace() && !first.is_ascii() => {
                    return Some("type a plain space in place of the no-break or wide one");
                }
                _ if starts_a_token && let Some(slip) = self.slip_at_token(rest, last) => {
                    return Some(slip);
                }
                '/' if after.starts_with(['/', '*']) && last != ':' => return self.on_comments(),
                _ => {}
            }
            (rest, last) = (after, if first.is_whitespace() { last } else { first });
        }
        None
    }

    fn slip_at_token(self, token: &str, last: char) -> Option<&'static str> {
        let is_digit = |c: char| c.is_ascii_digit();
        let whole = token.strip_prefix('-').unwrap_or(token);
        let fraction = whole.strip_prefix(is_digit).map(|it| it.trim_start_matches(is_digit));
        let has_comma = fraction.and_then(|it| it.strip_prefix(',')?.strip_prefix(is_digit));
        Some(match (self, token.chars().next()?) {
            _ if token.starts_with("```") => "take out the Markdown fence",
            _ if has_comma.is_some() && matches!(last, ':' | '=') => {
                "a number has a decimal point and no commas, as in 1000.5"
            }
            (_, '−' | '–') => "type a hyphen (-) for the minus sign",
            (Self::Json, '#') | (Self::Toml, ';') => self.on_comments()?,
            (Self::Json | Self::CommentedJson, '\'') => "JSON needs double quotes",
            (Self::Json | Self::CommentedJson, first) if last == '{' && first.is_alphabetic() => {
                "a key needs double quotes, which a shell may have taken away"
            }
            _ => return None,
        })
    }

    fn on_comments(self) -> Option<&'static str> {
        match self {
            Self::Json => Some("JSON has no comments"),
            Self::CommentedJson => None,
            Self::Toml => Some("a comment starts with #"),
        }
    }

    /// What follows the string that `text` is inside of, or `None` if it has a bad escape.
    fn after_string(self, mut text: &str) -> Option<&str> {
        while let Some(at) = text.find(['"', '\\']) {
            let after = &text[at + 1..];
            let digits = match (self, after.bytes().next()) {
                _ if text[at..].starts_with('"') => return Some(after),
                (_, None) => break,
                (_, Some(b'"' | b'\\' | b'b' | b'f' | b'n' | b'r' | b't')) => 0,
                (Self::Json | Self::CommentedJson, Some(b'/')) | (Self::Toml, Some(b'e')) => 0,
                (_, Some(b'u')) => 4,
                (Self::Toml, Some(b'x')) => 2,
                (Self::Toml, Some(b'U')) => 8,
                _ => return None,
            };
            text = &after[1..];
            text.bytes().take(digits).all(|it| it.is_ascii_hexdigit()).then_some(())?;
        }
        Some("")
    }
}

/// The lines of valid TOML in which a path such as `"bin\test"` has quietly got a control character.
pub(crate) fn mangled_paths(toml: &str) -> impl Iterator<Item = usize> {
    let is_mangled = |string: &str| {
        let program = string.split(' ').next().unwrap_or_default().as_bytes();
        program.windows(4).any(|it| {
            let is_name = |byte: u8| byte.is_ascii_alphanumeric() || b":.~".contains(&byte);
            is_name(it[0])
                && it[1] == b'\\'
                && b"befnrt".contains(&it[2])
                && it[3].is_ascii_alphabetic()
        })
    };
    let has_one = move |line: &str| {
        let uncommented = line.split('#').next().unwrap_or_default();
        line.contains('\\') && uncommented.split('"').skip(1).step_by(2).any(is_mangled)
    };
    (1..).zip(toml.lines()).filter(move |(_, line)| has_one(line)).map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_line_has_no_slip() {
        for line in [
            r#"{"a": [1,2], "b": "“x” 0,5 'y' // \\U \u00e9 \"", "c":1,"d":-2}"#,
            r#"{"cut": "in an escape \u00"#,
            r#"{"cut": "\"#,
            "it's prose, with https://example.com",
        ] {
            assert_eq!(Syntax::Json.slip(line), None, "{line}");
        }
        for line in [r"a = ['C:\Users', 1,2] # “x” = 0,5", r#"a = { b = "\e\U0001F600" }"#] {
            assert_eq!(Syntax::Toml.slip(line), None, "{line}");
        }
    }

    #[test]
    fn only_a_lone_backslash_in_a_first_word_mangles_a_path() {
        let toml = r#"a = "bin\test --all"
            b = ["C:\\temp", 'C:\temp', "printf a\nb", "ends\n"] # "C:\temp"
            c = ["x", "C:\new"]"#;
        assert_eq!(Vec::from_iter(mangled_paths(toml)), [1, 3]);
    }
}
