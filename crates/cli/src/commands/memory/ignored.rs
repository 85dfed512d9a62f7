//! Whether a file is one that its owner keeps out of the repository.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

use crate::terminal;

/// Whether Git ignores the file or the one that it links to, or its name marks it as one machine's.
pub(super) fn is_private(file: &Path) -> bool {
    let Some(name) = file.file_name().filter(|_| file != Path::new("-")) else { return false };
    let folder = file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let link = folder.canonicalize().map(|folder| folder.join(name));
    let mut paths = Vec::from_iter([link, file.canonicalize()].into_iter().flatten());
    paths.dedup();
    name.to_string_lossy().to_lowercase().contains(".local.")
        || paths.iter().any(|it| is_ignored(it))
}

/// A repository that lies in an ignored folder of the working directory's is ignored with it.
fn is_ignored(path: &Path) -> bool {
    let Some(root) = path.ancestors().skip(1).find(|it| it.join(".git").exists()) else {
        return false;
    };
    let project = crate::places::project();
    let top = project.root().and_then(|it| Path::new(it).canonicalize().ok());
    let is_nested = top.is_some_and(|top| root != top && root.starts_with(top));
    ask_git(root, path) || (is_nested && is_ignored(root))
}

fn ask_git(root: &Path, path: &Path) -> bool {
    check_ignore(root, path, None).or_else(|_| by_its_files_alone(root, path)).unwrap_or_else(
        |cause| {
            terminal::warning(&format!(
                "Git cannot say whether it ignores {}, so its memories stay private: {cause}",
                path.display()
            ));
            true
        },
    )
}

/// Git refuses a repository that is damaged or someone else's, as in a container. An empty one
/// in its place still reads the ignore files.
fn by_its_files_alone(root: &Path, path: &Path) -> io::Result<bool> {
    let empty = tempfile::tempdir()?;
    for folder in ["objects", "refs", "info"] {
        fs::create_dir(empty.path().join(folder))?;
    }
    fs::write(empty.path().join("HEAD"), "ref: refs/heads/main\n")?;
    fs::copy(root.join(".git/info/exclude"), empty.path().join("info/exclude")).ok();
    check_ignore(root, path, Some(empty.path()))
}

fn check_ignore(root: &Path, path: &Path, repository: Option<&Path>) -> io::Result<bool> {
    let mut git = Command::new("git");
    // A repository's configuration could name a program as its monitor.
    git.args(["-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--"]);
    git.arg(Path::new(".").join(path.strip_prefix(root).unwrap_or(path))).current_dir(root);
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    git.envs(repository.into_iter().flat_map(|it| [("GIT_DIR", it), ("GIT_WORK_TREE", root)]));
    let output = git.stdin(Stdio::null()).output()?;
    match output.status.code() {
        Some(0 | 1) => Ok(output.status.success()),
        _ => Err(io::Error::other(sakshi_text::decode(&output.stderr).text.trim())),
    }
}
