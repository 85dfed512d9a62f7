//! Paths as text. The loop never asks the file system, so a replay sees what the live run saw.

use std::borrow::Cow;

/// Joins `path` to `folder` and resolves `.` and `..`. The result starts with `/`, with `~`, or,
/// where the starting folder is unknown, with neither; that folder itself is the empty string.
pub(crate) fn resolve(folder: &str, path: &str) -> String {
    let path = portable(path);
    let base = if is_anchored(&path) { "".into() } else { portable(folder) };
    let rooted = if base.is_empty() { path.starts_with('/') } else { base.starts_with('/') };
    let mut resolved = String::with_capacity(base.len() + path.len() + 1);
    resolved.extend(rooted.then_some('/'));
    let root = resolved.len();
    for part in base.split(['/']).chain(path.split(['/'])) {
        match part {
            "" | "." => {}
            ".." if rooted && resolved.len() == root => {}
            ".." if !matches!(file_name(&resolved), "" | ".." | "~") => {
                resolved.truncate(resolved.rfind('/').map_or(root, |at| at.max(root)));
            }
            _ => {
                resolved.extend((resolved.len() > root).then_some('/'));
                resolved.push_str(part);
            }
        }
    }
    resolved
}

/// Spells the home folder `~`, and `C:\x` as `/C:/x`.
fn portable(path: &str) -> Cow<'_, str> {
    if let [drive, b':', b'\\' | b'/', ..] = path.as_bytes()
        && drive.is_ascii_alphabetic()
    {
        return format!("/{}", path.replace('\\', "/")).into();
    }
    let below_home = ["$HOME", "${HOME}"].iter().find_map(|home| path.strip_prefix(home));
    match below_home {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("~{rest}").into(),
        _ => path.into(),
    }
}

/// Whether the path means the same from every folder.
pub(crate) fn is_anchored(path: &str) -> bool {
    path.starts_with(['/', '~'])
}

/// What is left of `path` below `folder`, if it is that folder or lies in it.
pub(crate) fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches(['/']))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

#[inline]
pub(crate) fn file_name(path: &str) -> &str {
    let end = path.bytes().rposition(|byte| byte != b'/').map_or(0, |at| at + 1);
    let start =
        path.as_bytes()[..end].iter().rposition(|byte| *byte == b'/').map_or(0, |at| at + 1);
    &path[start..end]
}

pub(crate) fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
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
