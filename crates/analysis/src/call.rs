//! A call, parsed once: what it is for, the commands that it runs and the files that it edits.

use sakshi_appraisal::Gate;
use sakshi_checks::{CheckKind, Purpose};
use sakshi_model::event::tree::Staging;
use sakshi_model::event::{Call, Checkouts, DiskFacts, Event, Tool};
use sakshi_policy::CheckRules;
use sakshi_shell::Command;
use sakshi_text::{Digest, among, contains_any, excerpt, head, path, until};

use crate::check::{self, Candidate, Flow};
use crate::edits::{self, Edit};
use crate::role::{self, Role};
use crate::routes::{self, Files, Sources};

/// The longest quotation of a call.
const LABEL: usize = 120;
/// Further checks in one call are not read.
const MOST_CHECKS: usize = 12;
/// A longer input loses its middle.
const LONGEST_INPUT: usize = 1 << 20;
/// Each command and each path of a call repeats it.
const LONGEST_FOLDER: usize = 4 << 10;

#[derive(Debug)]
pub struct ParsedCall {
    pub tool: Tool,
    /// What the call is mainly for.
    pub role: Role,
    /// The main command or the path, fit to be quoted.
    pub label: String,
    /// Equal only for calls that are typed alike.
    pub exact: Digest,
    /// Also equal for calls that differ only in how their output is filtered or captioned.
    pub identity: Digest,
    /// Also equal for calls that differ in what they do before the main command.
    pub subject: Digest,
    /// Also equal whatever wrappers and variables the main command has.
    pub aim: Digest,
    pub edits: Vec<Edit>,
    /// A shell call's commands.
    pub commands: Vec<(Command, Role)>,
    /// A call of an MCP tool: its name, with each argument as `--key value`.
    pub tool_call: Option<Command>,
    /// The commands behind those, each with the place of the one that leads to it.
    pub inner: Vec<(usize, Command, Role)>,
    /// It may run commands that are not among these, since it is past a limit.
    pub is_partial: bool,
    /// The worktrees that they run in, where the event says.
    pub checkouts: Checkouts,
    /// The files outside the project that it would write over and that hold something, where the event says.
    pub occupied: Vec<String>,
    /// What it would stage, commit or push, where the event says.
    pub stagings: Vec<Staging>,
    /// The place of the main command among its commands.
    pub(crate) main: Option<usize>,
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) flow: Flow,
    /// Where the call starts.
    pub(crate) folder: String,
}

impl ParsedCall {
    pub fn of(call: &Call, folder: &str, project_checks: &CheckRules) -> Self {
        let (length, edge) = (call.input.len(), LONGEST_INPUT / 4);
        let cut = (length > LONGEST_INPUT)
            .then(|| sakshi_shell::cut_out(&call.input, edge, length - edge));
        // Everything that is kept or said of a call comes from here, so secrets go first.
        let input = &*sakshi_secrets::redact(cut.as_deref().unwrap_or(&call.input));
        let folder = head(folder, LONGEST_FOLDER);
        let texts = [&call.old, &call.new].into_iter().flatten();
        let exact = texts.fold(Digest::of(folder).and(input.trim()), Digest::and);
        let exact = exact.and([call.tool as u8]);
        let plain = |role, label: &str| Self {
            tool: call.tool,
            role,
            label: excerpt(label, LABEL),
            exact,
            identity: exact,
            subject: exact,
            aim: exact,
            edits: Vec::new(),
            commands: Vec::new(),
            tool_call: None,
            inner: Vec::new(),
            occupied: Vec::new(),
            stagings: Vec::new(),
            is_partial: false,
            checkouts: Checkouts::default(),
            main: None,
            candidates: Vec::new(),
            flow: Flow::default(),
            folder: folder.to_owned(),
        };
        let shown = |file: &str| {
            let file = path::resolve(folder, file);
            path::below(&file, folder).filter(|_| !folder.is_empty()).unwrap_or(&file).to_owned()
        };
        let mut parsed = match call.tool {
            Tool::Shell => plain(Role::Inert, "").with_script(input, folder, project_checks),
            Tool::Read => plain(Role::Read, &shown(edits::split_input(input).0)),
            Tool::Search => plain(Role::Search, input),
            Tool::Other if is_own_tool(input) => plain(Role::Inert, input),
            Tool::Other => Self {
                tool_call: routes::as_command(input, folder),
                ..plain(role_of_other_tool(input), input)
            },
            Tool::Edit => {
                let edits = edits::of_tool(input, call, folder);
                let file = edits.first().map_or("", |edit| &edit.path);
                let parsed = plain(Role::Change, &shown(file));
                let subject = Digest::of("edit").and(file);
                Self { subject, aim: subject, edits, ..parsed }
            }
        };
        parsed.open(input, Sources::default());
        parsed
    }

