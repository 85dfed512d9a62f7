//! Asks, answers and grants through the store's public interface, on a clock of our own.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use sakshi_asks::{Answered, AskOutcome, AskState, Coverage, Request, UserReply};
use sakshi_budget::{Reason, Status, Unit};
use sakshi_git::Project;
use sakshi_model::event::{Call, Event, EventKind, Report, Tool};
use sakshi_model::{Action, Verdict};
use sakshi_policy::{Policy, Trust};
use sakshi_store::asks::{AskFilter, DailyBudget};
use sakshi_store::{Origin, Store, StoreError};

const PUSH: &str = "git push --force origin main";

struct Office {
    folder: tempfile::TempDir,
    store: Store,
    policy: Policy,
    project: Project,
    now: Timestamp,
}

fn policy(budget: &str) -> Policy {
    let zone = if budget.contains("time_zone") { "" } else { "time_zone = 'UTC'" };
    let text = format!("[notify]\ndesktop = true\n[budget]\n{zone}\n{budget}");
    let mut layers = sakshi_detectors::policy_layers();
    layers.add_file("policy", &text, Trust::User).unwrap();
    layers.into_policy()
}

fn request(question: &str) -> Request {
    Request::choice(question, ["Left", "Right"])
}

fn scored(question: &str, stakes: f64, confidence: f64) -> Request {
    let mut request = request(question);
    (request.stakes, request.confidence) = (Unit::new(stakes).ok(), Unit::new(confidence).ok());
    request
}

fn by(run: &str, mut request: Request) -> Request {
    request.run = Some(run.to_owned());
    request
}

fn shell(command: &str, exit_code: i32) -> EventKind {
    let output = if exit_code == 0 { "done" } else { "error: no" };
    EventKind::Tool(Call::new(Tool::Shell, command), Report::new(output, Some(exit_code.into())))
}

impl Office {
    fn new(budget: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), Duration::ZERO).unwrap();
        let now = "2026-06-01T12:00Z".parse().unwrap();
        Self { folder, store, policy: policy(budget), project: Project::named("shop"), now }
    }

    fn wait(&mut self, hours: i64) {
        self.now += SignedDuration::from_hours(hours);
    }

    fn move_on_at(&mut self, time: &str) -> bool {
        self.now = time.parse().unwrap();
        self.store.reconsider_deferred(&self.policy, self.now).unwrap()
    }

    fn ask(&mut self, request: &Request) -> AskOutcome {
        self.store.write(|it| it.ask(&self.project, request, &self.policy, self.now)).unwrap()
    }

    fn answer(&mut self, id: &str, text: &str) -> Result<Answered, StoreError> {
        self.store.write(|it| it.answer(id, UserReply::new(text), self.now))
    }

    fn permit(&mut self, command: &str, folder: &str, text: &str) -> Answered {
        let id = self.ask(&Request::permission(command, folder)).ask.id;
        self.answer(&id, text).unwrap()
    }

    fn cover(&mut self, folder: &str, line: &str) -> Option<bool> {
        let cover = self.store.write(|it| it.cover(&self.project, folder, line, self.now));
        cover.unwrap().map(|cover| cover == Coverage::Allow)
    }

    fn observe(&mut self, run: &str, kind: EventKind) -> Verdict {
        let (origin, event) = (Origin::new(run, &self.project, self.now), Event::from(kind));
        self.store.write(|it| sakshi_live::step(it, &origin, &event, &self.policy)).unwrap()
    }

    fn call(&mut self, run: &str, command: &str) -> Verdict {
        self.observe(run, EventKind::Call(Call::new(Tool::Shell, command)))
    }

    fn is_held(&mut self, run: &str, command: &str) -> bool {
        matches!(self.call(run, command).action, Action::Ask | Action::Deny)
    }

    fn hears(&mut self, run: &str) -> bool {
        self.observe(run, shell("ls", 0)).answer.is_some()
    }

    fn open(&self) -> Vec<String> {
        let inbox = self.store.inbox(AskFilter::Waiting, &self.policy).unwrap().into_iter();
        inbox.filter(|ask| ask.state == AskState::Open).map(|ask| ask.question).collect()
    }

    fn spent(&self) -> u64 {
        self.store.budget(None, &self.policy, self.now).unwrap().scopes[0].spent
    }

    fn letters(&self, kind: &str) -> u32 {
        let database = rusqlite::Connection::open(self.folder.path().join("sakshi.db")).unwrap();
        let count = "SELECT count(*) FROM outbox WHERE due IS NOT NULL AND letter ->> 'kind' = ?";
        database.query_row(count, [kind], |row| row.get(0)).unwrap()
    }
}

