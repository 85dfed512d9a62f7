//! What a command line would really run: wrappers removed, nested scripts opened, `cd` followed.

mod cut;
mod folders;
mod parts;
pub mod sed;
mod syntax;
#[cfg(test)]
mod tests;
mod variables;
mod windows;
mod wrappers;

use std::ops::Range;

use sakshi_text::{Digest, among, head, path, until};

use folders::FolderHistory;
use syntax::SimpleCommand;
use variables::Variables;

pub use cut::{cut_out, hides_commands};
pub use parts::parts;
pub use syntax::{Link, Redirect};
pub use wrappers::{Site, is_assignment};

/// How deep `sh -c` inside `sh -c` is followed.
const DEEPEST_SCRIPT: usize = 6;
/// Bounds on the work that one command line can cause.
const MOST_COMMANDS: usize = 4096;
/// How many of a command's paths are judged.
pub const MOST_OPERANDS: usize = 1024;
const LONGEST_VALUE: usize = 1024;
/// Of one word before `sh -c`, in all the commands of its script together.
const MOST_INHERITED: usize = 64 << 10;
const USUAL_LINE: usize = 128;

/// One program that would run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Command {
    /// Variable assignments and wrappers before the program.
    pub prefix: Vec<String>,
    /// The program as it was typed; for `python -m x`, the module.
    pub path: String,
    /// Where in `path` the bare name is. Nearly every rule asks for it.
    program: Range<usize>,
    pub args: Vec<String>,
    pub redirects: Vec<Redirect>,
    pub stdin: Option<String>,
    /// The file after `<`.
    pub input: Option<String>,
    pub folder: String,
    pub link: Link,
    /// Its errors go where its output goes, as after `2>&1`.
    pub merges_errors: bool,
    /// It reads the output of the command before it.
    pub piped: bool,
    pub captured: bool,
    /// It runs on another machine or in a container.
    pub remote: bool,
    pub site: Site,
}

impl Command {
    pub fn new(path: String, args: Vec<String>) -> Self {
        let name = path::file_name(&path);
        let start = path.trim_end_matches(['/']).len() - name.len();
        let program = start..start + name.strip_suffix(".exe").unwrap_or(name).len();
        Self { path, program, args, ..Self::default() }
    }

    pub fn program(&self) -> &str {
        &self.path[self.program.clone()]
    }

    /// The variables and wrappers, then the program as it was typed.
    pub fn front(&self) -> impl Iterator<Item = &String> + Clone {
        self.prefix.iter().chain([&self.path])
    }

    /// [`Self::front`], then the arguments.
    pub fn words(&self) -> impl Iterator<Item = &String> + Clone {
        self.front().chain(&self.args)
    }

    /// Arguments that are not flags.
    pub fn operands(&self) -> impl Iterator<Item = &str> + Clone {
        self.args.iter().map(String::as_str).filter(|arg| !arg.starts_with('-'))
    }

    pub fn operand(&self, index: usize) -> &str {
        self.operands().nth(index).unwrap_or_default()
    }

    /// Whether an argument is one of the space-separated words, alone or before `=`.
    pub fn has(&self, list: &str) -> bool {
        self.args.iter().any(|arg| among(until(head(arg, list.len() + 4), b'='), list))
    }

    /// Whether a one-letter flag is given, alone or in a cluster such as `-rf`.
    pub fn has_letter(&self, letter: char) -> bool {
        let clusters = self.args.iter().filter_map(|arg| arg.strip_prefix('-'));
        clusters.filter(|cluster| !cluster.starts_with('-')).any(|cluster| {
            cluster.chars().take_while(char::is_ascii_alphanumeric).any(|c| c == letter)
        })
    }

    /// Whether it only asks for the program's help or version. `--version 1.2` names one of something else.
    pub fn only_inquires(&self) -> bool {
        let names_version = |it: &str| it.trim_start_matches('v').starts_with(char::is_numeric);
        self.has("--help")
            || (self.program() == "aws" && self.args.last().is_some_and(|it| it == "help"))
            || (sakshi_text::any_among(&self.args, "--version")
                && !self.value_of("--version").is_some_and(names_version))
    }

    pub fn value_of(&self, flags: &str) -> Option<&str> {
        let place = self.args.iter().position(|arg| among(arg, flags))?;
        self.args.get(place + 1).map(String::as_str)
    }

