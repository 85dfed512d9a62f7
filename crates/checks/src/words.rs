//! Small questions about a command's words.

use sakshi_text::among;

/// Whether an argument is one of the flags, alone or before `=`.
pub(crate) fn has_flag(args: &[String], flags: &str) -> bool {
    args.iter().any(|arg| among(arg.split(['=']).next().unwrap_or(arg), flags))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
