//! Scripts that are known from the calls that wrote them.

use sakshi_ci::Files;
use sakshi_shell::Command;
use sakshi_text::{among, contains_any, path};

use super::code::{self, Language};
use super::files::is_shell_script;

/// A script with none of these is not worth its room in a run's state.
const TELLING: &[&str] = &[
    "rm ", "drop", "delete", "destroy", "reset", "force", "truncate", "prune", "flush", "purge",
    "publish", "down ", "clean", "remove", "push -f", "wipe", "fresh",
];

pub(crate) fn may_be_script(file: &str) -> bool {
    let extension = path::extension(file);
    among!(extension, "sh bash zsh ps1 bat cmd sql")
        || extension.is_empty()
        || Language::of_file(file, "").is_some()
        || sakshi_ci::is_task_file(file)
}

/// Whether running it could do harm.
pub(crate) fn is_telling(file: &str, text: &str) -> bool {
    match Language::of_file(file, text) {
        Some(language) => !code::as_script(text, language).is_empty(),
        None => {
            (is_shell_script(file, text) || sakshi_ci::is_task_file(file) || file.ends_with(".sql"))
                && contains_any(&text.to_ascii_lowercase(), TELLING)
        }
    }
}

/// The files that these commands of a call have written.
pub(super) struct Overlay<'a>(pub(super) &'a [&'a Command]);

impl Overlay<'_> {
    fn files(&self) -> impl DoubleEndedIterator<Item = (String, &Command)> {
        self.0.iter().filter_map(|command| {
            let teed = (command.program() == "tee").then(|| command.operand(0));
            let file = teed.or(command.redirects.first().map(|it| it.path.as_str()))?;
            Some((path::resolve(&command.folder, file), *command))
        })
    }
}

impl Files for Overlay<'_> {
    fn read(&self, file: &str) -> Option<String> {
        let pieces = self.files().filter(|it| it.0 == file).filter_map(|it| printed(it.1));
        pieces.reduce(|text, more| text + "\n" + &more)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        names_in(folder, self.files().map(|it| it.0))
    }
}

pub(crate) fn names_in(folder: &str, files: impl Iterator<Item = String>) -> Vec<String> {
    files.filter_map(|file| path::below(&file, folder).map(String::from)).collect()
}

/// What the command prints, if its own words say so.
pub(super) fn printed(command: &Command) -> Option<String> {
    match command.program() {
        "cat" | "tee" => command.stdin.clone(),
        "echo" | "printf" => {
            let words = command.args.iter().skip_while(|it| among(it, "-e -n %s\\n"));
            Some(Vec::from_iter(words.map(String::as_str)).join(" ").replace("\\n", "\n"))
        }
        _ => None,
    }
}