    /// Whether the command begins with these words, with or without its wrappers and folder.
    pub fn starts_with(&self, words: &str) -> bool {
        let begins_after = |skipped: usize| {
            let program = self.prefix[skipped..].iter().chain([&self.path]).map(String::as_str);
            let mut typed = program.chain(self.args.iter().flat_map(|arg| arg.split_whitespace()));
            let is = |typed: &str, word: &str| {
                typed.trim_start_matches("./") == word.trim_start_matches("./")
                    || (typed == self.path && self.program() == word)
            };
            words.split_whitespace().all(|word| typed.next().is_some_and(|typed| is(typed, word)))
        };
        (0..=self.prefix.len().min(16)).any(begins_after)
    }

    /// The command much as it was typed, for people.
    pub fn line(&self) -> String {
        let mut line = String::with_capacity(USUAL_LINE);
        for word in self.words().take(60) {
            let word = head(word, 400);
            let quote = match word.contains(char::is_whitespace) {
                true if word.contains('"') => "'",
                true => "\"",
                false => "",
            };
            line.extend([quote, word, quote, " "]);
        }
        match &self.stdin {
            Some(text) => line.extend(["<< ", head(text, 400)]),
            None => _ = line.pop(),
        }
        line
    }

    /// Everything that can change what the command does.
    pub fn digest(&self) -> Digest {
        self.digest_in(&self.folder)
    }

    /// The same with these arguments, and without its redirections.
    pub fn digest_with<'a>(&'a self, args: impl Iterator<Item = &'a String>) -> Digest {
        let words = self.front().chain(args).chain(&self.stdin);
        words.fold(Digest::of(&self.folder), Digest::and)
    }

    /// The same, were it run in another folder.
    pub fn digest_in(&self, folder: &str) -> Digest {
        let words = self.words().chain(&self.stdin);
        let targets = self.redirects.iter().map(|redirect| &redirect.path);
        words.chain(targets).fold(Digest::of(folder), Digest::and)
    }
}

/// The commands of a command line, in order, starting in `folder`.
pub fn commands(line: &str, folder: &str) -> Vec<Command> {
    read(line, folder).0
}

/// The same, and whether a limit has left further commands unread.
pub fn read(line: &str, folder: &str) -> (Vec<Command>, bool) {
    let mut walk = Walk::default();
    walk.script(line, &Command { folder: folder.to_owned(), ..Command::default() }, 0);
    if let Some(program) = windows::given_root(line)
        && let Some(it) =
            walk.commands.iter_mut().find(|it| it.program().eq_ignore_ascii_case(&program))
    {
        it.args.push("\\".to_owned());
    }
    let has_unread_paths = |command: &Command| {
        command.args.len() > MOST_OPERANDS && among(command.program(), "rm mv cp tee truncate sed")
    };
    let is_partial = walk.variables.are_partial() || walk.commands.iter().any(has_unread_paths);
    (walk.commands, walk.is_partial || is_partial)
}

#[derive(Default)]
struct Walk {
    commands: Vec<Command>,
    variables: Variables,
    folder_history: FolderHistory,
    is_partial: bool,
}

impl Walk {
    /// `outer` is the command that runs this script.
    fn script(&mut self, text: &str, outer: &Command, nesting: usize) {
        // A subshell's `cd` ends with the subshell.
        let mut folders = vec![outer.folder.clone()];
        // Substitutions come before the command that holds them, so their pipes are kept apart.
        let (mut after_pipe, mut after_inner_pipe) = (outer.piped, false);
        let (simples, is_too_deep) = syntax::parse(text);
        self.is_partial |= is_too_deep;
        self.commands.reserve(simples.len().min(MOST_COMMANDS));
        for simple in simples {
            if self.commands.len() >= MOST_COMMANDS {
                self.is_partial = true;
                return;
            }
            let levels = simple.depth.min(64) + 1;
            if levels != folders.len() {
                folders.resize(levels, folders.last().cloned().unwrap_or_default());
            }
            let mut command = self.command(simple);
            let pipe = if command.captured { &mut after_inner_pipe } else { &mut after_pipe };
            command.piped = std::mem::replace(pipe, command.link == Link::Pipe);
            command.folder.clone_from(&folders[levels - 1]);
            command.captured |= outer.captured;
            if command.site == Site::Host {
                command.folder = "~".to_owned();
            } else if command.site == Site::Here {
                command.site = outer.site;
            }
            command.remote = command.site != Site::Here;
            if let Some(entered) = self.folder_history.follow(&command) {
                // Every later command carries the folder, so it must not grow with each `cd`.
                let longest = LONGEST_VALUE.max(command.folder.len());
                head(&entered, longest).clone_into(&mut folders[levels - 1]);
                command.folder.clone_from(&folders[levels - 1]);
            }
            self.add(command, nesting);
        }
    }

