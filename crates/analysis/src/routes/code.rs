//! Code in Python, JavaScript, Ruby, PHP or Perl, as the commands that would do the same harm.
//!
//! Only calls are read, and only those whose arguments can be worked out from the text.

mod calls;
mod tokens;
mod values;

use sakshi_shell::{Command, is_python};
use sakshi_text::path::{extension, file_name};
use sakshi_text::{among, contains_any, head};

use tokens::Token;
use values::Variables;

const LONGEST_CODE: usize = 64 << 10;
const MOST_LINES: usize = 64;
/// What a server's handlers do is not done by starting it.
const SERVES: &[&str] = &[".listen(", "app.run(", "uvicorn.run(", "serve_forever", ".serve("];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Python,
    /// JavaScript and PHP, which have the same comments.
    Script,
    /// Ruby and Perl, in which a call needs no brackets.
    Ruby,
}

impl Language {
    fn of_interpreter(program: &str) -> Option<Self> {
        match program {
            "node" | "tsx" | "ts-node" | "deno" | "bun" | "php" => Some(Self::Script),
            "ruby" | "perl" => Some(Self::Ruby),
            _ => is_python(program).then_some(Self::Python),
        }
    }

    /// That of an interpreter, or of a framework's console.
    pub(super) fn of_program(command: &Command) -> Option<Self> {
        match command.program() {
            "rails" if among(command.operand(0), "runner r console c") => Some(Self::Ruby),
            "manage.py" | "django-admin" | "flask" => Some(Self::Python),
            program => Self::of_interpreter(program),
        }
    }

    pub(super) fn of_file(file: &str, text: &str) -> Option<Self> {
        match extension(file) {
            "py" => Some(Self::Python),
            "js" | "mjs" | "cjs" | "ts" | "mts" | "php" => Some(Self::Script),
            "rb" | "pl" => Some(Self::Ruby),
            _ => {
                let words = text.lines().next()?.strip_prefix("#!")?.split(' ');
                words.map(file_name).find_map(Self::of_interpreter)
            }
        }
    }
}

pub(super) fn is_interpreter(program: &str) -> bool {
    Language::of_interpreter(program).is_some()
}

/// The code among a command's arguments, or in its here-document.
pub(super) fn given_to(command: &Command) -> Option<&str> {
    if command.program() == "rails" {
        return command.operands().find(|it| it.contains(['.', '('])).or(command.stdin.as_deref());
    }
    let flags =
        if command.program() == "php" { "-r --execute" } else { "-c -e -p --eval --command eval" };
    let attached = || command.args.iter().find_map(|it| it.strip_prefix("--execute="));
    let is_fed = command.operands().next().is_none() || command.has("- shell tinker");
    command.value_of(flags).or_else(attached).or(command.stdin.as_deref().filter(|_| is_fed))
}

pub(super) fn as_script(code: &str, language: Language) -> String {
    let code = head(code, LONGEST_CODE);
    if !calls::may_be_in(code) || contains_any(code, SERVES) {
        return String::new();
    }
    let tokens = tokens::of(code, language);
    let (mut variables, mut reader) = (Variables::default(), calls::Reader::new(code));
    let mut lines = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let Token::Word(word) = token else { continue };
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        variables.note(word, before, after);
        if !calls::is_known(word) {
            continue;
        }
        let arguments = match after.first() {
            Some(Token::Mark('(')) => tokens::arguments(&after[1..]),
            Some(Token::Text(_)) => tokens::arguments(after),
            _ if language == Language::Ruby && before.last() == Some(&Token::Mark('.')) => {
                tokens::arguments(after.strip_prefix(&[Token::Mark('!')]).unwrap_or(after))
            }
            _ => continue,
        };
        let is_method = before.last() == Some(&Token::Mark('.'));
        let call =
            calls::Call { name: word, is_method, receiver: tokens::receiver(before), arguments };
        lines.extend(variables.in_each_turn(|| reader.line(&call, &variables)));
        if lines.len() >= MOST_LINES {
            break;
        }
    }
    reader.finish(lines).join("\n")
}
