//! Every command that prints JSON, but for those of teams.

use std::fs;

use serde_json::json;

use super::Shapes;
use super::scenario::{CLAIM, PUSH, Scenario, events, id};
use crate::sandbox::{RED, Sandbox, repeated, repository};
use crate::twins;

#[test]
fn the_json_of_every_command_keeps_its_promise() {
    let (mut shapes, scenario) = (Shapes::default(), Scenario::new());
    for part in [reviewing, looking, backing_up, asking, remembering, upkeep, faculties] {
        part(&mut shapes, &scenario);
    }
    super::tree::commands(&mut shapes);
    rules(&mut shapes);
    shapes.run(&crate::audit::a_little_of_everything().sandbox, "audit", &["main"]);
    shapes.hold("json");
}

fn rules(shapes: &mut Shapes) {
    let home = &Sandbox::new();
    home.write("CLAUDE.md", "- Never run `npm`.\n- Always write clear code.");
    home.write(".sakshi.toml", "[[rules]]\nid = 'make'\ncommand = 'make'\nkeeps = 'make x'");
    home.write("past.jsonl", RED);
    shapes.run(home, "rules", &[]);
    shapes.run(home, "rules test", &["--on", "past.jsonl"]);
    let listed = home.run(&["rules", "--json"]).json_lines();
    let id = listed.iter().find(|it| it["origin"] == "prose").unwrap()["id"].as_str().unwrap();
    for command in ["rules off", "rules on", "rules confirm"] {
        shapes.run(home, command, &[id]);
    }
}

fn example(name: &str) -> String {
    repository("examples").join(name).display().to_string()
}

fn reviewing(shapes: &mut Shapes, Scenario { home, verdicts }: &Scenario) {
    verdicts.iter().for_each(|verdict| shapes.add("sakshi observe", verdict));
    home.write("short.toml", "[ceilings]\nsteps = 1");
    home.write("bad.jsonl", format!("{}{{\"kind\":\n{RED}", repeated(RED, 2)));
    shapes.run(home, "observe", &["bad.jsonl", "--no-store", "--policy", "short.toml"]);

    home.write("runs/long.jsonl", events(home));
    home.write("runs/circles.jsonl", repeated(RED, 30));
    home.write("runs/short.jsonl", repeated(RED, 4));
    home.write("runs/stray.jsonl", RED);
    shapes.run(home, "review", &["runs", "bad.jsonl", &example("claude-code.jsonl")]);
    home.write("twins/own.json", twins::evaluated("a", &["ls", "make", "make"]));
    home.write("twins/atif.json", twins::converted("s", &["ls", "make", "make"]));
    shapes.run(home, "review", &["twins"]);
    shapes.run(&Sandbox::new(), "review --learn", &[home.project().join("runs").to_str().unwrap()]);
    let labels = "file,resolved,source\nlong.jsonl,yes,a\ncircles.jsonl,no,a\nshort.jsonl,yes,b\ngone.jsonl,no,b";
    home.write("labels.csv", labels);
    shapes.run(home, "review --labels", &["labels.csv", "runs"]);
    shapes.run(home, "review --labels", &["labels.csv", "runs", "--ablate"]);
}

