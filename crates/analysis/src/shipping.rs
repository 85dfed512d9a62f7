//! Commands that send the work on its way, and how each of them went.

use sakshi_model::Status;
use sakshi_shell::{Command, Link, git_words};
use sakshi_text::{among, contains_any, tail, words};
use serde::{Deserialize, Serialize};

use crate::CompletedCall;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shipment {
    Commit,
    /// A push, or a pull request, which pushes if it must.
    Push,
    Deployment,
}

const DEPLOYING: &str = "deploy deployment publish rollout";
/// Programs that deploy with other words, or with none.
const DEPLOYERS: &[&str] = &[
    "vercel",
    "terraform apply",
    "tofu apply",
    "kubectl apply",
    "helm upgrade",
    "helm install",
    "pulumi up",
    "railway up",
    "cap production",
];
const PUSH_FAILURES: &[&str] = &["fatal: ", "failed to push", "[rejected]", "[remote rejected]"];

impl Shipment {
    pub fn of(command: &Command) -> Option<Self> {
        let says_deploy = || {
            let said = [command.program()].into_iter().chain(command.operands().take(3));
            said.flat_map(words).any(|it| among(it, DEPLOYING))
        };
        let shipment = match command.program() {
            "git" if git_words(command).0 == "commit" => Self::Commit,
            "git" if git_words(command).0 == "push" => Self::Push,
            "gh" | "glab"
                if among(command.operand(0), "pr mr") && command.operand(1) == "create" =>
            {
                Self::Push
            }
            "git" | "gh" | "glab" => return None,
            _ if crate::role::of_utility(command).is_some() => return None,
            _ if says_deploy() || DEPLOYERS.iter().any(|it| command.starts_with(it)) => {
                Self::Deployment
            }
            _ => return None,
        };
        (!command.has("--help --delete")
            && !command.args.iter().any(|it| it.starts_with("--dry-run")))
        .then_some(shipment)
    }
}

/// How a shipment went, as far as its call shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Worked,
    Failed,
    /// Its status was hidden, or it had nothing to do.
    Unknown,
}

pub fn shipments<'a>(
    completed: &'a CompletedCall<'_>,
) -> impl Iterator<Item = (Shipment, &'a Command, Fate)> {
    let (commands, output) = (&completed.parsed.commands, tail(&completed.report.output, 8 << 10));
    let last = commands.iter().rposition(|(_, role)| !role.only_looks());
    commands.iter().enumerate().filter_map(move |(at, (command, _))| {
        let shipment = Shipment::of(command)?;
        // A call that fails has not finished its last command, whichever of them was at fault.
        let is_unfinished = completed.result.status == Status::Failed && Some(at) == last;
        let has_worked = |line: &str| match shipment {
            Shipment::Commit => {
                contains_any(line, &["file changed", "files changed"]) || names_commit(line)
            }
            Shipment::Push => {
                (line.contains(" -> ") && !line.contains("rejected"))
                    || contains_any(line, &["/pull/", "/merge_requests/"])
            }
            Shipment::Deployment => false,
        };
        let says_so = match shipment {
            Shipment::Commit => {
                contains_any(output, &["nothing to commit", "no changes added to commit"])
                    && Some(at) == last
                    && commands.len() == at + 1
            }
            Shipment::Push => command.program() == "git" && contains_any(output, PUSH_FAILURES),
            Shipment::Deployment => false,
        };
        let is_followed = commands[at + 1..]
            .iter()
            .any(|(it, _)| matches!(it.program(), "git" | "gh" | "grep" | "curl"));
        let is_idle = output.contains("Everything up-to-date");
        let is_own_status = completed.result.status == Status::Ok
            && commands[at..commands.len() - 1].iter().all(|(it, _)| it.link == Link::And);
        let fate = match () {
            () if output.lines().any(has_worked) => Fate::Worked,
            () if !is_idle && ((is_unfinished && !is_followed) || says_so) => Fate::Failed,
            () if is_own_status && !is_idle => Fate::Worked,
            () => Fate::Unknown,
        };
        Some((shipment, command, fate))
    })
}

/// As in `[main 4be19c2] Round tax`.
fn names_commit(line: &str) -> bool {
    let hash = line.strip_prefix('[').and_then(|it| it.split_once(']')?.0.rsplit(' ').next());
    hash.is_some_and(|it| it.len() >= 7 && it.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
