//! `sakshi mcp`, spoken to line by line.

mod asks;
mod ceremony;
mod live;
mod memories;
mod protocol;
mod rules;
mod runs;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Only a server that hangs ever takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Client {
    server: Child,
    lines: Receiver<String>,
    /// The `_meta` of each call.
    meta: Value,
}

impl Client {
    fn start(mut command: Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = channel();
        let output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { server, lines, meta: json!({}) }
    }

    fn greet(mut self, name: &str) -> Self {
        let client = json!({"name": name, "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        assert_eq!(self.request("initialize", hello)["result"]["serverInfo"]["name"], "sakshi");
        self.write(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
        self
    }

    pub(crate) fn new(sandbox: &Sandbox) -> Self {
        Self::start(sandbox.command(&["mcp"])).greet("test")
    }

    fn write(&mut self, line: impl AsRef<[u8]>) {
        self.server.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    fn send(&mut self, id: &str, method: &str, params: Value) {
        self.write(
            json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string(),
        );
    }

    /// Every line of output must be a message of the protocol.
    fn receive(&mut self, id: &str) -> Value {
        loop {
            let message: Value =
                serde_json::from_str(&self.lines.recv_timeout(PATIENCE).unwrap()).unwrap();
            assert_eq!(message["jsonrpc"], "2.0");
            if message["id"] == id {
                return message;
            }
        }
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        self.send("one", method, params);
        self.receive("one")
    }

    pub(crate) fn result(&mut self, tool: &str, arguments: Value) -> Value {
        let call = json!({"name": tool, "arguments": arguments, "_meta": self.meta});
        self.request("tools/call", call)["result"].take()
    }

    #[track_caller]
    pub(crate) fn data(&mut self, tool: &str, arguments: Value) -> Value {
        let mut result = self.result(tool, arguments);
        assert_eq!(result["isError"], false, "{result}");
        result["structuredContent"].take()
    }

    #[track_caller]
    fn words(&mut self, tool: &str, arguments: Value, is_error: bool) -> String {
        let result = self.result(tool, arguments.clone());
        assert_eq!(result["isError"], is_error, "{tool} {arguments}: {result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn text(&mut self, tool: &str, arguments: Value) -> String {
        self.words(tool, arguments, false)
    }

    #[track_caller]
    fn error(&mut self, tool: &str, arguments: Value) -> String {
        self.words(tool, arguments, true)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}
