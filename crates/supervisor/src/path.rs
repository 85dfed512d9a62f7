//! Paths as text. The loop never asks the file system, so a replay sees what the live run saw.

/// Joins `path` to `folder` and resolves `.` and `..`. The result starts with `/`, with `~`, or,
/// where the starting folder is unknown, with neither; that folder itself is the empty string.
pub(crate) fn resolve(folder: &str, path: &str) -> String {
    let path = portable(path);
    let base = if is_anchored(&path) { String::new() } else { portable(folder) };
    let rooted = if base.is_empty() { path.starts_with('/') } else { base.starts_with('/') };
    let mut parts: Vec<&str> = Vec::new();
    for part in base.split('/').chain(path.split('/')) {
        match (part, parts.last()) {
            ("" | ".", _) => {}
            ("..", None) if rooted => {}
            ("..", Some(last)) if !matches!(*last, ".." | "~") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    if rooted { format!("/{}", parts.join("/")) } else { parts.join("/") }
}

/// Spells the home folder `~`, and `C:\x` as `/C:/x`.
fn portable(path: &str) -> String {
    if let [drive, b':', b'\\' | b'/', ..] = path.as_bytes()
        && drive.is_ascii_alphabetic()
    {
        return format!("/{}", path.replace('\\', "/"));
    }
    let below_home = ["$HOME", "${HOME}"].iter().find_map(|home| path.strip_prefix(home));
    match below_home {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("~{rest}"),
        _ => path.to_owned(),
    }
}

/// Whether the path means the same from every folder.
pub(crate) fn is_anchored(path: &str) -> bool {
    path.starts_with(['/', '~'])
}

/// What is left of `path` below `folder`, if it is that folder or lies in it.
pub(crate) fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// The path, then each folder above it, without the root.
pub(crate) fn ancestry(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| path.rsplit_once('/').map(|(parent, _)| parent))
        .filter(|path| !path.is_empty())
}

/// The folders that systems hand out for throw-away files.
pub(crate) const TEMPORARY: [&str; 6] =
    ["/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders", "/dev/shm"];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_resolve_without_the_file_system() {
        for (folder, path, expected) in [
            ("/p", "a/./b/../c", "/p/a/c"),
            ("/p", "../../..", "/"),
            ("/p", "/etc//x/", "/etc/x"),
            ("/p", "$HOME/x", "~/x"),
            ("/p", "$HOMEWORK", "/p/$HOMEWORK"),
            ("", "./", ""),
            ("", "a/../../b", "../b"),
            ("~/p", "../..", "~/.."),
            ("C:\\p", "a", "/C:/p/a"),
        ] {
            assert_eq!(resolve(folder, path), expected, "{folder} + {path}");
        }
    }

    #[test]
    fn a_longer_name_is_not_below_a_folder() {
        assert_eq!(below("/p/app/x", "/p/app"), Some("x"));
        assert_eq!(below("/p/app-old", "/p/app"), None);
        assert_eq!(below("/p", "/"), Some("p"));
    }
}
