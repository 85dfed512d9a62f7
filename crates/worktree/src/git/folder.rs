//! Where a repository keeps its files, and the few settings that bear on a snapshot.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use sakshi_git::git_folder::{common_folder, own_folder, start_of};

use crate::{Error, Result, Settings};

pub(crate) const LARGEST_TEXT: u64 = 1 << 20;

pub(crate) struct GitFolder {
    pub(crate) own: PathBuf,
    pub(crate) common: PathBuf,
    pub(crate) hash: gix_hash::Kind,
    pub(crate) ignores_case: bool,
    /// Its settings convert line ends, or include files that may say so.
    pub(super) may_convert: bool,
    /// Files of rules that lie outside the tree. Later ones go before earlier ones.
    pub(super) attribute_files: Vec<PathBuf>,
    exclude_files: Vec<PathBuf>,
}

impl GitFolder {
    /// That of the repository whose top is `top`, if there is one.
    pub(crate) fn at(top: &Path, settings: &Settings) -> Result<Option<Self>> {
        let git = top.join(".git");
        let Some((own, common)) = own_folder(&git).zip(common_folder(&git)) else {
            return Ok(None);
        };
        if !common.join("objects").is_dir() {
            return Err(Error::of_git("it has no folder `objects`"));
        }
        let home = settings.home.as_deref();
        let users = settings
            .config_home
            .clone()
            .or(home.map(|it| it.join(".config")))
            .map(|it| it.join("git"));
        let in_users = |name| users.as_ref().map(|folder| folder.join(name));
        let paths =
            [in_users("config"), home.map(|it| it.join(".gitconfig")), Some(common.join("config"))];
        let parse = |path: PathBuf| {
            let (bytes, source) =
                (start_of(&path, LARGEST_TEXT)?, gix_config::file::Metadata::api());
            gix_config::File::from_bytes_no_includes(&bytes, source, Default::default()).ok()
        };
        let files = Vec::from_iter(paths.into_iter().flatten().filter_map(parse));
        let value = |key: &str| files.iter().rev().find_map(|file| file.string(key));
        let flag =
            |key: &str| files.iter().rev().find_map(|file| file.boolean(key).ok()?) == Some(true);
        let rule_files = |key, name, in_repository| {
            let named = value(key).map(|path| match path.strip_prefix(b"~/").zip(home) {
                Some((rest, home)) => home.join(rest.to_path_lossy()),
                None => top.join(path.to_path_lossy()),
            });
            named
                .or_else(|| in_users(name))
                .into_iter()
                .chain([common.join(in_repository)])
                .collect()
        };
        if value("extensions.refStorage").is_some_and(|format| format != "files") {
            return Err(Error::of_git("it keeps its references in the reftable format"));
        }
        let includes = |file: &gix_config::File| {
            file.sections()
                .any(|it| it.header().name().to_ascii_lowercase().starts_with(b"include"))
        };
        let is_sha256 = value("extensions.objectFormat").is_some_and(|format| format == "sha256");
        Ok(Some(Self {
            hash: if is_sha256 { gix_hash::Kind::Sha256 } else { gix_hash::Kind::Sha1 },
            ignores_case: flag("core.ignoreCase"),
            may_convert: cfg!(windows)
                || value("core.autocrlf").is_some_and(|it| it != "false")
                || files.iter().any(includes),
            attribute_files: rule_files("core.attributesFile", "attributes", "info/attributes"),
            exclude_files: rule_files("core.excludesFile", "ignore", "info/exclude"),
            own,
            common,
        }))
    }

    /// Whether it is that of a worktree which `git worktree add` made.
    pub(crate) fn is_linked(&self) -> bool {
        self.own != self.common
    }

    /// The patterns that hold before any `.gitignore`.
    pub(crate) fn excludes(&self) -> impl Iterator<Item = Vec<u8>> {
        self.exclude_files.iter().filter_map(|file| start_of(file, LARGEST_TEXT))
    }
}
