//! What installing and uninstalling do to the text.

use std::path::Path;
use std::process::Command;

use sakshi_hosts::Host;
use sakshi_hosts::install::{Launcher, Request};
use sakshi_settings::LauncherError;
use serde_json::{Value, json};

use crate::scratch::{Scratch, hooks_only, json, rewrite, text, write};

fn group(command: &str) -> Value {
    json!({"hooks": [{"type": "command", "command": command}]})
}

#[test]
fn every_event_gets_one_hook_with_a_timeout_in_the_hosts_unit() {
    let scratch = Scratch::new();
    for (host, second) in [(Host::Claude, 1), (Host::Codex, 1), (Host::Gemini, 1000)] {
        let file = scratch.user(host);
        scratch.install(&file);
        let command =
            format!("{} hook {} || true", scratch.path("bin/sakshi").display(), host.id());
        let env = &json(&file)["hooks"]["SessionStart"][0]["hooks"][0]["env"];
        assert_eq!(env["SAKSHI_OFF"] == "${SAKSHI_OFF:-}", host == Host::Gemini);
        let groups = |event| {
            let timeout = second * if ["Stop", "AfterAgent"].contains(&event) { 630 } else { 5 };
            let mut hook = json!({"type": "command", "command": command, "timeout": timeout});
            if host == Host::Gemini {
                hook["env"] = env.clone();
            }
            json!([{"hooks": [hook]}])
        };
        let events = host.hook_events().into_iter().map(|event| (event, groups(event)));
        assert_eq!(json(&file), json!({"hooks": events.collect::<Value>()}));
    }
}

#[test]
fn new_lines_follow_the_files_style_and_a_comment_stays_on_its_line() {
    let scratch = Scratch::new();
    let file = scratch.user_with(Host::Gemini, "\u{feff}{\r\n\t\"z\": 1 // last\r\n}\r\n");
    scratch.install(&file);
    let text = text(&file);
    assert!(
        text.starts_with("\u{feff}{\r\n\t\"z\": 1, // last\r\n\t\"hooks\": {\r\n\t\t\""),
        "{text}"
    );
    assert!(text.ends_with("\r\n\t\t]\r\n\t}\r\n}\r\n"), "{text}");
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
}

#[test]
fn a_repair_moves_no_hook_and_keeps_a_tuned_timeout() {
    let scratch = Scratch::new();
    let file = scratch.user(Host::Codex);
    let stop = |command: &str| {
        let ours = json!({"hooks": [{"type": "command", "command": command, "timeout": 30}]});
        json!([group("first"), ours, group("last")])
    };
    let old = "'/old place/sakshi' hook codex || true";
    let hooks =
        json!({"Stop": stop(old), "PreToolUse": [group(old), group(old)], "Gone": [group(old)]});
    write(file.path(), json!({"hooks": hooks}).to_string());

    assert!(scratch.install(&file).was_installed);
    let (hooks, new) = (&json(&file)["hooks"], Host::Codex.hook_command(&scratch.launcher()));
    assert_eq!(hooks["Stop"], stop(&new));
    assert_eq!(hooks["PreToolUse"], json!([group(&new)]));
    assert_eq!(hooks.as_object().unwrap().len(), Host::Codex.hook_events().len());
    assert!(file.apply(Request::Uninstall).unwrap().moves_other_hooks);
}

#[test]
fn what_the_user_added_later_outlives_an_uninstall() {
    let scratch = Scratch::new();
    let file = scratch.user(Host::Claude);
    scratch.install(&file);
    rewrite(&file, |settings| {
        settings["model"] = json!("opus");
        settings["hooks"]["Stop"].as_array_mut().unwrap().push(group("after"));
        let shared = settings["hooks"]["PreToolUse"][0]["hooks"].as_array_mut().unwrap();
        shared.push(json!({"type": "command", "command": "beside"}));
    });
    file.apply(Request::Uninstall).unwrap();
    let hooks = json!({"Stop": [group("after")], "PreToolUse": [group("beside")]});
    assert_eq!(json(&file), json!({"model": "opus", "hooks": hooks}));
}

#[test]
fn a_hook_that_only_mentions_sakshi_is_the_users() {
    let scratch = Scratch::new();
    for command in [
        "echo sakshi hook claude",
        "/bin/echo /bin/sakshi hook claude || true",
        "/usr/bin/tee log | /bin/sakshi hook claude || true",
        "/bin/true;/bin/sakshi hook claude || true",
        "/bin/sakshi hook claude || true; notify",
        "/bin/sakshi-wrapper.sh hook claude || true",
        "/opt/sakshi/other hook claude || true",
        "DEBUG=1 /bin/sakshi hook claude || true",
        "/bin/sakshi runs",
    ] {
        let original = json!({"hooks": {"Stop": [group(command)]}}).to_string();
        let file = scratch.user_with(Host::Claude, &original);
        assert!(!scratch.install(&file).was_installed, "{command}");
        file.apply(Request::Uninstall).unwrap();
        assert_eq!(text(&file), original);
    }
}