    fn add(&mut self, command: Command, nesting: usize) {
        let script = inner_script(&command);
        self.is_partial |= script.is_some() && nesting >= DEEPEST_SCRIPT;
        let Some(script) = script.filter(|_| nesting < DEEPEST_SCRIPT) else {
            return self.commands.push(command);
        };
        let first = self.commands.len();
        self.script(&script, &command, nesting + 1);
        let share = MOST_INHERITED / (self.commands.len() - first).max(1);
        for inner in &mut self.commands[first..] {
            let inherited = command.prefix.iter().take(16).map(|word| head(word, share).to_owned());
            inner.prefix.splice(..0, inherited);
        }
        if let Some(last) = self.commands[first..].last_mut() {
            last.redirects.extend(command.redirects);
            if last.link == Link::Then {
                last.link = command.link;
            }
        }
    }

    fn command(&mut self, simple: SimpleCommand) -> Command {
        let mut words = simple.words;
        if words.iter().any(|word| word.starts_with('$')) {
            let typed = std::mem::take(&mut words);
            typed.into_iter().for_each(|word| self.variables.expand_into(word, &mut words));
        }
        let (mut start, site) = wrappers::unwrap(&words);
        if start == words.len()
            || matches!(&*words[start], "export" | "local" | "readonly" | "declare")
        {
            self.variables.assign(&words);
        } else if let [keyword, name, _in, values @ ..] = &words[..]
            && keyword == "for"
        {
            self.variables.set(name, values);
        } else if is_python(path::file_name(&words[start])) {
            let mut flags = words[start + 1..].iter().take_while(|word| word.starts_with('-'));
            if let Some(place) = flags.position(|flag| flag == "-m") {
                start = (start + place + 2).min(words.len() - 1);
                start += wrappers::unwrap(&words[start..]).0;
            }
        }
        let prefix = words.drain(..start).collect();
        let path =
            if words.is_empty() { String::new() } else { folders::usual_name(words.remove(0)) };
        let expand = |it: Redirect| Redirect { path: self.variables.expand(it.path), ..it };
        Command {
            prefix,
            redirects: simple.redirects.into_iter().map(expand).collect(),
            stdin: simple.stdin,
            input: simple.input,
            link: simple.link,
            merges_errors: simple.merges_errors,
            captured: simple.captured,
            site,
            ..Command::new(path, words)
        }
    }
}

/// The word as a shell must be given it.
pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=,@+%*".contains(c);
    // A shell reads one star as the tool would, and two stars as one.
    if !word.is_empty() && word.chars().all(is_plain) && !word.contains("**") {
        return word.to_owned();
    }
    match word.split_once('=').filter(|(name, _)| name.chars().all(is_plain)) {
        Some((name, value)) => format!("{name}='{}'", value.replace('\'', r"'\''")),
        None => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

pub fn is_python(program: &str) -> bool {
    let version = program.strip_prefix("python").or_else(|| program.strip_prefix("pypy"));
    version.is_some_and(|version| version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}

pub fn is_shell(program: &str) -> bool {
    matches!(program, "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash")
}

/// The shell code that this command hands to another shell.
fn inner_script(command: &Command) -> Option<String> {
    let program = command.program();
    if program == "eval" {
        return Some(command.args.join(" ")).filter(|script| !script.starts_with(['$', '`']));
    }
    if command.remote && command.args.is_empty() && command.path.contains(' ') {
        // What a substitution prints is not known, and its text would only lead back here.
        let is_one_word =
            command.path.starts_with(['$', '`']) && command.path.ends_with([')', '`']);
        return (!is_one_word).then(|| command.path.clone());
    }
    if matches!(program, "powershell" | "pwsh" | "cmd") {
        let gives_script = |arg: &String| among(&arg.to_ascii_lowercase(), "-c -command /c");
        return Some(command.args[command.args.iter().position(gives_script)? + 1..].join(" "));
    }
    if !is_shell(program) && program != "su" {
        return None;
    }
    let gives_script =
        |arg: &String| arg.starts_with('-') && !arg.starts_with("--") && arg.ends_with('c');
    match command.args.iter().position(gives_script) {
        Some(place) => command.args.get(place + 1).cloned(),
        None => command.stdin.clone().filter(|_| command.operands().next().is_none()),
    }
}

/// The subcommand and what follows it, past `-C dir` and `-c key=value`.
pub fn git_words(command: &Command) -> (&str, &[String]) {
    let mut rest = command.args.as_slice();
    while let [first, after @ ..] = rest {
        if !first.starts_with('-') {
            return (first, after);
        }
        let skipped = usize::from(among!(first, "-C -c --git-dir --work-tree"));
        rest = after.get(skipped..).unwrap_or_default();
    }
    ("", &[])
}
