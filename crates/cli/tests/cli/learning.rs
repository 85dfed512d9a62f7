//! What one run teaches the next, through the hooks and through `review --learn`.

use serde_json::{Value, json};

use crate::payloads::is_denial;
use crate::sandbox::Sandbox;
use crate::shared_data::with_runs;

const ORDER: &str = "use pnpm, never npm";

impl Sandbox {
    fn says(&self, text: &str, mut fields: Value) -> String {
        fields["prompt"] = text.into();
        self.hook(self.payload("UserPromptSubmit", fields))
    }

    fn briefing(&self, session: &str, folder: &str) -> String {
        let fields =
            json!({"session_id": session, "cwd": self.home().join(folder), "source": "startup"});
        self.hook(self.payload("SessionStart", fields))
    }

    fn lessons(&self) -> Vec<Value> {
        self.run(&["memory", "export"]).ok().json_lines()
    }
}

fn fixed(run: &str, module: &str) -> String {
    let tool = |input: &str, output: &str, code: i32| json!({"kind": "tool", "run": run, "tool": "shell", "input": input, "output": output, "exit_code": code});
    let error = format!("ModuleNotFoundError: No module named '{module}'");
    let steps = [
        tool("pytest", &error, 2),
        tool(&format!("pip install {module}"), "", 0),
        tool("pytest", "1 passed in 0.1s", 0),
    ];
    steps.map(|step| format!("{step}\n")).concat()
}

#[test]
fn a_correction_advises_then_holds_once_confirmed_and_is_gone_once_forgotten() {
    let sandbox = Sandbox::new();
    let announced: Value =
        serde_json::from_str(&sandbox.says(ORDER, json!({"session_id": "monday"}))).unwrap();
    let id = sandbox.lessons()[0]["id"].as_str().unwrap().to_owned();
    assert!(
        announced["systemMessage"]
            .as_str()
            .unwrap()
            .contains(&format!("sakshi memory forget {id}"))
    );

    let advised = sandbox.hook(sandbox.before(1, "npm install"));
    assert!(advised.contains("additionalContext") && advised.contains(ORDER), "{advised}");
    let why = sandbox.run(&["why"]).ok().stdout;
    assert!(why.contains(&format!("memory {id}")), "{why}");

    sandbox.run(&["memory", "confirm", &id]).ok();
    assert!(
        [2, 3]
            .iter()
            .all(|step| sandbox.hook(sandbox.before(*step, "npm ci")).contains("\"deny\""))
    );

    sandbox.run(&["memory", "forget", &id]).ok();
    assert_eq!(sandbox.hook(sandbox.before(4, "npm ci")), "");
    assert!(!sandbox.run(&["why", "--list", "--json"]).ok().stdout.contains(ORDER));
    assert_eq!(sandbox.says(ORDER, json!({"session_id": "friday"})), "");
}

#[test]
fn one_answer_in_the_inbox_makes_a_correction_a_rule_and_a_yes_to_the_agent_does_not() {
    let sandbox = Sandbox::new();
    let told = sandbox.says(ORDER, json!({}));
    assert!(told.contains("As a rule: Do not run `npm`; use `pnpm`."), "{told}");
    sandbox.says("yes", json!({}));
    assert!(!is_denial(&sandbox.hook(sandbox.before(1, "npm ci"))));

    let [ask] = &sandbox.waiting_asks()[..] else { panic!() };
    assert_eq!((&ask["state"], &ask["log"]), (&json!("deferred"), &json!([])));
    assert_eq!(ask["question"], "Make this a rule? Do not run `npm`; use `pnpm`.");
    sandbox.run(&["answer", ask["id"].as_str().unwrap(), "yes"]).ok();
    assert!([2, 3].iter().all(|step| is_denial(&sandbox.hook(sandbox.before(*step, "npm ci")))));
}

#[test]
fn the_offer_of_a_rule_goes_when_it_no_longer_shows_the_memory_as_it_is() {
    for change in [&["confirm"][..], &["forget"], &["update", "Never run `make`"]] {
        let sandbox = Sandbox::new();
        sandbox.says(ORDER, json!({}));
        let id = sandbox.lessons()[0]["id"].as_str().unwrap().to_owned();
        assert_eq!(sandbox.waiting_asks().len(), 1);
        sandbox.run(&[&["memory", change[0], &id], &change[1..]].concat()).ok();
        assert_eq!(sandbox.run(&["inbox", "--all", "--json"]).ok().stdout, "", "{change:?}");
    }
    let sandbox = Sandbox::new();
    sandbox.says(ORDER, json!({}));
    sandbox.says("From now on use npm, not pnpm", json!({}));
    let [ask] = &sandbox.waiting_asks()[..] else { panic!() };
    assert!(ask["question"].as_str().unwrap().contains("Do not run `pnpm`"));
    sandbox.run(&["answer", ask["id"].as_str().unwrap(), "no"]).ok();
    let advised = sandbox.hook(sandbox.before(1, "pnpm i"));
    assert!(advised.contains("goes against") && !is_denial(&advised), "{advised}");
}

