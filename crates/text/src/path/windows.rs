//! The spellings of a Windows path: native, in Git Bash, Cygwin and WSL, and with a prefix.

use crate::strip_any_case;

/// What stands before the drive's letter in WSL, in Cygwin and in Git Bash.
const MOUNTS: [&str; 3] = ["/mnt/", "/cygdrive/", "/"];
const HOMES: [&str; 4] = ["~", "%USERPROFILE%", "$USERPROFILE", "$env:USERPROFILE"];
const TEMPORARY_IN_DRIVE: [&str; 3] = ["/Temp", "/tmp", "/Windows/Temp"];
const TEMPORARY_IN_HOME: &str = "/AppData/Local/Temp";

/// A native path with forward slashes, and a drive as `/C:`. Any other path is `None`.
pub(super) fn portable(path: &str) -> Option<String> {
    let is_prefixed = match path.as_bytes() {
        [b'\\', b'\\' | b'?', ..] | [b'/', b'/', b'?', ..] => true,
        [b'/', b'/', ..] => path.starts_with("//wsl") || path.starts_with("//./"),
        [b'~' | b'%' | b'$', ..] => {
            let rest = HOMES.iter().find_map(|home| strip_any_case(path, home))?;
            let is_below = rest.starts_with('\\')
                || (!path.starts_with('~') && (rest.is_empty() || rest.starts_with('/')));
            return is_below.then(|| format!("~{}", rest.replace('\\', "/")));
        }
        _ => false,
    };
    if !is_prefixed && !starts_with_letter(path) && !has_drive(path) {
        return None;
    }
    let path = path.replace('\\', "/");
    let mut rest = path.trim_start_matches('/');
    for prefix in ["?/", "./", "UNC/"] {
        rest = strip_any_case(rest, prefix).unwrap_or(rest);
    }
    let in_wsl = ["wsl$/", "wsl.localhost/"].iter().find_map(|host| strip_any_case(rest, host));
    if let Some(in_wsl) = in_wsl {
        rest = in_wsl.split_once('/').map_or("", |(_distribution, rest)| rest);
    }
    let mut path = format!("/{rest}");
    if starts_with_letter(rest) {
        path[1..2].make_ascii_uppercase();
    }
    Some(path)
}

/// `C:`, `C:\x` or `C:/x`
pub(super) fn starts_with_letter(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic())
}

/// Whether a portable path is certainly on Windows, as `/C:/x` is and `/c/x` is not.
pub(super) fn has_drive(path: &str) -> bool {
    without_drive(path).is_some()
}

pub(super) fn without_drive(path: &str) -> Option<&str> {
    path.strip_prefix('/').filter(|path| starts_with_letter(path))?.get(2..)
}

/// The drive and the rest of a path that is known to be on Windows.
fn split_drive(path: &str) -> Option<(char, &str)> {
    MOUNTS.iter().find_map(|mount| {
        let mut rest = path.strip_prefix(mount)?.chars();
        let letter = rest.next().filter(char::is_ascii_alphabetic)?;
        let rest = rest.as_str().strip_prefix(':').unwrap_or(rest.as_str());
        (rest.is_empty() || rest.starts_with('/')).then_some((letter.to_ascii_uppercase(), rest))
    })
}

/// `/c/x` and `/mnt/c/x` as `/C:/x`, for a path that is known to be on Windows.
pub(super) fn with_drive(path: &str) -> String {
    split_drive(path).map_or_else(|| path.to_owned(), |(letter, rest)| format!("/{letter}:{rest}"))
}

/// What follows `folder` in `path`, in whatever spelling, if either of them has a drive.
pub(super) fn strip_folder<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if !has_drive(path) && !has_drive(folder) {
        return None;
    }
    let ((letter, path), (folders_letter, folder)) = (split_drive(path)?, split_drive(folder)?);
    strip_any_case(path, folder).filter(|_| letter == folders_letter)
}

pub(super) fn in_temporary(path: &str) -> Option<&str> {
    let in_drive = without_drive(path)
        .and_then(|path| TEMPORARY_IN_DRIVE.iter().find_map(|it| strip_any_case(path, it)));
    let in_home = || {
        path.match_indices('/').find_map(|(at, _)| strip_any_case(&path[at..], TEMPORARY_IN_HOME))
    };
    let rest = in_drive.or_else(in_home)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}
