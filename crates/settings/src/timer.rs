//! A user's timer that runs `sakshi flush`, as files for systemd or launchd.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::disk;
use crate::error::SettingsError;
use crate::launcher::Launcher;

const SERVICE: &str = "sakshi-flush.service";
const TIMER: &str = "sakshi-flush.timer";
const LABEL: &str = "sakshi.flush";
const SECONDS: u32 = 120;

/// Where a timer's files go, and for which service manager.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Timer {
    /// In this folder of user units.
    Systemd(PathBuf),
    /// In this folder of launch agents.
    Launchd(PathBuf),
}

impl Timer {
    /// The file that the service manager is told of.
    pub fn path(&self) -> PathBuf {
        match self {
            Self::Systemd(folder) => folder.join(TIMER),
            Self::Launchd(folder) => folder.join(format!("{LABEL}.plist")),
        }
    }

    /// Whether any of its files is there.
    pub fn is_present(&self) -> bool {
        self.paths().iter().any(|path| path.symlink_metadata().is_ok())
    }

    /// Whether [`Self::install`] would change nothing.
    pub fn is_current(&self, launcher: &Launcher) -> bool {
        let holds = |(path, text): (PathBuf, String)| disk::read(&path).ok() == Some(Some(text));
        self.files(launcher).into_iter().all(holds) && self.paths().iter().all(|it| it.exists())
    }

    /// Writes its files. The service manager finds them at the next login.
    pub fn install(&self, launcher: &Launcher) -> Result<(), SettingsError> {
        for (path, text) in self.files(launcher) {
            write(&path, || disk::replace(&path, &text))?;
        }
        #[cfg(unix)]
        if let Self::Systemd(folder) = self {
            let link = enabling_link(folder);
            write(&link, || {
                disk::remove(&link)?;
                std::os::unix::fs::symlink(Path::new("..").join(TIMER), &link)
            })?;
        }
        Ok(())
    }

    pub fn uninstall(&self) -> Result<(), SettingsError> {
        self.paths().iter().try_for_each(|path| {
            disk::remove(path).map_err(|error| SettingsError::io(path, "remove", &error))
        })
    }

    fn paths(&self) -> Vec<PathBuf> {
        match self {
            Self::Systemd(folder) => vec![enabling_link(folder), self.path(), folder.join(SERVICE)],
            Self::Launchd(_) => vec![self.path()],
        }
    }

    fn files(&self, launcher: &Launcher) -> Vec<(PathBuf, String)> {
        let (binary, home) = launcher.parts();
        match self {
            Self::Systemd(folder) => {
                vec![(folder.join(SERVICE), service(binary, home)), (self.path(), timer())]
            }
            Self::Launchd(_) => vec![(self.path(), property_list(binary, home))],
        }
    }
}

fn write(path: &Path, work: impl FnOnce() -> io::Result<()>) -> Result<(), SettingsError> {
    let written = fs::create_dir_all(disk::folder_of(path)).and_then(|()| work());
    written.map_err(|error| SettingsError::io(path, "write", &error))
}

/// What `systemctl enable` would make.
fn enabling_link(folder: &Path) -> PathBuf {
    folder.join("timers.target.wants").join(TIMER)
}

fn service(binary: &str, home: Option<&str>) -> String {
    let quoted = |text: &str| {
        format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%"))
    };
    let home = home.map(|home| format!("Environment={}\n", quoted(&format!("SAKSHI_HOME={home}"))));
    format!(
        "[Unit]\nDescription=Deliver sakshi's letters\n\n[Service]\nType=oneshot\n{}\
         ExecStart={} flush --due\n",
        home.unwrap_or_default(),
        quoted(binary)
    )
}

fn timer() -> String {
    format!(
        "[Unit]\nDescription=Deliver sakshi's letters\n\n[Timer]\nOnActiveSec={SECONDS}\n\
         OnUnitInactiveSec={SECONDS}\n\n[Install]\nWantedBy=timers.target\n"
    )
}

fn property_list(binary: &str, home: Option<&str>) -> String {
    let string = |text: &str| {
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        format!("<string>{text}</string>")
    };
    let home = home.map(|home| {
        let variables = format!("<dict><key>SAKSHI_HOME</key>{}</dict>", string(home));
        format!("  <key>EnvironmentVariables</key>{variables}\n")
    });
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>{LABEL}</string>
  <key>ProgramArguments</key><array>{}</array>
{}  <key>StartInterval</key><integer>{SECONDS}</integer>
</dict>
</plist>
"#,
        [binary, "flush", "--due"].map(string).concat(),
        home.unwrap_or_default()
    )
}
