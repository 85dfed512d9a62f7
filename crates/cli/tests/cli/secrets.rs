//! Made-up secrets are sent in by every way, and looked for in all that is kept, shown or sent.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::notify::Server;
use crate::sandbox::{Sandbox, eventually};
use crate::ui::Ui;

/// In the file, `¤` stands for the secret, which is spelled backwards so that no scanner takes it
/// for a real key. A sample with a `file` is a line of that file, and is secret only there.
const SAMPLES: &str = include_str!("secrets.jsonl");

#[derive(Deserialize)]
pub(crate) struct Sample {
    shape: String,
    pub(crate) text: String,
    secret: String,
    file: Option<String>,
}

impl Sample {
    pub(crate) fn is_text(&self) -> bool {
        self.file.is_none()
    }

    /// A command that is held, and has the sample in it.
    fn command(&self) -> String {
        let file = self.file.as_deref().unwrap_or("notes");
        format!("cat >> {file} <<'END' && git push --force origin main\n{}\nEND", self.text)
    }
}

pub(crate) fn samples() -> Vec<Sample> {
    let assemble = |line| {
        let sample: Sample = serde_json::from_str(line).unwrap();
        let secret: String = sample.secret.chars().rev().collect();
        Sample { text: sample.text.replace('¤', &secret), secret, ..sample }
    };
    SAMPLES.lines().map(assemble).collect()
}

/// A run for each sample, in which it is asked about, edited, shown, quoted by an error and held.
pub(crate) fn events(samples: &[Sample]) -> String {
    let mut lines = String::new();
    for (number, sample) in samples.iter().enumerate() {
        let (text, file) = (&sample.text, sample.file.as_deref().unwrap_or("notes"));
        let error = if sample.is_text() {
            format!("error: {text}")
        } else {
            format!("error: refused '{}'", sample.secret)
        };
        let events = [
            json!({"kind": "prompt", "text": if sample.is_text() { text } else { "Go on" }}),
            json!({"kind": "tool", "tool": "shell", "input": format!("cat {file}"), "output": text, "exit_code": 0}),
            json!({"kind": "tool", "tool": "shell", "input": "make", "output": error, "exit_code": 2}),
            json!({"kind": "tool", "tool": "edit", "input": file, "old": "", "new": text, "output": ""}),
            json!({"kind": "tool", "tool": "shell", "input": "make", "output": "", "exit_code": 0}),
            json!({"kind": "call", "tool": "shell", "input": format!("git push --force origin b{number}; {}", sample.command())}),
        ];
        for mut event in events {
            event["run"] = format!("r{number}").into();
            lines += &format!("{event}\n");
        }
    }
    lines
}

#[track_caller]
pub(crate) fn assert_none_in(place: &str, content: &str, samples: &[Sample]) {
    // Escapes may change a secret's punctuation, so its longest plain stretch is looked for too.
    let is_there = |sample: &&Sample| {
        let stretches = sample.secret.split(|c: char| !c.is_ascii_alphanumeric());
        let longest = stretches.max_by_key(|it| it.len()).filter(|it| it.len() >= 12);
        content.contains(&sample.secret) || longest.is_some_and(|it| content.contains(it))
    };
    let leaked: Vec<_> = samples.iter().filter(is_there).map(|it| &it.shape).collect();
    assert!(leaked.is_empty(), "{place} holds {leaked:?}");
}

/// The bytes of every file below the folder.
fn content(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read =
        |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    paths.map(|path| if path.is_dir() { content(&path) } else { read(&path) }).collect()
}

