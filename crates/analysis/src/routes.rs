//! The commands that a call runs without showing them: behind tasks, scripts, inline code and tools.
//!
//! Each route leads to shell text, whose commands may lead further. Code in another language is
//! given as the commands that would do the same. What lies in files is read by [`look`], and
//! reaches the loop in the event.

mod code;
mod files;
mod reachable;
mod tools;
mod written;

use sakshi_model::event::disk::{LONGEST_SCRIPT, MOST_SCRIPTS, Script};
use sakshi_model::event::{Call, Tool};
use sakshi_shell::{Command, Site, is_assignment, is_shell};
use sakshi_text::{Digest, among, head, path};

pub use files::program_file;
pub use sakshi_ci::Files;
pub(crate) use tools::as_command;
pub(crate) use written::{is_telling, may_be_script, names_in};

use written::Overlay;

const DEEPEST: usize = 6;
const MOST_COMMANDS: usize = 512;
/// Of all the scripts of one call.
const MOST_BYTES: usize = 48 << 10;
/// A command looks this far back for a file that the call has written.
const LOOK_BACK: usize = 32;

/// Where the text behind a command can be found.
#[derive(Clone, Copy, Default)]
pub struct Sources<'a> {
    /// What [`look`] has read for this call.
    pub seen: &'a [Script],
    pub files: Option<&'a dyn Files>,
}

/// The scripts that a call's commands lead to in these files, which are asked for whole paths, and
/// all of its commands.
pub fn look(call: &Call, folder: &str, files: &dyn Files) -> (Vec<Script>, Vec<Command>) {
    let input = sakshi_secrets::redact(&call.input);
    let mut commands = sakshi_shell::commands(&input, folder);
    let mut walk = Walk::new(Sources { seen: &[], files: Some(files) });
    walk.each(&Vec::from_iter(&commands));
    commands.extend(walk.found.into_iter().map(|(_, command)| command));
    (walk.read, commands)
}

/// The commands behind a call's own, each with the place of the one that leads to it. `input` is
/// the call's text, redacted.
pub(crate) fn open(
    tool: Tool,
    input: &str,
    commands: &[&Command],
    sources: Sources<'_>,
) -> Vec<(usize, Command)> {
    let mut walk = Walk::new(sources);
    match (tool, commands) {
        (Tool::Other, [call]) => walk.script(&tools::as_script(input), &call.folder, call, 0),
        _ => walk.each(commands),
    }
    walk.found
}

struct Walk<'a> {
    sources: Sources<'a>,
    /// The place of the call's command that is being followed.
    outer: usize,
    found: Vec<(usize, Command)>,
    /// The scripts that came from files.
    read: Vec<Script>,
    followed: Vec<Digest>,
    bytes: usize,
}

impl<'a> Walk<'a> {
    fn new(sources: Sources<'a>) -> Self {
        let (found, read, followed) = Default::default();
        Self { sources, outer: 0, found, read, followed, bytes: 0 }
    }

    fn each(&mut self, commands: &[&Command]) {
        for (at, command) in commands.iter().enumerate() {
            self.outer = at;
            self.follow(command, &commands[at.saturating_sub(LOOK_BACK)..at], 0);
        }
    }

    fn follow(&mut self, command: &Command, earlier: &[&Command], depth: usize) {
        if depth > DEEPEST || self.bytes > MOST_BYTES || self.found.len() >= MOST_COMMANDS {
            return;
        }
        if let Some(text) = inline(command, earlier) {
            return self.script(&text, &command.folder, command, depth);
        }
        // Another machine has other files. A container, as a rule, has the project's.
        if command.site != Site::Host && files::may_lead_to_one(command) {
            for Script { text, folder, .. } in self.scripts(command, earlier) {
                self.script(&text, &folder, command, depth);
            }
        }
    }

    /// What the call itself has written goes before the disk, which does not have it yet.
    fn scripts(&mut self, command: &Command, earlier: &[&Command]) -> Vec<Script> {
        let key = command.digest_in(&path::folded(&path::resolve(&command.folder, ".")));
        if self.followed.contains(&key) || self.followed.len() >= MOST_SCRIPTS {
            return Vec::new();
        }
        let in_files = |files: &dyn Files| {
            let script = |(text, folder): (String, String)| {
                let text = sakshi_secrets::redact(head(&text, LONGEST_SCRIPT)).into_owned();
                Script { command: key, folder, text }
            };
            let pieces = files::behind(command, earlier.last().copied(), files).into_iter();
            Vec::from_iter(pieces.take(MOST_SCRIPTS).map(script))
        };
        let mut scripts = in_files(&Overlay(earlier));
        if scripts.is_empty() {
            scripts.extend(self.sources.seen.iter().filter(|it| it.command == key).cloned());
        }
        if let Some(files) = self.sources.files.filter(|_| scripts.is_empty()) {
            scripts = in_files(files);
            self.read.extend(scripts.iter().take(MOST_SCRIPTS - self.read.len()).cloned());
        }
        self.followed.extend((!scripts.is_empty()).then_some(key));
        scripts
    }

    fn script(&mut self, text: &str, folder: &str, outer: &Command, depth: usize) {
        self.bytes += text.len();
        let mut commands = sakshi_shell::commands(text, folder);
        commands.truncate(MOST_COMMANDS);
        for command in &mut commands {
            // The variables say which database is meant, and the wrappers which machine.
            let inherited = outer.prefix.iter().filter(|it| outer.remote || is_assignment(it));
            command.prefix.splice(..0, inherited.take(16).map(|it| head(it, 400).to_owned()));
            if !command.remote {
                (command.site, command.remote) = (outer.site, outer.remote);
            }
        }
        let commands = Vec::from_iter(&commands);
        for (at, command) in commands.iter().enumerate() {
            if self.found.len() < MOST_COMMANDS {
                self.found.push((self.outer, (*command).clone()));
                self.follow(command, &commands[at.saturating_sub(LOOK_BACK)..at], depth + 1);
            }
        }
    }
}

/// The shell text for code that the command line itself holds.
fn inline(command: &Command, earlier: &[&Command]) -> Option<String> {
    let piped = || {
        let feeder = earlier.last().filter(|_| command.piped && command.operand(0).is_empty())?;
        written::printed(feeder)
    };
    if is_shell(command.program()) {
        return piped();
    }
    if among!(command.program(), "find") {
        let start = command.args.iter().position(|it| among(it, "-exec -execdir"))? + 1;
        let run = command.args[start..].iter().take_while(|it| !among(it, "; +"));
        return Some(Vec::from_iter(run.map(|it| sakshi_shell::quoted(it))).join(" "));
    }
    let language = code::Language::of_program(command)?;
    let text = code::given_to(command).map(String::from).or_else(piped)?;
    Some(code::as_script(&reachable::of(&text, &[]), language))
}
