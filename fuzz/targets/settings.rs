//! A host's settings file. A second install changes nothing, and an uninstall restores every byte.
#![no_main]

use std::fs;
use std::path::Path;

use sakshi_fuzz::scratch;
use sakshi_hosts::install::{Launcher, Request, Scope, SettingsFile, inspect};
use sakshi_hosts::{Environment, Host};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let home = tempfile::tempdir_in(scratch()).unwrap();
    let environment = Environment::read(Some(home.path().into()), |_| None);
    let launcher = Launcher::new(Path::new("/opt/bin/sakshi"), None).unwrap();
    let install = Request::Install { launcher: &launcher, status_line: true, server: true };

    let host = Host::ALL[bytes.len() % Host::ALL.len()];
    let files = [
        SettingsFile::of_user(host, &environment),
        SettingsFile::of_server(host, Scope::User, &environment, home.path()),
    ];
    for file in files.iter().flatten() {
        fs::create_dir_all(file.path().parent().unwrap()).unwrap();
        fs::write(file.path(), bytes).unwrap();
        std::hint::black_box(inspect(host, &environment, home.path()));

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