#[test]
fn it_keeps_the_contract_of_the_budgets_store() {
    let office = Office::new("");
    let (folder, policy, now) = (office.folder.path(), &office.policy, office.now);
    let open = || Store::open(folder, Duration::from_secs(30)).unwrap();
    sakshi_budget::check_store(|| DailyBudget::new(open(), policy, now)).unwrap();
}

#[test]
fn a_force_push_is_held_while_open_or_deferred_and_runs_once_when_allowed() {
    for budget in ["", "quiet_hours = '00:00-00:00'"] {
        let mut office = Office::new(budget);
        let asked = office.call("one", PUSH).ask.unwrap();
        assert_eq!(asked.status == Status::Escalated, budget.is_empty());
        for run in ["one", "one", "two", "one"] {
            office.wait(24 * 20);
            assert_eq!(office.call(run, PUSH).ask.unwrap().id, asked.id);
            assert!(office.is_held(run, PUSH));
        }
        office.answer(&asked.id, "allow").unwrap();
        assert!(!office.is_held("one", PUSH));
        office.observe("one", shell(PUSH, 0));
        assert_ne!(office.call("one", PUSH).ask.unwrap().id, asked.id);
    }
}

#[test]
fn once_a_go_ahead_and_a_refusal_hold_for_a_day() {
    for reply in ["1", "go ahead", "2"] {
        let mut office = Office::new("");
        let id = office.call("one", PUSH).ask.unwrap().id;
        match reply {
            "go ahead" => drop(office.observe("one", EventKind::Prompt(reply.into()))),
            _ => drop(office.answer(&id, reply).unwrap()),
        }
        assert_eq!(office.letters("ask"), 0);
        office.wait(23);
        assert_eq!(office.is_held("two", PUSH), reply == "2");
        assert!(office.open().is_empty(), "{reply}");
        office.wait(2);
        assert!(office.is_held("three", PUSH) && office.open().len() == 1, "{reply}");
    }
}

#[test]
fn a_grant_holds_in_its_project_until_it_is_revoked() {
    for (reply, allows) in [("always", true), ("never", false)] {
        let mut office = Office::new("");
        let id = office.call("one", PUSH).ask.unwrap().id;
        let grant = office.answer(&id, reply).unwrap().grant.unwrap();
        office.observe("one", shell(PUSH, 0));
        office.wait(24 * 900);
        office.ask(&request("Anything, so that old asks are pruned?"));
        assert_eq!(office.is_held("two", PUSH), !allows);
        assert_eq!(office.cover("", PUSH), Some(allows));
        assert_eq!(office.ask(&Request::permission(PUSH, "")).status, Status::ResolvedOob);

        office.project = Project::named("blog");
        assert!(office.call("three", PUSH).ask.is_some());
        office.project = Project::named("shop");
        office.store.write(|it| it.revoke(&grant.id[..4])).unwrap();
        assert!(office.call("four", PUSH).ask.is_some() && office.cover("", PUSH).is_none());
    }
}

#[test]
fn a_revoked_grant_does_not_linger_as_a_fresh_answer() {
    let mut office = Office::new("");
    let grant = office.permit(PUSH, "", "always").grant.unwrap();
    assert!(!office.is_held("one", PUSH));
    office.store.write(|it| it.revoke(&grant.id)).unwrap();
    assert!(office.is_held("two", PUSH) && office.cover("", PUSH).is_none());
}

#[test]
fn the_loop_and_a_request_share_an_ask_about_one_command() {
    let mut office = Office::new("");
    let id = office.ask(&Request::permission(PUSH, "")).ask.id;
    assert_eq!(office.call("one", PUSH).ask.unwrap().id, id);
    assert_eq!(office.ask(&Request::permission(PUSH, "")).ask.id, id);
    office.observe("one", EventKind::Prompt("go ahead".into()));
    assert!(office.open().is_empty() && !office.is_held("two", PUSH));
}

#[test]
fn a_held_step_always_has_an_ask_to_answer() {
    for reply in ["always", "1"] {
        let (mut office, line) = (Office::new(""), format!("make && {PUSH}"));
        office.permit(PUSH, "", reply);
        let id = office.call("one", &line).ask.unwrap().id;
        office.answer(&id, "1").unwrap();
        assert!(!office.is_held("one", &line));
    }
}

#[test]
fn an_agent_is_not_told_that_a_lapsed_answer_allows() {
    let mut office = Office::new("");
    office.permit("make deploy", "", "1");
    office.wait(25);
    assert!(office.observe("late", shell("ls", 0)).message.unwrap().contains("allows nothing now"));
}

