//! A host's settings file. A second install changes nothing, and an uninstall restores every byte.
#![no_main]

use std::fs;
use std::path::Path;

use sakshi_fuzz::scratch;
use sakshi_hosts::{Homes, Host};
use sakshi_settings::{Launcher, Request, Scope, SettingsFile, inspect};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let home = tempfile::tempdir_in(scratch()).unwrap();
    let homes = Homes { home: Some(home.path().into()), ..Homes::default() };
    let launcher = Launcher::new(Path::new("/opt/bin/sakshi"), None).unwrap();
    let install = Request::Install { launcher: &launcher, status_line: true, server: true };

    let host = [Host::Claude, Host::Codex, Host::Gemini][bytes.len() % 3];
    let files = [
        SettingsFile::of_user(host, &homes),
        SettingsFile::of_server(host, Scope::User, &homes, home.path()),
    ];
    for file in files.iter().flatten() {
        fs::create_dir_all(file.path().parent().unwrap()).unwrap();
        fs::write(file.path(), bytes).unwrap();
        std::hint::black_box(inspect(host, &homes, home.path()));

        let change = file.apply(install);
        if let Ok(change) = &change {
            assert!(file.preview(install).unwrap().is_empty(), "{change:?}");
            file.apply(Request::Uninstall).unwrap();
        }
        if !change.is_ok_and(|change| change.was_installed) {
            let after = fs::read(file.path()).unwrap();
            assert!(after == bytes, "{:?}: {:?}", file.path(), String::from_utf8_lossy(&after));
        }
    }
});