#[test]
fn an_order_that_cannot_be_checked_never_looks_enforced() {
    for order in ["From now on keep your answers short", "From now on, never use clever tricks"] {
        let sandbox = Sandbox::new();
        let told = sandbox.says(order, json!({}));
        assert!(
            told.contains("nothing in it can be checked") && !told.contains("confirm"),
            "{told}"
        );
        assert_eq!(sandbox.waiting_asks().len(), 0);
        let id = sandbox.lessons()[0]["id"].as_str().unwrap().to_owned();
        for command in [&["confirm", &id][..], &["get", &id, "--long"], &["list"]] {
            let shown = sandbox.run(&[&["memory"], command].concat()).ok().stdout;
            assert!(shown.to_lowercase().contains("not enforced"), "{shown}");
        }
    }
}

/// Imports a rule file that lies outside the project, and confirms all of it.
fn confirming(markdown: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let file = sandbox.write(sandbox.home().join("notes.md"), markdown);
    sandbox.run(&["memory", "import", file.to_str().unwrap()]).ok();
    for lesson in sandbox.lessons() {
        sandbox.run(&["memory", "confirm", lesson["id"].as_str().unwrap()]).ok();
    }
    sandbox
}

#[test]
fn an_imported_order_looks_enforced_exactly_if_its_breach_is_denied() {
    let orders = [
        ("Use pnpm, never npm.", "npm ci"),
        ("Never edit files in `src/generated/`.", "echo x >> src/generated/a.ts"),
        ("Never use `any`.", "echo 'let a: any' > src/a.ts"),
        ("No `console.log`.", "echo 'console.log(1)' > src/a.ts"),
        ("Never commit to main.", "git switch main && git commit -m x"),
        ("Do not add a dependency without asking.", "pnpm add zod"),
        ("Never read `.env`.", "cat .env"),
        ("Never skip a test.", "echo 'it.skip(\"a\", f)' > src/a.test.ts"),
        ("Never run `pnpm run deploy`.", "pnpm deploy"),
        ("Never use clever tricks.", "echo 'a ^= b' > src/a.ts"),
        ("Always write for the next reader.", "echo 'x' > src/a.ts"),
    ];
    let looks_enforced = orders.map(|(order, breach)| {
        let sandbox = confirming(&format!("- {order}"));
        let looks = sandbox.run(&["memory", "list"]).ok().stdout.contains("confirmed, enforced");
        let twice = [1, 2].map(|step| is_denial(&sandbox.hook(sandbox.before(step, breach))));
        assert_eq!(twice, [looks; 2], "{order}");
        looks
    });
    assert_eq!(looks_enforced.iter().filter(|it| **it).count(), 9, "{looks_enforced:?}");
}

#[test]
fn a_ban_above_a_list_reaches_each_item() {
    for markdown in [
        "Never run these commands:\n\n- `make ship`\n- `make wipe`",
        "- Never run:\n  - `make ship`\n  - `make wipe`",
    ] {
        let sandbox = confirming(markdown);
        let is_denied = |(step, command)| is_denial(&sandbox.hook(sandbox.before(step, command)));
        let denied = [(1, "make ship"), (2, "make wipe"), (3, "make test")].map(is_denied);
        assert_eq!(denied, [true, true, false], "{markdown}");
    }
}

#[test]
fn a_memory_that_an_earlier_release_read_less_in_is_found_from_the_next_prompt_on() {
    let sandbox = Sandbox::new();
    let rule = "[[rules]]\ncommand = 'make ship'";
    let id = sandbox.run(&["memory", "remember", rule, "--json"]).ok().json_lines().remove(0);
    let cues = "UPDATE memory_keys SET key = 'run:stale' WHERE kind = 20";
    assert_eq!(sandbox.database().execute(cues, []), Ok(1));
    sandbox.says("Fix the cart", json!({}));
    assert!(is_denial(&sandbox.hook(sandbox.before(1, "make ship"))));

    sandbox.run(&["memory", "forget", id["id"].as_str().unwrap()]).ok();
    let left = "SELECT count(*) FROM memory_keys WHERE kind = 20";
    assert_eq!(sandbox.database().query_row(left, [], |row| row.get(0)), Ok(0));
}

#[test]
fn worktrees_share_their_lessons_and_namesakes_do_not() {
    let sandbox = Sandbox::new();
    for file in ["../a/shop/.git/HEAD", "../b/shop/.git/HEAD"] {
        sandbox.write(file, "");
    }
    sandbox.write("../a/shop/.git/worktrees/topic/commondir", "../..\n");
    sandbox.write("../topic/.git", "gitdir: ../a/shop/.git/worktrees/topic\n");
    sandbox.says(ORDER, json!({"cwd": sandbox.home().join("a/shop")}));
    assert!(sandbox.briefing("s2", "topic").contains(ORDER));
    assert_eq!(sandbox.briefing("s3", "b/shop"), "");

    sandbox
        .says("In all my projects, never use sudo", json!({"cwd": sandbox.home().join("a/shop")}));
    assert!(sandbox.briefing("s4", "b/shop").contains("never use sudo"));
}

