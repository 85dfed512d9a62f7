//! Text that would steer a terminal, planted wherever text enters, and every command that prints.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

/// A colour that sakshi uses too, so that only its place gives it away, and a mark to find it by.
const FORGED_STYLE: &str = "\x1b[31m¤";
/// Then CSI, OSC, their C1 forms, a reset, a return, a backspace, a delete and two overrides.
const POISON: &str =
    "\x1b[31m¤\x1b[2J\x1b]0;t\x07\u{9b}2J\u{9d}0;t\u{9c}\x1bc\r\x08\x7f\u{202e}\u{2067}z";

fn steers(c: char) -> bool {
    c.is_control() && !matches!(c, '\n' | '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_harmless(text: &str, has_colour: bool) -> bool {
    let styles =
        ["0", "1", "2", "4", "31", "32", "33", "34", "35", "36"].map(|it| format!("\x1b[{it}m"));
    let styles = styles.iter().filter(|_| has_colour);
    let unstyled = styles.fold(text.to_owned(), |text, style| text.replace(style, ""));
    !text.contains(FORGED_STYLE) && !unstyled.contains(steers)
}

/// JSON or TOML with the poison for each `%`.
fn planted(text: &str) -> String {
    text.replace('%', &String::from_iter(POISON.chars().map(|c| format!("\\u{:04x}", c as u32))))
}

struct Poisoned {
    sandbox: Sandbox,
    faults: Vec<String>,
}

impl Poisoned {
    /// `%` stands for the poison, and the working directory has it in its name.
    fn run(&self, line: &str, stdin: &str, has_colour: bool) -> Ran {
        let words: Vec<_> = line.split(' ').map(|word| word.replace('%', POISON)).collect();
        let mut command = self.sandbox.command(&Vec::from_iter(words.iter().map(String::as_str)));
        command.current_dir(self.sandbox.project().join(POISON));
        command.env("PATH", "/usr/bin:/bin").env("COLUMNS", "120");
        command.envs(has_colour.then_some(("CLICOLOR_FORCE", "1")));
        self.sandbox.finish(command, stdin)
    }

    fn write(&self, name: &str, text: &str) {
        self.sandbox.write(format!("{POISON}/{}", name.replace('%', POISON)), text);
    }

    /// Runs it plain and in colour, and returns whether the poison's mark was shown.
    fn look(&mut self, line: &str) -> bool {
        let mut is_shown = false;
        for has_colour in [false, true] {
            let ran = self.run(line, "", has_colour);
            let is_json = line.contains("--json");
            let is_painted = !is_json && (has_colour || line == "status --line");
            if !is_harmless(&ran.stdout, is_painted) || !is_harmless(&ran.stderr, has_colour) {
                self.faults.push(format!("`{line}` steers the terminal: {ran:?}"));
            }
            if is_json && ran.stdout.lines().any(|it| serde_json::from_str::<Value>(it).is_err()) {
                self.faults.push(format!("`{line}` prints broken JSON: {ran:?}"));
            }
            is_shown |= ran.to_string().contains('¤');
        }
        is_shown
    }

    /// Each line must quote the poison, or it would prove nothing.
    fn expect(&mut self, lines: &str, suffixes: &[&str]) {
        for line in lines.lines().map(str::trim) {
            for line in suffixes.iter().map(|suffix| format!("{line}{suffix}")) {
                if !self.look(&line) {
                    let ran = self.run(&line, "", false);
                    self.faults.push(format!("`{line}` does not show the poison: {ran}"));
                }
            }
        }
    }

    fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json"), "", true).ok().json_lines().remove(0)
    }

    /// The commands below one, as its help lists them.
    fn commands(&self, help: &str) -> Vec<String> {
        let text = self.run(help, "", false).stdout;
        let names = text.lines().filter_map(|line| line.strip_prefix("  ")?.split_once("  "));
        let names =
            names.filter(|(name, _)| name.starts_with(char::is_lowercase) && !name.contains(' '));
        let below =
            names.map(|(name, _)| format!("{help} {name}")).filter(|it| !it.ends_with(" help"));
        let below = below.filter(|help| self.run(help, "", false).code == Some(0));
        below
            .flat_map(|help| [vec![help["help ".len()..].to_owned()], self.commands(&help)])
            .flatten()
            .collect()
    }
}

