//! Modes, links, folders and other writers.

use std::os::unix::fs::{MetadataExt, symlink};
use std::sync::Barrier;
use std::{fs, thread};

use sakshi_hosts::Host;
use sakshi_hosts::install::Request;
use sakshi_settings::stable_path;

use crate::scratch::{Scratch, files_beside, hooks_only, json, set_mode, text, write};

#[test]
fn a_link_and_its_targets_mode_are_kept() {
    let scratch = Scratch::new();
    let (file, target) = (scratch.user(Host::Claude), scratch.path("dotfiles/claude.json"));
    write(&target, "{\"a\": 1}");
    set_mode(&target, 0o640);
    fs::create_dir_all(scratch.path("home/.claude")).unwrap();
    symlink("../../dotfiles/claude.json", file.path()).unwrap();

    scratch.install(&file);
    assert!(fs::read_to_string(&target).unwrap().contains("hook claude"));
    file.apply(Request::Uninstall).unwrap();
    assert!(file.path().is_symlink());
    assert_eq!(text(&file), "{\"a\": 1}");
    assert_eq!(target.metadata().unwrap().mode() & 0o777, 0o640);
}

#[test]
fn what_we_made_is_private_and_goes_again_but_the_users_empty_folder_stays() {
    let scratch = Scratch::new();
    let (file, folder) = (scratch.user(Host::Codex), scratch.path("home/.codex"));
    for had_folder in [false, true] {
        scratch.install(&file);
        assert_eq!(file.path().metadata().unwrap().mode() & 0o777, 0o600);
        file.apply(Request::Uninstall).unwrap();
        assert_eq!(folder.exists(), had_folder);
        fs::create_dir_all(&folder).unwrap();
        assert_eq!(files_beside(&file), 0);
    }
}

#[test]
fn a_read_only_file_a_dangling_link_and_a_folder_are_refused() {
    let scratch = Scratch::new();
    let file = scratch.user_with(Host::Claude, "{}");
    let cause = || file.apply(hooks_only(&scratch.launcher())).unwrap_err().cause;
    set_mode(file.path(), 0o444);
    assert_eq!(cause(), "it is read-only");
    fs::remove_file(file.path()).unwrap();
    symlink("nowhere", file.path()).unwrap();
    assert_eq!(cause(), "it is a link to a file that does not exist");
    fs::remove_file(file.path()).unwrap();
    fs::create_dir(file.path()).unwrap();
    assert_eq!(cause(), "it is not a regular file");
}

#[test]
fn installs_at_once_lose_nothing() {
    for _ in 0..10 {
        let scratch = Scratch::new();
        let (file, launcher) = (scratch.user(Host::Claude), scratch.launcher());
        let start = Barrier::new(8);
        thread::scope(|threads| {
            for number in 0..8 {
                let request = Request::Install {
                    launcher: &launcher,
                    status_line: number == 3,
                    server: true,
                };
                let (file, start) = (&file, &start);
                threads.spawn(move || {
                    start.wait();
                    file.apply(request).unwrap()
                });
            }
        });
        assert!(json(&file)["statusLine"].is_object());
        assert_eq!(text(&file).matches("hook claude").count(), Host::Claude.hook_events().len());
    }
}

#[test]
fn a_planted_note_cannot_put_text_into_the_settings() {
    let scratch = Scratch::new();
    let file = scratch.project(Host::Gemini);
    scratch.install(&file);
    let note = r#"{"containers": {"": "\"tools\": 1"}}"#;
    write(&file.path().with_file_name(".settings.json.sakshi"), note);
    assert_eq!(file.apply(Request::Uninstall).unwrap().after, None);
}

#[test]
fn a_link_on_the_search_path_is_preferred_to_its_versioned_target() {
    let scratch = Scratch::new();
    let real = scratch.program("cellar/1.0/sakshi");
    let path = ["bin", "cellar/1.0", "links"].map(|folder| scratch.path(folder));
    assert_eq!(stable_path(&real, &path[..1]), real, "bin/sakshi is another program");
    fs::create_dir(&path[2]).unwrap();
    symlink(&real, scratch.path("links/sakshi")).unwrap();
    assert_eq!(stable_path(&real, &path), scratch.path("links/sakshi"));
}

#[test]
fn a_host_is_present_by_its_program_or_its_folder() {
    let scratch = Scratch::new();
    scratch.program("bin/codex");
    write(&scratch.path("bin/claude"), "not executable");
    fs::create_dir_all(scratch.path("home/.gemini")).unwrap();
    let found =
        Host::ALL.map(|host| host.is_present(&scratch.environment(), &[scratch.path("bin")]));
    assert_eq!(found, [false, true, true]);
}
