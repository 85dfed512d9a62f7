//! Telling the task from what a scaffold writes around it in the user's name.

use sakshi_transcript::markup::{inside, unless_notice};

const NOTICES: [&str; 7] = [
    "Please continue working on the task",
    "Please continue on whatever approach",
    "Your last response did not include a function call",
    "Previous response had ",
    "<REPOSITORY_INFO>",
    "<RUNTIME_INFORMATION>",
    "<EXTRA_INFO>",
];
const ERROR_MARK: &str = "[Error occurred in processing last action]";
/// What stands before and after the task in the scaffolds' templates, from the outside in.
const FRAMES: [(&str, &str); 7] = [
    ("- NEW TASK DESCRIPTION ---------------------", "--------------------- END OF NEW TASK"),
    ("<pr_description>", "</pr_description>"),
    ("<issue_description>", "</issue_description>"),
    ("Here's the issue text:\nISSUE:", "\nINSTRUCTIONS:"),
    ("Please solve this issue:", "\nYou can execute bash commands"),
    ("\nTask Description:\n", "\nCurrent terminal state:"),
    ("Consider the following PR description:", ""),
];

/// The task in a message, unless the message is all the scaffold's.
pub(crate) fn of(message: &str) -> Option<String> {
    let task = FRAMES.iter().fold(message, |text, (before, after)| {
        let framed = text.split_once(before).and_then(|(_, rest)| rest.rsplit_once(after));
        framed.map_or(text, |(task, _)| task)
    });
    unless_notice(task, &NOTICES).filter(|task| !task.ends_with(ERROR_MARK))
}

/// The folder that the message says the repository is in.
pub(crate) fn folder(message: &str) -> Option<String> {
    let folder = inside(message, "uploaded_files")?.trim();
    (folder.starts_with('/') && !folder.contains('\n')).then(|| folder.to_owned())
}
