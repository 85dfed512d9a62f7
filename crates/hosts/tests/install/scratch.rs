//! A scratch home and project, with a stand-in for the binary.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use sakshi_hosts::install::{Change, Inspection, Launcher, Request, SettingsFile, inspect};
use sakshi_hosts::{Environment, Host};
use serde_json::Value;

pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.program("bin/sakshi");
        scratch
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn program(&self, path: &str) -> PathBuf {
        let path = self.path(path);
        write(&path, "#!/bin/sh\necho \"$SAKSHI_HOME\" \"$@\"\n");
        set_mode(&path, 0o755);
        path
    }

    pub(crate) fn environment(&self) -> Environment {
        Environment::read(Some(self.path("home")), |_| None)
    }

    pub(crate) fn user(&self, host: Host) -> SettingsFile {
        SettingsFile::of_user(host, &self.environment()).unwrap()
    }

    pub(crate) fn user_with(&self, host: Host, text: impl AsRef<[u8]>) -> SettingsFile {
        let file = self.user(host);
        write(file.path(), text);
        file
    }

    pub(crate) fn project(&self, host: Host) -> SettingsFile {
        SettingsFile::of_project(host, &self.path("work/project"))
    }

    pub(crate) fn launcher(&self) -> Launcher {
        Launcher::new(&self.path("bin/sakshi"), None).unwrap()
    }

    pub(crate) fn install(&self, file: &SettingsFile) -> Change {
        file.apply(hooks_only(&self.launcher())).unwrap()
    }

    pub(crate) fn inspect(&self, host: Host) -> Inspection {
        inspect(host, &self.environment(), &self.path("work/project"))
    }
}

pub(crate) fn hooks_only(launcher: &Launcher) -> Request<'_> {
    Request::Install { launcher, status_line: false, server: false }
}

pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub(crate) fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

pub(crate) fn text(file: &SettingsFile) -> String {
    fs::read_to_string(file.path()).unwrap()
}

pub(crate) fn json(file: &SettingsFile) -> Value {
    serde_json::from_str(&text(file)).unwrap()
}

/// Changes the file as a host does: by writing all of it again.
pub(crate) fn rewrite(file: &SettingsFile, edit: impl FnOnce(&mut Value)) {
    let mut settings = json(file);
    edit(&mut settings);
    write(file.path(), format!("{settings:#}"));
}

/// How many files are in the settings folder.
pub(crate) fn files_beside(file: &SettingsFile) -> usize {
    fs::read_dir(file.path().parent().unwrap()).unwrap().count()
}
