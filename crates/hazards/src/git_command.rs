//! The parts of a Git command.

use sakshi_shell::{Command, git_words};
use sakshi_text::path;

/// The subcommand, and its arguments as a command of their own.
pub(crate) fn split(command: &Command) -> Option<(&str, Command)> {
    let (subcommand, rest) = (command.program() == "git").then(|| git_words(command))?;
    Some((subcommand, Command::new(String::new(), rest.to_vec())))
}

/// The folder that the command acts in.
pub(crate) fn repository(command: &Command) -> String {
    let options = &command.args[..command.args.len() - git_words(command).1.len()];
    let named = options.windows(2).filter(|pair| pair[0] == "-C");
    named.fold(path::resolve(&command.folder, "."), |folder, pair| path::resolve(&folder, &pair[1]))
}

/// Whether these arguments of `git stash` put away every change to a tracked file.
pub(crate) fn stashes_all(stash: &Command) -> bool {
    let message = stash.value_of("-m --message -um");
    !stash.has("-k --keep-index -p --patch -S --staged")
        && (stash.operand(0) == "save"
            || stash.operands().all(|word| word == "push" || Some(word) == message))
}
