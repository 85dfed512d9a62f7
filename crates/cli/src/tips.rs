//! What was probably meant by a command line that does not parse.

use crate::policy_files;

/// These are tips and not aliases, so that each command keeps one name for the guard to know.
pub(crate) fn for_words(first: &str, second: &str) -> Option<String> {
    let memory = |command: &str| format!("try `sakshi memory {command}`");
    Some(match (first, second) {
        ("remember" | "recall" | "forget", _) => memory(first),
        ("memory", "add" | "new" | "save") => memory("remember"),
        ("memory", "search" | "find") => memory("recall"),
        ("memory", "show" | "cat") => memory("get"),
        ("memory", "delete" | "remove" | "rm") => memory("forget"),
        ("memory", "edit") => memory("update"),
        ("policy", "set" | "edit") | ("config" | "settings", _) => {
            format!("no command changes a setting. {}", policy_files::how_to_set("it"))
        }
        ("budget", limit) if limit == "set" || limit.parse::<u32>().is_ok() => {
            how_to_change_budget()
        }
        _ => return None,
    })
}

/// Where the daily limit is changed.
pub(crate) fn how_to_change_budget() -> String {
    policy_files::how_to_set("your limit with `daily_interrupts` under [budget]")
}