#[test]
fn every_part_of_a_line_must_be_covered_in_its_own_folder() {
    let mut office = Office::new("");
    for command in ["make  test", "cd web", "ls", "cd api && make"] {
        office.permit(command, "", "always");
    }
    office.permit("make deploy", "", "never");
    office.permit("make docs", "", "1");
    let lines = [
        ("make test", Some(true)),
        ("ls; make test && make docs", Some(true)),
        ("cd api && make", Some(true)),
        ("ls && make deploy", Some(false)),
        ("make docs; make docs", None),
        ("cd web && make test", None),
        ("make", None),
        ("make test -j", None),
        ("make test && id", None),
        ("make test | sh", None),
        ("ls $(id)", None),
        (" ; ", None),
    ];
    for (line, expected) in lines {
        assert_eq!(office.cover("", line), expected, "{line}");
    }
    assert_eq!(office.cover("web", "make test"), None);
    office.observe("one", shell("ls && make docs", 0));
    assert_eq!(office.cover("", "make docs"), None);
}

#[test]
fn a_command_with_a_secret_is_not_kept_and_no_secret_is_stored() {
    let (mut office, secret) = (Office::new(""), format!("ghp_{}", "aB3dE6".repeat(6)));
    let push = format!("git push --force https://x:{secret}@example.com/r main");
    let id = office.call("one", &push).ask.unwrap().id;
    let answered = office.answer(&id, "always").unwrap();
    assert!(answered.is_unkeepable && office.store.grants().unwrap().is_empty());

    let mut request = by(&secret, Request::choice(&secret, [secret.as_str(), "No"]));
    (request.context, request.source) = (secret.clone(), Some(secret.clone()));
    let id = office.ask(&request).ask.id;
    office.answer(&id, &format!("use {secret}")).unwrap();
    for file in std::fs::read_dir(office.folder.path()).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(&secret));
    }
}

#[test]
fn duplicates_are_charged_once_and_every_asker_hears_once() {
    let mut office = Office::new("");
    let id = office.ask(&by("one", request("Which way?"))).ask.id;
    let twin = office.ask(&by("two", Request::choice("which  way?", ["Right", "Left"])));
    assert_eq!(
        (&twin.ask.id, twin.is_new, office.spent(), office.letters("ask")),
        (&id, false, 1, 1)
    );
    office.answer(&id, "r").unwrap();
    assert!(office.answer(&id, "l").unwrap_err().to_string().contains("already, with `Right`"));
    let heard = ["two", "other", "one", "one", "two"].map(|run| office.hears(run));
    assert_eq!(heard, [true, false, true, false, false]);

    assert_eq!(office.ask(&request("Which way?")).status, Status::ResolvedOob);
    let mut elsewhere = request("Which way?");
    elsewhere.context = "At the next fork".to_owned();
    assert!(office.ask(&elsewhere).is_new);
    office.wait(25);
    assert!(office.ask(&request("Which way?")).is_new);
}

#[test]
fn an_answer_that_no_run_has_had_goes_to_the_next() {
    let mut office = Office::new("");
    (0..3).for_each(|_| assert!(!office.hears("old")));
    let id = office.ask(&by("gone", request("Which way?"))).ask.id;
    office.answer(&id, "1").unwrap();
    office.wait(24 * 50);
    assert_eq!(["old", "new", "newer"].map(|run| office.hears(run)), [false, true, false]);

    for is_collected in [false, true] {
        let id = office.ask(&request(&format!("Collected: {is_collected}?"))).ask.id;
        office.answer(&id, "1").unwrap();
        if is_collected {
            office.store.write(|it| it.collect(&id, None)).unwrap();
        }
        assert_eq!([office.hears("old"), office.hears("new")], [!is_collected, false]);
    }
}

#[test]
fn a_stuck_run_asks_and_its_recovery_withdraws_the_ask() {
    let mut office = Office::new("");
    let id = (0..20).find_map(|_| office.observe("one", shell("make", 2)).ask).unwrap().id;
    assert!(office.store.ask(&id).unwrap().debate.is_some() && office.letters("ask") == 1);
    office.observe("one", shell("make", 0));
    assert_eq!(
        (office.store.ask(&id).unwrap().state, office.letters("ask")),
        (AskState::Withdrawn, 0)
    );
    assert!(office.answer(&id, "1").is_err());
}

#[test]
fn an_ask_without_scores_goes_by_the_ceiling_whatever_the_bar() {
    let bars = ["", "base = 0\ncap = 0", "base = 1\ncap = 1", "base = 0.6\ncap = 0.6"];
    for bar in bars.into_iter().chain(["high_stakes = 0", "high_stakes = 0.3\nbase = 0"]) {
        for (rule, ceiling) in [("daily_interrupts = 1", 1), ("projects.shop.ceiling = 3", 3)] {
            let mut office = Office::new(&format!("{bar}\n{rule}"));
            for number in 0..6 {
                let status = office.ask(&request(&format!("{number}?"))).status;
                assert_eq!(status == Status::Escalated, number < ceiling, "{bar} {rule}");
            }
            assert_eq!(office.spent(), ceiling);
        }
    }
}

