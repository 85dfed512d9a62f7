//! While other processes use the store, and when one is killed.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde_json::json;

use super::{names, used};
use crate::mcp::Client;
use crate::sandbox::{Sandbox, eventually};
use crate::ui::Ui;

/// The jobs in the store, each of which must be there once.
fn jobs(sandbox: &Sandbox) -> BTreeSet<String> {
    sandbox.runs();
    let select = "SELECT event ->> 'input' FROM events WHERE event ->> 'input' LIKE 'job %'";
    let database = sandbox.database();
    let mut select = database.prepare(select).unwrap();
    let all = Vec::from_iter(select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap));
    let distinct = BTreeSet::from_iter(all.iter().cloned());
    assert_eq!(all.len(), distinct.len());
    distinct
}

fn jobs_in(file: &str) -> BTreeSet<String> {
    let scratch = Sandbox::new();
    scratch.restore(file, &[]);
    jobs(&scratch)
}

/// Ends the agents also when an assertion fails.
struct Flag<'a>(&'a AtomicBool);

impl Drop for Flag<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[test]
fn no_event_falls_between_a_backup_a_restore_and_the_hooks() {
    let sandbox = used();
    let (acknowledged, is_over) = (Mutex::new(BTreeSet::new()), AtomicBool::new(false));
    let so_far = || acknowledged.lock().unwrap().clone();
    let work = |agent: usize| {
        for id in (100 + agent..).step_by(3).take_while(|_| !is_over.load(Ordering::Relaxed)) {
            sandbox.hook(sandbox.failure(id, &format!("job {id}"), "error"));
            acknowledged.lock().unwrap().insert(format!("job {id}"));
        }
    };
    let go_on = || {
        let count = so_far().len();
        eventually(|| so_far().len() > count + 5);
    };
    let (before_backup, file, kept) = std::thread::scope(|scope| {
        let _flag = Flag(&is_over);
        (0..3).for_each(|agent| drop(scope.spawn(move || work(agent))));
        go_on();
        let (before_backup, file) = (so_far(), sandbox.back_up(&[]));
        go_on();
        let kept = sandbox.real(&sandbox.restore(&file, &[])["kept"]);
        go_on();
        (before_backup, file, kept)
    });
    let (backed_up, replaced, now) = (jobs_in(&file), jobs_in(&kept), jobs(&sandbox));
    assert!(before_backup.is_subset(&backed_up) && backed_up.is_subset(&now));
    assert!(!replaced.is_subset(&now));
    assert_eq!(&replaced | &now, so_far());
}

#[test]
fn whoever_has_the_store_open_goes_on_with_the_restored_one() {
    let sandbox = used();
    let file = sandbox.back_up(&[]);
    let (ui, mut client, database) =
        (Ui::start(&sandbox), Client::new(&sandbox), sandbox.database());
    let count = || database.query_row("SELECT count(*) FROM events", [], |it| it.get::<_, i64>(0));
    sandbox.hook(sandbox.red(3));
    let mut seen = || {
        let steps = client.data("reflect", json!({}))["steps"].take();
        [count().unwrap().into(), ui.get("/api/pulse")["record"].take(), steps]
    };
    assert_eq!(seen(), [3; 3]);
    sandbox.restore(&file, &[]);
    assert_eq!(seen(), [2; 3]);
    client.data("remember", json!({"text": "Written afterwards"}));
    assert!(sandbox.view().contains("Written afterwards"));
}

#[test]
fn a_restore_that_is_killed_leaves_the_old_store_or_the_new_and_the_old_one_kept() {
    const KILLS: u32 = 24;
    let sandbox = used();
    let (new, file) = (sandbox.view(), sandbox.back_up(&[]));
    sandbox.keep("Made later", &[]);
    sandbox.hook(sandbox.red(3));
    let (old, started) = (sandbox.view(), Instant::now());
    let way_back = sandbox.real(&sandbox.restore(&file, &[])["kept"]);
    let span = started.elapsed();
    sandbox.restore(&way_back, &[]);

    let mut killed = 0;
    for kill in 0..KILLS {
        let earlier = names(sandbox.sakshi_home());
        let mut restore =
            sandbox.command(&["restore", &file]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(span * kill / (KILLS - 4));
        restore.kill().unwrap();
        killed += u32::from(!restore.wait().unwrap().success());
        if sandbox.view() == new {
            let mut kept = names(sandbox.sakshi_home());
            kept.retain(|name| name.starts_with("replaced") && !earlier.contains(name));
            sandbox.restore(sandbox.sakshi_home().join(&kept[0]).to_str().unwrap(), &[]);
        }
        assert_eq!(sandbox.view(), old);
    }
    assert!(killed > 0);
    sandbox.restore(&file, &[]);
    assert_eq!(sandbox.view(), new);
    assert!(!sandbox.sakshi_home().join("staging").exists());
}
