//! The files whose whole content a command replaces.

use sakshi_shell::Command;
use sakshi_text::among;
use sakshi_text::path::{self, file_name};

const MOST_FILES: usize = 32;

/// Whole paths. Whether anything is there, only the disk can say.
pub fn of(command: &Command) -> Vec<String> {
    let redirected = command.redirects.iter().filter(|it| !it.appends).map(|it| it.path.clone());
    let files =
        redirected.chain(named(command)).filter(|it| !it.is_empty() && !it.starts_with("/dev/"));
    files.take(MOST_FILES).map(|it| path::resolve(&command.folder, &it)).collect()
}

/// Whether it leaves its files empty, which nobody does to one that is not there.
pub fn empties(command: &Command) -> bool {
    match command.program() {
        "" | ":" | "true" | "truncate" | "Clear-Content" => true,
        "cat" | "cp" => command.operand(0) == "/dev/null",
        "echo" | "printf" => command.operands().all(str::is_empty),
        "dd" => command.args.iter().any(|it| among(it, "if=/dev/null")),
        _ => false,
    }
}

fn named(command: &Command) -> Vec<String> {
    let owned = |files: &mut dyn Iterator<Item = &str>| files.map(String::from).collect();
    match command.program() {
        "tee" if !command.has_letter('a') && !command.has("--append") => {
            owned(&mut command.operands())
        }
        "truncate" if command.has("0 -s0") || command.args.iter().any(|it| it == "--size=0") => {
            owned(&mut command.operands().filter(|it| *it != "0"))
        }
        "dd" => owned(&mut command.args.iter().filter_map(|it| it.strip_prefix("of="))),
        "cp" | "mv" | "install" | "ln" => copied(command),
        "curl" => owned(&mut command.value_of("-o --output").into_iter()),
        "wget" => owned(&mut command.value_of("-O").into_iter()),
        "ssh-keygen" if command.has("-t") => owned(&mut command.value_of("-f").into_iter()),
        "Set-Content" | "Out-File" | "Clear-Content" if !command.has("-Append -NoClobber") => {
            owned(
                &mut command.value_of("-Path -FilePath").or(command.operands().next()).into_iter(),
            )
        }
        _ => Vec::new(),
    }
}

fn copied(command: &Command) -> Vec<String> {
    let is_careful =
        command.has("--backup --no-clobber -t") || "nib".chars().any(|it| command.has_letter(it));
    let operands = Vec::from_iter(command.operands().take(MOST_FILES));
    let [sources @ .., target] = &operands[..] else { return Vec::new() };
    if is_careful || sources.is_empty() || (command.program() == "ln" && !command.has_letter('f')) {
        return Vec::new();
    }
    // The target may be a file or a folder.
    let inside =
        sources.iter().map(|it| format!("{}/{}", target.trim_end_matches('/'), file_name(it)));
    inside.chain((!target.ends_with('/')).then(|| (*target).to_owned())).collect()
}