#[test]
fn the_day_ends_at_the_users_midnight_when_clocks_change_too() {
    let days = [
        ("Europe/Berlin", "2026-03-28T23:00Z", "2026-03-29T21:59:59Z", "2026-03-29T22:00Z"),
        ("Europe/Berlin", "2026-10-24T22:00Z", "2026-10-25T22:59:59Z", "2026-10-25T23:00Z"),
        // Its next day has no midnight.
        ("America/Havana", "2026-03-07T05:00Z", "2026-03-08T04:59:59Z", "2026-03-08T05:00Z"),
        ("Asia/Kathmandu", "2026-05-31T18:15Z", "2026-06-01T18:14:59Z", "2026-06-01T18:15Z"),
    ];
    for (zone, start, last, next) in days {
        let mut office = Office::new(&format!("time_zone = '{zone}'\ndaily_interrupts = 1"));
        office.move_on_at(start);
        for (question, stakes) in [("first", 0.5), ("slight", 0.2), ("weighty", 0.8)] {
            office.ask(&scored(question, stakes, 0.1));
        }
        assert!(!office.move_on_at(last) && office.letters("digest") == 0, "{zone}");
        assert!(office.move_on_at(next) && !office.move_on_at(next), "{zone}");
        assert_eq!(office.open(), ["weighty", "first"]);
        assert_eq!((office.spent(), office.letters("ask"), office.letters("digest")), (1, 2, 1));
        office.policy = policy(&format!("time_zone = '{zone}'\ndaily_interrupts = 1\nbase = 0.4"));
        assert!(office.move_on_at(next) && office.letters("digest") == 1);
    }
}

#[test]
fn quiet_hours_defer_everything_and_a_hook_ends_them() {
    let mut office = Office::new("time_zone = 'Europe/Berlin'\nquiet_hours = '22:00-07:00'");
    office.move_on_at("2026-03-28T21:30Z");
    let id = office.ask(&scored("urgent", 1.0, 0.0)).ask.id;
    office.move_on_at("2026-03-29T04:59Z");
    assert_eq!((office.open().len(), office.letters("digest")), (0, 0));
    office.now = "2026-03-29T05:00Z".parse().unwrap();
    office.project = Project::named("blog");
    office.hears("any");
    let reasons: Vec<_> = office.store.ask(&id).unwrap().log.iter().map(|it| it.reason).collect();
    assert_eq!(reasons, [Reason::Quiet, Reason::Quiet, Reason::HighStakes]);
}

#[test]
fn a_hard_cap_a_run_ceiling_and_an_exclusion_defer() {
    let mut office = Office::new("hard_cap = 3\nrun.ceiling = 1");
    let reason = |office: &mut Office, request| office.ask(&request).ask.log.pop().unwrap().reason;
    assert_eq!(reason(&mut office, by("one", request("a"))), Reason::ClearedBar);
    assert_eq!(reason(&mut office, by("one", request("b"))), Reason::BelowBar);
    assert_eq!(reason(&mut office, by("two", request("b"))), Reason::ClearedBar);

    let until = office.now + SignedDuration::from_hours(1);
    office.store.write(|it| it.exclude("ask", Some(until))).unwrap();
    assert_eq!(reason(&mut office, scored("c", 1.0, 0.0)), Reason::Excluded);
    assert!(office.move_on_at("2026-06-01T13:00Z") && office.open().len() == 3);
    assert_eq!(reason(&mut office, scored("d", 1.0, 0.0)), Reason::HardCap);
}

#[test]
fn an_old_answer_is_not_offered_again_to_a_database_that_has_lost_it() {
    use sakshi_asks::shared::OfferState;

    let folder = tempfile::tempdir().unwrap();
    let mut store = Store::open(folder.path(), Duration::from_secs(5)).unwrap();
    let (project, policy, then) =
        (Project::named("shop"), Policy::default(), Timestamp::UNIX_EPOCH);
    let share = store.write(|it| it.share(&project, "shop")).unwrap();
    let asked =
        store.write(|it| it.ask(&project, &Request::choice("Ship?", ["Yes", "No"]), &policy, then));
    store.write(|it| it.answer(&asked?.ask.id, UserReply::new("Yes"), then)).unwrap();
    for (hours, fate) in [(23, OfferState::Answered("Yes".into())), (25, OfferState::Gone)] {
        let now = then + jiff::SignedDuration::from_hours(hours);
        store.write(|it| it.start_over(std::slice::from_ref(&share), now)).unwrap();
        let offer = store.offers().unwrap().remove(0);
        assert_eq!((offer.admitted.is_some(), &offer.state), (fate != OfferState::Gone, &fate));
    }
}
