//! The outbox and its transports, against a loopback server and scripts of our own.

mod proxies;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use sakshi_asks::Notification;
use sakshi_policy::{NotificationKind, Trust};
use sakshi_store::Store;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, eventually};

const HANG: u16 = 0;
const PATH_SECRET: &str = "/hook/opensesame";

/// Answers every request with the status that it is set to.
#[derive(Clone)]
pub(crate) struct Server {
    pub(crate) url: String,
    status: Arc<AtomicU16>,
    /// The head and the body of each.
    requests: Arc<Mutex<Vec<(String, String)>>>,
}

impl Server {
    pub(crate) fn start(status: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}{PATH_SECRET}", listener.local_addr().unwrap());
        let server = Self { url, status: Arc::new(status.into()), requests: Arc::default() };
        let serving = server.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let serving = serving.clone();
                std::thread::spawn(move || serving.answer(&stream));
            }
        });
        server
    }

    fn answer(&self, mut stream: &TcpStream) -> Option<()> {
        let (mut reader, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") {
            reader.read_line(&mut head).ok().filter(|length| *length > 0)?;
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "))?;
        let mut body = vec![0; length.parse().ok()?];
        reader.read_exact(&mut body).ok()?;
        let status = self.status.load(Ordering::SeqCst);
        self.requests.lock().unwrap().push((head, String::from_utf8(body).unwrap()));
        if status == HANG {
            return reader.read(&mut [0]).ok().map(drop);
        }
        write!(stream, "HTTP/1.1 {status} X\r\nlocation: /next\r\ncontent-length: 0\r\n\r\n").ok()
    }

    fn set(&self, status: u16) {
        self.status.store(status, Ordering::SeqCst);
    }

    pub(crate) fn requests(&self) -> Vec<(String, String)> {
        self.requests.lock().unwrap().clone()
    }

    fn subjects(&self) -> Vec<String> {
        let subject = |(_, body): &(String, String)| {
            serde_json::from_str::<Value>(body).unwrap()["subject"].as_str().unwrap().to_owned()
        };
        self.requests().iter().map(subject).collect()
    }
}

fn notification(subject: &str) -> Notification {
    Notification::new(NotificationKind::Halted, subject, "A run was halted", Timestamp::now())
}

fn tricky() -> Notification {
    Notification::new(
        NotificationKind::Ask,
        "ask:7",
        "Löschen? <!channel> @here\r\nX: y",
        Timestamp::now(),
    )
    .with_project("/work/shop")
    .with_body("a & <b>b</b> \\n $(touch pwned) \u{1b}[31m")
    .with_ask("7", vec!["Yes".into(), "No".into()], 1)
}

fn notifying(keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), format!("[notify]\n{keys}\n"));
    sandbox
}

impl Sandbox {
    fn post(&self, notification: Notification) -> bool {
        let text = fs::read_to_string(self.sakshi_home().join("policy.toml")).unwrap();
        let mut layers = sakshi_detectors::policy_layers();
        layers.add_file("policy", &text, Trust::User).unwrap();
        self.outbox().write(|writer| writer.post(notification, layers.policy())).unwrap()
    }

    fn outbox(&self) -> Store {
        Store::open(&self.sakshi_home(), Duration::from_secs(10)).unwrap()
    }

    fn flush(&self, flags: &[&str]) -> Vec<Value> {
        self.run(&[&["flush", "--json"], flags].concat()).json_lines()
    }

    /// As if leases and waits had run out.
    fn let_time_pass(&self) {
        let update = "UPDATE outbox SET leased = leased - 1e7, due = due - 1e7";
        self.database().execute(update, []).unwrap();
    }
}

