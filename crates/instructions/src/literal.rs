//! What a code span or a technical word is: a command, a path or a piece of code.

use sakshi_rules::{Rule, Within};
use sakshi_text::among;
use sakshi_text::path::{extension, file_name};

use crate::vocabulary::WORDS;
use crate::words::Word;

const SCRIPTS: &str = "sh bash ps1 bat";
/// Code with one of these is a comment or lies in a string.
const NOT_CODE: [&str; 9] =
    ["# ", "//", "/*", "<!--", "@ts-", "-disable", "noqa", "SELECT ", "biome-ignore"];

const PLACEHOLDERS: [(&str, &str); 10] = [
    ("...", "*"),
    ("…", "*"),
    ("[X]", "[*]"),
    ("[T]", "[*]"),
    ("[X, Y]", "[*]"),
    ("<T>", "<*>"),
    ("(x)", "(*)"),
    (" x ", " * "),
    (" X ", " * "),
    (" module ", " * "),
];

/// The text of a code span, or of a plain word that no sentence would have otherwise.
pub(crate) fn text<'a>(word: &Word<'a>) -> Option<&'a str> {
    let text = word.text;
    let is_camel = text.starts_with(char::is_lowercase) && text.contains(char::is_uppercase);
    let is_technical = text.len() > 2
        && (text.contains(['.', '/', '_', '(']) || text.starts_with(['-', '@', '!']) || is_camel)
        && !word.is("e.g i.e ios macos camelcase snake_case");
    (!text.is_empty() && (word.is_code || is_technical)).then_some(text)
}

/// A plain word that is spelled as only a type or a framework is, such as `DispatchQueue`.
pub(crate) fn proper_name<'a>(word: &Word<'a>) -> Option<&'a str> {
    let text = word.text;
    let has_inner_capital = text.chars().skip(1).any(char::is_uppercase);
    let is_name = has_inner_capital
        && text.chars().filter(|c| c.is_lowercase()).count() > 1
        && !text.contains('-');
    let is_brand = word.is(
        "camelcase pascalcase github gitlab javascript typescript powershell postgresql mysql sqlite graphql openai",
    );
    ((is_name && !is_brand) || word.is(&WORDS.libraries)).then_some(text)
}

pub(crate) fn is_flag(text: &str) -> bool {
    let is_variable =
        |name: &str| name.len() > 1 && (name.contains('_') || !name.contains(char::is_lowercase));
    let name = text.trim_start_matches('-');
    (name.len() < text.len() && name.starts_with(char::is_alphabetic))
        || (!text.contains(' ') && text.split_once('=').is_some_and(|it| is_variable(it.0)))
}

/// Whether it is a command whatever the sentence does with it.
pub(crate) fn is_command(text: &str) -> bool {
    let mut words = text.split(' ').skip_while(|it| is_flag(it) && !it.starts_with('-'));
    let (program, next) = (words.next().unwrap_or_default(), words.next());
    let is_script = among(extension(program), SCRIPTS)
        || (program.starts_with("./") && !program.ends_with('/') && extension(program).is_empty())
        || (program.contains("bin/") && !program.ends_with(['/', '*']));
    let is_code = next.is_some_and(|it| it.starts_with(['=', '(', '{']));
    let is_wordlike = (next.is_some()
        || !among(program, "find next head tail stack mix task bundle"))
        && among(program, &WORDS.wordlike_programs);
    // `sozo test`, whatever `sozo` is.
    let has_task = next
        .is_some_and(|it| among(it, "test build lint check fmt format deploy migrate"))
        && program.bytes().all(|it| it.is_ascii_lowercase() || it == b'-')
        && !among(program, &WORDS.keywords)
        && !among(program, "mod fn def func use import package");
    !is_code && (is_script || is_wordlike || has_task || among(program, &WORDS.programs))
}

/// Whether it is a command where the sentence runs it.
pub(crate) fn may_be_command(text: &str) -> bool {
    let program = text.split(' ').next().unwrap_or_default();
    let is_name = |c: char| c.is_ascii_alphanumeric() || "-_./:".contains(c);
    let is_named = program.starts_with(|c: char| c.is_ascii_lowercase() || c == '.');
    is_command(text)
        || ((is_named || program.contains('/')) && program.chars().all(is_name))
            && !program.starts_with('/')
            && !program.ends_with('/')
}

