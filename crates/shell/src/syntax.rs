//! Splits a command line into simple commands, as a POSIX shell or Bash would.
//!
//! Any text is accepted, since transcripts cut commands short and agents make syntax errors.
//! tree-sitter-bash lost here: parsing alone took as long as everything else in a review, and a
//! crash in its C scanner could not be caught inside a hook.

/// Deeper substitutions are read as plain text.
const DEEPEST: usize = 24;

/// What follows a command.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Link {
    /// `;`, a line break or the end.
    #[default]
    Then,
    And,
    Or,
    Pipe,
    Background,
}

/// Output sent to a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Redirect {
    pub path: String,
    pub appends: bool,
}

/// One command with its quotes removed and its variables left unexpanded.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct SimpleCommand {
    pub(crate) words: Vec<String>,
    pub(crate) redirects: Vec<Redirect>,
    /// A here-document or here-string.
    pub(crate) stdin: Option<String>,
    /// The file after `<`.
    pub(crate) input: Option<String>,
    pub(crate) link: Link,
    /// Its errors go where its output goes, as after `2>&1`.
    pub(crate) merges_errors: bool,
    /// How many subshells enclose it.
    pub(crate) depth: usize,
    /// Its output goes into another command's arguments.
    pub(crate) captured: bool,
}

/// Also tells whether a substitution lay too deep to be read.
pub(crate) fn parse(text: &str) -> (Vec<SimpleCommand>, bool) {
    let mut parser = Parser { text, ..Parser::default() };
    parser.list(None);
    (parser.commands, parser.is_too_deep)
}

/// Whether the backslash that starts `rest` separates folders, as it does in PowerShell.
fn continues_windows_path(word: &str, rest: &str) -> bool {
    let root = sakshi_text::head(word, 32).split('\\').next().unwrap_or(word);
    let is_root = matches!(root.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':'])
        || matches!(root, "~" | "." | ".." | "$HOME" | "%USERPROFILE%")
        || root.starts_with("$env:");
    let is_on_share = match word {
        "" => rest.strip_prefix(r"\\").is_some_and(names_server),
        r"\" => rest.strip_prefix('\\').is_some_and(names_server),
        _ => word.starts_with(r"\\") && rest[1..].starts_with(char::is_alphanumeric),
    };
    (is_root || is_on_share) && !rest.starts_with("\\\n")
}

/// `nas\team` or `?\C:`, as they follow the two backslashes of a UNC or long path.
fn names_server(text: &str) -> bool {
    let is_name = |name: &str| {
        name.len() > 1 && name.chars().all(|c| c.is_alphanumeric() || "-.$".contains(c))
    };
    sakshi_text::head(text, 64).split_once('\\').is_some_and(|(name, rest)| {
        (name == "?" || is_name(name)) && rest.starts_with(char::is_alphanumeric)
    })
}

fn ends_plain_text(byte: u8) -> bool {
    const ENDS: [bool; 256] = {
        let (mut ends, mut marks) = ([false; 256], b" \t\r\n;&|()<>'\"\\$`".as_slice());
        while let [mark, rest @ ..] = marks {
            (ends[*mark as usize], marks) = (true, rest);
        }
        ends
    };
    ENDS[usize::from(byte)]
}

