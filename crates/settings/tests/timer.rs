//! The files of the timer.

use std::fs;
use std::path::Path;

use sakshi_settings::{Launcher, Timer};

#[test]
#[cfg(unix)]
fn odd_paths_are_quoted_as_each_manager_reads_them() {
    let folder = tempfile::tempdir().unwrap();
    let launcher =
        Launcher::new(Path::new("/a b/100%/sakshi"), Some(Path::new("/R&D/\"x\""))).unwrap();
    let timers = [Timer::Systemd, Timer::Launchd].map(|timer| timer(folder.path().to_owned()));
    timers.iter().for_each(|timer| timer.install(&launcher).unwrap());

    let service = fs::read_to_string(folder.path().join("sakshi-flush.service")).unwrap();
    assert!(service.contains(r#"ExecStart="/a b/100%%/sakshi" flush --due"#), "{service}");
    assert!(service.contains(r#"Environment="SAKSHI_HOME=/R&D/\"x\"""#), "{service}");
    let list = fs::read_to_string(timers[1].path()).unwrap();
    assert!(list.contains("<string>/a b/100%/sakshi</string><string>flush</string>"), "{list}");
    assert!(list.contains("<string>/R&amp;D/\"x\"</string>"), "{list}");

    for timer in timers {
        assert!(timer.is_current(&launcher));
        timer.uninstall().unwrap();
        assert!(!timer.is_present());
    }
}
