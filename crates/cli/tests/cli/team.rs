//! `sakshi team`, against real PostgreSQL servers. Each test starts its own.
#![cfg(unix)]

mod asks;
mod backups;
pub(crate) mod cluster;
mod connecting;
mod dumps;
mod lessons;
mod outages;
mod pooling;
mod restoring;
mod shapes;
mod tls;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};
use cluster::Cluster;

const REMOTE: &str = "git@example.com:acme/shop.git";
const PUSH: &str = "git push --force origin main";

/// A server with a team, whose budget is that of this policy.
pub(crate) fn founded(policy: &str) -> Cluster {
    let cluster = Cluster::new().unwrap();
    found(&cluster, policy);
    cluster
}

fn found(cluster: &Cluster, policy: &str) {
    let owner = Sandbox::new();
    owner.set_team(&cluster.url(), policy);
    owner.run(&["team", "init", "--budget"]).ok();
}

/// A clone whose home knows the database, and has not joined.
fn newcomer(url: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".git/config", format!("[remote \"origin\"]\n\turl = {REMOTE}\n"));
    sandbox.set_team(url, "timeout_seconds = 60");
    sandbox
}

pub(crate) fn member(cluster: &Cluster, name: &str) -> Sandbox {
    let sandbox = newcomer(&cluster.url());
    sandbox.share_as(name);
    sandbox
}

fn count(cluster: &Cluster, rows: &str) -> usize {
    cluster.sql(&format!("SELECT count(*) FROM sakshi.{rows}")).unwrap().parse().unwrap()
}

fn spent(cluster: &Cluster) -> usize {
    let sum = "SELECT coalesce(sum(count), 0) FROM sakshi.spent WHERE scope = 'root'";
    cluster.sql(sum).unwrap().parse().unwrap()
}

impl Sandbox {
    /// `more` goes on in the table `[team]`.
    pub(crate) fn set_team(&self, url: &str, more: &str) {
        self.write(
            self.sakshi_home().join("policy.toml"),
            format!("[team]\nurl = '{url}'\n{more}"),
        );
    }

    pub(crate) fn share_as(&self, name: &str) {
        let mut share = self.command(&["team", "share"]);
        share.env("SAKSHI_TEAM_NAME", name);
        self.finish(share, "").ok();
    }

    #[track_caller]
    fn sync(&self) -> Value {
        self.run(&["team", "sync", "--json"]).ok().json_lines().remove(0)
    }

    /// Runs a command that starts no sync afterwards.
    fn alone(&self, args: &[&str]) -> Ran {
        let mut command = self.command(args);
        command.env("SAKSHI_OFF", "1");
        self.finish(command, "")
    }

    fn jot(&self, text: &str) -> String {
        let kept = self.alone(&["memory", "remember", text, "--json"]).ok().json_lines();
        kept[0]["id"].as_str().unwrap().to_owned()
    }

    fn current_texts(&self) -> Vec<String> {
        let listed = self.alone(&["memory", "list", "--json"]).ok().json_lines();
        let mut texts: Vec<_> =
            listed.iter().map(|it| it["text"].as_str().unwrap().to_owned()).collect();
        texts.sort();
        texts
    }

    fn pose(&self, question: &str, flags: &[&str]) -> Value {
        let ask = ["ask", "--question", question, "--option", "Yes", "--option", "No", "--json"];
        self.run(&[&ask, flags].concat()).ok().json_lines().remove(0)
    }

    pub(crate) fn waiting_asks(&self) -> Vec<Value> {
        self.run(&["inbox", "--json"]).ok().json_lines()
    }

    fn succeed(&self, id: usize, command: &str, output: &str) -> String {
        let mut fields = crate::payloads::call(id, command);
        fields["tool_response"] = json!({"stdout": output, "stderr": ""});
        self.hook(self.payload("PostToolUse", fields))
    }

    /// How many syncs this home's hooks have started that are still running.
    fn background_syncs(&self) -> usize {
        let processes = std::fs::read_dir("/proc").unwrap().flatten().map(|it| it.path());
        let here =
            processes.filter(|it| it.join("cwd").read_link().is_ok_and(|it| it == self.project()));
        let words = here.filter_map(|it| std::fs::read(it.join("cmdline")).ok());
        words.filter(|it| it.ends_with(b"sakshi\0team\0sync\0--background\0")).count()
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_guard_holds_through_the_maintenance_of_a_sync() {
    let cluster = founded("");
    let (ours, theirs) = (member(&cluster, "Ana"), member(&cluster, "Ben"));
    let doomed = theirs.jot("The old gateway listens on port 81");
    theirs.sync();
    ours.sync();
    ours.fill_with_events();
    theirs.alone(&["memory", "import", &theirs.many_notes(10)]).ok();
    theirs.alone(&["memory", "forget", &doomed]).ok();
    theirs.sync();
    ours.assert_guarded_during("sync", || drop(ours.sync()));
    eventually_idle(&[&ours, &theirs]);
    assert_eq!(ours.current_texts(), theirs.current_texts());
}

fn id(ask: &Value) -> &str {
    ask["id"].as_str().unwrap()
}

fn eventually_idle(homes: &[&Sandbox]) {
    crate::sandbox::eventually(|| homes.iter().all(|home| home.background_syncs() == 0));
}