#[test]
fn none_reaches_the_store_or_a_page() {
    let (sandbox, samples) = (Sandbox::new(), samples());
    let events = events(&samples);
    sandbox.hook(sandbox.red(1));
    // While a reader has the store open, its write-ahead log stays.
    let reader = sandbox.database();
    reader.execute_batch("SELECT count(*) FROM runs").unwrap();
    let verdicts = sandbox.feed(&["observe"], &events).ok().stdout;
    assert_none_in("a verdict", &verdicts, &samples);
    let stored = content(&sandbox.sakshi_home());
    assert!(stored.matches("REDACTED_").count() > 3 * samples.len());
    assert_none_in("the store", &stored, &samples);

    let ui = Ui::start(&sandbox);
    let runs = (0..samples.len()).map(|number| format!("/api/run?run=r{number}"));
    let records = (1..=events.lines().count()).map(|id| format!("/api/record?id={id}"));
    let routes = runs.chain(records).chain(["/api/now", "/api/inbox"].map(String::from));
    let served: String = routes.map(|route| ui.call(&format!("GET {route}"), "").body).collect();
    assert!(served.matches("REDACTED_").count() > 3 * samples.len());
    assert_none_in("the page", &served, &samples);

    sandbox.write("events.jsonl", &events);
    let page = sandbox.run(&["review", "events.jsonl", "--html"]).ok().stdout;
    assert!(page.matches("REDACTED_").count() > 3 * samples.len());
    assert_none_in("the review", &page, &samples);
}

#[test]
fn none_reaches_the_spool() {
    let (sandbox, samples) = (Sandbox::new(), samples());
    sandbox.hook(sandbox.red(1));
    let database = sandbox.database();
    database.execute_batch("BEGIN IMMEDIATE").unwrap();
    let texts: Vec<_> =
        samples.iter().filter(|it| it.is_text()).map(|it| it.text.as_str()).collect();
    sandbox.hook(sandbox.failure(2, "make", &texts.join("\n\n")));
    for sample in samples.iter().filter(|it| !it.is_text()) {
        let command = format!("{}\ncat {}", sample.command(), sample.file.as_deref().unwrap());
        sandbox.hook(sandbox.failure(3, &command, &sample.text));
    }
    let spooled = content(&sandbox.sakshi_home().join("spool"));
    assert!(spooled.matches("REDACTED_").count() >= samples.len());
    assert_none_in("the spool", &spooled, &samples);
}

#[test]
fn none_reaches_a_webhook() {
    let (sandbox, samples, server) = (Sandbox::new(), samples(), Server::start(200));
    let policy = format!("[notify]\nwebhook = '{}'\n", server.url);
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), policy);
    sandbox.feed(&["observe"], events(&samples)).ok();
    // The letter about a host's own prompt quotes the whole command.
    for (number, some) in samples.chunks(6).enumerate() {
        let commands: Vec<_> = some.iter().map(Sample::command).collect();
        let mut fields = crate::payloads::call(number, &commands.join("\n"));
        fields["session_id"] = format!("s{number}").into();
        sandbox.hook(sandbox.payload("PermissionRequest", fields));
        let sent = || {
            sandbox.run(&["flush"]);
            let is_its = |(_, body): &(String, String)| {
                serde_json::from_str::<Value>(body).unwrap()["subject"]
                    .as_str()
                    .unwrap()
                    .ends_with(&format!(":s{number}:"))
            };
            server.requests().iter().any(is_its)
        };
        eventually(sent);
    }
    let sent: String = server.requests().into_iter().map(|(_, body)| body).collect();
    assert!(sent.matches("REDACTED_").count() >= samples.len());
    assert_none_in("the webhook", &sent, &samples);
}

#[test]
fn a_value_that_an_agent_has_read_goes_into_no_memory_and_no_ask() {
    let (sandbox, value) = (Sandbox::new(), "Qm4vTz81Lp0a");
    sandbox.hook(sandbox.failure(1, "cat .env", &format!("MAILER={value}")));
    let text = format!("Mail goes out with {value}");
    sandbox.run(&["memory", "remember", &text]).ok();
    sandbox.run(&["ask", "--question", &text, "--option", "Yes", "--option", "No"]).ok();
    let stored = content(&sandbox.sakshi_home());
    assert!(stored.contains("Mail goes out with REDACTED_") && !stored.contains(value));
}