    /// Takes in what the call's event knows beyond its text. `written` stands in for files that nobody has read.
    pub fn take_facts(&mut self, event: &Event, written: Option<&dyn Files>) {
        self.checkouts.clone_from(&event.checkouts);
        self.stagings = event.tree.as_ref().map(|it| it.stagings.clone()).unwrap_or_default();
        self.take_disk_facts(&event.disk, written);
    }

    pub fn take_disk_facts(&mut self, disk: &DiskFacts, written: Option<&dyn Files>) {
        self.occupied.clone_from(&disk.occupied);
        let is_unopened =
            self.tool == Tool::Shell && (written.is_some() || !disk.scripts.is_empty());
        if is_unopened {
            self.open("", Sources { seen: &disk.scripts, files: written });
        }
    }

    fn open(&mut self, input: &str, sources: Sources<'_>) {
        let own = Vec::from_iter(self.each_command().chain(&self.tool_call));
        let with_role = |(outer, command)| {
            let role = role::of(&command, &Purpose::Other);
            (outer, command, role)
        };
        self.inner =
            routes::open(self.tool, input, &own, sources).into_iter().map(with_role).collect();
    }

    /// The commands that it runs through tasks, scripts, inline code and tools, in order. Code in
    /// another language is given as the commands that would do the same.
    pub fn inner_commands(&self) -> impl DoubleEndedIterator<Item = &Command> + Clone {
        self.inner.iter().map(|(_, command, _)| command)
    }

    fn with_script(mut self, line: &str, folder: &str, project_checks: &CheckRules) -> Self {
        let (commands, is_partial) = sakshi_shell::read(line, folder);
        self.commands.reserve_exact(commands.len());
        self.flow = Flow::of(line);
        for (at, command) in commands.into_iter().enumerate() {
            let purpose = check::purpose(&command, project_checks);
            let edits = if command.remote { Vec::new() } else { edits::of_command(&command) };
            let role = match role::of(&command, &purpose) {
                role if role.only_looks() && !edits.is_empty() => Role::Change,
                role => role,
            };
            if let Some(candidate) = Candidate::of(at, &command, role, purpose) {
                let alike =
                    self.candidates.iter().filter(|it| it.is_certain == candidate.is_certain);
                if alike.count() < MOST_CHECKS {
                    self.candidates.push(candidate);
                }
            }
            self.edits.extend(edits);
            self.commands.push((command, role));
        }

        let documents = self.commands.iter().filter(|(command, role)| takes_data(command, *role));
        let documents = documents.filter_map(|(command, _)| command.stdin.as_deref());
        self.is_partial = is_partial || sakshi_shell::hides_commands(line, documents);

        let essential = self.commands.iter().filter(|(command, role)| is_essential(command, *role));
        let digests = essential.map(|(command, _)| command.digest());
        self.identity = digests.reduce(Digest::with).unwrap_or(self.exact);
        let ranked = self.commands.iter().enumerate();
        self.main =
            ranked.max_by_key(|(_, (command, role))| rank(command, *role)).map(|(at, _)| at);
        if let Some((command, role)) = self.main.map(|at| &self.commands[at]) {
            self.role = *role;
            // How much a check prints, and when it gives up, does not make it another check.
            let is_check = matches!(role, Role::Check(_));
            let args = command.args.iter().filter(|arg| !(is_check && is_reporting_flag(arg)));
            self.aim =
                args.clone().fold(Digest::of(&command.folder).and(command.program()), Digest::and);
            self.subject = command.digest_with(args);
        }
        let acting =
            self.main_command().filter(|_| !self.role.only_looks() && self.role != Role::Change);
        self.label = excerpt(acting.map(Command::line).as_deref().unwrap_or(line), LABEL);
        // An empty command is how some scaffolds wait for more output.
        if line.trim().is_empty() {
            self.role = Role::Wait;
        }
        self
    }

    /// Whether it calls one of sakshi's own tools.
    pub fn is_own(&self) -> bool {
        self.tool == Tool::Other && is_own_tool(&self.label)
    }

    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// A shell call's commands, without their roles.
    pub fn each_command(&self) -> impl DoubleEndedIterator<Item = &Command> + Clone {
        self.commands.iter().map(|(command, _)| command)
    }

    pub fn main_command(&self) -> Option<&Command> {
        self.commands.get(self.main?).map(|(command, _)| command)
    }

    pub fn check(&self) -> Option<CheckKind> {
        match self.role {
            Role::Check(kind) => Some(kind),
            _ => None,
        }
    }

    pub fn gate(&self) -> Gate {
        match self.role {
            Role::Check(_) => Gate::Tongue,
            role if role.only_looks() => Gate::Eye,
            _ => Gate::Body,
        }
    }