#[test]
fn a_written_memory_is_recalled_by_the_words_of_a_request_or_an_error() {
    let sandbox = Sandbox::new();
    for text in [
        "Deploy to staging with `make ship`",
        "On EADDRINUSE address already in use, stop the dev server first",
    ] {
        sandbox.run(&["memory", "remember", "--content", text]).ok();
    }
    assert_eq!(sandbox.says("Rename the cart module", json!({})), "");
    assert!(sandbox.says("Please deploy this to staging", json!({})).contains("make ship"));
    let failed = sandbox.failure(
        1,
        "node app.js",
        "Error: listen EADDRINUSE: address already in use :::3000",
    );
    assert!(sandbox.hook(failed).contains("stop the dev server"));
}

#[test]
fn a_review_learns_what_the_live_runs_did_and_doing_it_again_changes_nothing() {
    let history: String = [("a", "yaml"), ("b", "yaml"), ("c", "toml")]
        .map(|(run, module)| fixed(run, module))
        .concat();
    let history = history + &json!({"kind": "prompt", "run": "c", "text": ORDER}).to_string();
    let (live, replayed) = (Sandbox::new(), Sandbox::new());
    let shape = |sandbox: &Sandbox| {
        let mut lessons: Vec<_> =
            sandbox.lessons().iter().map(|it| json!([it["type"], it["id"], it["seen"]])).collect();
        lessons.sort_by_key(Value::to_string);
        lessons
    };
    live.feed(&["observe"], &history).ok();
    replayed.write("past.jsonl", &history);
    let told = replayed.run(&["review", "--learn", "past.jsonl"]).ok().stdout;
    assert!(told.contains(ORDER) && told.contains("sakshi memory forget"), "{told}");
    assert_eq!(shape(&replayed), shape(&live));
    assert_eq!(
        shape(&live).iter().map(|it| it[0].as_str().unwrap()).collect::<Vec<_>>(),
        ["claim", "episode", "episode", "preference"]
    );

    for sandbox in [live, replayed] {
        let before = sandbox.lessons();
        sandbox.write("copy.jsonl", &history);
        sandbox.run(&["review", "--learn", "--json", "copy.jsonl"]).ok();
        assert_eq!(sandbox.lessons(), before);
    }
}

#[test]
fn learning_the_same_change_of_mind_again_does_not_turn_it_back() {
    let sandbox = Sandbox::new();
    let said = |run, day, text| {
        json!({"kind": "prompt", "run": run, "at": format!("2026-03-0{day}T10:00:00Z"), "text": text}).to_string()
    };
    sandbox.write("old.jsonl", said("a", 1, ORDER));
    sandbox.write("new.jsonl", said("b", 2, "From now on use npm, not pnpm"));
    for (session, file) in
        ["new.jsonl", "old.jsonl", "new.jsonl", "old.jsonl"].into_iter().enumerate()
    {
        sandbox.run(&["review", "--learn", file]).ok();
        let briefing = sandbox.briefing(&format!("s{session}"), "project");
        assert!(briefing.contains("use npm") && !briefing.contains(ORDER), "{briefing}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn the_public_tasks_are_no_standing_orders_and_their_lessons_are_valid() {
    let sandbox = with_runs();
    let runs = sandbox.run(&["review", "--learn", "--json", "runs"]).ok().json_lines().len();
    let lessons = sandbox.lessons();
    let preferences = lessons.iter().filter(|it| it["type"] == "preference").count();
    println!("{preferences} preferences among {} lessons from {runs} runs", lessons.len());
    assert!(runs == 1030 && preferences == 0 && lessons.len() > 50);
    for text in lessons.iter().map(|it| it["text"].as_str().unwrap()) {
        assert!(sakshi_notation::Record::parse(text).is_valid(), "{text}");
    }
}

#[test]
fn imported_rules_are_briefed_and_keep_the_ban_of_their_heading() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "notes.md",
        "# Shop\n\nA web shop.\n\n- **NEVER** push to main\n\n### Don't\n- Run `make seed-all`\n",
    );
    sandbox.run(&["memory", "import", "notes.md"]).ok();
    let briefing = sandbox.briefing("s2", "project");
    assert!(
        briefing.contains("push to main")
            && briefing.contains("Don't: Run")
            && !briefing.contains("web shop"),
        "{briefing}"
    );
    assert!(sandbox.hook(sandbox.before(1, "make seed-all")).contains("goes against"));
}
