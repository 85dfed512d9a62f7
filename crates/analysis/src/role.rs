//! What one command is for.

use sakshi_checks::{CheckKind, Purpose};
use sakshi_shell::{Command, Link, git_words, is_python};
use sakshi_text::{among, contains_any};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Changes only the shell's state, or prints a caption: `cd`, `export`, `echo`.
    Inert,
    /// Shows files or state and changes nothing.
    Read,
    /// Looks for something; exit code 1 only says that it is not there.
    Search,
    /// Waits, or asks whether something else is ready yet.
    Wait,
    Check(CheckKind),
    /// Changes files or the environment.
    Change,
    /// Inline code that shows no sign of changing anything.
    Experiment,
    /// Any other program. It may do anything.
    Run,
}

impl Role {
    pub fn only_looks(self) -> bool {
        matches!(self, Self::Inert | Self::Read | Self::Search | Self::Wait)
    }
}

pub(crate) fn of(command: &Command, purpose: &Purpose) -> Role {
    match purpose {
        Purpose::Check(check) => Role::Check(check.kind),
        Purpose::Listing if command.has("--version") && !command.only_inquires() => {
            of_program(command)
        }
        Purpose::Listing => Role::Read,
        Purpose::Named(check) => match of_program(command) {
            Role::Run => Role::Check(check.kind),
            role => role,
        },
        Purpose::Unclear(_) | Purpose::Other => of_program(command),
    }
}

/// The role of one of the shell's and the system's own programs, none of which is a check.
pub(crate) fn of_utility(command: &Command) -> Option<Role> {
    Some(match command.program() {
        "" | "cd" | "pushd" | "popd" | "echo" | "printf" | "true" | ":" | "set" | "for"
        | "exit" | "break" | "continue" | "read" | "local" | "trap" | "export" | "unset"
        | "source" | "." | "clear" | "disown" => Role::Inert,
        "sed" | "yq" | "awk" | "gawk" | "perl" if edits_in_place(command) => Role::Change,
        "find" if command.has("-delete rm mv chmod -i") => Role::Change,
        "cat" | "head" | "tail" | "less" | "more" | "nl" | "bat" | "sed" | "awk" | "gawk"
        | "cut" | "sort" | "uniq" | "wc" | "tr" | "tac" | "column" | "jq" | "yq" | "xxd" | "od"
        | "hexdump" | "strings" | "file" | "stat" | "ls" | "tree" | "du" | "df" | "free"
        | "pwd" | "date" | "env" | "printenv" | "id" | "whoami" | "uname" | "nproc"
        | "basename" | "dirname" | "realpath" | "readlink" | "md5sum" | "sha256sum" | "objdump"
        | "readelf" | "nm" | "ldd" | "man" | "seq" | "tee" => Role::Read,
        "grep" | "egrep" | "fgrep" | "zgrep" | "rg" | "ag" | "ack" | "find" | "fd" | "locate"
        | "which" | "whereis" | "type" | "command" | "test" | "[" | "[[" | "diff" | "cmp" => {
            Role::Search
        }
        "sleep" | "wait" | "watch" | "jobs" | "ps" | "pgrep" | "pidof" | "top" | "lsof" | "ss"
        | "netstat" | "nc" | "ping" | "pg_isready" | "wait-on" | "wait-for-it"
        | "wait-for-it.sh" | "nvidia-smi" | "squeue" | "journalctl" => Role::Wait,
        "rm" | "rmdir" | "mv" | "cp" | "ln" | "mkdir" | "touch" | "chmod" | "chown" | "patch"
        | "apply_patch" | "tar" | "unzip" | "rsync" | "install" | "pkill" | "killall" => {
            Role::Change
        }
        "git" => of_git(command),
        "findstr" => Role::Search,
        "Set-Location" | "Write-Host" | "Write-Output" | "$LASTEXITCODE" => Role::Inert,
        program if is_cmdlet(program) => Role::Read,
        _ => return None,
    })
}

fn of_program(command: &Command) -> Role {
    if let Some(role) = of_utility(command) {
        return role;
    }
    match command.program() {
        _ if polls(command) => Role::Wait,
        _ if command.only_inquires()
            || matches!(&command.args[..], [only] if among!(only, "-v -V -version version env"))
                && !command.path.contains('/') =>
        {
            Role::Read
        }
        _ => of_other(command),
    }
}

pub(crate) fn may_write(command: &Command, role: Role) -> bool {
    writes_by_itself(command, role)
        || command.redirects.iter().any(|it| !it.path.starts_with("/dev/"))
}

/// Some commands that mostly look can be made to write.
pub(crate) fn writes_by_itself(command: &Command, role: Role) -> bool {
    let has_text = |marks| command.args.iter().any(|it| contains_any(it, marks));
    !role.only_looks()
        || match command.program() {
            "source" | "." | "tee" | "trap" | "watch" | "wget" | "wait" => true,
            "find" | "fd" => command.has("-exec -execdir -ok -fprint -x -X --exec --exec-batch"),
            "awk" | "gawk" => has_text(&[">", "system("]),
            "sed" => has_text(&["w "]),
            "uniq" | "xxd" => command.operands().count() > 1,
            "sort" | "curl" | "tree" | "git" => command.has("-o -O --output"),
            _ => false,
        }
}

