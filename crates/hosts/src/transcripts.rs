//! Every format that can be read, and the transcripts that the hosts have left on this computer.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::SystemTime;

use sakshi_trajectories::{Agent, Catalog};
use sakshi_transcript::{EVENT_LINES, Format, Formats};

use crate::host::{Environment, Host};

/// The Agent Trajectory Interchange Format, into which other formats are converted.
pub const ATIF: Format = sakshi_trajectories::atif::<Host>();

/// Event lines, each host's transcripts, and benchmarks' trajectories.
pub fn formats() -> Formats {
    static ALL: LazyLock<Vec<Format>> = LazyLock::new(|| {
        let trajectories = sakshi_trajectories::formats::<Host>();
        [EVENT_LINES].into_iter().chain(Host::ALL.map(Host::format)).chain(trajectories).collect()
    });
    Formats(&ALL)
}

impl Catalog for Host {
    fn agents() -> &'static [Agent] {
        static ALL: LazyLock<[Agent; Host::ALL.len()]> =
            LazyLock::new(|| Host::ALL.map(|host| host.adapter().transcripts.benchmark_agent));
        &*ALL
    }

    fn formats() -> Formats {
        formats()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RecentTranscripts {
    /// The main transcripts, newest first.
    pub transcripts: Vec<RecentTranscript>,
    /// The folders that were looked in, whether or not they exist.
    pub searched: Vec<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RecentTranscript {
    pub path: PathBuf,
    pub host: Host,
    pub modified: SystemTime,
}

impl Environment {
    /// Lists the hosts' main transcripts. Empty files and subagents' files are left out.
    pub fn recent_transcripts(&self) -> RecentTranscripts {
        let mut recent = RecentTranscripts::default();
        for host in Host::ALL {
            let transcripts = &host.adapter().transcripts;
            let Some(root) = (host.setup().user_folder)(self) else { continue };
            for folder in (transcripts.folders)(&root) {
                let files = host.format().files_in(&folder);
                let main = files.filter(|file| (transcripts.is_main)(file));
                recent.transcripts.extend(main.filter_map(|path| {
                    let metadata = fs::metadata(&path).ok().filter(|it| it.len() > 0)?;
                    Some(RecentTranscript { modified: metadata.modified().ok()?, path, host })
                }));
                recent.searched.push(folder.path);
            }
        }
        recent.transcripts.sort_by_key(|transcript| std::cmp::Reverse(transcript.modified));
        recent
    }
}
