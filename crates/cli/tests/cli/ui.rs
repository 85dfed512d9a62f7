//! The server of `sakshi ui`. The page itself is tried in a browser, by `crates/web/browser`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const READS: [&str; 9] = [
    "/",
    "/api/pulse",
    "/api/now",
    "/api/run?run=s1",
    "/api/record?id=1",
    "/api/inbox",
    "/api/ask?id=a",
    "/api/memories?project=x",
    "/api/memory?project=x&id=y",
];
const WRITES: [&str; 6] =
    ["/api/mute", "/api/answer", "/api/revoke", "/api/remember", "/api/revise", "/api/forget"];

pub(crate) struct Ui {
    process: Child,
    host: String,
    token: String,
}

pub(crate) struct Response {
    pub(crate) status: u16,
    head: String,
    pub(crate) body: String,
}

impl Ui {
    pub(crate) fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.command(&["ui", "--port", "0"]);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = line.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { process, host: host.to_owned(), token: token.to_owned() }
    }

    fn send(&self, request: &str, headers: &[(&str, &str)], body: &str) -> Response {
        let headers: String =
            headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let usual = format!(
            "Connection: close\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream
            .write_all(format!("{request} HTTP/1.1\r\n{headers}{usual}\r\n\r\n{body}").as_bytes())
            .unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Response {
            status: head[9..12].parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    pub(crate) fn call(&self, request: &str, body: &str) -> Response {
        self.send(
            request,
            &[("Host", &self.host), ("Authorization", &format!("Bearer {}", self.token))],
            body,
        )
    }

    pub(crate) fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.call(&format!("GET {path}"), "").body).unwrap()
    }
}

impl Drop for Ui {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn a_body_that_is_too_large_or_deep_is_refused() {
    let sandbox = Sandbox::new();
    let ui = Ui::start(&sandbox);
    let large = ui.call("POST /api/remember", &" ".repeat((8 << 20) + 1));
    assert_eq!((large.status, &*large.body), (413, "The request is larger than 8 MiB."));
    let deep = ui.call("POST /api/remember", &format!(r#"{{"x":{}"#, "[".repeat(100_000)));
    assert_eq!((deep.status, ui.call("GET /api/pulse", "").status), (400, 200));
}

#[test]
fn every_route_wants_the_token_our_host_and_our_origin() {
    let sandbox = Sandbox::new();
    let (ui, other) = (Ui::start(&sandbox), Ui::start(&sandbox));
    assert!(ui.host.starts_with("127.0.0.1:") && ui.token.len() == 48);
    let [ours, theirs, short] =
        [&*ui.token, &other.token, &ui.token[..47]].map(|it| format!("Bearer {it}"));
    let (host, key) = (("Host", &*ui.host), ("Authorization", &*ours));
    let (renamed, neighbour) =
        (ui.host.replace("127.0.0.1", "localhost.test"), format!("http://{}", other.host));
    let cases: [(&[_], _); 9] = [
        (&[host], 401),
        (&[host, ("Authorization", &theirs)], 401),
        (&[host, ("Authorization", &short)], 401),
        (&[key], 403),
        (&[("Host", &renamed), key], 403),
        (&[("Host", &other.host), key], 403),
        (&[host, ("Host", &renamed), key], 403),
        (&[host, key, ("Origin", &neighbour)], 403),
        (&[host, key, ("Origin", "null")], 403),
    ];
    let reads = READS.iter().chain(&["/nowhere"]).map(|path| format!("GET {path}"));
    for request in reads.chain(WRITES.map(|path| format!("POST {path}"))) {
        for (headers, status) in cases {
            assert_eq!(ui.send(&request, headers, "").status, status, "{request} {headers:?}");
        }
    }
}

#[test]
fn the_page_is_served_under_a_strict_policy_and_without_its_token() {
    let sandbox = Sandbox::new();
    let ui = Ui::start(&sandbox);
    let host = ui.host.replace("127.0.0.1", "localhost");
    let page = ui.send(&format!("GET /?token={}", ui.token), &[("Host", &host)], "");
    assert_eq!(page.status, 200);
    for promise in
        ["default-src 'none'", "frame-ancestors 'none'", "referrer-policy: no-referrer", "no-store"]
    {
        assert!(page.head.contains(promise), "{promise} is not in {}", page.head);
    }
    assert!(
        !page.head.contains("unsafe")
            && !page.head.contains("cookie")
            && !page.body.contains(&ui.token)
    );
}

#[test]
fn a_get_changes_nothing() {
    let sandbox = Sandbox::new();
    let ui = Ui::start(&sandbox);
    let look = || READS.map(|path| ui.call(&format!("GET {path}"), "").status);
    assert_eq!(look(), [200, 200, 200, 404, 404, 200, 404, 200, 404]);
    assert!(!sandbox.sakshi_home().exists());

    sandbox.hook(sandbox.before(1, "git push -f"));
    let database = sandbox.database();
    let version =
        || database.query_row("PRAGMA data_version", [], |row| row.get::<_, i64>(0)).unwrap();
    let before = version();
    assert_eq!(look()[..7], [200; 7]);
    assert_eq!(WRITES.map(|path| ui.call(&format!("GET {path}"), "{}").status), [405; 6]);
    assert_eq!(version(), before);
}

#[test]
fn a_bad_request_gets_its_cause_and_the_first_answer_wins() {
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.before(1, "git push -f"));
    let ui = Ui::start(&sandbox);
    let id = &ui.get("/api/inbox")["waiting"][0]["id"];
    for (path, body, status, words) in [
        ("answer", "{".to_owned(), 400, "EOF"),
        ("answer", json!({"id": id}).to_string(), 422, "missing field `text`"),
        ("mute", json!({"kind": "loop", "command": " ", "muted": true}).to_string(), 409, "empty"),
        ("mute", json!({"kind": "destructive", "muted": true}).to_string(), 409, "name the"),
        ("mute", json!({"kind": "dull", "muted": true}).to_string(), 422, "dull"),
        ("answer", json!({"id": id, "text": "Refuse"}).to_string(), 200, "answered"),
        (
            "answer",
            json!({"id": id, "text": "Allow once"}).to_string(),
            409,
            "already, with `Refuse`",
        ),
    ] {
        let response = ui.call(&format!("POST /api/{path}"), &body);
        assert!(
            response.status == status && response.body.contains(words),
            "{body}: {}",
            response.body
        );
    }
}

#[test]
fn an_idle_server_holds_nothing_and_takes_in_what_was_spooled() {
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.red(1));
    let ui = Ui::start(&sandbox);
    let steps = || ui.get("/api/now")["runs"][0]["head"]["steps"].clone();
    assert_eq!(steps(), 1);

