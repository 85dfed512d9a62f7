//! Lists written as one string of space-separated words, which keeps the tables short.

pub(crate) fn among(word: &str, list: &str) -> bool {
    !word.is_empty() && list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Whether an argument is one of the flags, alone or before `=`.
pub(crate) fn has_flag(args: &[String], flags: &str) -> bool {
    args.iter().any(|arg| among(arg.split('=').next().unwrap_or(arg), flags))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
