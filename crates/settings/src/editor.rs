//! How our entries are written in one kind of file.

use crate::empty_places::EmptyPlaces;
use crate::error::TextError;
use crate::launcher::Launcher;

/// Hosts put it into the name of each tool, by which the hooks know our calls.
pub const SERVER_NAME: &str = "sakshi";
/// What starts the server.
pub const SERVER_ARGUMENT: &str = "mcp";

/// Finds, adds and removes our entries in a file's text, which has no byte-order mark and may be blank.
pub trait Editor {
    /// Whether our hooks belong in the file.
    fn has_hooks(&self) -> bool;

    /// Whether our MCP server belongs in it.
    fn has_server(&self) -> bool;

    fn hooks(&self, text: &str) -> Result<FoundHooks, TextError>;

    /// What the text has under our server's name.
    fn server(&self, text: &str) -> Result<Registration, TextError>;

    /// Whether anything of ours is in the text. An error refuses the request.
    fn holds_ours(&self, text: &str, request: Request) -> Result<bool, TextError>;

    /// The text as [`Request::Install`] with these values asks. What it fills is noted in `places`.
    fn install(
        &self,
        text: &str,
        launcher: &Launcher,
        status_line: bool,
        server: bool,
        places: &mut EmptyPlaces,
    ) -> Result<String, TextError>;

    /// The text without anything of ours.
    fn uninstall(&self, text: &str, places: &EmptyPlaces) -> Result<Uninstalled, TextError>;
}

/// What a settings file should become.
#[derive(Debug, Clone, Copy)]
pub enum Request<'a> {
    /// Add the hooks that are missing, and point those that are there at `launcher`.
    Install {
        launcher: &'a Launcher,
        /// Whether to take the host's status line too, if this file leaves it free.
        status_line: bool,
        /// Whether our MCP server is to be registered, where it belongs in this file, or taken out.
        server: bool,
    },
    /// Take out our hooks, our status line and our server.
    Uninstall,
}

/// What is left of a text.
#[derive(Debug)]
pub struct Uninstalled {
    pub rest: String,
    /// Whether all of that came with our entries, so that the file can go.
    pub is_empty: bool,
    pub moves_other_hooks: bool,
}

/// Our hooks in one file, and what else of it bears on them.
#[derive(Debug, Default)]
pub struct FoundHooks {
    /// In the order of the text.
    pub hooks: Vec<FoundHook>,
    pub status_line: StatusLine,
    pub has_comments: bool,
    /// Whether a hook lacks some of the variables that it must list.
    pub lacks_variables: bool,
}

#[derive(Debug)]
pub struct FoundHook {
    /// The host's name for its event.
    pub event: String,
    /// The index of its group in the event, and its own in the group.
    pub position: (usize, usize),
    pub launcher: Launcher,
    /// Whether its command is written for a POSIX shell.
    pub is_posix: bool,
}

/// Who has a host's one status line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum StatusLine {
    #[default]
    Free,
    Ours,
    /// Another program.
    Taken,
}

/// What a file has under our server's name. Our entry only says how to start the server: whether
/// its tools may run unasked stays the user's to say.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Registration {
    Absent,
    Ours(Launcher),
    /// Something that the user has built, which is left alone.
    Foreign,
}

impl Registration {
    /// Of an entry with this command, these arguments and this `SAKSHI_HOME`.
    pub fn of(command: Option<&str>, arguments: &[Option<&str>], home: Option<&str>) -> Self {
        let command = command.filter(|_| arguments == [Some(SERVER_ARGUMENT)]);
        command.and_then(|it| Launcher::of_server(it, home)).map_or(Self::Foreign, Self::Ours)
    }
}
