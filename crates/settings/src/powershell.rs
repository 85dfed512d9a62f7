//! A hook's command for PowerShell, in which some hosts run hooks on Windows.
//!
//! It has no `$` that starts a name, since a host may expand that first.

const SET_HOME: &str = "Set-Item Env:SAKSHI_HOME ";
/// What `|| true` is to a POSIX shell. Windows PowerShell has no `||`.
const NEVER_FAIL: &str = "; exit 0";
/// PowerShell takes each of these for a single quote.
const QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

pub(crate) fn command(binary: &str, home: Option<&str>, host: &str) -> String {
    let home = home.map(|home| format!("{SET_HOME}{}; ", quote(home))).unwrap_or_default();
    format!("{home}& {} hook {host}{NEVER_FAIL}", quote(binary))
}

/// The binary and the home of a [`command`].
pub(crate) fn parse(text: &str, host: &str) -> Option<(String, Option<String>)> {
    let start = text.strip_suffix(&format!(" hook {host}{NEVER_FAIL}"))?;
    let (home, binary) = match start.strip_prefix(SET_HOME) {
        Some(rest) => rest.split_once("; & ").map(|(home, binary)| (Some(home), binary))?,
        None => (None, start.strip_prefix("& ")?),
    };
    let (binary, home) = (unquote(binary)?, home.and_then(unquote));
    (command(&binary, home.as_deref(), host) == text).then_some((binary, home))
}

fn quote(word: &str) -> String {
    let doubled = |word: String, it: &char| word.replace(*it, &format!("{it}{it}"));
    format!("('{}')", QUOTES.iter().fold(word.to_owned(), doubled).replace('$', "$'+'"))
}

fn unquote(text: &str) -> Option<String> {
    let inside = text.strip_prefix("('")?.strip_suffix("')")?.replace("$'+'", "$");
    Some(QUOTES.iter().fold(inside, |word, it| word.replace(&format!("{it}{it}"), &it.to_string())))
}

#[cfg(test)]
mod tests {
    use super::{command, parse};

    #[test]
    fn a_command_is_known_again_and_a_users_own_is_not() {
        let (binary, home) = (r"C:\Users\O'Neil $x\sakshi.exe", r"D:\store");
        let written = command(binary, Some(home), "agent");
        assert_eq!(
            written,
            r"Set-Item Env:SAKSHI_HOME ('D:\store'); & ('C:\Users\O''Neil $'+'x\sakshi.exe') hook agent; exit 0"
        );
        assert_eq!(parse(&written, "agent"), Some((binary.into(), Some(home.into()))));
        assert_eq!(parse("& ('a'); & ('sakshi') hook agent; exit 0", "agent"), None);
    }
}