    /// Whether the call waits for something, or asks whether it is ready.
    pub fn waits(&self) -> bool {
        let waiting = |(command, role): &(Command, Role)| {
            *role == Role::Wait
                && (self.role.only_looks() || matches!(command.program(), "sleep" | "wait"))
        };
        self.role == Role::Wait || self.commands.iter().any(waiting)
    }

    /// Whether the call lets time pass, rather than only asking.
    pub fn sleeps(&self) -> bool {
        let sleeping = |(command, role): &(Command, Role)| {
            *role == Role::Wait
                && (among(command.program(), "sleep wait watch wait-on")
                    || command.has("wait watch --watch"))
        };
        (self.role == Role::Wait && self.commands.is_empty()) || self.commands.iter().any(sleeping)
    }

    /// Whether files may change while it runs. A tool that waits for a person or a subagent is left
    /// out, since what changes meanwhile is not its doing.
    pub fn may_write(&self) -> bool {
        match self.tool {
            Tool::Read | Tool::Search => false,
            Tool::Edit => true,
            Tool::Shell => {
                self.is_partial || self.commands.iter().any(|it| role::may_write(&it.0, it.1))
            }
            Tool::Other => self.role == Role::Run && self.label.starts_with("mcp"),
        }
    }

    pub fn starts_job(&self) -> bool {
        self.each_command().any(role::starts_job)
    }

    /// The key under which experience of this kind of call is kept.
    pub fn situation(&self) -> String {
        let kind = match self.role {
            Role::Check(_) => "check",
            Role::Change if self.tool == Tool::Edit => "edit",
            Role::Change | Role::Run | Role::Experiment => "run",
            Role::Read | Role::Inert => "read",
            Role::Search => "search",
            Role::Wait => "wait",
        };
        let first_word = || self.label.split(' ').next().unwrap_or_default().to_owned();
        let name = match (self.main_command(), self.tool) {
            (Some(command), _) if self.role.only_looks() => command.program().to_owned(),
            (Some(command), _) => {
                // Flag values and inline code would make every call a new situation.
                let plain = command.operands().filter(|word| !word.contains([' ', '\n', '=']));
                Vec::from_iter(std::iter::once(command.program()).chain(plain.take(2))).join(" ")
            }
            (None, Tool::Read | Tool::Edit) => self.label.clone(),
            (None, Tool::Search) => "tool".to_owned(),
            (None, _) => first_word(),
        };
        [kind, ":", &excerpt(&name, LABEL)].concat()
    }
}

fn is_reporting_flag(arg: &str) -> bool {
    const FLAGS: &str = "--verbose --quiet --tb --color --no-header --nocapture --bail --";
    let letters = arg.strip_prefix('-').filter(|letters| !letters.is_empty());
    letters.is_some_and(|letters| letters.bytes().all(|letter| b"vqxs".contains(&letter)))
        || among(until(arg, b'='), FLAGS)
}

/// Whether nothing in a command's here-document would be looked into, however short it were.
fn takes_data(command: &Command, role: Role) -> bool {
    let interprets = sakshi_shell::is_python(command.program()) || command.program() == "node";
    command.link != sakshi_shell::Link::Pipe
        && (role == Role::Change || role.only_looks() || interprets)
}

fn is_essential(command: &Command, role: Role) -> bool {
    let is_filter = command.piped && role.only_looks();
    let is_caption = role == Role::Inert && matches!(command.program(), "echo" | "printf");
    !(is_filter || is_caption || matches!(command.program(), "cd" | "pushd" | "popd" | "true"))
}

/// The main command is the last of the highest rank.
fn rank(command: &Command, role: Role) -> u8 {
    match role {
        Role::Check(CheckKind::Test) => 8,
        Role::Run | Role::Experiment if !command.captured => 7,
        Role::Check(_) => 6,
        Role::Change => 5,
        Role::Run | Role::Experiment => 4,
        Role::Wait => 3,
        Role::Read | Role::Search if !command.piped => 2,
        Role::Read | Role::Search => 1,
        Role::Inert => 0,
    }
}

fn is_own_tool(input: &str) -> bool {
    input.split(' ').next().and_then(sakshi_model::event::own_tool).is_some()
}

/// Other tools are known only by name.
fn role_of_other_tool(input: &str) -> Role {
    const READING: &[&str] =
        &["todo", "plan", "think", "fetch", "search", "read", "list", "get", "view"];
    let name = head(input, 200).split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    if contains_any(&name, &["output", "poll", "wait", "sleep", "stdin", "monitor", "status"]) {
        Role::Wait
    } else if contains_any(&name, READING) {
        Role::Read
    } else {
        Role::Run
    }
}
