//! Runs as steps leave them in the store.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use sakshi_engine::Supervisor;
use sakshi_git::Project;
use sakshi_model::Verdict;
use sakshi_model::event::{Call, Event, EventKind, Report, Tool};
use sakshi_policy::{Policy, Trust};
use sakshi_store::{Origin, Selection, Store};

struct Fixture {
    folder: tempfile::TempDir,
    store: Store,
    policy: Policy,
}

fn day(number: i64) -> Timestamp {
    Timestamp::UNIX_EPOCH + SignedDuration::from_hours(24 * number)
}

fn failure(command: &str) -> Event {
    EventKind::Tool(Call::new(Tool::Shell, command), Report::new("error: no", Some(1))).into()
}

impl Fixture {
    fn new(policy: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut layers = sakshi_detectors::policy_layers();
        layers.add_file("policy", policy, Trust::User).unwrap();
        Self {
            store: Store::open(folder.path(), Duration::ZERO).unwrap(),
            folder,
            policy: layers.into_policy(),
        }
    }

    fn observe(&mut self, session: &str, project: &str, now: Timestamp, event: &Event) -> Verdict {
        let project = Project::named(project);
        self.store
            .write(|writer| {
                sakshi_live::step(writer, &Origin::new(session, &project, now), event, &self.policy)
            })
            .unwrap()
    }

    fn count(&self, table: &str) -> u32 {
        let database = rusqlite::Connection::open(self.folder.path().join("sakshi.db")).unwrap();
        database.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    }
}

#[test]
fn stored_verdicts_equal_those_of_a_replay_and_come_back_with_their_reasons() {
    let mut fixture = Fixture::new("");
    let policy = Policy::default();
    let mut replay = Supervisor::new(&policy);
    let mut expected = Vec::new();
    for step in 0..40 {
        let mut event = failure(["make", "make", "pytest", "git push -f"][step % 4]);
        (event.agent, event.at) = ((step % 5 == 0).then(|| "helper".to_owned()), Some(day(0)));
        event.run = Some("s".to_owned());
        let verdict = replay.observe(&event);
        assert_eq!(fixture.observe("s", "p", day(0), &event), verdict);
        expected.extend(event.agent.is_none().then_some(verdict));
    }
    let run = &fixture.store.session("s").unwrap()[0];
    let records = fixture.store.records(run, Selection::Events, 100).unwrap();
    assert_eq!(records.into_iter().map(|record| record.verdict).collect::<Vec<_>>(), expected);
}

#[test]
fn seeds_are_shared_by_a_projects_runs_and_by_no_others() {
    let mut fixture = Fixture::new("");
    let mut surprise = |session: &str, project| {
        fixture.observe(session, project, day(0), &failure("make")).appraisal.unwrap().surprise
    };
    let shop = ["a", "b", "c", "d", "e"].map(|session| surprise(session, "shop"));
    assert!(shop[4] < 0.3, "{shop:?}");
    assert_eq!(surprise("f", "blog"), 1.0);
}

impl Fixture {
    /// Starts a run of one event on each of these days.
    fn work(&mut self, days: impl IntoIterator<Item = i64>) {
        for number in days {
            let session = format!("day {number} run {}", self.count("runs"));
            self.observe(&session, "p", day(number), &EventKind::Compact.into());
        }
    }
}

#[test]
fn old_events_go_first_and_old_runs_later() {
    let mut fixture = Fixture::new("");
    fixture.work(0..=30);
    assert_eq!((fixture.count("events"), fixture.count("runs")), (31, 31));
    fixture.work([31]);
    assert_eq!((fixture.count("events"), fixture.count("runs")), (31, 32));
    // After a long pause, ages count again once the clock has gone on for a week.
    fixture.work(370..=377);
    assert_eq!((fixture.count("events"), fixture.count("runs")), (8, 28));
}

#[test]
fn a_wrong_clock_prunes_nothing() {
    for (before, wrong) in [
        (1, &[400, 400][..]),
        (1, &[400, 401, 402, 403, 404, 405, 406]),
        (25, &[40, 40, 41]),
        (25, &[400, 800, 4000]),
        (25, &[-400, -400, -399]),
        (25, &[-400, 400, -400]),
    ] {
        let mut fixture = Fixture::new("");
        let days = (0..before).chain(wrong.iter().copied()).chain(before..=30);
        fixture.work(days.clone().map(|number| number + 1000));
        assert_eq!(
            [fixture.count("events"), fixture.count("runs")],
            [days.count() as u32; 2],
            "{wrong:?}"
        );
        // Nor do the events with wrong times stay for ever.
        fixture.work(1031..1080);
        assert_eq!(fixture.count("events"), 31, "{wrong:?}");
    }
}

#[test]
fn events_and_runs_are_bounded_in_number_even_behind_runs_that_never_end() {
    let mut fixture = Fixture::new("[store]\nmost_events = 1000\nmost_runs = 100");
    let event = Event::from(EventKind::Compact);
    for round in 0..40 {
        let lasting = (0..20).map(|run| format!("lasting {run}"));
        for run in lasting.chain((0..60).map(|run| format!("brief {round} {run}"))) {
            fixture.observe(&run, "p", day(0), &event);
        }
    }
    // Of 3,200 events and 2,420 runs. The last 1,000 events are those of 780 runs.
    assert_eq!(fixture.count("events"), 1000);
    assert!((780..1000).contains(&fixture.count("runs")), "{}", fixture.count("runs"));
}

#[test]
fn a_projects_seeds_are_bounded() {
    let mut fixture = Fixture::new("appraisal.seeds.most = 10");
    (0..128).for_each(|job| _ = fixture.observe("s", "p", day(0), &failure(&format!("job {job}"))));
    assert_eq!(fixture.count("seeds"), 10);
}

#[test]
fn a_store_that_another_process_has_replaced_is_not_set_aside() {
    let fixture = Fixture::new("");
    let (folder, opened) = (fixture.folder.path(), Timestamp::now());
    assert!(Store::set_aside(folder, opened).unwrap().is_some());
    Store::open(folder, Duration::ZERO).unwrap();
    assert_eq!(Store::set_aside(folder, opened).unwrap(), None);
    assert!(Store::exists(folder));
}
