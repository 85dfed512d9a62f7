//! A real host, driven against a scripted model on loopback, whose hooks are answered by a closure.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use jiff::Timestamp;
use sakshi_hosts::Host;
use sakshi_hosts::hook::{Hook, HookSession};
use sakshi_model::event::Event;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Leaves its payload in a folder, and prints the reply that appears beside it.
const RELAY: &str = r#"cat > "$1/$$.part" && mv "$1/$$.part" "$1/$$.payload"
until [ -f "$1/$$.reply" ]; do [ -d "$1" ] || exit 0; sleep 0.02; done
cat "$1/$$.reply"; rm "$1/$$.reply""#;

/// A hook that has been admitted, and awaits its reply.
pub(crate) struct Cue<'a> {
    pub(crate) name: &'a str,
    pub(crate) hook: &'a Hook,
    pub(crate) events: &'a [Event],
    pub(crate) session: &'a mut HookSession,
}

pub(crate) struct Played {
    folder: TempDir,
    pub(crate) events: Vec<Event>,
    pub(crate) transcript: PathBuf,
}

fn folder(variable: &str) -> PathBuf {
    let value = env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set"));
    std::path::absolute(value).unwrap()
}

fn driver(host: Host, scratch: &Path, script: &[Value]) -> Command {
    fs::write(scratch.join("relay.sh"), RELAY).unwrap();
    let mut driver = Command::new("python3");
    driver.env_clear().env("PATH", env::var_os("PATH").unwrap()).env("HOME", scratch);
    driver.arg(folder("SAKSHI_SHARED").join("tools/drive-host.py"));
    driver.arg(host.id()).arg(folder("SAKSHI_HOSTS").join(host.id()));
    driver.arg(format!("sh '{0}/relay.sh' '{0}'", scratch.display()));
    driver.args(["--script", &json!(script).to_string(), "--keep"]).arg(scratch.join("kept"));
    if host == Host::Claude {
        // As plain text it prints nothing but the model's last message.
        driver.args(["--host-arg=--output-format=stream-json", "--host-arg=--verbose"]);
    }
    driver.stdout(Stdio::null()).stderr(Stdio::null());
    driver
}

/// Lets the model play `script`. `flags` go to the driver.
pub(crate) fn play(
    host: Host,
    flags: &[&str],
    script: &[Value],
    mut answer: impl FnMut(Cue) -> Option<String>,
) -> Played {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = driver(host, folder.path(), script).args(flags).spawn().unwrap();
    let (mut session, mut all, mut transcript) = (HookSession::default(), Vec::new(), None);
    while driver.try_wait().unwrap().is_none() {
        let files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        for file in files.filter(|file| file.extension().is_some_and(|end| end == "payload")) {
            let bytes = fs::read(&file).unwrap();
            let payload: Value = serde_json::from_slice(&bytes).unwrap();
            transcript = transcript.or(payload["transcript_path"].as_str().map(PathBuf::from));
            let reply = Hook::read(host, &bytes, Timestamp::now()).unwrap().and_then(|hook| {
                let events = session.admit_with_tokens(&hook);
                all.extend_from_slice(&events);
                let name = payload["hook_event_name"].as_str().unwrap();
                answer(Cue { name, hook: &hook, events: &events, session: &mut session })
            });
            fs::write(&file, reply.unwrap_or_default()).unwrap();
            fs::rename(&file, file.with_extension("reply")).unwrap();
        }
        thread::sleep(Duration::from_millis(10));
    }
    let log = || fs::read_to_string(folder.path().join("kept/host.log"));
    let transcript = transcript.unwrap_or_else(|| panic!("{host:?} ran no hook: {:?}", log()));
    Played { folder, events: all, transcript }
}

impl Played {
    fn kept(&self, name: &str) -> PathBuf {
        self.folder.path().join("kept").join(name)
    }

    /// Which of these files the commands have made in the project.
    pub(crate) fn made<const N: usize>(&self, names: [&str; N]) -> [bool; N] {
        names.map(|name| self.kept("home/project").join(name).exists())
    }

    /// For each request of the `main` or `subagent` model, whether `text` stands in it.
    pub(crate) fn told(&self, role: &str, text: &str) -> Vec<bool> {
        let lines = fs::read_to_string(self.kept("requests.jsonl")).unwrap();
        let requests = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let own = requests.filter(|request| request["role"] == role);
        own.map(|request| request["body"].to_string().contains(text)).collect()
    }

    /// Whether the host has printed `text` for its user.
    pub(crate) fn shown(&self, text: &str) -> bool {
        fs::read_to_string(self.kept("host.log")).unwrap().contains(text)
    }
}
