//! Letters by way of mock proxies on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use super::{Server, notification, notifying};
use crate::sandbox::{Ran, Sandbox};

/// Agrees to a tunnel by SOCKS 5 or `CONNECT`, and then answers in the server's place.
fn proxy(scheme: &'static str) -> (String, Server) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, behind) =
        (format!("{scheme}://{}", listener.local_addr().unwrap()), Server::start(200));
    let serving = behind.clone();
    let agree = move |mut stream: &TcpStream| {
        if scheme == "http" {
            BufReader::new(stream).lines().map_while(Result::ok).find(String::is_empty);
            return stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
        }
        stream.read_exact(&mut [0; 3])?;
        stream.write_all(&[5, 0])?;
        stream.read_exact(&mut [0; 10])?;
        stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])
    };
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            agree(&stream).ok().and_then(|()| serving.answer(&stream));
        }
    });
    (url, behind)
}

fn run_with(sandbox: &Sandbox, args: &[&str], variables: &[(&str, &str)]) -> Ran {
    let mut command = sandbox.command(args);
    command.envs(variables.iter().copied());
    sandbox.finish(command, "")
}

#[test]
fn a_letter_takes_the_proxy_that_curl_would_and_never_goes_round_a_bad_one() {
    let (direct, (http, by_http), (socks, by_socks)) =
        (Server::start(200), proxy("http"), proxy("socks5"));
    let sandbox = notifying(&format!("webhook = '{}'", direct.url));
    let send = |variables: &[(&str, &str)]| run_with(&sandbox, &["flush", "--test"], variables);
    let counts = || [&direct, &by_http, &by_socks].map(|it| it.requests().len());

    send(&[("ALL_PROXY", &socks), ("http_proxy", &http)]).ok();
    assert_eq!(counts(), [0, 1, 0]);
    send(&[("ALL_PROXY", &socks)]).ok();
    assert_eq!(counts(), [0, 1, 1]);
    for bad in ["gopher://me:hunter@127.0.0.1:1", "http://me:hunter@127.0.0.1:port", "http://"] {
        let ran = send(&[("ALL_PROXY", bad)]);
        assert!(ran.stdout.contains("ALL_PROXY is not the URL of a proxy"), "{ran}");
        assert!(ran.code == Some(1) && !ran.to_string().contains("hunter"), "{ran}");
    }
    send(&[("ALL_PROXY", &socks), ("NO_PROXY", "a.test, 127.0.0.0/8")]).ok();
    assert_eq!(counts(), [1, 1, 1]);
}

#[test]
fn the_timer_has_the_proxies_of_the_persons_last_install_or_flush() {
    let (direct, (http, by_http)) = (Server::start(200), proxy("http"));
    let sandbox = notifying(&format!("webhook = '{}'", direct.url));
    let timer = |subject| {
        sandbox.post(notification(subject));
        sandbox.run(&["flush", "--due"]).ok();
    };
    run_with(&sandbox, &["install", "codex"], &[("http_proxy", &http), ("SAKSHI_OFF", "1")]).ok();
    timer("first");
    run_with(&sandbox, &["flush"], &[("CLAUDECODE", "1")]).ok();
    timer("second");
    sandbox.run(&["flush"]).ok();
    timer("third");
    assert_eq!(by_http.subjects(), ["first", "second"]);
    assert_eq!(direct.subjects(), ["third"]);
}
