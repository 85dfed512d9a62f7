//! The MCP server's entry.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use sakshi_hosts::Host;
use sakshi_hosts::install::{
    Launcher, Registration, Request, Scope, SettingsError, SettingsFile, inspect_servers,
};
use serde_json::{Value, json};

use crate::round_trip::laid_out;
use crate::scratch::{Scratch, files_beside, json, text, write};

fn file(scratch: &Scratch, host: Host, scope: Scope) -> SettingsFile {
    SettingsFile::of_server(host, scope, &scratch.environment(), &scratch.path("work/project"))
        .unwrap()
}

fn user_file(scratch: &Scratch, host: Host, content: &str) -> SettingsFile {
    let file = file(scratch, host, Scope::User);
    write(file.path(), content);
    file
}

fn with_server(launcher: &Launcher) -> Request<'_> {
    Request::Install { launcher, status_line: false, server: true }
}

fn found(scratch: &Scratch, host: Host) -> Result<Registration, SettingsError> {
    inspect_servers(host, &scratch.environment(), &scratch.path("work/project")).remove(0).1
}

fn entry(file: &SettingsFile) -> Value {
    match file.host() {
        Host::Codex => {
            json!(text(file).parse::<toml::Table>().unwrap())["mcp_servers"]["sakshi"].take()
        }
        _ => json(file)["mcpServers"]["sakshi"].take(),
    }
}

#[track_caller]
fn assert_round_trip(host: Host, original: &str) {
    let scratch = Scratch::new();
    let file = user_file(&scratch, host, original);
    let launcher =
        Launcher::new(&scratch.path("bin/sakshi"), Some(&scratch.path("a \"store\""))).unwrap();
    file.apply(with_server(&launcher)).unwrap_or_else(|error| panic!("{error}: {original:?}"));
    assert_eq!(found(&scratch, host), Ok(Registration::Ours(launcher.clone())), "{original:?}");
    assert!(file.apply(with_server(&launcher)).unwrap().is_empty());
    file.apply(with_server(&scratch.launcher())).unwrap();
    assert_eq!(found(&scratch, host), Ok(Registration::Ours(scratch.launcher())), "{original:?}");
    file.apply(Request::Uninstall).unwrap();
    assert_eq!(text(&file), original);
    assert_eq!(files_beside(&file), 1);
}

#[test]
fn each_host_and_scope_has_its_file_and_nothing_is_allowed_in_it() {
    let scratch = Scratch::new();
    for (host, scope, path) in [
        (Host::Claude, Scope::User, "home/.claude.json"),
        (Host::Claude, Scope::Project, "work/project/.mcp.json"),
        (Host::Codex, Scope::User, "home/.codex/config.toml"),
        (Host::Codex, Scope::Project, "work/project/.codex/config.toml"),
        (Host::Gemini, Scope::User, "home/.gemini/settings.json"),
        (Host::Gemini, Scope::Project, "work/project/.gemini/settings.json"),
    ] {
        let file = file(&scratch, host, scope);
        assert_eq!(file.path(), scratch.path(path));
        file.apply(with_server(&scratch.launcher())).unwrap();
        let mut entry = entry(&file);
        entry.as_object_mut().unwrap().remove(if host == Host::Gemini {
            "env"
        } else {
            "env_vars"
        });
        assert_eq!(entry, json!({"command": scratch.path("bin/sakshi"), "args": ["mcp"]}));
        file.apply(Request::Uninstall).unwrap();
        assert!(!file.path().exists());
    }
    assert!(scratch.path("work/project").is_dir() && scratch.path("home").is_dir());
}

#[test]
fn empty_containers_and_other_servers_come_back_as_they_were() {
    for host in [Host::Claude, Host::Gemini] {
        for original in [
            "",
            "{}",
            "{\"mcpServers\": { }}\n",
            "{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {}\r\n\t}\r\n}",
        ] {
            assert_round_trip(host, original);
        }
    }
}