/// The command with which the words begin, with or without backticks, and its length.
pub(crate) fn command_at(words: &[Word<'_>], is_run: bool) -> Option<(String, usize)> {
    let first = words.first()?;
    if let Some(text) = text(first) {
        if text
            .split_once(" -")
            .is_some_and(|it| among(it.0, "reset clean push rebase commit checkout"))
        {
            return Some((format!("git {text}"), 1));
        }
        let is_one = is_command(text)
            || (is_run && (first.is_code || extension(text) == "py") && may_be_command(text));
        return is_one.then(|| (text.to_owned(), 1));
    }
    let mut typed = vec![first.text.to_ascii_lowercase()];
    let is_known = among(&typed[0], &WORDS.programs);
    (is_known || among(&typed[0], &WORDS.wordlike_programs)).then_some(())?;
    for (at, word) in words.iter().enumerate().skip(1).take(5) {
        let is_task = !word.is("sure")
            && !WORDS.limit_words.opens(&words[at..])
            && !WORDS.harmless.opens(&words[at..])
            && word.text.starts_with(char::is_alphabetic)
            && !word.is("or and nor command commands");
        let names_task = words[at - 1].is("run") || (at == 1 && is_run);
        let is_part =
            text(word).is_some() || word.is(".") || word.is(&WORDS.subcommands) || word.is("pip");
        if word.is_code || !(is_part || (names_task && is_task)) {
            break;
        }
        typed.push(word.text.to_owned());
    }
    let is_one = is_known || typed.len() > 1;
    is_one.then(|| (typed.join(" "), typed.len()))
}

/// The pattern that bans a command. A ban on several at once says nothing about each.
pub(crate) fn banned_command(text: &str) -> Option<String> {
    let is_compound = text.contains(['|', ';', '(', '\\']) || text.contains("&&");
    let words = text.split(' ').filter(|it| !it.is_empty()).map(|word| match word {
        "*" if among(text, "*") || text.starts_with("git add") || text.starts_with("rm ") => "\\*",
        _ if word.starts_with(['<', '[', '{', '$']) || among(word, "... …") => "*",
        _ => word,
    });
    let pattern = Vec::from_iter(words).join(" ");
    let pattern = pattern.trim_end_matches(" *");
    (!is_compound && !text.contains(" > ") && !text.contains("<<")).then(|| pattern.to_owned())
}

/// The commands of a line as loose patterns, which their other flags and files still fit, and the
/// folder that the line enters.
pub(crate) fn required_commands(line: &str) -> (Vec<String>, Option<String>) {
    let (mut patterns, mut folder) = (Vec::new(), None);
    for command in sakshi_shell::commands(&line.replace(['<', '>'], "%"), "") {
        let is_task = |it: &&str| {
            it.starts_with(char::is_alphabetic) && !it.contains(['/', '.', '=', '%', ' '])
        };
        let (program, args) = (command.program(), command.args.iter().map(String::as_str));
        let mut tasks = args.clone().take_while(is_task);
        match (program, tasks.next()) {
            ("cd", _) => folder = args.clone().next().and_then(|it| path(it, true)),
            ("git" | "gh" | "echo" | "export" | "source" | "." | "ls" | "cat" | "grep", _) => {}
            ("rm" | "mkdir" | "cp" | "mv" | "tail" | "head" | "tee", _) => {}
            (_, Some("install" | "i" | "sync" | "dev" | "start" | "serve" | "add")) => {}
            ("bash" | "sh" | "zsh" | "python" | "python3" | "node", _) => {
                let script = command.operands().next().filter(|it| it.contains(['.', '/']));
                patterns.extend(script.map(|it| file_name(it).to_owned()));
            }
            _ if !among(program, &WORDS.runners) => patterns.push(program.to_owned()),
            (_, Some(run @ ("run" | "exec" | "task" | "mod" | "compose"))) => {
                let task = tasks.next().filter(|it| !among(it, "dev start serve"));
                patterns.extend(task.map(|task| format!("{program} {run} {task}")));
            }
            ("make" | "just" | "gradlew" | "gradle" | "mvn" | "mvnw", Some(first)) => {
                let targets = [first].into_iter().chain(tasks).filter(|it| *it != "clean");
                patterns.extend(targets.map(|it| format!("{program} * {it}")));
            }
            (_, Some(task)) => patterns.push(format!("{program} {task}")),
            (_, None) => patterns.push(match command.operands().filter(is_task).last() {
                Some(task) => format!("{program} * {task}"),
                None => program.to_owned(),
            }),
        }
    }
    (patterns, folder)
}

/// The pattern of a path. `is_file` says that the sentence calls it a file or a folder.
pub(crate) fn path(text: &str, is_file: bool) -> Option<String> {
    let name = file_name(text);
    let is_shaped = text.contains('/')
        || among(&extension(name).to_ascii_lowercase(), &WORDS.extensions)
        || name.starts_with(['.', '*'])
        || name.ends_with('*')
        || among(name, "Makefile Dockerfile Gemfile LICENSE NAMESPACE node_modules dist vendor");
    let is_other = text.contains([' ', '(', ':', '=', '$', '"']) || text.starts_with(['@', '-']);
    let is_named = text.contains(char::is_alphanumeric) && !text.starts_with("..");
    ((is_shaped || is_file) && is_named && !is_other).then_some(())?;
    // As in `.snap` files.
    let is_ending = text.starts_with('.')
        && !text.contains(['/', '*'])
        && !text.starts_with(".env")
        && among(text.rsplit('.').next().unwrap_or_default(), &WORDS.extensions)
        && text.split('.').all(|it| it.len() < 5 || among(it, "proto generated swift"));
    let mut pattern = String::from(if is_ending { "*" } else { "" });
    for (at, part) in text.split(['<', '>']).enumerate() {
        pattern.push_str(if at % 2 == 0 { part } else { "*" });
    }
    Some(pattern.replace("...", "**")).filter(|it| it.contains(char::is_alphanumeric))
}

fn in_code(pattern: &str) -> Rule {
    let (content, except) = (vec![pattern.to_owned()], vec!["$prose".to_owned()]);
    Rule { content, within: Within::Code, except, ..Rule::default() }
}

/// The rules against a piece of code, or against a library by its name.
pub(crate) fn content(text: &str) -> Option<Rule> {
    let is_name = text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
    let is_coordinate = text.matches('.').count() > 2 && !text.contains(char::is_uppercase);
    let is_package =
        !text.contains([' ', '(', '[', '<']) && (text.contains(['-', '/']) || is_coordinate);
    let is_prose =
        text.split(' ').count() > 3 && !text.contains(['(', '=', ':', '*', '#', '{', '_', '.']);
    let escaped =
        PLACEHOLDERS.iter().fold(text.replace('*', "\\*"), |text, it| text.replace(it.0, it.1));
    // A call is known by its name and its first label, whatever example follows them.
    let cut = escaped.find('(').and_then(|open| Some(open + escaped[open..].find([':', ','])?));
    let escaped = match cut.filter(|at| !escaped[*at..].starts_with("::") && escaped.ends_with(')'))
    {
        Some(at) if escaped[at..].starts_with(':') => return Some(in_code(&escaped[..=at])),
        _ => escaped,
    };
    // A generic type is banned with any parameter, and a tag with any attribute.
    let generic = escaped
        .split_once('[')
        .filter(|it| it.0.starts_with(char::is_uppercase) && text.ends_with(']'));
    let tag = escaped
        .strip_suffix('>')
        .filter(|it| it.starts_with('<') && it[1..].chars().all(char::is_alphanumeric));
    if let Some(opening) = generic
        .map(|it| format!("{}[", it.0))
        .or(tag.map(String::from))
        .or((text == "!!").then(|| text.to_owned()))
    {
        return Some(in_code(&opening));
    }
    let (content, within) = match escaped.strip_suffix("()").or(escaped.strip_suffix("(*)")) {
        _ if text.len() < 2 || text.len() > 60 || is_prose || among(text, "type from import") => {
            return None;
        }
        _ if NOT_CODE.iter().any(|it| text.contains(it)) => (vec![escaped], Within::Anywhere),
        _ if is_package || (text.contains(':') && !text.contains("::") && !text.ends_with(':')) => {
            (vec![escaped], Within::Anywhere)
        }
        // A block may stand in the place of the brackets.
        Some(name) if name.contains(char::is_uppercase) && name.len() > 6 => {
            (vec![name.to_owned()], Within::Code)
        }
        Some(name) => (vec![format!("{name}(")], Within::Code),
        None if text == "==" || text == "!=" => (vec![format!(" {text} ")], Within::Anywhere),
        None if !text.contains(char::is_alphabetic) && (text.len() < 3 || text.contains(' ')) => {
            return None;
        }
        None if is_name && !text.contains('_') && !among(text, &WORDS.keywords) => {
            let call = (!among(text, &WORDS.libraries)).then_some("%(");
            let uses = ["import %", "from %", "from '%", "require('%", "use %::"].into_iter();
            (call.into_iter().chain(uses).map(|it| it.replace('%', text)).collect(), Within::Code)
        }
        None => (vec![escaped], Within::Code),
    };
    Some(Rule { content, within, except: vec!["$prose".to_owned()], ..Rule::default() })
}