#[test]
fn a_plain_hook_typed_by_hand_is_taken_over_rather_than_doubled() {
    let scratch = Scratch::new();
    let ours = json!([group(&Host::Claude.hook_command(&scratch.launcher()))]);
    for command in ["sakshi hook claude", "\"/a b/sakshi\" hook claude || true"] {
        let file = scratch.user(Host::Claude);
        write(file.path(), json!({"hooks": {"Stop": [group(command)]}}).to_string());
        scratch.install(&file);
        assert_eq!(json(&file)["hooks"]["Stop"], ours);
    }
}

#[test]
fn a_shell_runs_the_command_from_any_path_and_survives_a_missing_binary() {
    let scratch = Scratch::new();
    for folder in ["a b", "it's \"so\"", "$HOME`id`$", "साक्षी;*", "a=b#~"] {
        let (binary, home) = (scratch.path(folder).join("sakshi"), scratch.path(folder));
        let launcher = Launcher::new(&binary, Some(&home)).unwrap();
        let command = Host::Gemini.hook_command(&launcher);
        let run = || Command::new("/bin/sh").env_clear().args(["-c", &command]).output().unwrap();
        assert!(run().status.success());

        scratch.program(&format!("{folder}/sakshi"));
        assert_eq!(run().stdout, format!("{} hook gemini\n", home.display()).as_bytes());
        assert!(!command.contains("$HOME"), "Gemini CLI would expand it: {command}");
        scratch.user(Host::Gemini).apply(hooks_only(&launcher)).unwrap();
        assert_eq!(scratch.inspect(Host::Gemini).files[0].launchers, [launcher]);
    }
}

#[test]
fn a_path_that_could_not_be_known_again_is_refused() {
    let error = |path| Launcher::new(Path::new(path), None).unwrap_err();
    assert!(matches!(error("bin/sakshi"), LauncherError::Relative(_)));
    assert!(matches!(error("/a\nb/sakshi"), LauncherError::NotText(_)));
    assert!(matches!(error("/bin/witness"), LauncherError::Renamed(_)));
}

#[test]
fn our_status_line_follows_a_moved_binary() {
    let scratch = Scratch::new();
    let line = r#"{"statusLine": {"command": "/old/sakshi status --line", "padding": 1}}"#;
    let file = scratch.user_with(Host::Claude, line);
    scratch.install(&file);
    let command = format!("{} status --line", scratch.path("bin/sakshi").display());
    assert_eq!(json(&file)["statusLine"], json!({"command": command, "padding": 1}));
}

#[test]
fn a_bad_file_is_refused_with_line_and_cause_and_left_alone() {
    let scratch = Scratch::new();
    let cases: [(&[u8], _, _); 12] = [
        (b"{\n\"a\": 1,\n}", Some(2), "trailing comma"),
        (b"{\n\"a\": 1\n\"b\": 2}", Some(3), "not valid JSON"),
        (b"{\n'a': 1}", Some(2), "not valid JSON"),
        (b"{\n\"a\": [", Some(2), "not valid JSON"),
        (b"\n[]", Some(2), "must be a JSON object"),
        (b"{\n\"hooks\": null}", Some(2), "`hooks` must be an object"),
        (b"{\"hooks\": {\n\"Stop\": {}}}", Some(2), "`hooks.Stop` must be a list"),
        (b"{\"hooks\": {\"Stop\": [\n1]}}", Some(2), "must be an object"),
        (b"{\"hooks\": {},\n\"hooks\": {}}", Some(2), "`hooks` is given twice"),
        (b"{\n\"a\": \"\xe9\"}", Some(2), "not UTF-8"),
        (b"\xff\xfe{\0}\0", None, "UTF-16"),
        (&[b'['; 100_000], Some(1), "nests more than 512 deep"),
    ];
    for (bytes, line, cause) in cases {
        let file = scratch.user_with(Host::Claude, bytes);
        for request in [hooks_only(&scratch.launcher()), Request::Uninstall] {
            let error = file.apply(request).unwrap_err();
            assert!(error.cause.contains(cause), "{error}");
            assert_eq!((error.file.as_path(), error.line), (file.path(), line), "{error}");
            assert_eq!(std::fs::read(file.path()).unwrap(), bytes);
        }
    }
}