#[test]
fn a_moved_binary_is_reported_and_mended_and_the_users_keys_stay() {
    let json = r#"{"mcpServers": {"sakshi": {"command": "/old/sakshi", "args": ["mcp"], "timeout": 5, "env": {"A": "b"}}}}"#;
    let tables = "[mcp_servers.sakshi]\ncommand = '/old/sakshi'\nargs = [\n  'mcp',\n]\ntimeout = 5\n\n\
        [other]\nx = 1\n\n[mcp_servers.sakshi.env]\nA = 'b'\n\n[mcp_servers.sakshi.tools.ask]\nmode = 'mine'\n";
    let dotted = "[mcp_servers]\nsakshi.command = '/old/sakshi'\nb.command = 'b'\nsakshi.args = ['mcp']\n\
        sakshi.timeout = 5\nsakshi.env.A = 'b'\n";
    let inline = "mcp_servers = { sakshi = { command = '/old/sakshi', args = ['mcp'], timeout = 5, env = { A = 'b' } }, b = {} }";
    for (host, original) in
        [(Host::Claude, json), (Host::Codex, tables), (Host::Codex, dotted), (Host::Codex, inline)]
    {
        let scratch = Scratch::new();
        let file = user_file(&scratch, host, original);
        let Ok(Registration::Ours(gone)) = found(&scratch, host) else { panic!("{host:?}") };
        assert!(file.server_problem(&gone).unwrap().detail.ends_with("which cannot be run"));
        let mut expected = entry(&file);
        expected["command"] = json!(scratch.path("bin/sakshi"));
        file.apply(with_server(&scratch.launcher())).unwrap();
        let mut mended = entry(&file);
        let passed = mended.as_object_mut().unwrap().remove("env_vars");
        assert_eq!((mended, passed.is_some()), (expected, host == Host::Codex), "{}", text(&file));
        let rest = file.apply(Request::Uninstall).unwrap().after.unwrap_or_default();
        assert!(!rest.contains("sakshi"), "{rest}");
    }
}

#[test]
fn a_server_that_the_user_has_built_is_left_alone() {
    for (host, original) in [
        (
            Host::Claude,
            r#"{"mcpServers": {"sakshi": {"command": "ssh", "args": ["a", "sakshi", "mcp"]}}}"#,
        ),
        (Host::Codex, "[mcp_servers.sakshi]\ncommand = '/bin/sakshi-wrapper.sh'\nargs = ['mcp']\n"),
    ] {
        let scratch = Scratch::new();
        let file = user_file(&scratch, host, original);
        assert!(file.apply(with_server(&scratch.launcher())).unwrap().is_empty());
        assert!(file.apply(Request::Uninstall).unwrap().is_empty());
        assert_eq!(found(&scratch, host), Ok(Registration::Foreign));
    }
}

#[test]
fn a_file_of_the_wrong_shape_is_refused_with_its_line() {
    for (host, original, cause) in [
        (Host::Claude, "{\n\"mcpServers\": []}", ":2: `mcpServers` must be an object"),
        (Host::Codex, "a = 1\nmcp_servers = 3\n", ":2: `mcp_servers` must be a table"),
        (Host::Codex, "a = 1\n[[mcp_servers]]\n", ":2: `mcp_servers` must be a table"),
        (Host::Codex, "a = 1\nb = \n", ":2: not valid TOML"),
    ] {
        let scratch = Scratch::new();
        let file = user_file(&scratch, host, original);
        let error = file.apply(with_server(&scratch.launcher())).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fs::read_to_string(file.path()).unwrap(), original);
    }
}

#[test]
fn what_codex_has_added_since_stays() {
    let scratch = Scratch::new();
    let file = user_file(&scratch, Host::Codex, "model = 'a'\n");
    file.apply(with_server(&scratch.launcher())).unwrap();
    let added = "\n# trusted\n[hooks.state.x]\ntrusted_hash = 'y'\n";
    write(file.path(), text(&file) + added);
    file.apply(Request::Uninstall).unwrap();
    assert_eq!(text(&file), format!("model = 'a'\n{added}"));
}

fn config() -> impl Strategy<Value = String> {
    let keys =
        vec!["# mine", "a.x = 1", "", "b = '''\n[mcp_servers.sakshi]\n'''", "a.y  =  nan # odd"];
    let servers = select(vec![
        "",
        "mcp_servers = {}",
        "mcp_servers = { a = { command = 'a' }, b.command = 'b' }",
        "mcp_servers.a.command = 'a'",
        "[mcp_servers]",
        "[mcp_servers.a]\ncommand = 'a'\n  [other]",
    ]);
    let ends = (
        select(vec!["", "\u{feff}"]),
        select(vec!["\n", "\r\n"]),
        select(vec!["", "\n", "\n\n", "\n# end"]),
    );
    (subsequence(keys, 0..=5), servers, ends).prop_map(|(keys, servers, (mark, newline, end))| {
        format!("{mark}{}{end}", [&keys[..], &[servers]].concat().join("\n")).replace('\n', newline)
    })
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_config_comes_back_byte_for_byte(original in config()) {
        assert_round_trip(Host::Codex, &original);
    }

    #[test]
    fn any_json_comes_back_byte_for_byte(original in laid_out()) {
        assert_round_trip(Host::Claude, &original);
    }
}
