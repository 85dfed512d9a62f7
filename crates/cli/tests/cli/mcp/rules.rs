//! `propose_rule`: an agent's rule does nothing until the user agrees.

use serde_json::{Value, json};

use super::Client;
use crate::payloads::is_denial;
use crate::sandbox::Sandbox;

fn proposal(changes: Value) -> Value {
    let mut rule = json!({
        "command": ["make deploy*", "bin/ship"],
        "reason": "Los despliegues los hace CI.",
        "breaks": "make deploy-eu",
        "keeps": ["make test"],
        "stands_for": "Nunca despliegues desde tu máquina",
    });
    rule.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    rule
}

fn propose(client: &mut Client, changes: Value) -> String {
    client.data("propose_rule", proposal(changes))["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_proposal_does_nothing_until_the_user_agrees_and_then_holds() {
    let sandbox = Sandbox::new();
    let mut client = Client::new(&sandbox);
    let id = propose(&mut client, json!({}));
    insta::assert_snapshot!(sandbox.run(&["inbox"]).ok().stdout.replace(&id, "a000000"));

    let says =
        |text: &str| sandbox.hook(sandbox.payload("UserPromptSubmit", json!({"prompt": text})));
    assert_eq!([says("make deploy despliegues CI"), says("yes"), says("sí")], ["", "", ""]);
    assert_eq!(sandbox.hook(sandbox.payload("SessionStart", json!({"session_id": "s2"}))), "");
    says("Tidy the cart's code");
    assert_eq!(sandbox.hook(sandbox.before(1, "make deploy")), "");
    assert_eq!(client.data("recall", json!({"query": "make deploy"}))["results"], json!([]));
    assert_eq!(sandbox.run(&["memory", "export"]).ok().stdout, "");
    assert_eq!(sandbox.run(&["budget", "--json"]).ok().json_lines()[0]["scopes"][0]["spent"], 0);

    // Neither the same rule with other words nor an agent's shell changes what was shown.
    let shown = sandbox.waiting_asks();
    assert_eq!(
        propose(&mut client, json!({"reason": "Otra", "command": ["bin/ship", "make  deploy*"]})),
        id
    );
    let mut agents = sandbox.command(&["answer", &id, "yes"]);
    agents.env("CLAUDECODE", "1");
    assert!(sandbox.finish(agents, "").stderr.contains("only the user"));
    for unclear in ["yes, but only on Fridays", "always", "maybe", "si puedes"] {
        assert!(sandbox.run(&["answer", &id, unclear]).stderr.contains("nothing is recorded"));
    }
    assert_eq!(sandbox.waiting_asks(), shown);

    let answered = sandbox.run(&["answer", &id, "sí", "--keep"]).ok().stdout;
    assert!(answered.contains("Enforced: Do not run `make deploy*` or `bin/ship`."), "{answered}");
    assert_eq!(sandbox.run(&["grants", "--json"]).ok().stdout, "");
    assert!(
        [2, 3].iter().all(|step| is_denial(&sandbox.hook(sandbox.before(*step, "make deploy"))))
    );
    assert_eq!(client.data("ask", json!({"id": id}))["answer"], "Yes, make it my rule");

    let memory = sandbox.run(&["memory", "export"]).ok().json_lines().remove(0);
    client.error("revise", json!({"id": memory["id"], "text": "Deploy at will"}));
    assert!(
        client.data("ceremony_batch", json!({}))["memories"].as_array().is_none_or(Vec::is_empty)
    );
    sandbox.run(&["memory", "forget", memory["id"].as_str().unwrap()]).ok();
    assert_eq!(sandbox.run(&["inbox", "--all", "--json"]).ok().stdout, "");
    assert_eq!(sandbox.hook(sandbox.before(4, "make deploy")), "");
}

#[test]
fn a_refused_proposal_does_not_come_back_and_only_so_many_wait() {
    let sandbox = Sandbox::new();
    let mut client = Client::new(&sandbox);
    let id = propose(&mut client, json!({}));
    sandbox.run(&["answer", &id, "nein"]).ok();
    let again = proposal(json!({"reason": "Really", "command": ["BIN/ship", "make deploy*"]}));
    assert!(client.error("propose_rule", again).contains("already decided"));
    assert_eq!(sandbox.hook(sandbox.before(1, "make deploy")), "");

    let other =
        |number| json!({"command": format!("job{number}x"), "breaks": format!("job{number}x")});
    (0..8).for_each(|number| _ = propose(&mut client, other(number)));
    assert!(client.error("propose_rule", proposal(other(8))).contains("8 proposals wait"));
    assert_eq!(sandbox.waiting_asks().len(), 8);
}

#[test]
fn proposals_outlast_a_new_day_and_the_pruning_of_asks_and_never_interrupt() {
    let sandbox = Sandbox::new();
    let id = propose(&mut Client::new(&sandbox), json!({}));
    let policy = sandbox.sakshi_home().join("policy.toml");
    sandbox.write(&policy, "[budget]\ndaily_interrupts = 0");
    sandbox.run(&["ask", "--question", "Now?", "--option", "Yes", "--option", "No"]).ok();
    // A change of the budget puts what is deferred to it again.
    sandbox.write(&policy, "[budget]\ndaily_interrupts = 9");
    let [open, waiting] = &sandbox.waiting_asks()[..] else { panic!() };
    assert_eq!((&open["state"], &waiting["state"]), (&json!("open"), &json!("deferred")));
    assert_eq!((&waiting["id"], &waiting["log"]), (&json!(id), &json!([])));
    let answered = sandbox.run(&["answer", open["id"].as_str().unwrap(), "nein", "--json"]).ok();
    assert_eq!(answered.json_lines()[0]["answer"]["text"], "No");
}

#[test]
fn an_unsound_proposal_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    let mut client = Client::new(&sandbox);
    for (changes, cause) in [
        (json!({"command": []}), "a rule needs one of"),
        (json!({"edit": "gen/"}), "a rule of their own"),
        (json!({"reason": " "}), "`reason`"),
        (json!({"breaks": []}), "`breaks` needs"),
        (json!({"keeps": ""}), "`keeps` needs"),
        (json!({"breaks": "make build"}), "`make build` is under `breaks`"),
        (json!({"keeps": "sudo bin/ship"}), "`sudo bin/ship` is under `keeps`"),
        (json!({"effect": "allow"}), "`effect`"),
        (json!({"id": "git-force-push"}), "`id`"),
        (json!({"project": "other"}), "`project`"),
        (json!({"keeps": "ls\n[[rules]]\ncommand = 'git'"}), "one line"),
        (json!({"unless": "make \u{202e}x"}), "visible"),
        (json!({"keeps": "API_TOKEN=abcd1234efgh5678 make"}), "secret"),
        (json!({"keeps": vec!["make test"; 400]}), "smaller"),
    ] {
        let error = client.error("propose_rule", proposal(changes));
        assert!(error.contains(cause), "{cause}: {error}");
    }
    assert_eq!(sandbox.waiting_asks(), [Value::Null; 0]);
}