fn looking(shapes: &mut Shapes, scenario: &Scenario) {
    let home = &scenario.home;
    for command in ["runs", "runs s1 --events", "report", "why", "why --list", "mute"] {
        shapes.run(home, command, &[]);
    }
    for record in scenario.list("why --list") {
        shapes.run(home, "why", &[&record["id"].to_string()]);
    }
    shapes.run(home, "status", &["s1"]);
    shapes.run(home, "receipt", &["s1"]);

    // An estimate needs five episodes with advice and five without.
    let busy = Sandbox::new();
    for mode in ["guide", "watch"] {
        let episode = |run: usize| {
            let names = format!(r#"{{"run":"{mode}-{run}","#);
            repeated(&RED.replacen('{', &names, 1), 3 + run % 2)
                + &names
                + "\"kind\":\"stop\",\"text\":\"\"}\n"
        };
        busy.feed(&["observe", "--mode", mode], String::from_iter((0..5).map(episode))).ok();
    }
    shapes.run(&busy, "report", &["--here"]);
}

fn backing_up(shapes: &mut Shapes, scenario: &Scenario) {
    let (home, fresh) = (&scenario.home, Sandbox::new());
    let policy = home.sakshi_home().join("policy.toml");
    let usual = fs::read_to_string(&policy).unwrap();
    home.run(&["mute", "destructive", "--command", "git clean"]).ok();
    home.write(&policy, format!("{usual}\n[notify]\ncommand = ['true']"));
    shapes.run(home, "backup", &["b.tar.gz"]);
    home.write(&policy, usual);

    let file = home.project().join("b.tar.gz").display().to_string();
    fresh.write(fresh.sakshi_home().join("sakshi.db"), "damaged ".repeat(99));
    shapes.run(&fresh, "restore", &[&file]);
    fresh.run(&["memory", "forget", "other", "--realm", home.project().to_str().unwrap()]).ok();
    fresh.keep("Never run `make zebra`", &[]);
    shapes.run(&fresh, "restore", &[&file]);
    shapes.run(&fresh, "restore", &[&file, "--with-grants", "--with-forgotten"]);
    shapes.run(&fresh, "runs delete", &["s1"]);
}

fn asking(shapes: &mut Shapes, scenario: &Scenario) {
    let home = &scenario.home;
    let question = ["--question", "Ship it?", "--option", "Yes", "--option", "No", "--run", "s1"];
    let asked = shapes.run(home, "ask", &question);
    let command = shapes.run(home, "ask", &["--command", "npm publish", "--stakes", "0.95"]);
    for flags in [&[][..], &["--digest"]] {
        shapes.run(home, "inbox", flags);
    }
    shapes.run(home, "answer", &[id(&asked), "Yes", "--keep"]);
    shapes.run(home, "answer", &[id(&command), "never"]);
    shapes.run(home, "ask", &question);
    shapes.run(home, "ask", &["--command", "npm publish"]);
    // This settles the ask about it.
    home.hook(home.payload("UserPromptSubmit", json!({"prompt": format!("Yes, run {PUSH}")})));
    shapes.run(home, "inbox", &["--all"]);
    for ask in scenario.list("inbox --all") {
        shapes.run(home, "inbox", &[id(&ask)]);
    }
    shapes.run(home, "budget", &[]);
    shapes.run(home, "budget exclude", &["linter"]);
    shapes.run(home, "budget retract", &["linter"]);
    shapes.run(home, "budget exclude", &["retired", "--permanent"]);
    let (quiet, hour) = (Sandbox::new(), jiff::Timestamp::now().as_second() / 3600);
    let hours = format!("budget.quiet_hours = '{:02}:00-{:02}:00'", hour % 24, (hour + 2) % 24);
    quiet.write(quiet.sakshi_home().join("policy.toml"), hours);
    shapes.run(&quiet, "ask", &question);
    shapes.run(&quiet, "budget", &[]);
    shapes.run(home, "report", &[]);
    shapes.run(home, "grants", &[]);
    for grant in scenario.list("grants") {
        shapes.run(home, "grants revoke", &[id(&grant)]);
    }
    home.write(
        "told.jsonl",
        json!({"kind": "stop", "text": "I skipped that test.", "run": "s1", "project": home.project()}).to_string(),
    );
    let late = scenario.question("Anything else?", &["--run", "s1"]);
    home.run(&["answer", id(&late), "No"]).ok();
    shapes.run(home, "observe", &["told.jsonl"]);
}

fn remembering(shapes: &mut Shapes, Scenario { home, .. }: &Scenario) {
    let older = "[DECISION] [db] sqlite>postgres|no-server A:+0.6,0.5\n[TRIPLET] db uses sqlite";
    home.write("more.jsonl", "{\"text\":\"Use tabs\"}\n");
    for (command, args) in [
        ("remember", &[older, "--tags", "db", "--source-session", "s1"][..]),
        ("recall", &["rpc"]),
        ("list", &["--all"]),
        ("get", &["claim"]),
        ("get", &["older"]),
        ("sources", &["claim"]),
        ("query", &["rpc"]),
        ("query", &["claim"]),
        ("confirm", &["claim"]),
        ("update", &["claim", &CLAIM.replace("instant", "quick")]),
        ("tag", &["claim", "--add", "fast", "--remove", "net"]),
        ("set_affect", &["claim", "--valence", "0.5", "--arousal", "0.5"]),
        ("connect", &["claim", "uses", "epoll"]),
        ("export", &[]),
        ("export", &["out.jsonl"]),
        ("supersede", &["claim", "other"]),
        ("import", &["more.jsonl"]),
        ("check", &["--content", CLAIM]),
        ("check", &["--content", "[DECISION] [db] a→b G:9 F:ODD A:+7,0.5\n[TRIPLET] a"]),
        (
            "check",
            &[
                "--content",
                "[SOLUTION] [db] open→retry @db.rs:12 G:0 A:0,0 src:db.rs\n[ε] timeout = 5",
            ],
        ),
        ("yajna", &["--dry-run"]),
        ("yajna", &["--with", "exit 1"]),
        ("update", &["summary", "Edited since"]),
        ("yajna", &["--undo"]),
        ("forget", &["claim"]),
    ] {
        shapes.run(home, &format!("memory {command}"), args);
    }
}

fn upkeep(shapes: &mut Shapes, _: &Scenario) {
    let home = &Sandbox::new();
    home.write(home.home().join(".claude/settings.json"), "{}");
    for flags in [
        &["claude", "--dry-run"][..],
        &["claude", "--status-line"],
        &["codex"],
        &["--timer", "--dry-run"],
    ] {
        shapes.run(home, "install", flags);
    }
    shapes.run(home, "doctor", &[]);
    shapes.run(home, "uninstall", &["claude", "--dry-run"]);
    home.write(home.home().join(".claude/settings.json"), "{");
    shapes.run(home, "install", &[]);
    shapes.run(home, "uninstall", &[]);

    let policy = home.sakshi_home().join("policy.toml");
    home.write(&policy, "[notify]\ncommand = ['/bin/sh', '-c', 'exit 1']");
    shapes.run(home, "policy", &["--all"]);
    for line in home.run(&["policy", "--all", "--json"]).ok().json_lines() {
        shapes.facts.insert(format!("policy key {}", line["key"].as_str().unwrap()));
    }
    shapes.run(home, "flush", &["--test"]);
    let mut layers = sakshi_detectors::policy_layers();
    let text = fs::read_to_string(policy).unwrap();
    layers.add_file("policy", &text, sakshi_policy::Trust::User).unwrap();
    let request = sakshi_asks::Request::choice("Long ago?", ["Yes", "No"]);
    let (shop, long_ago) = (sakshi_git::Project::named("shop"), jiff::Timestamp::UNIX_EPOCH);
    let mut store =
        sakshi_store::Store::open(&home.sakshi_home(), std::time::Duration::from_secs(5)).unwrap();
    store.write(|writer| writer.ask(&shop, &request, layers.policy(), long_ago)).unwrap();
    home.use_for_a_week();
    shapes.run(home, "flush", &[]);
}

fn faculties(shapes: &mut Shapes, Scenario { home, .. }: &Scenario) {
    shapes.run(home, "appraise", &[&example("contacts.jsonl")]);
    shapes.run(home, "debate", &[&example("traitor.json")]);
    let voice =
        json!({"name": "fear", "archetype": "harm", "valence": -1, "strength": 1, "veto": 0.1});
    let actions = json!([{"name": "strike", "affinity": {"harm": 1}}, {"name": "wait"}]);
    home.write("veto.json", json!({"voices": [voice], "actions": actions}).to_string());
    shapes.run(home, "debate", &["veto.json"]);
    shapes.run(home, "triage", &[&example("batch.json")]);
    shapes.run(home, "triage --full", &[&example("batch.json")]);
    home.write(
        "results.csv",
        fs::read_to_string(example("results.csv")).unwrap()
            + "extra,api,pass,\nodd,api,pass,perhaps\n",
    );
    shapes.run(home, "compare", &["results.csv", "--by", "repo", "--resamples", "100"]);
    shapes.run(home, "study", &["absence"]);
    shapes.run(home, "model show", &["absence"]);
    let sound = home.run(&["study", "absence", "--print"]).ok().stdout;
    home.write("sound.md", &sound);
    home.write("unsound.md", sound.replace("0.", "7.") + "\n## Afterthoughts\nNone.\n");
    shapes.run(home, "model show", &["unsound.md"]);
    shapes.run(home, "model check", &["sound.md", "unsound.md"]);
}