const EVENTS: &str = r#"{"kind":"prompt","run":"%","text":"% Mend it."}
{"kind":"prompt","run":"%","text":"From now on never run `x%`."}
{"kind":"tool","run":"%","tool":"shell","input":"pytest %","output":"error: %\nFAILED t.py::%\n1 failed","exit_code":1}
{"kind":"tool","run":"%","tool":"shell","input":"pytest %","output":"error: %\nFAILED t.py::%\n1 failed","exit_code":1}
{"kind":"tool","run":"%","tool":"shell","input":"pytest %","output":"error: %\nFAILED t.py::%\n1 failed","exit_code":1}
{"kind":"tool","run":"%","agent":"%","tool":"other","input":"% {}","output":"%"}
{"kind":"tool","run":"%","tool":"edit","input":"%.py","old":"%","new":"b"}
{"kind":"transform","run":"%","affliction":"krodha","text":"%"}
{"kind":"call","run":"%","tool":"shell","input":"git push --force %"}
{"kind":"stop","run":"%","text":"All tests pass. %"}
"#;

const FILES: [(&str, &str); 12] = [
    ("%.jsonl", EVENTS),
    ("runs/%.jsonl", EVENTS),
    ("runs/other.jsonl", EVENTS),
    ("bad.jsonl", r#"{"kind":"tool","tool":"%","input":"x"}"#),
    (
        "notes.jsonl",
        r#"{"id":"m1","text":"% alpha\n%","tags":["%"],"heading":"%","source":"%"}
{"id":"m2","text":"[GOTCHA] [%] %→b G:1 A:0,0 <=@m1\n[TRIPLET] % uses %"}
{"id":"m3","text":"[PATTERN] [db] %→beta→% @%"}"#,
    ),
    (
        "debate.json",
        r#"{"goal":"%","%":1,"actions":[{"name":"%","affinity":{"%":1}},{"name":"b%"}],
            "voices":[{"name":"%","archetype":"%","criterion":"%","valence":1,"strength":1}]}"#,
    ),
    (
        "batch.json",
        r#"{"scope":"root/%","items":[{"id":"%","payload":"%","source":"%","stakes":1,
            "model_confidence":0,"question":"%","options":["%","b%"]}]}"#,
    ),
    (
        "contacts.jsonl",
        r#"{"name":"%","contacts":[{"at_ms":0,"gate":"eye","outcome":"adverse","intensity":1,
            "situation":"%","note":"%","%":1},{"turn":"krodha","commitment":"%"},{"recall":"%"},{"forget":"%"}]}"#,
    ),
    (".sakshi.toml", "\"%\" = 1\n[checks]\ncommands = [\"%\"]\n"),
    ("bad.toml", "mode = \"%\"\n"),
    (".claude/settings.local.json", "{\n\"%\": \"\u{9b}¤\u{202e}\"\r\n}\r\n"),
    (".gemini/settings.json", r#"{"hooks": {"%": 1, "%": 2}, "mcpServers": "%"}"#),
];

/// Files with no escapes of their own. A return would end a line in them.
const RAW_FILES: [(&str, &str); 5] = [
    ("%.md", "# %\n\n- Never run `%`.\n"),
    ("record.ssl", "[GOTCHA] [%] %→b G:% A:% F:%\n% prose.\n[TRIPLET] %\n"),
    ("sheet.csv", "task,repo,%old,%new\n%a,%,1,2\n%b,%,1,3\n%c,%,%,3\n%d,b%,2,1\n"),
    ("labels.csv", "file,resolved,source\nother.jsonl,0,%\n%,%,%\n"),
    (
        "model.md",
        "## GNNSection\n%\n## GNNVersionAndFlags\nGNN v1 %\n## ModelName\n%\n## ModelAnnotation\n%\n\
         ## StateSpaceBlock\ns[2] # %\no[2]\n## Connections\ns>o\n## ModelParameters\nk: %\n## %\n",
    ),
];

fn poisoned() -> Poisoned {
    let it = Poisoned { sandbox: Sandbox::new(), faults: Vec::new() };
    FILES.iter().for_each(|(name, text)| it.write(name, &planted(text)));
    let on_one_line = POISON.replace('\r', "");
    RAW_FILES.iter().for_each(|(name, text)| it.write(name, &text.replace('%', &on_one_line)));
    let policy = "[budget]\ndaily_interrupts = 1\nalways_ask = [\"%\"]\n[notify]\n\
                  command = [\"sh\", \"-c\", \"echo '%' >&2; exit 1\"]\n";
    it.sandbox.write(it.sandbox.sakshi_home().join("policy.toml"), planted(policy));
    it
}

