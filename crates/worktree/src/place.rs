//! A working tree, and the files in which its snapshots are kept.

use std::fs;
use std::path::{Component, Path, PathBuf};

use bstr::{BStr, BString, ByteSlice, ByteVec};
use sakshi_policy::SnapshotRules;
use sakshi_text::Digest;

use crate::{Error, Result};

pub(crate) const FOLDER: &str = "snapshots";

/// What is the same for all trees.
#[derive(Debug, Clone)]
pub struct Settings {
    /// sakshi's own folder.
    pub data_folder: PathBuf,
    pub home: Option<PathBuf>,
    /// `XDG_CONFIG_HOME`, if it is set.
    pub config_home: Option<PathBuf>,
    pub rules: SnapshotRules,
}

/// One working tree.
#[derive(Debug, Clone)]
pub struct Place {
    /// Without symbolic links.
    pub(crate) root: PathBuf,
    /// As the host spells it.
    pub(crate) given_root: PathBuf,
    pub(crate) settings: Settings,
}

impl Place {
    /// Fails for a folder that is never snapshotted.
    pub fn new(root: &Path, settings: Settings) -> Result<Self> {
        if !settings.rules.enabled {
            return Err(Error::Disabled);
        }
        let real = fs::canonicalize(root)?;
        let home = settings.home.as_ref().and_then(|home| fs::canonicalize(home).ok());
        if real.parent().is_none() || home.is_some_and(|home| home.starts_with(&real)) {
            return Err(Error::HomeFolder);
        }
        Ok(Self { root: real, given_root: root.to_owned(), settings })
    }

    pub fn given_root(&self) -> &Path {
        &self.given_root
    }

    /// Whether a snapshot has ever been begun here.
    pub fn has_snapshots(&self) -> bool {
        self.file("db").exists()
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.settings.data_folder.join(FOLDER)
    }

    pub(crate) fn file(&self, extension: &str) -> PathBuf {
        let name = Digest::of(self.root.as_os_str().as_encoded_bytes());
        self.folder().join(format!("{name}.{extension}"))
    }

    pub(crate) fn on_disk(&self, path: &[u8]) -> PathBuf {
        self.root.join(path.to_path_lossy())
    }

    /// Where a whole path, as the loop spells it, lies in the tree.
    pub(crate) fn locate(&self, path: &str) -> Option<BString> {
        self.relative(&self.native(path)?)
    }

    /// The same, after following a symbolic link at its end too.
    pub(crate) fn locate_target(&self, path: &str) -> Option<BString> {
        let path = self.native(path)?;
        self.relative(&fs::canonicalize(&path).unwrap_or(path))
    }

    pub(crate) fn native(&self, path: &str) -> Option<PathBuf> {
        let path = match path.strip_prefix('~') {
            _ if path.contains(['$', '`']) && !Path::new(path).exists() => return None,
            Some(rest) => self.settings.home.as_ref()?.join(rest.trim_start_matches('/')),
            // The loop spells `C:\x` as `/C:/x`.
            None if cfg!(windows) => PathBuf::from(path.trim_start_matches('/')),
            None => PathBuf::from(path),
        };
        Some(self.given_root.join(path))
    }

    /// A whole path from the top of the tree, with `/` between its parts.
    pub(crate) fn relative(&self, path: &Path) -> Option<BString> {
        if path == self.given_root || path == self.root {
            return Some(BString::default());
        }
        // The nearest folder that exists says where links on the way lead.
        let real = path.ancestors().skip(1).find_map(|folder| {
            Some(fs::canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?))
        })?;
        let mut relative = BString::default();
        for part in real.strip_prefix(&self.root).ok()?.components() {
            relative = match part {
                Component::Normal(name) => join(&relative, &Vec::from_os_str_lossy(name)),
                _ if relative.is_empty() => return None,
                _ => split(&relative).0.to_owned(),
            };
        }
        Some(relative)
    }
}

pub(crate) fn join(folder: &[u8], name: &[u8]) -> BString {
    let gap: &[u8] = if folder.is_empty() { b"" } else { b"/" };
    [folder, gap, name].concat().into()
}

/// The folder, which is empty at the top, and the name.
pub(crate) fn split(path: &[u8]) -> (&BStr, &BStr) {
    let (folder, name) = path.rsplit_once_str("/").unwrap_or((b"", path));
    (folder.as_bstr(), name.as_bstr())
}

/// The rest of a path that is the folder, or lies in it.
pub(crate) fn below<'a>(path: &'a [u8], folder: &[u8]) -> Option<&'a BStr> {
    let rest = path.strip_prefix(folder)?;
    let is_whole = folder.is_empty() || rest.is_empty();
    (if is_whole { Some(rest) } else { rest.strip_prefix(b"/") }).map(ByteSlice::as_bstr)
}

/// The folders that a path lies in, from the nearest to the top.
pub(crate) fn folders_of(path: &[u8]) -> impl Iterator<Item = &BStr> {
    let above = |it: &[u8]| (!it.is_empty()).then(|| split(it).0.len());
    std::iter::successors(above(path), move |end| above(&path[..*end]))
        .map(|end| path[..end].as_bstr())
}

/// A path for events and people.
pub(crate) fn shown(path: &[u8]) -> String {
    sakshi_secrets::redact(&path.to_str_lossy()).into_owned()
}