struct Heredoc {
    delimiter: String,
    /// The index of the command that reads it, once that command is complete.
    owner: Option<usize>,
}

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    at: usize,
    commands: Vec<SimpleCommand>,
    heredocs: Vec<Heredoc>,
    depth: usize,
    is_too_deep: bool,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    /// Moves past the next `end`, or to the end of the text, and returns what came before it.
    fn through(&mut self, end: &str) -> &'a str {
        let rest = self.rest();
        let found = match end.as_bytes() {
            [byte] => memchr::memchr(*byte, rest.as_bytes()),
            _ => rest.find(end),
        };
        let length = found.unwrap_or(rest.len());
        self.at += (length + end.len()).min(rest.len());
        &rest[..length]
    }

    fn until(&mut self, stops: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().position(stops).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Reads commands up to the `closer` of a substitution, or to the end.
    fn list(&mut self, closer: Option<u8>) {
        let (floor, captured) = (self.depth, closer.is_some());
        let mut current = SimpleCommand::default();
        let mut open_cases = 0_usize;
        while let Some(byte) = self.peek() {
            let closes_case_pattern = byte == b')' && open_cases > 0 && self.depth == floor;
            if Some(byte) == closer && (byte == b'`' || self.depth == floor && !closes_case_pattern)
            {
                self.at += 1;
                break;
            }
            if let Some(link) = self.link() {
                self.finish(&mut current, link, captured);
                if byte == b'\n' {
                    self.read_heredocs();
                }
                continue;
            }
            match byte {
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'\\' if self.eat("\\\n") || self.eat("\\\r\n") => {}
                b'#' => _ = self.until(|byte| byte == b'\n'),
                b'(' if self.eat("((") => _ = self.through("))"),
                b'(' if self.eat("()") => current.words.clear(),
                b'(' => {
                    self.finish(&mut current, Link::Then, captured);
                    self.at += 1;
                    self.depth += 1;
                }
                b')' => {
                    if closes_case_pattern {
                        current.words.clear();
                    }
                    self.finish(&mut current, Link::Then, captured);
                    self.at += 1;
                    self.depth = self.depth.saturating_sub(1).max(floor);
                }
                _ if self.redirect(&mut current, closer) => {}
                _ => self.add_word(&mut current, closer, &mut open_cases),
            }
        }
        self.finish(&mut current, Link::Then, captured);
        self.depth = floor;
    }

    fn link(&mut self) -> Option<Link> {
        match self.peek()? {
            b'\n' | b';' => {
                self.at += 1;
                Some(Link::Then)
            }
            b'&' if self.rest().starts_with("&>") => None,
            b'&' if self.eat("&&") => Some(Link::And),
            b'&' => self.eat("&").then_some(Link::Background),
            b'|' if self.eat("||") => Some(Link::Or),
            b'|' => (self.eat("|&") || self.eat("|")).then_some(Link::Pipe),
            _ => None,
        }
    }

    fn add_word(
        &mut self,
        current: &mut SimpleCommand,
        closer: Option<u8>,
        open_cases: &mut usize,
    ) {
        let word = self.word(closer);
        if current.words.is_empty() {
            match word.as_str() {
                "if" | "then" | "elif" | "else" | "fi" | "while" | "until" | "do" | "done"
                | "{" | "}" | "!" => return,
                "function" => {
                    self.until(|byte| matches!(byte, b'{' | b'\n'));
                    return;
                }
                "case" => *open_cases += 1,
                "esac" => {
                    *open_cases = open_cases.saturating_sub(1);
                    return;
                }
                // Inside, `&&` and `>` are operators of the test.
                "[[" => {
                    current.words = vec![word, self.through("]]").trim().to_owned()];
                    return;
                }
                _ => {}
            }
        }
        current.words.push(word);
    }

    fn finish(&mut self, current: &mut SimpleCommand, link: Link, captured: bool) {
        let mut command = std::mem::take(current);
        let awaits_heredoc = self.heredocs.iter().any(|heredoc| heredoc.owner.is_none());
        if command.words.is_empty() && !awaits_heredoc {
            // What follows `)`, `}` or `done` belongs to the group's last command.
            if link != Link::Then
                && let Some(last) = self.commands.last_mut().filter(|last| last.link == Link::Then)
            {
                last.link = link;
            }
            if command.redirects.is_empty() {
                return;
            }
        }
        for heredoc in &mut self.heredocs {
            heredoc.owner.get_or_insert(self.commands.len());
        }
        (command.link, command.depth, command.captured) = (link, self.depth, captured);
        self.commands.push(command);
    }

    fn read_heredocs(&mut self) {
        for Heredoc { delimiter, owner } in std::mem::take(&mut self.heredocs) {
            let rest = self.rest();
            let mut length = 0;
            let ends = memchr::memchr_iter(b'\n', rest.as_bytes()).map(|at| at + 1);
            for end in ends.chain([rest.len()]) {
                let line = &rest[length..end];
                let bare = line.trim();
                // Bash also ends one at `EOF)`, which closes the substitution around it.
                if self.depth > 0
                    && bare.strip_prefix(&*delimiter).is_some_and(|s| s.starts_with(')'))
                {
                    self.at += line.find(')').unwrap_or_default();
                    break;
                }
                self.at += line.len();
                if bare == delimiter {
                    break;
                }
                length = end;
            }
            if let Some(command) = owner.and_then(|owner| self.commands.get_mut(owner)) {
                command.stdin = Some(rest[..length].to_owned());
            }
        }
    }

    /// Reads a redirection if one starts here.
    fn redirect(&mut self, current: &mut SimpleCommand, closer: Option<u8>) -> bool {
        let rest = self.rest();
        let operator = rest.strip_prefix(|c: char| c.is_ascii_digit() || c == '&').unwrap_or(rest);
        if !operator.starts_with(['<', '>']) || matches!(operator.get(..2), Some("<(" | ">(")) {
            return false;
        }
        self.at += rest.len() - operator.len();
        let operators = ["<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">"];
        let operator = operators.into_iter().find(|operator| self.eat(operator));
        self.until(|byte| !matches!(byte, b' ' | b'\t'));
        let target = self.word(closer);
        match operator {
            Some("<") => current.input = Some(target),
            Some("<<<") => current.stdin = Some(target),
            Some("<<" | "<<-") => self.heredocs.push(Heredoc { delimiter: target, owner: None }),
            Some(">&") if target == "1" => current.merges_errors = true,
            Some(">&") if target == "-" || target.parse::<u8>().is_ok() => {}
            Some(operator @ (">" | ">>" | ">|" | ">&")) if !target.is_empty() => {
                current.redirects.push(Redirect { path: target, appends: operator == ">>" });
            }
            _ => {}
        }
        true
    }

    fn word(&mut self, closer: Option<u8>) -> String {
        let mut word = self.until(ends_plain_text).to_owned();
        loop {
            match self.peek() {
                Some(b'\'') => {
                    self.at += 1;
                    word.push_str(self.through("'"));
                }
                Some(b'"') => self.double_quoted(&mut word),
                Some(b'\\') if continues_windows_path(&word, self.rest()) => {
                    self.at += 1;
                    word.push('\\');
                }
                Some(b'\\') => self.escaped(&mut word),
                Some(b'$') if self.eat("$'") => self.c_quoted(&mut word),
                Some(b'`') if closer == Some(b'`') => return word,
                Some(b'$' | b'`') => self.expansion(&mut word),
                Some(b'<' | b'>') if self.rest()[1..].starts_with('(') => self.expansion(&mut word),
                Some(b'(') if word.ends_with('=') => word.push_str(self.through(")")),
                // A pattern such as `@(a|b)`, or an unquoted path such as `app/(admin)/page`.
                Some(b'(') if word.ends_with(['/', '@', '*', '+', '?']) => {
                    word.push_str(self.through(")"));
                    word.push(')');
                }
                _ => return word,
            }
            word.push_str(self.until(ends_plain_text));
        }
    }

    fn escaped(&mut self, word: &mut String) {
        self.at += 1;
        if let Some(c) = self.rest().chars().next() {
            self.at += c.len_utf8();
            word.extend((c != '\n').then_some(c));
        }
    }

    fn double_quoted(&mut self, word: &mut String) {
        self.at += 1;
        loop {
            word.push_str(self.until(|byte| matches!(byte, b'"' | b'\\' | b'$' | b'`')));
            match self.peek() {
                Some(b'\\') if self.rest()[1..].starts_with(['"', '\\', '$', '`', '\n']) => {
                    self.escaped(word);
                }
                Some(b'\\') => {
                    self.at += 1;
                    word.push('\\');
                }
                Some(b'$' | b'`') => self.expansion(word),
                _ => break,
            }
        }
        self.eat("\"");
    }

    fn c_quoted(&mut self, word: &mut String) {
        loop {
            word.push_str(self.until(|byte| matches!(byte, b'\'' | b'\\')));
            match self.peek() {
                Some(b'\\') if self.eat("\\n") => word.push('\n'),
                Some(b'\\') => self.escaped(word),
                _ => break,
            }
        }
        self.eat("'");
    }

    /// Reads the commands inside a substitution, and keeps its start in the word as a marker.
    fn expansion(&mut self, word: &mut String) {
        let start = self.at;
        if self.eat("$((") {
            self.through("))");
        } else if self.eat("${") {
            self.through("}");
        } else if self.eat("$(") || self.eat("<(") || self.eat(">(") {
            self.substitution(b')');
        } else if self.eat("`") {
            self.substitution(b'`');
        } else {
            self.at += 1;
        }
        word.push_str(sakshi_text::head(self.text.get(start..self.at).unwrap_or_default(), 200));
    }

    fn substitution(&mut self, closer: u8) {
        self.is_too_deep |= self.depth >= DEEPEST;
        if self.depth < DEEPEST {
            let outer = std::mem::take(&mut self.heredocs);
            self.depth += 1;
            self.list(Some(closer));
            self.depth -= 1;
            self.heredocs = outer;
        }
    }
}
