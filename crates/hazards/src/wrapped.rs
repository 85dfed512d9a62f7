//! The command that an unknown wrapper may run: `chronic git push -f`, `heroku run "rails db:drop"`.

use sakshi_analysis::role::Role;
use sakshi_analysis::routes::program_file;
use sakshi_shell::{Command, Site};
use sakshi_text::{among, any_among};

use crate::packs;

/// They print, look up, record or edit the words that they are given.
const TAKE_TEXT: &str = "tldr cheat info whatis apropos help explain history alias hash complete \
    logger say cowsay figlet notify-send sakshi claude codex gemini llm ollama code vim vi nano open \
    shellcheck shfmt mkdir touch cp mv ln chmod tar zip case select ack fzf pbcopy xclip";
/// After one of these, a program's name is only a name.
const NAMING: &str = "install uninstall add remove upgrade update search info show help explain check \
    test which docs list new create build init get use pull -m --message";
/// In a program that the packs know, only these lead to a command.
const LEADING: &str = "run exec ssh foreach console run-command execute-command";
const COMMAND_FLAGS: &str = "-c -C -x -a --command --cmd --run --exec --args";
/// Any of their arguments may be a whole command line.
const TAKE_LINES: &str = "watch parallel concurrently hyperfine entr watchexec tmux screen sg runuser \
    pssh pdsh clush sshpass Invoke-Expression iex";
const MOST_SKIPPED: usize = 12;

/// Each command that it may stand in front of, the likeliest first.
pub(crate) fn candidates(outer: &Command, role: Role) -> Vec<Command> {
    let (program, args) = (outer.program(), &outer.args[..outer.args.len().min(MOST_SKIPPED)]);
    let takes_lines = among!(program, TAKE_LINES);
    let is_interpreted = program_file(outer).is_some_and(|(_, first)| first > 0);
    if (!takes_lines && (role.only_looks() || role == Role::Experiment))
        || args.is_empty()
        || is_interpreted
        || among!(program, TAKE_TEXT)
    {
        return Vec::new();
    }
    let lead = args.iter().position(|it| among(it, LEADING));
    let first = match lead {
        Some(at) => at + 1,
        None if packs::knows(program) || role != Role::Run && !takes_lines => return Vec::new(),
        None => 0,
    };
    let mut found = Vec::new();
    for (at, word) in args.iter().enumerate().skip(first) {
        if any_among(&args[first..at], NAMING) {
            break;
        } else if word.contains(' ') {
            let (flag, line) = word
                .split_once('=')
                .filter(|it| it.0.starts_with("--"))
                .unwrap_or((at.checked_sub(1).map_or("", |before| &args[before]), word));
            let follows_lead = lead.is_some()
                && (!flag.starts_with('-') || flag == "--" || among(flag, "--recursive"));
            if takes_lines || follows_lead || among(flag, COMMAND_FLAGS) {
                found.extend(
                    sakshi_shell::commands(line, &outer.folder).into_iter().take(MOST_SKIPPED),
                );
            }
        } else if !word.starts_with('-') && at + 1 < outer.args.len() && is_program(word) {
            let words = outer.args[at..].iter().take(64).map(|it| sakshi_shell::quoted(it));
            found.extend(sakshi_shell::commands(&Vec::from_iter(words).join(" "), &outer.folder));
        }
    }
    let is_elsewhere = among(program, "ansible pssh pdsh clush") || outer.has("ssh");
    for command in &mut found {
        command.prefix.splice(..0, outer.prefix.iter().take(16).cloned());
        command.stdin = command.stdin.take().or_else(|| outer.stdin.clone());
        if !command.remote {
            command.site = if is_elsewhere { Site::Host } else { outer.site };
            command.remote = command.site != Site::Here;
        }
    }
    found
}

fn is_program(word: &str) -> bool {
    packs::knows(word)
        || sakshi_shell::is_shell(word)
        || sakshi_shell::is_python(word)
        || among(word, "php node")
}
