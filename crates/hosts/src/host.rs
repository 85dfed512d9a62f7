//! The agents that sakshi can sit in. A new one is a folder here and an entry in the list below.

mod claude;
mod codex;
mod gemini;

mod environment;
mod profile;

use std::path::{Path, PathBuf};

use sakshi_trajectories::Agent;
use sakshi_transcript::Format;
use sakshi_transcript::folders::Folder;
use sakshi_transcript::usage::Usage;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::hook::protocol::Protocol;
use crate::install::Setup;

pub use self::environment::Environment;
pub use self::profile::{McpClient, Profile};

macro_rules! hosts {
    ($($folder:ident::$host:ident,)*) => {
        /// A coding agent with hooks. It serializes as its [`id`](Host::id).
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum Host {
            $($host,)*
        }

        impl Host {
            pub const ALL: [Self; [$(Self::$host),*].len()] = [$(Self::$host),*];

            pub(crate) fn adapter(self) -> &'static Adapter {
                match self {
                    $(Self::$host => &$folder::ADAPTER,)*
                }
            }
        }
    };
}

hosts! {
    claude::Claude,
    codex::Codex,
    gemini::Gemini,
}

/// All that is particular to a host. No field of it or of its parts has a default, so a host that
/// lacks a piece does not compile.
pub(crate) struct Adapter {
    profile: Profile,
    pub(crate) protocol: Protocol,
    pub(crate) transcripts: Transcripts,
    pub(crate) setup: Setup,
}

/// What a host writes down of its work.
pub(crate) struct Transcripts {
    format: Format,
    /// Where they lie, given the user's folder for this host.
    pub(crate) folders: fn(&Path) -> Vec<Folder>,
    /// Whether a file in one of those is a session's, and not a subagent's.
    pub(crate) is_main: fn(&Path) -> bool,
    /// The file that records a subagent's tokens.
    pub(crate) of_subagent: fn(&Subagent) -> Option<PathBuf>,
    /// The tokens in the next lines of a transcript. `state` is stored until the lines after them
    /// are read, and is null at first.
    pub(crate) usage: fn(lines: &[&str], is_subagent: bool, state: &mut Value) -> Vec<Usage>,
    /// How to read its runs in benchmarks' trajectories.
    pub(crate) benchmark_agent: Agent,
}

/// What a hook knows of the subagent whose transcript is wanted.
pub(crate) struct Subagent<'a> {
    pub(crate) id: &'a str,
    pub(crate) session: &'a str,
    /// The transcript that the hook names, which may be its parent's.
    pub(crate) named_file: &'a Path,
    /// The transcript that an earlier hook has found.
    pub(crate) known_file: Option<&'a Path>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a host; use {ids}", ids = Host::ids("or"))]
pub struct UnknownHost(String);

impl Host {
    pub fn profile(self) -> &'static Profile {
        &self.adapter().profile
    }

    /// Its name on the command line, which is also the name of its program.
    pub fn id(self) -> &'static str {
        self.profile().id
    }

    pub fn name(self) -> &'static str {
        self.profile().name
    }

    pub fn format(self) -> Format {
        self.adapter().transcripts.format
    }

    /// The host that gives this name to an MCP server.
    pub fn of_mcp_client(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| host.profile().mcp.client == Some(name))
    }

    /// Every host's id, listed as in a sentence with this conjunction.
    pub fn ids(conjunction: &str) -> String {
        listed(Self::ALL.map(Self::id), conjunction)
    }

    /// Every host's name, listed as in a sentence with this conjunction.
    pub fn names(conjunction: &str) -> String {
        listed(Self::ALL.map(Self::name), conjunction)
    }
}

fn listed([most @ .., last]: [&str; Host::ALL.len()], conjunction: &str) -> String {
    format!("{} {conjunction} {last}", most.join(", "))
}

impl std::str::FromStr for Host {
    type Err = UnknownHost;

    fn from_str(name: &str) -> Result<Self, UnknownHost> {
        let bare = name.trim_end_matches("-code").trim_end_matches("-cli");
        let host = Self::ALL.into_iter().find(|it| it.id() == bare || it.profile().alias == name);
        host.ok_or_else(|| UnknownHost(name.to_owned()))
    }
}