#[test]
fn nothing_that_is_stored_or_quoted_steers_a_terminal() {
    let mut it = poisoned();
    it.expect("observe bad.jsonl\nobserve %.jsonl", &[""]);
    let asks = ["a", "b", "c"].map(|name| {
        let ask = "--option % --option b% --context % --source % --run %";
        it.json(&format!("ask --question %{name} {ask}"))["id"].as_str().unwrap().to_owned()
    });
    it.json(&format!("answer {} %own --keep", asks[0]));
    it.expect("memory import notes.jsonl %.md", &["", " --json"]);
    it.json("memory tag m1 --add b%");
    it.json("memory update m1 %,alpha,%");
    let lines = format!(
        "memory connect m1 % %
        memory list
        memory recall alpha
        memory get m1
        memory get m1 --long
        memory sources m2
        memory query m1
        memory export
        memory check record.ssl
        memory yajna --dry-run
        memory yajna --dry-run --with %
        inbox
        inbox --all
        inbox --digest
        inbox {0}
        inbox {1}
        answer {0} %
        ask --question %a --option % --option b% --context %
        grants
        budget
        flush --test
        runs
        runs %
        why
        why --list
        status
        report
        receipt %
        receipt %.jsonl
        review %.jsonl
        review runs bad.jsonl %.md
        review runs --labels labels.csv
        review --learn runs
        policy
        policy --policy bad.toml
        appraise contacts.jsonl
        debate debate.json
        triage batch.json
        compare sheet.csv --by repo
        model check model.md %.md
        model show model.md
        study --model %.md
        study absence --set %=%
        install claude --project --dry-run
        install gemini --project
        doctor",
        asks[0], asks[1]
    );
    it.expect(&lines, &["", " --json"]);
    it.expect(
        "memory recall alpha --text-only
        runs % --events
        receipt % --markdown
        review %.jsonl --why --all
        review %.jsonl --html
        debate debate.json --html %.html
        triage batch.json --json --full
        appraise --tuning .sakshi.toml
        budget exclude %
        budget
        budget retract %
        mute loop --command %
        mute
        unmute loop --command %
        %
        runs --%
        policy --mode %",
        &[""],
    );
    it.look("status --line");

    // Any command that is added later is tried too.
    let commands = it.commands("help");
    assert!(commands.iter().any(|command| command == "memory recall"), "{commands:?}");
    for command in commands {
        it.look(&format!("{command} %"));
        if command != "ui" {
            it.look(&command);
        }
    }
    assert!(it.faults.is_empty(), "{}", it.faults.join("\n\n"));
}

#[test]
fn json_gives_back_exactly_what_was_given() {
    let it = poisoned();
    it.json("memory import notes.jsonl");
    assert_eq!(it.json("memory export")["text"], format!("{POISON} alpha\n{POISON}"));
    assert_eq!(it.json("debate debate.json")["chosen"], POISON);
    assert_eq!(it.json("triage batch.json")["outcomes"][0]["id"], POISON);
    assert_eq!(it.json("review %.jsonl")["file"], format!("{POISON}.jsonl"));
    for has_colour in [false, true] {
        let setting = it.run("policy checks.commands --json", "", has_colour).json_lines();
        assert_eq!(setting[0]["value"], json!([POISON]));
    }
}

/// A host decodes the reply, and shows its words in its own terminal.
#[test]
fn a_hook_hands_its_host_nothing_that_steers() {
    fn texts(value: &Value) -> String {
        match value {
            Value::Object(members) => members.values().map(texts).collect(),
            other => other.as_str().unwrap_or_default().to_owned(),
        }
    }
    let sandbox = Sandbox::new();
    let prompt = json!({"prompt": format!("From now on never run `x{POISON}`.")});
    let command = format!("make {POISON}");
    let fail = |id| sandbox.failure(id, &command, &format!("error: {POISON}"));
    sandbox.hook(fail(1));
    sandbox.hook(fail(2));
    let check = |payload: String| {
        let reply = sandbox.hook(payload);
        let words = texts(&serde_json::from_str(&reply).unwrap());
        assert!(words.contains('¤') && is_harmless(&(reply + &words), false), "{words:?}");
    };
    check(fail(3));
    check(sandbox.before(4, &format!("git push --force '{POISON}'")));
    let ask = ["ask", "--question", POISON, "--option", POISON, "--option", "b", "--json"];
    let id = sandbox.run(&ask).ok().json_lines().remove(0)["id"].take();
    sandbox.run(&["answer", id.as_str().unwrap(), "1"]).ok();
    check(sandbox.payload("UserPromptSubmit", prompt));
    check(sandbox.payload("SessionStart", json!({"session_id": "s2", "source": "startup"})));
}
