//! A project's rules as they were last read: the rulebook's text, and then a line of JSON.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sakshi_files::private;
use sakshi_rules::Rulebook;
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

/// The file of a project that has not changed for this long is removed, and made again when it is needed.
const LIFE: Duration = Duration::from_secs(30 * 86_400);

/// What the rules were read from.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sources {
    pub(crate) program: Digest,
    pub(crate) policy: Option<Digest>,
    pub(crate) files: Vec<(PathBuf, Digest)>,
    pub(crate) imports: Vec<(PathBuf, Digest)>,
    /// The folders below the top in which rule files have been met.
    pub(crate) folders: Vec<String>,
    /// When the first of the rules lapses that an agent has removed, in seconds since 1970.
    pub(crate) lapses_at: Option<i64>,
    pub(crate) faults: Vec<String>,
}

pub(crate) fn load(file: &Path) -> Option<(Sources, Rulebook)> {
    let mut text = fs::read_to_string(file).ok()?;
    let start = text.trim_end().rfind('\n').map_or(0, |at| at + 1);
    let sources = serde_json::from_str(&text[start..]).ok()?;
    text.truncate(start);
    Some((sources, Rulebook::from_text(text)))
}

pub(crate) fn save(file: &Path, sources: &Sources, book: &Rulebook) -> std::io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    private::create_folder(folder)?;
    for old in fs::read_dir(folder)?.flatten() {
        let age = old.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
        if age.is_some_and(|it| it > LIFE) {
            fs::remove_file(old.path()).ok();
        }
    }
    private::replace(file, &[book.text().as_bytes(), &serde_json::to_vec(sources)?].concat())
}