    let database = sandbox.database();
    // Only a store that nobody reads or writes lets its log be emptied.
    let is_busy = database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
    assert_eq!(is_busy, Ok(false));
    database.execute_batch("BEGIN IMMEDIATE").unwrap();
    sandbox.hook(sandbox.red(2));
    assert_eq!(steps(), 1);
    drop(database);
    let arrives = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        steps() == 2
    });
    assert!(arrives);
}

#[test]
fn a_port_that_is_taken_is_named() {
    let sandbox = Sandbox::new();
    let ui = Ui::start(&sandbox);
    let port = ui.host.rsplit(':').next().unwrap();
    let ran = sandbox.run(&["ui", "--port", port]);
    assert!(ran.code == Some(1) && ran.stdout.is_empty() && ran.stderr.contains(port), "{ran}");
}

#[test]
#[cfg(unix)]
#[ignore = "needs PostgreSQL"]
fn the_page_follows_a_team_and_answers_for_it() {
    let cluster = crate::team::founded("");
    let [asha, ben] = ["asha", "ben"].map(|name| crate::team::member(&cluster, name));
    let ui = Ui::start(&ben);
    asha.hook(asha.before(1, "git push --force origin main"));
    crate::sandbox::eventually(|| ui.get("/api/now")["team"]["runs"][0]["standing"] == "asking");
    let inbox = ui.get("/api/inbox");
    assert_eq!(inbox["waiting"][0]["team"]["asker"], "asha");
    assert_eq!(inbox["budget"]["team"]["scopes"][0]["spent"], 1);

    let said = json!({"id": inbox["waiting"][0]["id"], "text": "Refuse"}).to_string();
    assert_eq!(ui.call("POST /api/answer", &said).status, 200);
    assert_eq!(cluster.sql("SELECT name, answer FROM sakshi.answers").unwrap(), "ben|Refuse");
    for path in ["/", "/api/now", "/api/inbox"] {
        assert!(!ui.call(&format!("GET {path}"), "").body.contains(crate::team::cluster::PASSWORD));
    }
}
