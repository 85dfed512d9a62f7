//! The page's server and the MCP server: each reads and writes until it is killed, and starts again.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{ChildStdin, ChildStdout, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use crate::{AGENTS, Soak};

const PAGE_WROTE: &str = "writes of the page acknowledged";
const PAGE_KILLED: &str = "servers of the page killed";
const MCP_WROTE: &str = "writes over MCP acknowledged";
const MCP_KILLED: &str = "MCP servers killed";
const BUSY: &str = "requests turned down because the store was locked";
pub(crate) const NEEDED: [&str; 4] = [PAGE_WROTE, PAGE_KILLED, MCP_WROTE, MCP_KILLED];

const LONGEST_LIFE: Duration = Duration::from_secs(6);
const PAUSE: Duration = Duration::from_millis(200);

type Output = BufReader<ChildStdout>;

/// `talk` goes on until it fails, which it may only once the server has been killed.
fn keep_killing(
    soak: &Soak,
    (args, killed, stream): (&[&str], &'static str, u64),
    talk: impl Fn(u32, ChildStdin, Output) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut dice = soak.dice(stream);
    for life in (0..).take_while(|_| soak.goes_on()) {
        let mut server = soak.home.command(args).stderr(Stdio::null()).spawn()?;
        let (input, output) = server.stdin.take().zip(server.stdout.take()).context("no pipes")?;
        let (span, is_killed) = (dice.within(LONGEST_LIFE), AtomicBool::new(false));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(span);
                is_killed.store(true, Ordering::SeqCst);
                server.kill().and_then(|()| server.wait())
            });
            let ended = talk(life, input, BufReader::new(output));
            ended.or_else(|it| if is_killed.load(Ordering::SeqCst) { Ok(()) } else { Err(it) })
        })
        .with_context(|| format!("sakshi {} failed by itself", args[0]))?;
        soak.count(killed);
    }
    Ok(())
}

/// Whether a request went through. Only a locked store may keep it from that.
fn went_through(soak: &Soak, is_done: bool, reply: &str) -> anyhow::Result<bool> {
    ensure!(is_done || reply.contains("the store is locked"), "the reply was {reply:?}");
    if !is_done {
        soak.count(BUSY);
    }
    Ok(is_done)
}

pub(crate) fn page(soak: &Soak) -> anyhow::Result<()> {
    keep_killing(soak, (&["ui"], PAGE_KILLED, AGENTS), |life, _, output| {
        let address = output.lines().next().context("no address")??;
        let (host, token) =
            address.trim_start_matches("http://").split_once("/?token=").context("no token")?;
        let send = |request: &str, body: &str| {
            let (mut stream, mut reply, length) =
                (TcpStream::connect(host)?, String::new(), body.len());
            let head = format!(
                "Host: {host}\r\nAuthorization: Bearer {token}\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: {length}"
            );
            stream.write_all(format!("{request} HTTP/1.1\r\n{head}\r\n\r\n{body}").as_bytes())?;
            stream.read_to_string(&mut reply)?;
            went_through(soak, reply.starts_with("HTTP/1.1 200"), &reply)
        };
        (0..u32::MAX).try_for_each(|round| {
            let text = format!("Note {life}-{round} from the page");
            let note = json!({"project": soak.home.project(0), "text": text});
            if send("POST /api/remember", &note.to_string())? {
                soak.acknowledge(PAGE_WROTE, format!("memory {text}"));
            }
            for route in ["pulse", "now", "inbox"] {
                send(&format!("GET /api/{route}"), "")?;
                std::thread::sleep(PAUSE);
            }
            Ok(())
        })
    })
}

pub(crate) fn mcp(soak: &Soak) -> anyhow::Result<()> {
    keep_killing(soak, (&["mcp"], MCP_KILLED, AGENTS + 1), |life, mut input, output| {
        let client = json!({"name": "soak", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        let mut lines = output.lines();
        writeln!(
            input,
            "{}",
            json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello})
        )?;
        lines.next().context("no greeting")??;
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        let mut call = |name: &str, arguments: Value| {
            let params = json!({"name": name, "arguments": arguments});
            writeln!(
                input,
                "{}",
                json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
            )?;
            let reply = lines.next().context("no reply")??;
            went_through(
                soak,
                serde_json::from_str::<Value>(&reply)?["result"]["isError"] == false,
                &reply,
            )
        };
        (0..u32::MAX).try_for_each(|round| {
            let text = format!("Note {life}-{round} from an agent");
            if call("remember", json!({"text": text}))? {
                soak.acknowledge(MCP_WROTE, format!("memory {text}"));
            }
            if call(
                "appraise",
                json!({"what": text, "gate": "eye", "outcome": "favorable", "nature": "assumed"}),
            )? {
                soak.acknowledge(MCP_WROTE, format!("appraise {text}"));
            }
            for (tool, arguments) in [("reflect", json!({})), ("recall", json!({"query": "note"}))]
            {
                call(tool, arguments)?;
                std::thread::sleep(PAUSE);
            }
            Ok(())
        })
    })
}