#[test]
fn an_asker_sends_its_letter_before_it_waits() {
    let server = Server::start(200);
    let sandbox = notifying(&format!("webhook = '{}'", server.url));
    let mut ask = sandbox.command(&["ask", "--command", "make deploy", "--wait", "60"]);
    let quiet = std::process::Stdio::null;
    let mut asker = ask.stdout(quiet()).stderr(quiet()).spawn().unwrap();
    while server.subjects().is_empty() {
        assert_eq!(asker.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
    sandbox.run(&["answer", &server.subjects()[0]["ask:".len()..], "1"]).ok();
    assert!(asker.wait().unwrap().success());
}

#[test]
fn a_webhook_that_fails_hangs_and_recovers_gets_every_letter() {
    let server = Server::start(503);
    let keys =
        format!("webhook = '{}'\nwebhook_token = 'abracadabra'\ntimeout_seconds = 1", server.url);
    let sandbox = notifying(&keys);
    assert!(sandbox.post(notification("a")) && sandbox.post(notification("b")));

    let failed = sandbox.run(&["flush"]);
    assert_eq!(
        failed.to_string(),
        "✗ webhook  2 letters waiting; the server answered 503\n--- exit 1"
    );
    assert_eq!(server.subjects(), ["a", "a"]);
    assert_eq!(sandbox.flush(&["--due"])[0]["error"], Value::Null, "it backs off");

    server.set(HANG);
    assert_eq!(sandbox.flush(&[])[0]["error"], "the server did not answer in 1 s");
    let doctor = sandbox.run(&["doctor", "--json"]);
    assert!(
        doctor.stdout.contains("webhook has failed 2 times, with 2 letters waiting"),
        "{doctor}"
    );
    let policies = [sandbox.run(&["policy"]), sandbox.run(&["policy", "--json"])];
    for shown in policies.into_iter().chain([doctor]).map(|ran| ran.to_string()) {
        assert!(shown.contains("webhook"));
        assert!(!shown.contains("opensesame") && !shown.contains("abracadabra"), "{shown}");
    }

    server.set(204);
    sandbox.let_time_pass();
    assert_eq!(sandbox.run(&["flush", "--due"]).ok().stdout, "✓ webhook  2 letters sent\n");
    assert_eq!(server.subjects()[3..], ["a", "b"]);
    assert!(server.requests()[4].0.contains("authorization: Bearer abracadabra"));
    assert_eq!(sandbox.run(&["flush"]).ok().stdout, "- webhook  nothing to send\n");
}

#[test]
fn each_shape_keeps_text_as_text_and_each_transport_fails_alone() {
    let (webhook, ntfy, slack) = (Server::start(307), Server::start(200), Server::start(200));
    let keys =
        format!("webhook = '{}'\nntfy = '{}'\nslack = '{}'", webhook.url, ntfy.url, slack.url);
    let sandbox = notifying(&keys);
    sandbox.post(tricky());
    let sent: Vec<_> = sandbox.flush(&[]).iter().map(|it| it["sent"].clone()).collect();
    assert_eq!(sent, [0, 1, 1]);

    let [(_, plain)] = &webhook.requests()[..] else { panic!("a redirect was followed") };
    let plain: Value = serde_json::from_str(plain).unwrap();
    assert_eq!(plain["ask"], json!({"id": "7", "options": ["Yes", "No"], "star": 1}));

    let (head, body) = &ntfy.requests()[0];
    assert!(head.is_ascii() && head.contains("title: =?UTF-8?B?") && !head.contains("X: y"));
    assert!(body.ends_with("1. Yes\n2. No ★\nTo answer: sakshi answer 7 NUMBER"), "{body}");

    let message: Value = serde_json::from_str(&slack.requests()[0].1).unwrap();
    let text = message["text"].as_str().unwrap();
    assert!(text.starts_with("sakshi (shop): Löschen? &lt;!channel&gt;"), "{text}");
    assert!(!text.contains(['<', '\u{1b}']) && !text.contains("@here"), "{text}");

    webhook.set(200);
    let sent: Vec<_> = sandbox.flush(&[]).iter().map(|it| it["sent"].clone()).collect();
    assert_eq!(sent, [1, 0, 0]);
}

#[test]
fn a_subject_is_posted_once_and_can_be_cancelled() {
    let server = Server::start(200);
    let sandbox = notifying(&format!("webhook = '{}'\nkinds = ['halted']", server.url));
    let after = |seconds| {
        let mut notification = notification("a");
        notification.at += SignedDuration::from_secs(seconds);
        notification
    };
    assert!(sandbox.post(after(0)) && !sandbox.post(after(3600)), "it still waits");
    assert!(!sandbox.post(tricky()), "its kind is not wanted");
    sandbox.post(notification("b"));
    sandbox.outbox().write(|writer| writer.cancel_notifications("b")).unwrap();
    sandbox.flush(&[]);
    assert_eq!(server.subjects(), ["a"]);
    assert!(!sandbox.post(after(5)) && sandbox.post(after(61)));
}

#[test]
fn flushers_at_once_send_each_letter_once() {
    let server = Server::start(200);
    let sandbox = notifying(&format!("webhook = '{}'", server.url));
    let subjects: Vec<_> = (0..20).map(|number| number.to_string()).collect();
    subjects.iter().for_each(|subject| assert!(sandbox.post(notification(subject))));
    std::thread::scope(|scope| {
        (0..6).for_each(|_| drop(scope.spawn(|| sandbox.run(&["flush"]).ok())));
    });
    assert_eq!(server.subjects(), subjects);
}

#[test]
fn a_killed_flusher_loses_nothing() {
    let server = Server::start(HANG);
    let sandbox = notifying(&format!("webhook = '{}'\ntimeout_seconds = 100", server.url));
    sandbox.post(notification("a"));
    let mut flusher = sandbox.command(&["flush"]).spawn().unwrap();
    eventually(|| server.requests().len() == 1);
    flusher.kill().and_then(|()| flusher.wait()).unwrap();

    server.set(200);
    assert_eq!(sandbox.flush(&[])[0]["waiting"], 1, "the lease holds");
    sandbox.let_time_pass();
    assert_eq!(sandbox.flush(&["--due"])[0]["sent"], 1);
}

#[test]
fn quiet_hours_hold_letters_and_none_is_dropped_in_silence() {
    let server = Server::start(200);
    let sandbox =
        notifying(&format!("webhook = '{}'\n[budget]\nquiet_hours = '00:00-00:00'", server.url));
    sandbox.post(notification("a"));
    assert_eq!(sandbox.run(&["flush"]).ok().stdout, "- webhook  1 letter held for quiet hours\n");
    assert!(server.requests().is_empty());

    sandbox.write(sandbox.sakshi_home().join("policy.toml"), "");
    sandbox.flush(&["--due"]);
    assert!(sandbox.run(&["doctor"]).stdout.contains("webhook is no longer set, with 1 letter"));
    assert_eq!(sandbox.flush(&[])[0]["given_up"][0]["subject"], "a");
    assert!(sandbox.run(&["doctor"]).stdout.contains("1 letter for webhook given up"));
}

#[test]
fn only_the_user_sets_a_transport_and_errors_keep_its_secret() {
    let (server, sandbox) = (Server::start(200), notifying(""));
    sandbox.write(".sakshi.toml", format!("[notify]\nwebhook = '{}'", server.url));
    assert!(!sandbox.post(notification("a")));
    assert!(sandbox.run(&["flush", "--test"]).stderr.contains("no transport is set"));
    assert!(sandbox.run(&["policy"]).ok().stderr.contains("`notify` is ignored"));
    assert!(server.requests().is_empty());

    for (key, value) in [
        ("slack", "'hooks.example/opensesame'"),
        ("command", "'curl opensesame'"),
        ("desktop", "'opensesame'"),
        ("ntfy_token", "'opensesame'"),
        ("timeout_seconds", "0"),
    ] {
        let error = notifying(&format!("{key} = {value}")).run(&["flush"]).stderr;
        assert!(error.contains(&format!("policy.toml:2: `notify.{key}`")), "{error}");
        assert!(!error.contains("opensesame"), "{error}");
    }
}

#[cfg(target_os = "linux")]
mod programs {
    use super::*;

    #[test]
    fn a_hook_hands_the_letter_over_and_does_not_wait() {
        let script = "cat >> letters; until [ -e go ]; do sleep 0.05; done";
        let keys = format!("command = ['/bin/sh', '-c', '{script}']\ntimeout_seconds = 60");
        let sandbox = notifying(&keys);
        sandbox.post(tricky());
        // Each returns only when its pipes are closed, and the command cannot end before `go`.
        sandbox.hook(sandbox.before(1, "ls"));
        let letters = || fs::read_to_string(sandbox.sakshi_home().join("letters"));
        eventually(|| letters().is_ok_and(|text| text.ends_with('\n')));
        sandbox.hook(sandbox.before(2, "ls"));
        assert_eq!(sandbox.outbox().queues().unwrap()[0].failures, 0);

        sandbox.write(sandbox.sakshi_home().join("go"), "");
        eventually(|| sandbox.outbox().queues().unwrap().is_empty());
        let sent: Value = serde_json::from_str(&letters().unwrap()).unwrap();
        assert_eq!((&sent["kind"], &sent["project"]), (&json!("ask"), &json!("/work/shop")));

        sandbox.post(notification("b"));
        sandbox.run(&["runs"]).ok();
        eventually(|| sandbox.outbox().queues().unwrap().is_empty());
        assert_eq!(letters().unwrap().lines().count(), 2);
    }

    #[test]
    fn a_refused_letter_holds_up_no_other_and_what_a_command_says_is_not_kept() {
        let script = "if grep -q poison; then echo opensesame >&2; exit 3; fi";
        let sandbox = notifying(&format!("command = ['/bin/sh', '-c', '{script}']"));
        sandbox.post(notification("poison"));
        sandbox.post(notification("b"));
        let flushed = sandbox.run(&["flush"]).stdout;
        let expected =
            "✗ command  1 letter sent; 1 letter waiting; `sh` exited with 3: opensesame\n";
        assert_eq!(flushed, expected);
        for shown in [sandbox.run(&["doctor"]), sandbox.run(&["policy"])] {
            assert!(shown.stdout.contains("sh") && !shown.stdout.contains("opensesame"));
        }
    }

    /// Runs sakshi with only a stand-in for `program` on its path; returns the arguments it got.
    fn calls(sandbox: &Sandbox, program: &str, arguments: &[&str]) -> String {
        let log = sandbox.write("calls", "");
        sandbox.script(&format!("bin/{program}"), &format!("printf '%s|' \"$@\" >> {log:?}"));
        let mut command = sandbox.command(arguments);
        command.env("PATH", sandbox.project().join("bin"));
        sandbox.finish(command, "").ok();
        fs::read_to_string(log).unwrap()
    }

    #[test]
    fn the_desktop_gets_the_letter_as_arguments() {
        let sandbox = notifying("desktop = true");
        sandbox.post(tricky());
        let got = calls(&sandbox, "notify-send", &["flush"]);
        assert!(got.starts_with("--app-name=sakshi|--|sakshi (shop): Löschen?"), "{got}");
        assert!(got.contains(r"|a &amp; &lt;b&gt;b&lt;/b&gt; \\n $(touch pwned)"), "{got}");
        assert!(calls(&sandbox, "notify-send", &["flush", "--test"]).contains("This is a trial"));
    }

    #[test]
    fn the_timer_comes_and_goes() {
        let sandbox = Sandbox::new();
        let units = sandbox.home().join(".config/systemd/user");
        let systemctl = |arguments: &[&str]| calls(&sandbox, "systemctl", arguments);
        assert_eq!(systemctl(&["install", "--timer", "--dry-run"]), "");
        assert!(!units.exists());

        let started = "--user|daemon-reload|--user|start|sakshi-flush.timer|";
        assert_eq!(systemctl(&["install", "--timer"]), started);
        let service = fs::read_to_string(units.join("sakshi-flush.service")).unwrap();
        assert!(service.contains("sakshi\" flush --due") && service.contains("\"SAKSHI_HOME=/"));
        assert!(units.join("timers.target.wants/sakshi-flush.timer").is_file());
        assert_eq!(systemctl(&["install", "--timer"]), "");
        assert_eq!(systemctl(&["uninstall", "claude"]), "");

        for removal in [&["uninstall", "--timer"][..], &["uninstall"]] {
            systemctl(&["install", "--timer"]);
            assert_eq!(systemctl(removal), "--user|stop|sakshi-flush.timer|");
            assert_eq!(fs::read_dir(&units).unwrap().count(), 1, "only the shared folder stays");
        }
    }
}
