//! Which files a call can write, where its text says so.

use sakshi_checks::CheckKind;
use sakshi_shell::{Command, git_words};
use sakshi_text::{among, path};

use crate::ParsedCall;
use crate::role::{self, Role};

/// They write nothing but their operands.
const FILE_PROGRAMS: &str = "rm rmdir mv cp mkdir touch chmod chown tee truncate sed";
const INSTALLS: &str = "install i ci add sync get fetch download update upgrade remove uninstall";
/// They leave the working tree alone.
const GIT_BOOKKEEPING: &str = "add fetch push branch tag remote config ls-remote";

/// All that a call can write.
#[derive(Debug, Default, PartialEq)]
pub struct Writes {
    /// Whole paths of files and folders.
    pub paths: Vec<String>,
    /// It tests, builds or installs, which puts out files of any kind but those that people write.
    pub products: bool,
}

impl ParsedCall {
    /// `None` if it may write anything, as a script, a formatter or most of Git may.
    pub fn writes(&self) -> Option<Writes> {
        if self.is_partial || self.commands.is_empty() || self.edits.iter().any(|it| !it.named) {
            return None;
        }
        let mut writes = Writes::default();
        for (command, role) in &self.commands {
            let mut named = Vec::from_iter(command.redirects.iter().map(|it| it.path.as_str()));
            match reach(command, *role)? {
                Reach::Nothing => {}
                Reach::Operands => named.extend(command.operands()),
                Reach::Products => writes.products = true,
            }
            for word in named {
                writes.paths.push(covering(&path::resolve(&command.folder, word))?);
            }
        }
        Some(writes)
    }

    /// Whether all that writes in it is a tool that keeps files in order: a linter, a package
    /// manager, or tests that are told to update what they expect.
    pub fn only_maintains(&self) -> bool {
        let writers = self.commands.iter().filter(|it| role::may_write(&it.0, it.1));
        let maintains = |(command, role): &(Command, Role)| match role {
            Role::Check(kind) => {
                *kind == CheckKind::Lint || !crate::edits::of_command(command).is_empty()
            }
            role => *role == Role::Change && among(command.program(), role::PACKAGE_MANAGERS),
        };
        writers.map(maintains).min().unwrap_or_default()
    }
}

/// What a command writes, apart from its redirections.
enum Reach {
    Nothing,
    Operands,
    Products,
}

fn reach(command: &Command, role: Role) -> Option<Reach> {
    let program = command.program();
    let is_fed = command.prefix.iter().any(|it| among(path::file_name(it), "xargs parallel"));
    Some(match role {
        // What only looks has the role of a change if its output goes to a file.
        _ if !role::writes_by_itself(command, role::of_utility(command).unwrap_or(role)) => {
            Reach::Nothing
        }
        Role::Check(CheckKind::Test | CheckKind::Build) => Reach::Products,
        _ if is_fed || command.remote => return None,
        _ if among(program, "source .") && command.operand(0).ends_with("/activate") => {
            Reach::Nothing
        }
        _ if program == "git" && among(git_words(command).0, GIT_BOOKKEEPING) => Reach::Products,
        _ if among(program, role::PACKAGE_MANAGERS) && among(command.operand(0), INSTALLS) => {
            Reach::Products
        }
        // An option such as `--target-directory=x` names a place that is no operand.
        _ if command.args.iter().any(|it| it.starts_with("--") && it.contains('=')) => return None,
        _ if program == "sed" && role::writes_by_itself(command, Role::Read) => return None,
        _ if among(program, FILE_PROGRAMS) => Reach::Operands,
        _ => return None,
    })
}

/// The path, or the folder that holds all that its wildcards can find.
fn covering(file: &str) -> Option<String> {
    if file.contains(['$', '`']) {
        return None;
    }
    let plain = file
        .find(['*', '?', '[', '{'])
        .map_or(Some(file), |at| file[..at].rsplit_once('/').map(|(folder, _)| folder));
    plain.map(String::from)
}

#[cfg(test)]
mod tests {
    use sakshi_model::event::{Call, Tool};

    use super::*;

    fn writes(line: &str) -> Option<(String, bool)> {
        let call = Call::new(Tool::Shell, line);
        let writes = ParsedCall::of(&call, "/p", &Default::default()).writes()?;
        Some((writes.paths.join(" "), writes.products))
    }

    #[test]
    fn file_programs_write_what_they_name_and_tools_their_products() {
        for (line, paths, products) in [
            ("mkdir -p a && cd a && touch b", "/p/a /p/a/b", false),
            ("rm src/*.py lib/{a,b}.py", "/p/src /p/lib", false),
            ("sleep 30; grep x y > found", "/p/found", false),
            ("source .venv/bin/activate && pytest", "", true),
            ("npm ci && npm run build | tee log", "/p/log", true),
            ("git add -A && git push", "", true),
        ] {
            assert_eq!(writes(line), Some((paths.into(), products)), "{line}");
        }
    }

    #[test]
    fn anything_else_may_write_anywhere() {
        for line in [
            "./tidy",
            "touch a && python b.py",
            "cargo fmt",
            "pytest --snapshot-update",
            "git commit -m x",
            "ls | xargs rm",
            "for f in $(cat list); do rm $f; done",
            "cd $DIR && touch a",
            "cp --target-directory=src a",
            "find . -exec rm {} +",
            "sed -n 'w copy' a",
            "tar xf a.tar",
            "source setup.sh",
        ] {
            assert_eq!(writes(line), None, "{line}");
        }
    }
}
