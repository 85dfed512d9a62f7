//! Where rule files lie.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use sakshi_policy::RulePlaces;
use sakshi_text::{Digest, among};

/// These govern the folder that they lie in, at any depth. Of two in one item, only the first that is there counts.
const ANYWHERE: [&[&str]; 4] =
    [&["CLAUDE.md"], &["CLAUDE.local.md"], &["AGENTS.override.md", "AGENTS.md"], &["GEMINI.md"]];
/// These count only at the top of a project. A folder holds one file for each topic.
const AT_TOP: [&str; 11] = [
    "AGENT.md",
    "QWEN.md",
    ".claude/CLAUDE.md",
    ".claude/rules",
    ".cursorrules",
    ".cursor/rules",
    ".github/copilot-instructions.md",
    ".github/instructions",
    ".windsurfrules",
    ".windsurf/rules",
    ".clinerules",
];
/// What lies in these is somebody else's project.
const FOREIGN: &str = "node_modules vendor third_party target dist build site-packages venv";
const MOST_IN_FOLDER: usize = 64;
pub(crate) const MOST_FOLDERS: usize = 64;
const MOST_WALKED: usize = 50_000;

/// A rule file that is there.
pub(crate) struct Found {
    pub(crate) path: PathBuf,
    pub(crate) stamp: Digest,
    /// The folder that it governs, from the top of the project.
    pub(crate) folder: String,
    /// It is no part of the repository.
    pub(crate) is_users: bool,
}

/// The user's own files, those above the project, those at its top, and those in these folders of it.
pub(crate) fn find(root: Option<&Path>, folders: &[String], places: &RulePlaces) -> Vec<Found> {
    let mut found = Vec::new();
    places.user_files.iter().for_each(|path| add(&mut found, path.clone(), "", true));
    let Some(root) = root else { return found };
    for above in root.ancestors().skip(1).filter(|it| it.parent().is_some()) {
        add_usual(&mut found, above, "", true);
    }
    add_usual(&mut found, root, "", false);
    AT_TOP.iter().for_each(|name| add(&mut found, root.join(name), "", false));
    folders.iter().for_each(|folder| add_usual(&mut found, &root.join(folder), folder, false));
    found
}

fn add_usual(found: &mut Vec<Found>, place: &Path, folder: &str, is_users: bool) {
    for names in ANYWHERE {
        let before = found.len();
        for name in names {
            if found.len() == before {
                add(found, place.join(name), folder, is_users);
            }
        }
    }
}

fn add(found: &mut Vec<Found>, path: PathBuf, folder: &str, is_users: bool) {
    let Ok(metadata) = fs::metadata(&path) else { return };
    let mut push = |path, metadata: &Metadata| {
        let (stamp, folder) = (stamp_of(metadata), folder.to_owned());
        found.extend(metadata.is_file().then_some(Found { path, stamp, folder, is_users }));
    };
    if !metadata.is_dir() {
        return push(path, &metadata);
    }
    let entries = walkdir::WalkDir::new(path)
        .max_depth(3)
        .sort_by_file_name()
        .into_iter()
        .take(1000)
        .flatten();
    for file in
        entries.map(walkdir::DirEntry::into_path).filter(|it| is_markdown(it)).take(MOST_IN_FOLDER)
    {
        fs::metadata(&file).into_iter().for_each(|it| push(file.clone(), &it));
    }
}

pub(crate) fn is_markdown(path: &Path) -> bool {
    path.extension().and_then(|it| it.to_str()).is_some_and(|it| among(it, "md mdc markdown MD"))
}

/// Whether a folder, given from the top of the project, can have rule files of its own.
pub(crate) fn may_govern(folder: &str) -> bool {
    !folder.is_empty()
        && !sakshi_text::path::is_anchored(folder)
        && folder
            .split('/')
            .all(|part| !among(part, FOREIGN) && !among(part, ".. .git .claude .venv"))
}

pub(crate) fn has_rule_file(folder: &Path) -> bool {
    ANYWHERE.iter().copied().flatten().any(|name| folder.join(name).is_file())
}

/// The folders below the top that have rule files. A hook never looks this far.
pub(crate) fn all_folders(root: &Path) -> Vec<String> {
    let inner =
        |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/");
    let is_own = |it: &walkdir::DirEntry| {
        it.file_type().is_dir() && may_govern(&inner(it.path())) && !it.path().join(".git").exists()
    };
    let walk =
        walkdir::WalkDir::new(root).min_depth(1).max_depth(8).into_iter().filter_entry(is_own);
    let governed = walk.take(MOST_WALKED).flatten().filter(|it| has_rule_file(it.path()));
    let mut folders = Vec::from_iter(governed.map(|it| inner(it.path())));
    folders.sort();
    folders
}

/// Changes whenever the file does. A missing file has the default.
pub(crate) fn stamp(path: &Path) -> Digest {
    fs::metadata(path).map(|it| stamp_of(&it)).unwrap_or_default()
}

fn stamp_of(metadata: &Metadata) -> Digest {
    let since =
        metadata.modified().ok().and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok());
    let stamp =
        Digest::of(since.unwrap_or_default().as_nanos().to_le_bytes()).and_count(metadata.len());
    // A file that is put in another's place may keep that one's time and size.
    #[cfg(unix)]
    let stamp = {
        use std::os::unix::fs::MetadataExt;
        stamp.and_count(metadata.ino()).and(metadata.ctime_nsec().to_le_bytes())
    };
    stamp
}
