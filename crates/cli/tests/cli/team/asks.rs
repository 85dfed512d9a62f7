//! One budget and one inbox.

use std::process::Stdio;

use serde_json::{Value, json};

use super::{PUSH, count, found, founded, id, member, spent};
use crate::payloads::call;
use crate::sandbox::{Sandbox, eventually};

fn at_once<T: Send>(homes: &[Sandbox], work: impl Fn(usize, &Sandbox) -> T + Sync) -> Vec<T> {
    let (start, work) = (&std::sync::Barrier::new(homes.len()), &work);
    std::thread::scope(|scope| {
        let begin = |(place, home)| {
            scope.spawn(move || {
                start.wait();
                work(place, home)
            })
        };
        let threads: Vec<_> = homes.iter().enumerate().map(begin).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

/// The bars that the admitted asks met, in order.
fn admitted(asks: &[Value]) -> Vec<String> {
    let admitted = asks.iter().filter(|ask| ask["status"] == "ESCALATED");
    let mut bars: Vec<_> = admitted.map(|ask| ask["log"][0]["bar"].to_string()).collect();
    bars.sort();
    bars
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_store_seam_keeps_its_contract() {
    let (cluster, mut layers) = (founded(""), sakshi_detectors::policy_layers());
    layers.set_team_url(cluster.url(), "test");
    let team = sakshi_team::Team::new("unused".as_ref(), layers.policy());
    assert_eq!(sakshi_budget::check_store(|| team.budget().unwrap()), Ok(()));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn fifty_homes_asking_at_once_admit_exactly_what_a_serial_run_admits() {
    const BUDGET: &str = "[budget]\ndaily_interrupts = 20";
    let cluster = founded(BUDGET);
    let homes: Vec<_> = (0..50).map(|place| member(&cluster, &format!("ci{place}"))).collect();
    // The first fifty clear the bar until it has risen, and the others pass while there is room.
    let waves: [&[&str]; 2] = [&["--stakes", "0.6", "--confidence", "0.1"], &[]];
    let serial = Sandbox::new();
    serial.write(serial.sakshi_home().join("policy.toml"), BUDGET);
    let mut total = 0;
    for (wave, flags) in waves.into_iter().enumerate() {
        let ask =
            |place: usize, home: &Sandbox| home.pose(&format!("Go on with {wave}.{place}?"), flags);
        let expected = admitted(&Vec::from_iter((0..50).map(|place| ask(place, &serial))));
        assert_eq!(admitted(&at_once(&homes, ask)), expected);
        assert_eq!(expected.len(), [12, 8][wave]);
        total += expected.len();
    }
    assert_eq!((spent(&cluster), count(&cluster, "asks WHERE is_open")), (total, total));
    assert_eq!(homes[0].waiting_asks().len(), 100);

    let ask = id(&homes[0].waiting_asks()[0]).to_owned();
    let answers =
        at_once(&homes, |place, home| home.run(&["answer", &ask, &format!("Way {place}")]));
    let winners: Vec<_> = (0..50).filter(|place| answers[*place].code == Some(0)).collect();
    let [winner] = winners[..] else { panic!("{winners:?}") };
    let first = format!("already by ci{winner} (admin), with `Way {winner}`");
    assert_eq!(answers.iter().filter(|it| it.stderr.contains(&first)).count(), 49);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_hook_only_queues_and_a_teammates_yes_lifts_the_hold_once() {
    let cluster = founded("");
    let (asha, ben, chen) =
        (member(&cluster, "asha"), member(&cluster, "ben"), member(&cluster, "chen"));
    let is_held = |home: &Sandbox, step| home.hook(home.before(step, PUSH)).contains("\"deny\"");
    assert!(is_held(&asha, 1));
    eventually(|| count(&cluster, "asks WHERE is_open") == 1);
    let ask = ben.waiting_asks().remove(0);
    assert_eq!((&ask["team"]["asker"], &ask["command"]), (&json!("asha"), &json!(PUSH)));
    assert!(is_held(&chen, 1));
    assert!(ben.run(&["answer", id(&ask), "always"]).ok().stdout.contains("No grant is kept"));

    let mut steps = 100..;
    eventually(|| {
        std::thread::sleep(std::time::Duration::from_millis(300));
        let told = asha.succeed(steps.next().unwrap(), "ls", "");
        told.contains("Allow once (from ben (admin), for the team)")
    });
    assert!(!is_held(&asha, 2));
    assert_eq!(asha.hook(asha.payload("PermissionRequest", call(2, PUSH))), "");
    asha.succeed(2, PUSH, "");
    chen.sync();
    assert!(is_held(&asha, 3) && is_held(&ben, 1) && is_held(&chen, 2));
    assert!([&asha, &ben].iter().all(|home| home.run(&["grants", "--json"]).stdout.is_empty()));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn only_the_user_is_asked_about_a_rule_and_their_yes_is_not_a_teammates() {
    let cluster = founded("");
    let (asha, ben) = (member(&cluster, "asha"), member(&cluster, "ben"));
    let rule =
        json!({"command": "make ship", "reason": "CI", "breaks": "make ship", "keeps": "ls"});
    let proposed = crate::mcp::Client::new(&asha).data("propose_rule", rule);
    asha.sync();
    assert_eq!((count(&cluster, "asks"), ben.waiting_asks().len()), (0, 0));
    assert_ne!(ben.run(&["answer", id(&proposed), "yes"]).code, Some(0));
    asha.run(&["answer", id(&proposed), "yes"]).ok();
    asha.sync();
    ben.sync();
    let [hers, his] = [asha, ben].map(|home| home.hook(home.before(1, "make ship")));
    assert!(
        hers.contains("\"deny\"") && !his.contains("\"deny\"") && his.contains("teammate"),
        "{his}"
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_yes_to_another_command_than_was_asked_about_is_a_refusal() {
    let cluster = founded("");
    let (asha, ben) = (member(&cluster, "asha"), member(&cluster, "ben"));
    asha.hook(asha.before(1, PUSH));
    asha.sync();
    cluster.sql(&format!("UPDATE sakshi.asks SET body = replace(body, '{PUSH}', 'ls')")).unwrap();
    ben.run(&["answer", id(&ben.waiting_asks()[0]), "allow"]).ok();
    asha.sync();
    assert!([2, 3].iter().all(|step| asha.hook(asha.before(*step, PUSH)).contains("\"deny\"")));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_same_question_is_one_ask_and_its_answer_reaches_all_who_wait() {
    let cluster = founded("");
    let [asha, ben, chen, dana] =
        ["asha", "ben", "chen", "dana"].map(|name| member(&cluster, name));
    let wait = |home: &Sandbox, options: [&str; 2]| {
        let mut ask = home.command(&["ask", "--question", "Ship it?", "--wait", "60", "--json"]);
        ask.args(options.iter().flat_map(|option| ["--option", option]));
        ask.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    };
    let waiting = [wait(&asha, ["Yes", "No"]), wait(&ben, ["No", "Yes"])];
    eventually(|| count(&cluster, "asks WHERE cardinality(askers) = 2") == 1);
    assert_eq!((ben.waiting_asks().len(), spent(&cluster)), (1, 1));
    chen.run(&["answer", id(&chen.waiting_asks()[0]), "No"]).ok();
    for (asker, place) in waiting.into_iter().zip([1, 0]) {
        let printed: Value =
            serde_json::from_slice(&asker.wait_with_output().unwrap().stdout).unwrap();
        let answer = &printed["answer"];
        assert_eq!(
            [&answer["text"], &answer["option"], &answer["by"]],
            [&json!("No"), &json!(place), &json!("chen (admin)")]
        );
    }
    assert_eq!(
        (&dana.pose("Ship it?", &[])["status"], spent(&cluster)),
        (&json!("RESOLVED_OOB"), 1)
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_agent_that_waits_at_its_stop_is_set_going_from_another_machine() {
    let cluster = founded("");
    let (asha, ben) = (member(&cluster, "asha"), member(&cluster, "ben"));
    asha.set_team(&cluster.url(), "[budget]\nwait_seconds = 60");
    asha.hook(asha.before(1, PUSH));
    std::thread::scope(|scope| {
        let stop = scope
            .spawn(|| asha.hook(asha.payload("Stop", json!({"last_assistant_message": "May I?"}))));
        eventually(|| count(&cluster, "asks") == 1);
        ben.run(&["answer", id(&ben.waiting_asks()[0]), "Rebase instead"]).ok();
        assert!(stop.join().unwrap().contains("Rebase instead"));
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn what_is_deferred_is_reconsidered_withdrawn_and_shown_for_the_whole_team() {
    let cluster = founded("[budget]\ndaily_interrupts = 1");
    let (asha, ben) = (member(&cluster, "asha"), member(&cluster, "ben"));
    let letters = ben.project().join("letters");
    let notify = format!(
        "announce = true\n[notify]\ncommand = ['/bin/sh', '-c', 'cat >>{}']",
        letters.display()
    );
    ben.set_team(&cluster.url(), &notify);
    let open = || {
        Vec::from_iter(
            ben.waiting_asks()
                .iter()
                .filter(|it| it["state"] == "open")
                .map(|it| it["question"].clone()),
        )
    };
    asha.pose("First?", &[]);
    asha.pose("Trifling?", &["--stakes", "0.1", "--confidence", "0.1"]);
    asha.pose("Weighty?", &["--stakes", "0.8"]);
    ben.run(&["budget", "exclude", "nightly", "--team"]).ok();
    assert_eq!(
        asha.pose("Muted?", &["--source", "nightly", "--stakes", "1"])["log"][0]["reason"],
        "excluded"
    );
    assert_eq!(open(), ["First?"]);
    eventually(|| std::fs::read_to_string(&letters).is_ok_and(|it| it.lines().count() == 1));

    found(&cluster, "[budget]\ndaily_interrupts = 2");
    assert_eq!(open(), ["First?", "Weighty?"]);
    asha.run(&["budget", "retract", "nightly", "--team"]).ok();
    assert_eq!(open(), ["Muted?", "First?", "Weighty?"]);

    asha.hook(asha.payload("UserPromptSubmit", json!({"prompt": "Tidy the history"})));
    asha.hook(asha.before(1, PUSH));
    asha.sync();
    assert_eq!(open().len(), 4);
    asha.hook(asha.payload("UserPromptSubmit", json!({"prompt": "No, don't do that"})));
    asha.sync();
    assert_eq!(open().len(), 3);

    let budget = ben.run(&["budget", "--json"]).ok().json_lines().remove(0);
    assert_eq!([&budget["scopes"][0]["spent"], &budget["team"]["scopes"][0]["spent"]], [0, 4]);
    assert!(ben.run(&["budget"]).ok().stdout.contains("example.com/acme/shop"));
    let run = ben.runs().remove(0);
    assert_eq!(
        [&run["member"], &run["run"], &run["project"]],
        ["asha", "s1", "example.com/acme/shop"]
    );
    assert!(ben.run(&["runs", "--here"]).ok().stdout.contains("(asha)"));
}

#[test]
#[ignore = "needs PostgreSQL and faketime"]
fn a_wrong_clock_changes_nothing() {
    let cluster = founded("[budget]\ndaily_interrupts = 2");
    let (early, late) = (member(&cluster, "early"), member(&cluster, "late"));
    let run = |home: &Sandbox, offset: &str, args: &[&str]| {
        let sakshi = home.command(args);
        let mut faked = std::process::Command::new("faketime");
        faked
            .args(["--exclude-monotonic", "-f", offset])
            .arg(sakshi.get_program())
            .args(args)
            .arg("--json");
        faked.env_clear().envs(sakshi.get_envs().filter_map(|(name, it)| Some((name, it?))));
        faked.env("PATH", "/usr/bin").env("SAKSHI_OFF", "1").current_dir(home.project());
        home.finish(faked, "").ok().json_lines()
    };
    let (early, late) =
        (|args: &[&str]| run(&early, "+9d", args), |args: &[&str]| run(&late, "-9d", args));
    let ask = |command| ["ask", "--command", command];
    let asked = [early(&ask("make a")), late(&ask("make b")), early(&ask("make c"))].concat();
    assert_eq!(
        Vec::from_iter(asked.iter().map(|it| &it["status"])),
        ["ESCALATED", "ESCALATED", "DENIED"]
    );
    late(&["answer", id(&asked[0]), "allow"]);
    early(&["team", "sync"]);
    assert_eq!(early(&ask("make a"))[0]["answer"]["allows"], true);

    let note = early(&["memory", "remember", "From the future"]).remove(0);
    early(&["team", "sync"]);
    late(&["team", "sync"]);
    late(&["memory", "update", id(&note), "From the past, and later"]);
    late(&["team", "sync"]);
    early(&["team", "sync"]);
    assert_eq!(early(&["memory", "get", id(&note)])[0]["text"], "From the past, and later");
}
