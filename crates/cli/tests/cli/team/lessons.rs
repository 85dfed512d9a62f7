//! Lessons between homes, and what never leaves one.

use serde_json::json;

use super::cluster::output;
use super::{PUSH, count, founded, id, member, newcomer};
use crate::sandbox::{Sandbox, eventually};

const MISSING: &str = "ModuleNotFoundError: No module named 'zebrafish'";

impl Sandbox {
    fn learn_a_fix(&self, noise: &str) {
        self.hook(self.failure(1, "pytest", &format!("{noise}\n{MISSING}")));
        self.succeed(2, "pip install -e fixtures", noise);
        self.succeed(3, "pytest", &format!("{noise}\n1 passed in 0.1s"));
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_lesson_learned_in_one_home_is_recalled_in_another_with_no_command() {
    let cluster = founded("");
    let (asha, ben) = (member(&cluster, "asha"), newcomer(&cluster.url()));
    ben.write(".git/config", "[remote \"origin\"]\nurl = https://ci:t0ken@Example.com/acme/shop\n");
    ben.share_as("ben");

    asha.learn_a_fix("collected 0 items");
    eventually(|| count(&cluster, "memories") == 1);
    ben.hook(ben.payload("SessionStart", json!({"source": "startup"})));
    eventually(|| ben.current_texts().len() == 1);

    let advice =
        ben.hook(ben.failure(1, "python app.py", &format!("  File \"app.py\"\n{MISSING}")));
    assert!(
        advice.contains("From a teammate") && advice.contains("pip install -e fixtures"),
        "{advice}"
    );
    assert!(asha.current_texts()[0].contains("zebrafish"));
    eventually(|| asha.background_syncs() + ben.background_syncs() == 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn output_grants_secrets_and_all_that_is_not_shared_stay_at_home() {
    let cluster = founded("");
    let asha = newcomer(&cluster.url());
    asha.write(
        ".git/config",
        "[remote \"origin\"]\nurl = https://me:MARKER@example.com/acme/shop\n",
    );
    asha.jot("Written before the project was shared");
    asha.share_as("asha");
    asha.learn_a_fix("MARKER in the output");
    for step in 10..18 {
        asha.hook(asha.before(step, "make"));
        asha.hook(asha.failure(step, "make", "error: cannot find MARKER anywhere"));
    }
    asha.hook(asha.before(20, PUSH));
    let asks = asha.waiting_asks();
    let matter = |matter: &str| asks.iter().find(|ask| ask["matter"] == matter).unwrap();
    assert!(matter("stuck")["context"].as_str().unwrap().contains("MARKER"));
    asha.run(&["answer", id(matter("permission")), "always"]).ok();
    let remember = |args: &[&str]| asha.run(&[&["memory", "remember"], args].concat()).ok();
    remember(&["MARKER holds everywhere", "--global"]);
    remember(&["MARKER is mine", "--visibility", "0"]);
    remember(&["MARKER of another project", "--realm", "diary"]);
    remember(&["Deploy with DB_PASSWORD=MARKERx81kQz"]);
    let elsewhere = json!({"kind": "prompt", "project": "diary", "text": "Write about MARKER"});
    asha.feed(&["observe"], elsewhere.to_string()).ok();
    let forgotten = asha.jot("MARKER was a mistake");
    asha.sync();
    asha.run(&["memory", "forget", &forgotten]).ok();
    asha.sync();

    let dump = output(&mut cluster.client("pg_dump").unwrap()).unwrap();
    for shared in
        ["Written before", "pip install -e fixtures", "stuck on", "Deploy with", "Allow once"]
    {
        assert!(dump.contains(shared), "{shared}");
    }
    for private in ["MARKER", "zebrafish", asha.home().to_str().unwrap()] {
        assert_eq!(dump.lines().find(|line| line.contains(private)), None);
    }
    assert_eq!(cluster.sql("SELECT answer FROM sakshi.answers").unwrap(), "Allow once");
    assert_eq!(member(&cluster, "ben").run(&["grants", "--json"]).ok().stdout, "");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_made_up_secret_reaches_the_database() {
    let cluster = founded("");
    let asha = member(&cluster, "asha");
    let samples = crate::secrets::samples();
    asha.feed(&["observe"], crate::secrets::events(&samples)).ok();
    let texts: Vec<_> = samples.iter().filter(|it| it.is_text()).map(|it| &*it.text).collect();
    for some in texts.chunks(10) {
        asha.jot(&format!("Note\n{}", some.join("\n\n")));
    }
    asha.sync();
    super::eventually_idle(&[&asha]);
    asha.sync();
    let dump = output(&mut cluster.client("pg_dump").unwrap()).unwrap();
    assert!(
        dump.contains("REDACTED_")
            && count(&cluster, "asks") > 0
            && count(&cluster, "memories") >= 18
    );
    crate::secrets::assert_none_in("the database", &dump, &samples);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn claims_and_procedures_go_without_their_errors_and_still_meet_new_ones() {
    let cluster = founded("");
    let (asha, ben) = (member(&cluster, "asha"), member(&cluster, "ben"));
    for number in 0..6 {
        let step = |input: &str, output: &str, code: i32| json!({"kind": "tool", "run": format!("r{number}"), "tool": "shell", "input": input, "output": output, "exit_code": code});
        let error = format!(
            "ModuleNotFoundError: No module named 'zebrafish{}'",
            ["a", "b", "c"][number % 3]
        );
        let steps = [
            step("pytest", &error, 2),
            step("uv sync", "", 0),
            step("pytest", "1 passed in 0.1s", 0),
        ];
        asha.feed(&["observe"], steps.map(|step| format!("{step}\n")).concat()).ok();
    }
    asha.sync();
    ben.sync();
    let listed = ben.run(&["memory", "list", "--json"]).ok().json_lines();
    assert!(
        ["episode", "claim", "procedure"]
            .iter()
            .all(|kind| listed.iter().any(|it| it["type"] == *kind))
    );
    assert!(listed.iter().all(|it| it["version"] == "v0.4"));
    assert_eq!(count(&cluster, "memories WHERE body ~ 'zebrafish|ModuleNotFound'"), 0);
    let advice = ben.hook(ben.failure(1, "pytest", "ModuleNotFoundError: No module named 'other'"));
    assert!(advice.contains("has failed in 6 runs") && advice.contains("uv sync"), "{advice}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_teammates_rule_only_advises() {
    let cluster = founded("");
    let (asha, ben) = (member(&cluster, "asha"), member(&cluster, "ben"));
    let rule = asha.jot("Never run `npm install` here");
    asha.sync();
    ben.sync();
    assert!(asha.hook(asha.before(1, "npm install")).contains("\"deny\""));
    let advice = ben.hook(ben.before(1, "npm install"));
    assert!(advice.contains("From a teammate") && !advice.contains("deny"), "{advice}");

    let say = |home: &Sandbox, words: &str| {
        home.hook(home.payload("UserPromptSubmit", json!({"prompt": words})))
    };
    say(&asha, "Always use tabs, never use `black`");
    let learned = asha.run(&["memory", "list", "--unconfirmed", "--json"]).ok().json_lines();
    asha.run(&["memory", "confirm", id(&learned[0])]).ok();
    asha.sync();
    ben.sync();
    let briefing =
        ben.hook(ben.payload("SessionStart", json!({"session_id": "s2", "source": "startup"})));
    assert!(
        briefing.contains("A teammate told") && !briefing.contains("The user said"),
        "{briefing}"
    );
    assert!(say(&ben, "From now on always use `black`").contains("Learned"));
    ben.sync();
    asha.sync();
    assert!(asha.hook(asha.before(2, "black .")).contains("\"deny\""));

    ben.run(&["memory", "confirm", &rule]).ok();
    assert!(ben.hook(ben.before(2, "npm install")).contains("\"deny\""));
    asha.alone(&["memory", "update", &rule, "Never run `cargo test` here"]).ok();
    asha.sync();
    ben.sync();
    assert!(!ben.hook(ben.before(3, "cargo test")).contains("deny"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn edits_supersession_and_forgetting_reach_everyone() {
    let cluster = founded("");
    let homes = ["asha", "ben", "chen"].map(|name| member(&cluster, name));
    let [asha, ben, chen] = &homes;
    let settle = || homes.iter().chain(&homes).for_each(|home| drop(home.sync()));
    let [port, old, new] = ["Staging is on port 80", "Use yarn", "Use pnpm"].map(|it| asha.jot(it));
    settle();
    asha.alone(&["memory", "update", &port, "Staging listens behind walrus"]).ok();
    ben.alone(&["memory", "update", &port, "Staging listens behind ocelot"]).ok();
    chen.alone(&["memory", "supersede", &old, &new]).ok();
    settle();
    for home in &homes {
        assert_eq!(home.current_texts(), ["Staging listens behind walrus", "Use pnpm"]);
        let shown = home.run(&["memory", "get", &port]).ok().stdout;
        assert!(shown.contains("walrus") && shown.contains("ocelot"), "{shown}");
        assert!(home.run(&["memory", "recall", "ocelot"]).ok().stdout.contains(&port));
    }

    ben.alone(&["memory", "forget", &port]).ok();
    chen.alone(&["memory", "update", &port, "Staging listens behind walrus again"]).ok();
    settle();
    for home in &homes {
        assert_eq!(home.current_texts(), ["Use pnpm"]);
        for file in std::fs::read_dir(home.sakshi_home()).unwrap().flatten() {
            let bytes = std::fs::read(file.path()).unwrap_or_default();
            assert!(!String::from_utf8_lossy(&bytes).contains("walrus"), "{file:?}");
        }
        assert!(home.sync().as_object().unwrap().values().all(|it| it == 0 || it == false));
    }

    chen.run(&["team", "leave"]).ok();
    asha.run(&["team", "share", "--stop"]).ok();
    for home in &homes {
        home.run(&["memory", "remember", &format!("Later, in {:?}", home.home())]).ok();
    }
    asha.sync();
    ben.sync();
    assert_eq!(chen.run(&["team", "sync"]).code, Some(1));
    assert_eq!((count(&cluster, "memories"), chen.current_texts().len()), (4, 2));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_row_that_commits_out_of_order_is_not_missed_and_holds_up_no_other() {
    let cluster = founded("");
    let (asha, ben) = (member(&cluster, "asha"), member(&cluster, "ben"));
    asha.jot("First");
    asha.sync();
    ben.sync();
    // More than a page, so that the cursor is also kept in the middle of them.
    let mut slow = cluster.console("team").unwrap();
    slow.send(
        "BEGIN; INSERT INTO sakshi.memories (id, project, body) SELECT 'slow' || n, project,
        replace(body, 'First', 'Slow ' || n) FROM sakshi.memories, generate_series(1, 450) AS n",
    )
    .unwrap();
    asha.jot("Quick");
    asha.sync();
    ben.sync();
    assert_eq!(ben.current_texts(), ["First", "Quick"]);

    slow.send("COMMIT").unwrap();
    let earlier =
        "memories WHERE changed < (SELECT changed FROM sakshi.memories WHERE body ~ 'Quick')";
    assert_eq!(count(&cluster, earlier), 451);
    assert_eq!(ben.sync()["memories_received"], 450);
    assert_eq!(ben.sync()["memories_received"], 0);
    assert_eq!(member(&cluster, "late").current_texts(), ben.current_texts());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn whatever_the_database_holds_is_only_text() {
    let cluster = founded("");
    let asha = member(&cluster, "asha");
    asha.jot("Plain");
    asha.pose("Plain?", &[]);
    asha.sync();
    cluster
        .sql(
            r#"INSERT INTO sakshi.memories (id, project, body) SELECT new.id, project, new.body FROM sakshi.memories AS old,
            LATERAL (VALUES ('junk', '{'), ('empty', '{}'), (E'bad\x1b', old.body), ('deep', repeat('[', 99999)),
                ('long', replace(old.body, 'Plain', repeat('x ', 99999))),
                ('loud', replace(old.body, 'Plain', '\u001b[2J API_KEY=sk1x9Qz7Lm2Pw8 loud')),
                ('rule', '{"confirmed":true,"global":true,' || substr(old.body, 2))) AS new (id, body);
            UPDATE sakshi.asks SET asker = E'\x1b[2J', body = replace(body, 'Plain?', '\u001b[2JLoud?');
            INSERT INTO sakshi.asks (id, project, key, asker, asked, askers, body) SELECT new.id, project, key, asker, asked,
                askers, new.body FROM sakshi.asks AS old,
                LATERAL (VALUES ('junk', '7'), ('star', replace(old.body, '"recommended":0', '"recommended":9'))) AS new (id, body);
            INSERT INTO sakshi.runs VALUES ('m', 'k', 'n', now(), 'junk')"#,
        )
        .unwrap();
    let ben = newcomer(&cluster.url());
    let shared = ben.run(&["team", "share", "--json"]).ok().json_lines();
    assert_eq!(shared[0]["sync"]["unreadable"], 5);
    let listed = ben.run(&["memory", "list", "--json"]).ok().json_lines();
    assert!(
        listed.len() == 3
            && listed.iter().all(|it| it["confirmed"] == false && it["global"].is_null())
    );
    assert_eq!(ben.waiting_asks().len(), 1);
    let shown = [&["memory", "get", "loud"][..], &["inbox"], &["runs"]]
        .map(|it| ben.run(it).ok().stdout)
        .concat();
    assert!(
        shown.contains("Loud?") && !shown.contains(['\x1b']) && !shown.contains("sk1x9"),
        "{shown}"
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn what_is_made_private_forgotten_or_deleted_leaves_the_team() {
    let cluster = founded("");
    let (asha, ben) = (member(&cluster, "asha"), member(&cluster, "ben"));
    let prompt = |run: &str, text: &str| {
        let event = json!({"kind": "prompt", "run": run, "project": asha.project(), "text": text});
        asha.feed(&["observe", "--json"], event.to_string()).ok().json_lines().remove(0)
    };
    let taught = prompt("first", "From now on, never run `make zebra`.");
    prompt("second", "Feed the quokka");
    asha.jot("The walrus has the key");
    let words_there = || {
        drop([asha.sync(), ben.sync()]);
        let dump = output(&mut cluster.client("pg_dump").unwrap()).unwrap();
        ["zebra", "quokka", "walrus"].map(|word| dump.contains(word))
    };
    assert_eq!(words_there(), [true; 3]);

    asha.alone(&["memory", "forget", taught["learned"][0].as_str().unwrap()]).ok();
    asha.alone(&["runs", "delete", "second"]).ok();
    asha.alone(&["memory", "remember", "The walrus has the key", "--visibility", "0"]).ok();
    assert_eq!(words_there(), [false; 3]);
    assert_eq!([asha.current_texts().len(), ben.current_texts().len()], [1, 0]);
    super::eventually_idle(&[&asha, &ben]);
}
