//! Where `cd` and its relatives lead.

use sakshi_text::{head, path};

use crate::{Command, LONGEST_VALUE};

const POWERSHELL_NAMES: [(&str, &str); 3] =
    [("Set-Location", "cd"), ("Push-Location", "pushd"), ("Pop-Location", "popd")];
/// Stands for a folder that an earlier call has left.
const UNKNOWN: &str = "$OLDPWD";

/// The folders that a command line can return to.
#[derive(Default)]
pub(crate) struct FolderHistory {
    previous: Option<String>,
    pushed: Vec<String>,
}

impl FolderHistory {
    /// The folder that the command enters, if it enters one.
    pub(crate) fn follow(&mut self, command: &Command) -> Option<String> {
        let back = |folder: Option<String>| folder.unwrap_or_else(|| UNKNOWN.to_owned());
        let entered = match command.program() {
            "popd" => back(self.pushed.pop()),
            "cd" if command.args == ["-"] => back(self.previous.take()),
            program @ ("cd" | "pushd") => {
                if program == "pushd" {
                    self.pushed.push(command.folder.clone());
                }
                // In `cd /d D:\x`, the first word is a switch of cmd.exe.
                let mut operands = command.operands();
                let first = operands.next().unwrap_or("~");
                let target = operands.next().filter(|_| first == "/d").unwrap_or(first);
                path::resolve(&command.folder, head(target, LONGEST_VALUE))
            }
            _ => return None,
        };
        self.previous = Some(command.folder.clone());
        Some(entered)
    }
}

/// `Set-Location` as `cd`, and any other program as it is.
pub(crate) fn usual_name(program: String) -> String {
    let known = POWERSHELL_NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&program));
    known.map_or(program, |(_, usual)| (*usual).to_owned())
}
