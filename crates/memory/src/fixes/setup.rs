//! Changes to the machine, which a fresh checkout or another shell may need again.

use sakshi_shell::{Command, git_words};
use sakshi_text::path::file_name;
use sakshi_text::{among, words};

/// Programs that set up a shell or a machine, whatever their arguments.
const PROGRAMS: &str = "source . export unset ulimit chmod nvm direnv corepack";
/// A subcommand, task or script with one of these in its name does the same.
const VERBS: &str = "install i ci sync restore download deps tidy bootstrap setup generate codegen \
    migrate up start trust use activate venv";
/// These write a new dependency into the project's manifest, where it stays.
const RECORDING: &str = "npm pnpm yarn bun";

pub(super) fn prepares(command: &Command) -> bool {
    let program = command.program();
    match program {
        _ if among(program, PROGRAMS) => !command.args.is_empty(),
        _ if command.has("--help -h --dry-run") => false,
        "git" => among(git_words(command).0, "submodule lfs") && !command.has("status"),
        "cp" | "ln" => command.operands().last().is_some_and(is_local_settings),
        _ if among(program, RECORDING) && among(command.operand(0), "install i") => {
            command.operands().count() == 1 || command.has("-g --global")
        }
        "apk" | "rustup" => command.has("add install default override"),
        "pub" | "flutter" | "dart" => command.has("get"),
        _ if among(program, "echo printf cat ls grep rg find sed head tail which cd mkdir rm") => {
            false
        }
        _ if among(program, RECORDING) && command.has("start") => false,
        _ => {
            let is_plain = |word: &&str| !word.contains([' ', '/']) && !word.contains("test");
            let names = [program].into_iter().chain(command.operands().take(2).filter(is_plain));
            names.flat_map(words).any(|word| among(word, VERBS))
        }
    }
}

/// Whether a file is a test, what one expects, or the settings of tests.
pub(super) fn is_for_tests(file: &str) -> bool {
    sakshi_text::files::is_test(file)
        || words(file).any(|word| among(word, "testing snap snapshots golden pytest jest vitest"))
}

/// Whether a file holds one machine's settings, and so is not committed.
pub(super) fn is_local_settings(file: &str) -> bool {
    let name = file_name(file);
    let is_template = words(name).any(|word| among(word, "example sample template dist"));
    !is_template && (name.starts_with(".env") || among(name, "local.properties .dev.vars"))
}
