//! Paths as text. The loop never asks the file system, so a replay sees what the live run saw.

mod windows;

use std::borrow::Cow;

/// Joins `path` to `folder` and resolves `.` and `..`. The result starts with `/`, with `~`, or,
/// where the starting folder is unknown, with neither; that folder itself is the empty string.
/// A Windows path starts like `/C:`, and within `folder` it is spelled as `folder` is.
pub fn resolve(folder: &str, path: &str) -> String {
    let (folder, path) = (portable(folder), portable(path));
    if !windows::has_drive(&folder) && !windows::has_drive(&path) {
        return join(&folder, &path);
    }
    let file = join(&folder, &windows::with_drive(&path.replace('\\', "/")));
    match below(&file, &folder).filter(|_| !folder.is_empty()) {
        Some(rest) => join(&folder, rest),
        None => file,
    }
}

fn join(folder: &str, path: &str) -> String {
    let base = if is_anchored(path) { "" } else { folder };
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
pub fn portable(path: &str) -> Cow<'_, str> {
    if let Some(path) = windows::portable(path) {
        return path.into();
    }
    let below_home = ["$HOME", "${HOME}"].iter().find_map(|home| path.strip_prefix(home));
    match below_home {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("~{rest}").into(),
        _ => path.into(),
    }
}

/// Whether the path means the same from every folder.
pub fn is_anchored(path: &str) -> bool {
    path.starts_with(['/', '~']) || windows::starts_with_letter(path)
}

/// A resolved path in the form that is equal for all its spellings: on Windows, in lower case.
pub fn folded(path: &str) -> Cow<'_, str> {
    if windows::has_drive(path) { path.to_ascii_lowercase().into() } else { path.into() }
}

/// A working folder as its project is spelled, where either is a Windows path.
pub fn respelled<'a>(project: &str, folder: &'a str) -> Cow<'a, str> {
    let is_windows = windows::has_drive(project) || windows::portable(folder).is_some();
    if is_windows { resolve(project, folder).into() } else { folder.into() }
}

/// `/home/ada/x` or `/C:/Users/ada/x` as `~/x`.
pub fn from_home(path: &str) -> Option<String> {
    let path = windows::without_drive(path).unwrap_or(path);
    let in_homes = || ["/home", "/Users", "/users"].iter().find_map(|homes| below(path, homes));
    let rest = below(path, "/root").or_else(|| Some(in_homes()?.split_once('/')?.1))?;
    Some(format!("~/{rest}")).filter(|_| !rest.is_empty())
}

/// Whether the path lies in a folder that the system hands out for throw-away files.
pub fn is_temporary(path: &str) -> bool {
    in_temporary(path).is_some()
}

/// What is left of the path below such a folder.
pub fn in_temporary(path: &str) -> Option<&str> {
    TEMPORARY.iter().find_map(|folder| below(path, folder)).or_else(|| windows::in_temporary(path))
}

/// What is left of `path` below `folder`, if it is that folder or lies in it.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let folder = folder.trim_end_matches(['/']);
    let rest = path.strip_prefix(folder).or_else(|| windows::strip_folder(path, folder))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

#[inline]
pub fn file_name(path: &str) -> &str {
    let end = path.bytes().rposition(|byte| byte != b'/').map_or(0, |at| at + 1);
    let start =
        path.as_bytes()[..end].iter().rposition(|byte| *byte == b'/').map_or(0, |at| at + 1);
    &path[start..end]
}

pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// The path, then each folder above it, without the root.
pub fn ancestry(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| path.rsplit_once('/').map(|(parent, _)| parent))
        .filter(|path| !path.is_empty())
}

/// The folders that systems hand out for throw-away files.
pub const TEMPORARY: [&str; 6] =
    ["/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders", "/dev/shm"];

/// The folder as seen from `root`, or as it is if it lies elsewhere.
pub fn within<'a>(folder: &'a str, root: &str) -> &'a str {
    below(folder, root).filter(|_| !root.is_empty()).unwrap_or(folder)
}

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
            ("/p", "/d/x", "/d/x"),
            ("/p", r"a\b", r"/p/a\b"),
            (r"C:\p", "/d/x", "/D:/x"),
            ("/mnt/c/p", r"C:\P\a", "/mnt/c/p/a"),
            ("/c/p", "c:/p/a", "/c/p/a"),
            (r"\\nas\team\p", "a", "/nas/team/p/a"),
            ("/p", r"\\?\UNC\nas\team\p", "/nas/team/p"),
            ("/p", r"\\wsl.localhost\Debian\p\a", "/p/a"),
            (r"C:\p", r"%USERPROFILE%\a", "~/a"),
            (r"C:\p", r"~\a", "~/a"),
        ] {
            assert_eq!(resolve(folder, path), expected, "{folder} + {path}");
        }
    }

    #[test]
    fn a_windows_path_is_one_path_in_every_spelling() {
        for path in [
            r"src\a.cs",
            r"e:\shop\src\a.cs",
            "E:/SHOP/src/a.cs",
            "/e/shop/src/a.cs",
            "/cygdrive/e/shop/src/a.cs",
            "/mnt/e/shop/src/a.cs",
            r"\\?\E:\shop\src\a.cs",
            r"\\.\e:\shop\src\a.cs",
            "//?/E:/shop/src/a.cs",
        ] {
            assert_eq!(resolve(r"E:\Shop", path), "/E:/Shop/src/a.cs", "{path}");
        }
        assert_eq!(below("/e/shop/a", "/E:/Shop"), Some("a"));
        assert_eq!(below("/f/shop/a", "/E:/Shop"), None);
        assert_eq!(below("/E:/shopping", "/E:/Shop"), None);
        assert_eq!(below("/e/Shop/a", "/e/shop"), None);
    }

    #[test]
    fn windows_has_its_own_temporary_folders() {
        for path in [
            "/C:/Users/a/appdata/local/temp/x",
            "/c/Users/a/AppData/Local/Temp/x",
            "/C:/Windows/Temp/x",
            "/D:/tmp/x",
        ] {
            assert_eq!(in_temporary(path), Some("x"), "{path}");
        }
        assert!(!is_temporary("/C:/Templates/x") && !is_temporary("/temp/x"));
    }

    #[test]
    fn a_longer_name_is_not_below_a_folder() {
        assert_eq!(below("/p/app/x", "/p/app"), Some("x"));
        assert_eq!(below("/p/app-old", "/p/app"), None);
        assert_eq!(below("/p", "/"), Some("p"));
    }
}
