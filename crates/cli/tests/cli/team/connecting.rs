//! URLs, errors and roles.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::cluster::{Cluster, PASSWORD};
use super::{count, eventually_idle, found, founded, id, member, newcomer};
use crate::sandbox::{Sandbox, repository};
use crate::saved::utf_16;

impl Sandbox {
    #[track_caller]
    pub(super) fn fails_with(&self, args: &[&str], words: &str) {
        let ran = self.run(args);
        assert!(ran.code == Some(1) && ran.stderr.contains(words), "{ran}");
        assert!(!ran.to_string().contains(PASSWORD), "{ran}");
    }
}

#[test]
fn without_a_database_each_command_says_what_is_missing_and_shows_no_password() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["team", "status"]).ok().stdout.contains("in no team"));
    sandbox.fails_with(&["team", "share"], "no database is set");
    sandbox.fails_with(&["team", "sync"], "in no team");
    sandbox.fails_with(
        &["team", "join", &format!("mysql://me:{PASSWORD}@db/x")],
        "must have the form",
    );
    assert!(!sandbox.sakshi_home().join("policy.toml").exists());

    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let url = format!("postgresql://me:{PASSWORD}@{closed}/x");
    sandbox.write(".sakshi.toml", format!("[team]\nurl = '{url}'"));
    sandbox.fails_with(&["team", "join"], "no database is set");
    sandbox.fails_with(&["team", "share", &url], "there is no folder");
    let misplaced = sandbox.run(&["team", "sync", &url]);
    assert!(misplaced.code == Some(2) && !misplaced.stderr.contains(PASSWORD), "{misplaced}");
    sandbox.succeed(1, "env", &format!("SAKSHI_TEAM_URL={url}"));
    let events = sandbox.run(&["runs", "s1", "--events"]).ok().stdout;
    assert!(events.contains("SAKSHI_TEAM_URL") && !events.contains(PASSWORD), "{events}");
    sandbox.set_team(&url, "");
    sandbox.fails_with(&["team", "share"], "no Git remote");
    for command in ["init", "join", "status"] {
        sandbox.fails_with(
            &["team", command],
            &format!("{closed}/x cannot be reached: Connection refused"),
        );
    }
    let mut from_variable = sandbox.command(&["policy"]);
    from_variable.env("SAKSHI_TEAM_URL", &url);
    for shown in [
        sandbox.run(&["policy"]),
        sandbox.run(&["policy", "--json"]),
        sandbox.finish(from_variable, ""),
    ] {
        assert!(
            shown.stdout.contains("[hidden]") && !shown.to_string().contains(PASSWORD),
            "{shown}"
        );
    }
    for policy in [
        "team = '@'",
        "[team]\nannounce = '@'",
        "[team]\nurl = ['@']",
        "[team]\nurl = @",
        "[team]\nuri = '@'",
    ] {
        sandbox.write(sandbox.sakshi_home().join("policy.toml"), policy.replace('@', &url));
        sandbox.fails_with(&["team", "status"], "policy.toml:");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_wrong_password_another_schema_and_an_unreachable_server_each_give_a_clear_error() {
    let mut cluster = Cluster::new().unwrap();
    newcomer(&cluster.url()).fails_with(&["team", "join"], "holds no team; its owner makes one");
    let asha = newcomer("");
    asha.write(asha.sakshi_home().join("policy.toml"), utf_16("\u{feff}# Mine\nmode = 'guide'\n"));
    asha.feed(&["team", "init", "-"], utf_16(&format!("\u{feff}{}\n", cluster.url()))).ok();
    let policy = asha.sakshi_home().join("policy.toml");
    assert!(
        fs::read_to_string(&policy)
            .unwrap()
            .replace('\r', "")
            .starts_with("# Mine\nmode = 'guide'\n")
    );
    assert_eq!(policy.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(asha.run(&["team", "init"]).ok().stdout.contains("up to date"));
    asha.share_as("asha");
    asha.jot("Kept through it all");
    let each_fails = |words: &str| {
        for command in ["sync", "status", "join"] {
            asha.fails_with(&["team", command], words);
        }
        asha.hook(asha.payload("Stop", serde_json::json!({})));
        eventually_idle(&[&asha]);
        let doctor = asha.run(&["doctor", "--json"]).stdout;
        assert!(
            doctor.contains(&words.replace('"', "\\\"")) && !doctor.contains(PASSWORD),
            "{doctor}"
        );
    };

    asha.set_team(&cluster.url().replace(PASSWORD, &format!("{PASSWORD}2")), "");
    each_fails("refused the login: password authentication failed for user \"admin\"");
    asha.set_team(&cluster.url().replace(&format!(":{PASSWORD}"), ""), "");
    each_fails("refused the login: password missing");
    asha.set_team(&cluster.url(), "");
    cluster.sql("UPDATE sakshi.team SET version = 99").unwrap();
    each_fails("has a newer schema: it is at version 99");
    asha.fails_with(&["team", "init"], "upgrade sakshi");
    cluster.sql("UPDATE sakshi.team SET version = 0").unwrap();
    each_fails("has an older schema");
    cluster.sql("UPDATE sakshi.team SET version = 1").unwrap();
    cluster.kill().unwrap();
    each_fails("cannot be reached: Connection refused");
    cluster.start().unwrap();
    assert_eq!(asha.sync()["memories_sent"], 1);

    for file in fs::read_dir(asha.sakshi_home()).unwrap().flatten().filter(|it| it.path() != policy)
    {
        let bytes = fs::read(file.path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&bytes).contains(PASSWORD), "{file:?}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_fresh_home_needs_only_the_variable_and_one_command() {
    let cluster = founded("");
    let asha = member(&cluster, "asha");
    asha.jot("Deploy with make ship");
    asha.sync();
    let job = newcomer("");
    fs::remove_dir_all(job.sakshi_home()).unwrap();
    let run = |args: &[&str], input: String| {
        let mut command = job.command(args);
        command.env("SAKSHI_TEAM_URL", cluster.url());
        job.finish(command, input).ok()
    };
    run(&["team", "share"], String::new());
    assert_eq!(job.current_texts(), ["Deploy with make ship"]);
    // The host does not pass the variable on.
    job.feed(&["hook", "claude"], job.before(1, super::PUSH)).ok();
    crate::sandbox::eventually(|| count(&cluster, "asks WHERE is_open") == 1);
    assert!(!job.sakshi_home().join("policy.toml").exists());
    let saved = job.sakshi_home().join("environment.json");
    assert_eq!(saved.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    job.run(&["team", "leave"]).ok();
    assert!(!saved.exists());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn clones_of_one_repository_meet_and_find_what_was_shared_under_its_former_name() {
    let cluster = founded("");
    let clone = |remote: &str| {
        let home = newcomer(&cluster.url());
        home.write(".git/config", format!("[remote \"origin\"]\n\turl = {remote}\n"));
        home
    };
    let (former, present) = ("dev.azure.com/v3/acme/shop/api", "dev.azure.com/acme/shop/_git/api");
    let asha = clone("git@ssh.dev.azure.com:v3/acme/shop/api");
    asha.share_as("asha");
    let note = asha.jot("Deploy with make ship");
    asha.sync();
    eventually_idle(&[&asha]);
    // As the first release left it.
    cluster.sql(&format!("UPDATE sakshi.memories SET project = '{former}'")).unwrap();
    let store = rusqlite::Connection::open(asha.sakshi_home().join("sakshi.db")).unwrap();
    let rename = "UPDATE team SET value = ? WHERE value = ?";
    assert_eq!(store.execute(rename, [former, present]), Ok(1));
    drop(store);

    let ravi = clone("https://acme@dev.azure.com/acme/shop/_git/api");
    ravi.share_as("ravi");
    assert_eq!(ravi.current_texts(), ["Deploy with make ship"]);
    ravi.jot("Lint before you push");
    ravi.alone(&["memory", "forget", &note]).ok();
    ravi.sync();
    asha.sync();
    assert_eq!(asha.current_texts(), ["Lint before you push"]);
    assert_eq!(count(&cluster, "memories WHERE body LIKE '%make ship%'"), 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_documented_roles_can_do_their_work_and_no_more() {
    let cluster = Cluster::new().unwrap();
    let page =
        fs::read_to_string(repository("docs/team.md")).unwrap().replace("choose one", PASSWORD);
    let scripts =
        Vec::from_iter(page.split("```sql").skip(1).map(|it| it.split("```").next().unwrap()));
    let home =
        |role: &str| newcomer(&cluster.url().replace("admin", role).replace("/team", "/sakshi"));
    cluster.sql_in("postgres", scripts[0]).unwrap();
    home("sakshi_owner").run(&["team", "init"]).ok();
    cluster.sql_in("sakshi", &format!("{}; TRUNCATE sakshi.chores", scripts[1])).unwrap();

    let (ci, other, asha) = (home("ci"), home("ci"), home("asha"));
    for (home, name) in [(&ci, "job"), (&other, "other job"), (&asha, "asha")] {
        home.share_as(name);
    }
    let note = ci.jot("From the fleet");
    ci.hook(ci.red(1));
    ci.sync();
    ci.alone(&["memory", "forget", &note]).ok();
    let [first, second] = ["First?", "Second?"].map(|question| ci.pose(question, &[]));
    ci.sync();
    other.fails_with(&["answer", id(&first), "Yes"], "may not answer");
    other.fails_with(&["budget", "exclude", "ask", "--team"], "permission denied");
    asha.fails_with(&["team", "init", "--budget"], "permission denied");
    asha.run(&["budget", "exclude", "noisy", "--team"]).ok();
    asha.run(&["budget", "retract", "noisy", "--team"]).ok();
    asha.run(&["answer", id(&first), "No"]).ok();
    assert_eq!(
        ci.run(&["inbox", id(&first), "--json"]).ok().json_lines()[0]["answer"]["by"],
        "asha"
    );
    // The person at a fleet's machine answers for that machine, and withdraws its ask from the team.
    ci.run(&["answer", id(&second), "Yes"]).ok();
    assert_eq!((asha.waiting_asks().len(), asha.runs().len()), (0, 1));

    for (role, statement) in [
        (
            "ci",
            "INSERT INTO sakshi.answers (ask, member, name, answer) VALUES ('a', 'm', 'n', 'Yes')",
        ),
        (
            "asha",
            "INSERT INTO sakshi.answers (ask, member, name, role, answer) VALUES ('a', 'm', 'n', 'boss', 'Yes')",
        ),
        ("asha", "UPDATE sakshi.answers SET answer = 'Yes'"),
        ("asha", "UPDATE sakshi.asks SET body = ''"),
        ("asha", "UPDATE sakshi.team SET budget = ''"),
        ("asha", "DELETE FROM sakshi.memories"),
    ] {
        let refusal =
            cluster.sql_in("sakshi", &format!("SET ROLE {role}; {statement}")).unwrap_err();
        assert!(refusal.to_string().contains("permission denied"), "{statement}: {refusal}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_member_follows_its_team_to_a_new_address_and_takes_no_share_to_another() {
    let cluster = founded("");
    let asha = member(&cluster, "asha");
    asha.jot("For the first team");
    asha.sync();
    cluster.sql_in("postgres", "CREATE DATABASE moved TEMPLATE team").unwrap();
    cluster.sql("SET client_min_messages = error; DROP SCHEMA sakshi CASCADE").unwrap();
    let shared = || {
        asha.run(&["team", "status", "--json"]).ok().json_lines()[0]["shared"]
            .as_array()
            .unwrap()
            .len()
    };
    asha.set_team(&cluster.url().replace("/team", "/moved"), "");
    assert_eq!(shared(), 1);
    found(&cluster, "");
    asha.set_team(&cluster.url(), "");
    asha.fails_with(&["team", "sync"], "/team holds another");
    assert!(asha.run(&["team", "join", &cluster.url()]).ok().stdout.contains("another team"));
    assert_eq!((shared(), count(&cluster, "memories")), (0, 0));
}