pub(crate) fn edits_in_place(command: &Command) -> bool {
    let in_place = |flag: &str| {
        let letters = flag.trim_start_matches(['n', 'E', 'r', 's', 'z', 'p', '0', '7', 'l', 'w']);
        letters.starts_with('i')
    };
    command.has("--in-place inplace")
        || command.args.iter().filter_map(|arg| arg.strip_prefix('-')).any(in_place)
}

fn of_git(command: &Command) -> Role {
    match git_words(command).0 {
        "grep" | "check-ignore" => Role::Search,
        "reflog" if command.has("expire delete") => Role::Change,
        "diff" if command.has("--quiet --exit-code --no-index") => Role::Search,
        "status" | "diff" | "log" | "show" | "blame" | "ls-files" | "rev-parse" | "describe"
        | "shortlog" | "reflog" | "cat-file" | "ls-tree" | "rev-list" | "merge-base" => Role::Read,
        "branch" | "remote" | "tag" if command.operands().count() == 1 => Role::Read,
        _ => Role::Change,
    }
}

/// Leaves something running that later calls may wait for.
pub(crate) fn starts_job(command: &Command) -> bool {
    command.link == Link::Background
        || match command.program() {
            "docker" | "podman" | "docker-compose" | "tmux" => {
                command.has("-d --detach start restart")
            }
            "systemctl" | "service" | "brew" | "pm2" | "pg_ctl" => command.has("start restart"),
            _ => false,
        }
}

/// Changes the state of a shell that some hosts keep between calls.
pub(crate) fn changes_shell(command: &Command) -> bool {
    matches!(command.program(), "cd" | "pushd" | "popd" | "export" | "unset" | "source" | ".")
}

/// Asks a service, a job or a pipeline how far it has got.
fn polls(command: &Command) -> bool {
    let asks = |list| command.operands().take(2).any(|word| among(word, list));
    match command.program() {
        "curl" | "wget" => {
            let sends = command.has("-d --data --data-raw --json -F -T POST PUT PATCH DELETE");
            !sends && command.operands().any(is_status_address)
        }
        "kill" => command.has("-0"),
        "gh" | "glab" => {
            asks("checks watch status") || (command.operand(0) == "run" && asks("view list"))
        }
        "kubectl" => asks("wait status logs get describe"),
        "docker" | "podman" | "docker-compose" => asks("ps logs wait inspect"),
        "systemctl" | "service" | "supervisorctl" => asks("status is-active"),
        "redis-cli" | "mysqladmin" => command.has("ping PING"),
        "aws" | "az" | "gcloud" => command.operands().take(3).any(|word| word == "wait"),
        "tmux" => asks("capture-pane has-session"),
        _ => false,
    }
}

fn is_status_address(address: &str) -> bool {
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    let is_local = among!(host.split(':').next().unwrap_or(host), "localhost 127.0.0.1 0.0.0.0");
    (is_local && path.is_empty()) || contains_any(path, &["health", "ready", "status", "ping"])
}

pub(crate) const PACKAGE_MANAGERS: &str = "pip pip3 uv poetry conda mamba npm pnpm yarn bun cargo \
    go gem bundle apt apt-get apk dnf yum brew";

fn of_other(command: &Command) -> Role {
    match inline_code(command) {
        Some(code) if !contains_any(code, &WRITES) && !contains_any(code, &ACTS) => {
            Role::Experiment
        }
        Some(_) => Role::Run,
        None if !among!(command.program(), PACKAGE_MANAGERS) => Role::Run,
        None if among!(command.operand(0), "list ls show freeze info view tree search") => {
            Role::Read
        }
        None if among!(command.operand(0), "run start") => Role::Run,
        None => Role::Change,
    }
}

/// Signs that inline code writes a file.
pub(crate) const WRITES: [&str; 6] =
    [".write_text(", "writeFile", "'w')", "\"w\")", "File.write", ".writelines("];
const ACTS: [&str; 9] =
    [".write", "subprocess", "os.system", "os.re", "shutil", "exec", ".save", "dump(", "unlink"];

/// The program text of `python -c`, `node -e` or an interpreter fed by a here-document.
pub fn inline_code(command: &Command) -> Option<&str> {
    let program = command.program();
    if !is_python(program) && !among!(program, "node ruby perl php Rscript deno bun") {
        return None;
    }
    let fed = || command.stdin.as_deref().filter(|_| command.operands().next().is_none());
    command.value_of("-c -e -r --eval").or_else(fed)
}

/// Whether it is one of PowerShell's commands for what is piped to them.
pub(crate) fn is_cmdlet(program: &str) -> bool {
    matches!(program.as_bytes().first(), Some(b'F' | b'M' | b'O' | b'S' | b'W' | b's'))
        && among!(
            program,
            "Select-Object select Select-String sls Where-Object Sort-Object Measure-Object \
             Out-String Out-Host Out-Null Format-Table Format-List"
        )
}
