//! `sakshi memory`, but for import and export.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::shared_data::shared;

const GOTCHA: &str = "[GOTCHA] [db] long-transaction→lock-wait G:1 A:-0.4,0.6 F:CORE <=@run-1\n\
    [ε] SET lock_timeout = '5s'\n[TRIPLET] migration needs lock_timeout";

impl Sandbox {
    /// What a `memory` subcommand answers in JSON.
    #[track_caller]
    pub(crate) fn memory(&self, args: &[&str]) -> Value {
        self.run(&[&["memory"], args, &["--json"]].concat()).ok().json_lines().remove(0)
    }

    #[track_caller]
    pub(crate) fn keep(&self, text: &str, flags: &[&str]) -> String {
        let stored = self.memory(&[&["remember", "--content", text], flags].concat());
        stored["id"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub(crate) fn recalled(&self, query: &str, flags: &[&str]) -> Vec<String> {
        let found = self.memory(&[&["recall", "--query", query], flags].concat());
        let hits = found["results"].as_array().unwrap().iter();
        hits.map(|hit| hit["id"].as_str().unwrap().to_owned()).collect()
    }

    fn said(&self, args: &[&str]) -> String {
        self.run(&[&["memory"], args].concat()).ok().stdout
    }
}

#[test]
fn a_conversion_by_hand_keeps_the_id_the_tags_and_the_old_wording() {
    let sandbox = Sandbox::new();
    let old = "- The migration hangs for ages whenever somebody leaves psql open.";
    let id = &sandbox.keep(old, &["--tags", "db, ops", "--source_session", "s1"]);

    assert_eq!(
        sandbox.said(&["update", "--id", id, "--content", GOTCHA]),
        format!("Updated → #{id}\n")
    );
    let set = sandbox.said(&["set_affect", "--id", id, "--valence", "-0.3", "--arousal", ".5"]);
    assert_eq!(set, format!("Set affect on #{id} (v=-0.300000 a=0.500000)\n"));
    assert_eq!(sandbox.said(&["tag", "--id", id, "--add", "ε-processed,ssl-v0.4"]), "OK\n");
    assert_eq!(sandbox.memory(&["tag", id, "--remove", "ops,no"]), json!({"id": id, "tag": "no"}));

    let got = sandbox.memory(&["get", &format!("#{id}")]);
    assert_eq!(
        [&got["content"], &got["type"], &got["history"][0]["text"]],
        [GOTCHA, "gotcha", old]
    );
    assert_eq!(got["tags"], json!(["db", "ε-processed", "ssl-v0.4"]));
    assert_eq!(sandbox.said(&["get", id]), format!("{GOTCHA}\n"));
    assert_eq!(sandbox.recalled("psql hangs", &["--tag", "ε-processed"]), [&**id]);
    assert!(sandbox.recalled("psql hangs", &["--tag", "ops"]).is_empty());
    assert_eq!(sandbox.memory(&["list", "--version", "v0.4"])["id"], **id);
    assert_eq!(sandbox.said(&["list", "--version", "v0.1", "--json"]), "");
}

#[test]
fn edges_are_found_from_either_end_and_filtered_by_predicate() {
    let sandbox = Sandbox::new();
    let id = &sandbox.keep(GOTCHA, &[]);
    let connect = ["connect", "--subject", "migration", "--predicate", "runs_in", "--object", "ci"];
    assert_eq!(sandbox.said(&connect), "migration --[runs_in]--> ci\n");
    sandbox.said(&["connect", id, "abstracted_from", "run-2"]);

    assert_eq!(
        sandbox.said(&["query_graph", "--subject", "migration", "--object", "lock-wait"]),
        "  migration → needs → lock_timeout\n  long-transaction → causes → lock-wait\n  \
         migration → runs_in → ci\n"
    );
    let sources = sandbox.memory(&["query", "--subject", id, "--predicate", "abstracted_from"]);
    let edge = |object| json!({"subject": id, "predicate": "abstracted_from", "object": object});
    assert_eq!(sources, json!({"triplets": [edge("run-2"), edge("run-1")]}));
}

#[test]
fn what_cannot_be_done_fails_and_says_why() {
    let sandbox = Sandbox::new();
    let id = &sandbox.keep("Use pnpm", &[]);
    for (args, cause) in [
        (&["get", "nope"][..], "no memory `nope`"),
        (&["update", "nope", "text"], "no memory `nope`"),
        (&["tag", "nope", "--add", "a"], "no memory `nope`"),
        (&["set-affect", "nope", "--valence", "0", "--arousal", "0"], "no memory `nope`"),
        (&["forget", "--id", "nope"], "no memory `nope`"),
        (&["supersede", id, "nope"], "no memory `nope`"),
        (&["supersede", id, id], "supersede itself"),
        (&["set_affect", id, "--valence", "-2", "--arousal", "0"], "from -1 to 1"),
        (&["set_affect", id, "--valence", "0", "--arousal", "NaN"], "from 0 to 1"),
        (&["remember", " "], "needs some text"),
        (&["remember", "--glboal"], "no flag `--glboal`"),
        (&["connect", "a", "", "b"], "needs a subject, a predicate"),
        (&["query", "--predicate", "uses"], "required"),
    ] {
        let ran = sandbox.run(&[&["memory"], args].concat());
        assert!(
            ran.code != Some(0) && ran.stdout.is_empty() && ran.stderr.contains(cause),
            "{args:?}: {ran}"
        );
    }
}

#[test]
fn realms_and_namesakes_keep_their_memories_apart() {
    let sandbox = Sandbox::new();
    let here = sandbox.keep("The cache is redis", &[]);
    let global = sandbox.keep("Never clear a cache unasked", &["--visibility", "2"]);
    let shop = sandbox.keep("The cache is memcached", &["--realm", "project:shop"]);
    let namesake = sandbox.write("../other/project/file", "");
    let namesake = ["--realm", namesake.parent().unwrap().to_str().unwrap()];

    let sorted = |mut ids: Vec<String>| {
        ids.sort();
        ids
    };
    assert_eq!(sorted(sandbox.recalled("cache", &[])), sorted(vec![here.clone(), global.clone()]));
    assert_eq!(sandbox.recalled("cache", &namesake), [&*global]);
    assert_eq!(sandbox.recalled("redis", &["--realm", "../project"]), [&*here]);
    assert_eq!(sandbox.recalled("cache", &["--realm", "brahman"]), [&*global]);
    assert_eq!(sandbox.memory(&["get", &shop])["realm"], "project:shop");
    assert_eq!(sandbox.run(&[&["memory", "get", &here][..], &namesake].concat()).code, Some(1));
}

#[test]
fn any_query_is_taken_and_reading_makes_no_store() {
    let sandbox = Sandbox::new();
    let empty = sandbox.memory(&["recall", "anything"]);
    assert_eq!((&empty["status"], &empty["abstain"]), (&json!("empty"), &json!(true)));
    assert!(!sandbox.sakshi_home().exists());

    let id = sandbox.keep("Run \u{1b}[2J the linter\nfirst", &[]);
    for query in ["", "\"", "-", "a AND (b OR", "NEAR/2 * ^ : {x}", "'; DROP TABLE memories; --"] {
        assert!(sandbox.recalled(query, &[]).is_empty(), "{query}");
    }
    assert_eq!(sandbox.recalled("--linter \"", &["--strategy", "keyword"]), [id]);
    let huge = [b"linter \0\xff".to_vec(), b"\"(* ".repeat(1 << 18)].concat();
    let texts = sandbox.feed(&["memory", "recall", "-", "--text-only"], huge).ok().stdout;
    assert_eq!(texts, "Run \u{fffd}[2J the linter\nfirst\n");
}

#[test]
fn the_listings_read_well() {
    let sandbox = Sandbox::new();
    let memories = [
        ("run-1", "[FAILURE] [db] `ALTER TABLE orders`|waited-on-lock G:1 A:-0.5,0.6"),
        ("locks", GOTCHA),
        ("rule", "[PATTERN] [db] set-timeout→migrate→retry G:3 A:0.4,0.3 <=@locks,gone"),
    ];
    let lines =
        memories.map(|(id, text)| json!({"id": id, "text": text, "at": "2020-03-02"}).to_string());
    sandbox.feed(&["memory", "import"], lines.join("\n")).ok();
    let commands = [
        &["confirm", "locks"][..],
        &["supersede", "run-1", "--by", "locks"],
        &["list", "--all"],
        &["list", "--unconfirmed"],
        &["sources", "rule"],
        &["get", "locks", "--long"],
        &["recall", "long", "transactions"],
        &["recall", "retry", "flaky", "uploads"],
        &["recall", "sourdough"],
        &["forget", "locks"],
    ];
    let told = commands.map(|args| format!("$ {}\n{}", args.join(" "), sandbox.said(args)));
    insta::assert_snapshot!(told.join("\n"));
}

#[test]
fn check_points_at_each_fault_and_in_json_always_succeeds() {
    let sandbox = Sandbox::new();
    let faulty = "[DECISION] [数据] sqlite>postgres|embedded G:2 A:+3,0.5\n[ε] PRAGMA wal\n";
    insta::assert_snapshot!(sandbox.feed(&["memory", "check"], faulty));
    assert_eq!(sandbox.memory(&["check", "--content", faulty])["valid"], false);
    assert!(sandbox.feed(&["memory", "check", "-"], GOTCHA).ok().stdout.starts_with("Valid"));
}

#[test]
#[ignore = "needs the shared data"]
fn check_prints_the_keys_of_every_vector() {
    let vectors = std::fs::read_to_string(shared("vectors/ssl.jsonl")).unwrap();
    let sandbox = Sandbox::new();
    assert!(!vectors.is_empty());
    for vector in vectors.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let ran = sandbox.feed(&["memory", "check", "--json"], vector["text"].as_str().unwrap());
        let report = ran.ok().json_lines().remove(0);
        for (key, expected) in vector.as_object().unwrap().iter().filter(|(key, _)| *key != "why") {
            let same_number = expected.is_number() && expected.as_f64() == report[key].as_f64();
            assert!(same_number || report.get(key) == Some(expected), "{key} of {vector}");
        }
    }
}

#[cfg(not(feature = "embeddings"))]
#[test]
fn a_build_without_embeddings_says_how_to_get_them() {
    let ran = Sandbox::new().run(&["memory", "recall", "cars", "--embeddings"]);
    assert!(ran.code == Some(1) && ran.stderr.contains("--features embeddings"), "{ran}");
}

#[test]
fn a_memory_from_an_agents_shell_waits_to_be_confirmed() {
    for (variable, flags, is_confirmed) in [
        ("CLAUDECODE", &[][..], false),
        ("GEMINI_CLI", &["--author", "agent"], false),
        ("CLAUDE_CONFIG_DIR", &[], true),
    ] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&["memory", "remember", "Never run make"]);
        command.args(flags).env(variable, "1");
        let stored = sandbox.finish(command, "").ok();
        assert_eq!(stored.stderr.is_empty(), is_confirmed, "{stored}");
        let listed = sandbox.run(&["memory", "list", "--json"]).ok().json_lines();
        assert_eq!(listed[0]["confirmed"], is_confirmed, "{variable}");
    }
}
