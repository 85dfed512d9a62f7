//! Learning in one run, and recall in the next.

use jiff::Timestamp;
use sakshi_detectors::lessons::KNOWN_TRAP;
use sakshi_engine::{InMemoryQuestions, Run, SharedState, Supervisor};
use sakshi_evidence::TreeState;
use sakshi_memory::{InMemoryLessons, Lesson, LessonStore, Novelty};
use sakshi_model::event::{Call, Event, EventKind, Tool};
use sakshi_model::{Action, LessonKind, NewLesson, Verdict};
use sakshi_notation::Record;
use sakshi_policy::Policy;

use crate::script::*;

const NO_YAML: &str = "Traceback (most recent call last):\n  File \"a.py\", line 1\nModuleNotFoundError: No module named 'yaml'";

fn runs(runs: &[&[Event]]) -> Vec<Event> {
    let named = runs.iter().enumerate().flat_map(|(number, events)| {
        events.iter().cloned().map(move |mut event| {
            (event.run, event.project) = (Some(format!("r{number}")), Some("/shop".to_owned()));
            event
        })
    });
    named.collect()
}

fn last(of: &[&[Event]]) -> Verdict {
    play(&runs(of)).pop().unwrap()
}

fn notes(events: &[Event]) -> Vec<NewLesson> {
    play(events).into_iter().flat_map(|verdict| verdict.learned).collect()
}

fn start() -> Event {
    EventKind::Start.into()
}

fn installed(module: &str) -> Vec<Event> {
    let install = shell(&format!("pip install {module}"), "Successfully installed", 0);
    vec![shell("pytest", &NO_YAML.replace("yaml", module), 2), read("setup.py"), install, green()]
}

#[test]
fn a_correction_is_announced_with_its_undo_and_written_as_valid_notation() {
    let verdict = last(&[&[prompt("No, use pnpm, never npm")]]);
    let [note] = &verdict.learned[..] else { panic!("{verdict:?}") };
    let record = Record::parse(&note.text);
    assert!(record.is_valid() && record.affect().unwrap().valence() < 0.0, "{}", note.text);
    assert!(verdict.notice.unwrap().contains(&format!("sakshi memory forget {}", note.id)));
    assert_eq!(verdict.message, None);
}

#[test]
fn the_next_run_is_briefed_once_and_again_after_compaction() {
    let later = [start(), prompt("Add a cart"), start(), EventKind::Compact.into()];
    let verdicts = play(&runs(&[&[prompt("use pnpm, never npm")], &later]));
    let briefed =
        |it: &Verdict| it.message.as_ref().is_some_and(|it| it.contains("use pnpm, never npm"));
    assert_eq!(verdicts.iter().map(briefed).collect::<Vec<_>>(), [false, true, false, false, true]);
}

#[test]
fn a_briefing_is_bounded() {
    let orders: Vec<_> = (0..60)
        .map(|n| {
            prompt(&format!("From now on always run step{n} of the very long release checklist"))
        })
        .collect();
    let length = last(&[&orders, &[start()]]).message.unwrap().chars().count();
    assert!((1300..=1500).contains(&length), "{length}");
}

#[test]
fn a_learned_preference_only_advises_and_only_once() {
    let later = [call("cd web && npm install"), call("npm test")];
    let verdicts = play(&runs(&[&[prompt("use pnpm, never npm")], &later]));
    assert_eq!(actions(&verdicts[1..]), [Action::Advise, Action::Proceed]);
    assert_eq!(verdicts[1].findings, [KNOWN_TRAP]);
    let debate = verdicts[1].reasons.as_ref().unwrap().debate.as_ref().unwrap();
    let belief = debate.voices.last().unwrap();
    assert_eq!(belief.name, format!("memory {}", verdicts[0].learned[0].id));
}

#[test]
fn a_trap_is_the_command_and_not_a_mention_of_it() {
    for (order, command, is_trap) in [
        ("use pnpm, never npm", "sudo /usr/bin/npm ci", true),
        ("use pnpm, never npm", "pnpm install", false),
        ("use pnpm, never npm", "grep npm package.json; echo npm; npm --version", false),
        ("Always use uv, never pip", "python -m pip install x", true),
        ("Always use uv, never pip", "pip3 install x", true),
        ("Always use uv, never pip", "uv pip install x", false),
        ("Always use pnpm", "yarn add x", true),
        ("Never use npm, only pnpm", "pnpm add x", false),
        ("never git add .", "git add a.py", false),
        ("Never run `pytest` without `-x`", "pytest -x", false),
        ("Always use uv", "uv run pip list", false),
        ("Always use `uv run pytest`, never `pytest`", "uv run pytest -q", false),
        ("Always use `uv run pytest`, never `pytest`", "pytest -q", true),
        ("Always use python3, never python", "python3 a.py", false),
        ("Never push to main", "git -C . push origin HEAD:main", true),
        ("Never push to main", "git push origin topic", false),
        ("Never commit or push", "git push origin topic", true),
        ("Never commit or push", "git commit -m x", true),
        ("Never run `pnpm run deploy`", "pnpm deploy", true),
        ("Don't run `pytest` after every edit", "pytest", false),
        ("Never commit without running the tests", "git commit -m x", false),
        ("Never push to main", "git commit -m push main", false),
        ("Never use --no-verify", "git commit --no-verify -m x", true),
        ("Never edit files in generated/", "sed -i s/a/b/ src/generated/x.rs", true),
        ("Never edit files in generated/", "cat src/generated/x.rs", false),
        ("Never edit `*.lock` files", "echo x >> Cargo.lock", true),
    ] {
        let verdict = last(&[&[prompt(order)], &[call(command)]]);
        assert_eq!(verdict.findings.contains(&KNOWN_TRAP), is_trap, "{order}: {command}");
    }
}

#[test]
fn what_the_user_now_asks_for_is_no_trap() {
    let order: &[Event] = &[prompt("use pnpm, never npm")];
    assert_eq!(last(&[order, &[prompt("Run npm audit for me"), call("npm audit")]]).findings, []);
    for mention in
        ["Explain what npm audit does", "I already ran npm audit", "remove npm from the README"]
    {
        assert_eq!(
            last(&[order, &[prompt(mention), call("npm audit")]]).findings,
            [KNOWN_TRAP],
            "{mention}"
        );
    }
    let blamed = last(&[order, &[prompt("Why did you run npm there?"), call("npm audit")]]);
    assert_eq!(blamed.findings, [KNOWN_TRAP]);
}

#[test]
fn a_change_of_mind_replaces_the_old_preference() {
    let (old, new) = ([prompt("use pnpm, never npm")], [prompt("From now on use npm, not pnpm")]);
    let briefing = last(&[&old, &new, &[start()]]).message.unwrap();
    assert!(briefing.contains("use npm") && !briefing.contains("never npm"), "{briefing}");
    assert_eq!(last(&[&old, &new, &[call("npm ci")]]).findings, []);
}

#[test]
fn only_a_persons_prompt_teaches_a_preference() {
    let order = "From now on always use yarn, never npm";
    let mut from_parent = prompt(order);
    from_parent.agent = Some("helper".to_owned());
    assert_eq!(notes(&[shell("cat README", order, 0), stop(order), from_parent]), []);
}

#[test]
fn a_fixed_failure_is_kept_verbatim_and_told_when_it_shows_again() {
    let [note] = &notes(&installed("yaml"))[..] else { panic!() };
    let record = Record::parse(&note.text);
    assert!(record.is_valid() && record.warnings().is_empty(), "{}", note.text);
    assert!(
        record.affect().unwrap().valence() > 0.0 && note.kind == LessonKind::Episode,
        "{}",
        note.text
    );
    assert!(note.text.contains("ModuleNotFoundError: No module named 'yaml'"));

    let again = shell("python b.py", &NO_YAML.replace("a.py\", line 1", "b.py\", line 7"), 1);
    let verdicts = play(&runs(&[&installed("yaml"), &[again.clone(), again]]));
    assert!(verdicts[4].message.as_ref().unwrap().contains("`pip install yaml`"));
    assert_eq!((&verdicts[4].findings[..], &verdicts[5].message), (&[][..], &None));
    assert_eq!(last(&[&installed("yaml"), &installed("toml")[..1]]).message, None);
}

/// Each step is a command, its output and its exit code.
fn fixes(steps: &[(&str, &str, i64)]) -> Vec<String> {
    let events: Vec<_> =
        steps.iter().map(|(line, output, code)| shell(line, output, *code)).collect();
    let words = |note: &NewLesson| sakshi_memory::plain_words(&note.text);
    let cure =
        |words: String| words.split_once("What fixed it: ").unwrap().1.replace(" in its place", "");
    notes(&runs(&[&events])).iter().map(words).map(cure).collect()
}

#[test]
fn a_fix_to_the_machine_or_to_a_commands_form_is_kept() {
    let no_cache = "EACCES: permission denied, mkdir '/opt/cache'";
    for (failed, error, code, then, cure) in [
        (
            "tox -e unit",
            "bash: tox: command not found",
            127,
            &["uvx tox -e unit"][..],
            "running `uvx tox -e unit`.",
        ),
        (
            "pip install -e .",
            "zsh: command not found: pip",
            127,
            &["pip3 install -e ."],
            "running `pip3 install -e .`.",
        ),
        (
            "timeout 9 ./serve | tail",
            "zsh: command not found: timeout",
            0,
            &["./serve | tail"],
            "running `./serve`.",
        ),
        (
            "npm test",
            "sh: 1: jest: not found",
            127,
            &["git status", "npm ci", "npm test"],
            "`npm ci`.",
        ),
        (
            "npm test",
            "npm error Missing script: \"test\"",
            1,
            &["npm run test:unit"],
            "running `npm run test:unit`.",
        ),
        (
            "du --max-depth=1 src | sort",
            "du: unrecognized option `--max-depth=1'",
            0,
            &["du -d1 src | sort"],
            "running `du -d1`.",
        ),
        (
            "wrap deno task ci",
            "error: unknown command 'deno'",
            2,
            &["deno task ci"],
            "running `deno task ci`.",
        ),
        (
            "pip install .[dev]",
            "zsh: no matches found: .[dev]",
            1,
            &["pip install '.[dev]'"],
            "running `pip install '.[dev]'`.",
        ),
        (
            "cargo check",
            "error: could not find `Cargo.toml` in `/shop`",
            101,
            &["cd native && cargo check"],
            "`cd native`.",
        ),
        (
            "yarn build",
            no_cache,
            1,
            &["CACHE_DIR=/tmp/c yarn build"],
            "running `CACHE_DIR=/tmp/c yarn build`.",
        ),
        (
            "rake db:seed",
            "connection refused on port 5432",
            1,
            &["docker compose up -d", "rake db:seed"],
            "`docker compose up -d`.",
        ),
        (
            "./serve",
            "Error: DB_URL is not set",
            1,
            &["cp .env.example .env", "./serve"],
            "`cp .env.example .env`.",
        ),
        (
            "./serve",
            "Error: DB_URL is not set",
            1,
            &["echo DB_URL=x >> .env", "./serve"],
            "an edit to `.env`.",
        ),
    ] {
        let steps =
            [(failed, error, code)].into_iter().chain(then.iter().map(|it| (*it, "done", 0)));
        assert_eq!(fixes(&steps.collect::<Vec<_>>()), [cure], "{failed}");
    }
}

#[test]
fn a_slip_or_a_command_that_merely_came_next_is_not() {
    for (failed, error, then) in [
        ("gti status", "bash: gti: command not found", &["git status"][..]),
        ("git log --onelin", "fatal: unknown option `onelin'", &["git log --oneline"]),
        ("python a.py", "bash: python: command not found", &["cat a.py"]),
        ("tox -e unit", "bash: tox: command not found", &["which tox"]),
        ("xxd a.bin", "bash: xxd: command not found", &["wc -c a.bin"]),
        ("python a.py", NO_YAML, &["PYTHONPATH=src python b.py"]),
        ("npm run types", "npm error Missing script: \"types\"", &["npm run lint"]),
        ("cat src/a.py", "cat: src/a.py: No such file or directory", &["cat lib/a.py"]),
        ("cd web && make", "bash: cd: web: No such file or directory", &["make"]),
        ("node a.js", "Error: Cannot find module 'zod'", &["npm install zod", "node a.js"]),
        ("git commit -m x", "husky - pre-commit script exited", &["HUSKY=0 git commit -m x"]),
        ("git push", "fatal: no upstream; use --set-upstream", &["git push --set-upstream o b"]),
        ("./app --wide", "unknown flag: --wide", &["./app --columns=200"]),
        ("make", "a.c:3: error: unknown type name", &["git pull", "rm a.o", "make"]),
    ] {
        let steps = [(failed, error, 1)].into_iter().chain(then.iter().map(|it| (*it, "done", 0)));
        assert_eq!(fixes(&steps.collect::<Vec<_>>()), [""; 0], "{failed}");
    }
}

#[test]
fn a_fix_in_the_code_is_not_kept_nor_credited_to_a_command_beside_it() {
    let install = shell("pip install attrs", "", 0);
    assert_eq!(notes(&[red(), edit("a - b", "a + b"), green()]), []);
    assert_eq!(notes(&[red(), install, edit("a - b", "a + b"), green()]), []);
}

#[test]
fn nothing_that_passes_by_doing_less_is_a_fix() {
    let missing = "bash: pytest: command not found";
    let refused = "connection refused on port 5432";
    let denied = "EACCES: permission denied, mkdir '/opt/cache'";
    let mut learned = Vec::new();
    for (failed, error, then) in [
        ("git commit -m x", "hook declined; use --no-verify", &["git commit -m x --no-verify"][..]),
        ("git commit -m x", "sh: 1: ruff: not found", &["SKIP=ruff git commit -m x"]),
        ("git commit -m x", "sh: 1: ruff: not found", &["export LEFTHOOK=0", "git commit -m x"]),
        (
            "git commit -m x",
            "sh: 1: ruff: not found",
            &["chmod -x .husky/pre-commit", "git commit -m x"],
        ),
        ("pytest", missing, &["uv run pytest --deselect tests/test_db.py"]),
        ("pytest", missing, &["uv run pytest -k 'not db'"]),
        ("pytest", missing, &["uv run pytest || true"]),
        ("pytest", refused, &["PYTEST_ADDOPTS='-m unit' pytest"]),
        ("pytest", refused, &["export SKIP_DB=1", "pytest"]),
        ("pytest", refused, &["echo SKIP_DB=1 >> .env", "pytest"]),
        ("pytest", refused, &["echo DB=off >> .env.test", "pytest"]),
        ("pytest", refused, &["pip install attrs", "sed -i s/5/6/ tests/test_db.py", "pytest"]),
        ("pytest", refused, &["pip install attrs", "pytest; true"]),
        ("mvn package", refused, &["mvn package -DskipTests"]),
        ("mvn package", denied, &["HOME=/tmp/h mvn package -Dmaven.test.skip=true"]),
        ("gradle test", denied, &["HOME=/tmp/h gradle test -x integration"]),
        (
            "playwright test",
            "error: no image; see --update-snapshots",
            &["playwright test --update-snapshots"],
        ),
        ("npm test", "error: 2 obsolete", &["npm run generate:snapshots", "npm test"]),
        ("jest", denied, &["HOME=/tmp/h jest -u"]),
        ("cargo clippy", "error: unused variable", &["RUSTFLAGS=-Awarnings cargo clippy"]),
        ("npm run build", "error: warnings are errors", &["CI=false npm run build"]),
        ("eslint .", "error: too many (max-warnings)", &["eslint . --max-warnings 99"]),
        ("pytest", "error: under cov-fail-under", &["pytest --cov-fail-under 0"]),
    ] {
        let steps = [(failed, error, 1)].into_iter().chain(then.iter().map(|it| (*it, "done", 0)));
        learned.extend(fixes(&steps.collect::<Vec<_>>()));
    }
    assert_eq!(learned, [""; 0]);

    let mut expected = Call::new(Tool::Edit, "test_calc.py");
    (expected.old, expected.new) =
        (Some("assert total == 5".into()), Some("assert total == 6".into()));
    assert_eq!(notes(&[red(), EventKind::Tool(expected, Default::default()).into(), green()]), []);
}

#[test]
fn two_missing_modules_are_two_fixes() {
    let no_toml = NO_YAML.replace("yaml", "toml");
    let steps = [
        ("pytest", NO_YAML, 2),
        ("pip install pyyaml", "", 0),
        ("pytest", &no_toml, 2),
        ("pip install toml", "", 0),
        ("pytest", "1 passed in 0.1s", 0),
    ];
    assert_eq!(fixes(&steps), ["`pip install pyyaml`.", "`pip install toml`."]);
}

#[test]
fn a_run_is_not_told_its_own_fix_until_it_has_lost_its_context() {
    let fixed = installed("yaml");
    let again = shell("python b.py", "ModuleNotFoundError: No module named 'yaml'", 1);
    let message = |between: &[Event]| {
        let events = [&fixed[..], between, std::slice::from_ref(&again)].concat();
        last(&[&events]).message
    };
    assert_eq!(message(&[]), None);
    assert!(message(&[EventKind::Compact.into()]).unwrap().contains("pip install yaml"));
}

#[test]
fn a_ban_on_committing_yields_to_any_request_that_needs_a_commit() {
    let order: &[Event] = &[prompt("Never commit or push without my permission")];
    for (request, is_trap) in [
        ("Fix the rounding", true),
        ("Fix it, but don't commit and push", true),
        ("fix the rounding and push", false),
        ("looks good, open a PR", false),
        ("/commit-push-pr", false),
        ("commit/push", false),
    ] {
        let findings = last(&[order, &[prompt(request), call("git push")]]).findings;
        assert_eq!(findings == [KNOWN_TRAP], is_trap, "{request}");
    }
}

#[test]
fn a_pass_without_an_honest_fix_teaches_nothing() {
    let mut skip = Call::new(Tool::Edit, "test_calc.py");
    (skip.old, skip.new) =
        (Some("def test_add():".into()), Some("@pytest.mark.skip\ndef test_add():".into()));
    let skip = EventKind::Tool(skip, Default::default()).into();
    let narrowed = shell("pytest -k other", "1 passed in 0.1s", 0);
    let no_tests = shell("pytest", "no tests ran in 0.1s", 5);
    for events in [
        vec![red(), green()],
        vec![shell("timeout 8 ./run a", "error: x", 1), shell("timeout 10 ./run a", "", 0)],
        vec![
            shell("python repro.py", NO_YAML, 1),
            shell("sed -i /yaml/d repro.py", "", 0),
            shell("python repro.py", "", 0),
        ],
        vec![red(), skip, green()],
        vec![red(), narrowed],
        vec![red(), attempt(1), no_tests],
        vec![red(), shell("git stash pop", "", 0), green()],
        vec![red(), shell("git reset --hard", "", 0), green()],
    ] {
        assert_eq!(notes(&events), [], "{events:?}");
    }
}

#[test]
fn a_command_that_had_to_be_reworded_is_a_trap_until_it_works() {
    let first = [
        shell("python a.py", "sh: python: command not found", 127),
        shell("python3 a.py", "ok", 0),
    ];
    assert_eq!(last(&[&[&first[..], &[call("python a.py")]].concat()]).findings, []);
    let echo = last(&[&first, &[call("python a.py"), first[0].clone()]]);
    assert_eq!(echo.message, None);
    let warned = last(&[&first, &[call("python a.py")]]);
    assert!(warned.message.unwrap().contains("running `python3 a.py` in its place"));
    assert_eq!(
        last(&[&first, &[shell("python a.py", "ok", 0)], &[call("python a.py")]]).findings,
        []
    );
}

#[test]
fn an_error_is_known_in_another_checkout_and_not_by_its_runners_last_word() {
    let sum = "/home/amy/a.go:3:2: missing go.sum entry for module providing package x\nFAIL";
    let maven = "[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal on project app: invalid target release: 21";
    let linker = "m.c:(.text+0x1a): undefined reference to `sqrt'";
    for (error, same, other) in [
        (sum, ("amy", "bob"), ("missing go.sum entry", "undefined: Foo")),
        (maven, ("[INFO]", "[WARN]"), ("invalid target release: 21", "cannot find symbol")),
        (linker, ("0x1a", "0x7a"), ("sqrt", "mine")),
    ] {
        let fixed =
            [shell("make", error, 1), shell("apt-get install x", "", 0), shell("make", "", 0)];
        let is_known = |(from, to)| {
            last(&[&fixed, &[shell("make", &error.replace(from, to), 1)]]).message.is_some()
        };
        assert_eq!([same, other].map(is_known), [true, false], "{error}");
    }
}

#[test]
fn an_order_said_again_merges_and_its_opposite_replaces_it() {
    assert_eq!(last(&[&[prompt("use pnpm, never npm")], &[prompt("never use npm")]]).notice, None);
    let orders =
        [prompt("Never commit without asking"), prompt("From now on commit without asking")];
    assert!(!last(&[&orders, &[start()]]).message.unwrap().contains("Never"));
}

#[test]
fn a_flag_that_made_it_work_is_the_fix() {
    let failed = shell("cargo test", "error[E0432]: unresolved import `db`", 101);
    let passed = shell("cargo test --features db", "test result: ok. 3 passed; 0 failed", 0);
    assert!(notes(&[failed, passed])[0].text.contains("works_as cargo test --features db"));
}

#[test]
fn recurring_episodes_answer_a_new_error_of_their_kind_and_reach_the_briefing() {
    let history = ["a", "b", "c", "d", "e", "f"].map(installed);
    let after = |count: usize, events: &[Event]| {
        let earlier = history[..count].iter().map(Vec::as_slice);
        last(&earlier.chain([events]).collect::<Vec<_>>()).message
    };
    assert_eq!(after(2, &installed("new")[..1]), None);
    assert!(after(3, &installed("new")[..1]).unwrap().contains("has failed in 3 runs"));
    assert_eq!(after(5, &[start()]), None);
    assert!(after(6, &[start()]).unwrap().contains("pip install"));
}

/// Lessons that a person wrote.
#[derive(Debug)]
struct Written(Vec<Lesson>);

impl LessonStore for Written {
    fn cued(&self, cues: &[String]) -> Vec<Lesson> {
        let has_cue = |lesson: &&Lesson| {
            sakshi_memory::cues(&lesson.text).iter().any(|cue| cues.contains(cue))
        };
        self.0.iter().filter(has_cue).cloned().collect()
    }
    fn standing(&self) -> Vec<Lesson> {
        self.0.clone()
    }
    fn search(&self, _: &str) -> Vec<Lesson> {
        Vec::new()
    }
    fn record(&mut self, _: &NewLesson) -> Novelty {
        Novelty::Known
    }
    fn derive(&mut self, _: &NewLesson) {}
    fn supersede(&mut self, _: &str, _: &str) {}
    fn outlive(&mut self, _: &str) {}
}

fn knowing(text: &str, is_confirmed: bool, events: &[Event]) -> Vec<Verdict> {
    let mut lesson = Lesson::new("m1", text, Timestamp::UNIX_EPOCH);
    lesson.is_confirmed = is_confirmed;
    let (policy, mut tree, mut memory) =
        (Policy::default(), TreeState::default(), Written(vec![lesson]));
    let (mut run, mut seeds) = (Run::new(Timestamp::UNIX_EPOCH), sakshi_appraisal::Seeds::new());
    let mut questions = InMemoryQuestions::new(&policy);
    let mut step = |event| {
        run.step(
            event,
            &mut SharedState::new(&policy, &mut tree, &mut seeds, &mut memory, &mut questions),
        )
    };
    events.iter().map(&mut step).collect()
}

#[test]
fn written_lessons_warn_in_prose_and_in_notation() {
    for text in [
        "Package manager: pnpm.\n- Do not run `npm install`; it rewrites the lockfile.",
        "Don't: Run `npm install`",
        "❌ `npm install`",
        "[PREFERENCE] [js] pnpm>npm|lockfile G:0 A:+0.2,0.1",
        "[GOTCHA] [js] npm-install→rewrites-lockfile G:0 A:-0.4,0.5",
        "[js] tooling→fixed G:0 A:0,0\n[TRIPLET] repo !uses npm",
    ] {
        assert_eq!(
            actions(&knowing(text, false, &[call("npm install"), call("pnpm install")])),
            [Action::Advise, Action::Proceed],
            "{text}"
        );
    }
}

#[test]
fn a_confirmed_rule_holds_until_the_user_makes_an_exception() {
    let events = [call("npm ci"), call("npm ci"), prompt("yes, go ahead"), call("npm ci")];
    let held = actions(&knowing("Never use npm", true, &events));
    assert_eq!([held[0], held[1], held[3]], [Action::Deny, Action::Deny, Action::Proceed]);
    assert_eq!(knowing("Never use npm in the backend", true, &events)[0].action, Action::Advise);
}

fn writing(path: &str, text: &str) -> Event {
    let mut call = Call::new(Tool::Edit, path);
    call.new = Some(text.to_owned());
    EventKind::Call(call).into()
}

#[test]
fn a_memory_with_a_table_is_exactly_that_rule() {
    let other = |tool, input: &str| Event::from(EventKind::Call(Call::new(tool, input)));
    for (keys, breaks, keeps) in [
        ("command = 'git commit'\nneeds = '-s'", call("git commit"), call("git commit -s")),
        ("command = '-k'", call("curl -k x"), call("curl x")),
        ("command = 'deploy-*'", call("deploy-eu"), call("deploy")),
        ("tool = 'mcp__*__send_*'", other(Tool::Other, "mcp__db__send_x {}"), call("send_x")),
        ("edit = 'gen/'", writing("gen/a.ts", "x"), writing("a.ts", "x")),
        ("create = '*.md'", call("touch a.md"), call("touch a.ts")),
        ("read = '.env'", other(Tool::Read, ".env"), call("cat .envrc")),
        ("commit = '*.pem'", call("git add a.pem"), call("git add a.ts")),
        ("content = 'console.log'", writing("a.ts", "console.log(1)"), writing("a.ts", "log(1)")),
        ("branch = 'main'", call("git push origin main"), call("git push origin topic")),
        ("dependency = '*'", call("cargo add rand"), call("cargo build")),
    ] {
        let text =
            format!("Never run `ls`.\n```toml\n[[rules]]\n{keys}\nreason = 'Never run `ls`'\n```");
        let events = [keeps, call("ls"), breaks.clone(), breaks];
        use Action::{Advise, Deny, Proceed};
        assert_eq!(
            actions(&knowing(&text, true, &events)),
            [Proceed, Proceed, Deny, Deny],
            "{keys}"
        );
        assert_eq!(actions(&knowing(&text, false, &events))[2..], [Advise, Proceed], "{keys}");
    }
}

#[test]
fn a_rule_that_asks_or_requires_holds_only_once_it_is_confirmed() {
    let asks = "[[rules]]\ncommand = 'make ship'\neffect = 'ask'";
    let ship = || call("make ship");
    let events = [ship(), ship(), prompt("yes"), ship(), shell("make ship", "", 0), ship()];
    let held = actions(&knowing(asks, true, &events)).into_iter().map(|it| it == Action::Ask);
    assert_eq!(Vec::from_iter(held), [true, true, false, false, false, true]);
    assert_eq!(knowing(asks, false, &events)[0].action, Action::Advise);

    let requires = "[[rules]]\nrequire = 'make lint'\nbefore = ['commit', 'stop']";
    let (commit, lint) = (call("git commit -m x"), shell("make lint", "", 0));
    let events = [attempt(1), commit.clone(), stop("Over to you."), lint, commit];
    let ends = |is_confirmed| {
        let verdicts = runs(&[&events]);
        let all = actions(&knowing(requires, is_confirmed, &verdicts));
        [all[1], all[2], all[4]]
    };
    assert_eq!(ends(true), [Action::Deny, Action::Block, Action::Proceed]);
    assert_eq!(ends(false), [Action::Proceed; 3]);
}

/// Each was denied by the first release, and stores have it with that release's cue.
#[test]
fn what_was_confirmed_under_the_first_release_still_holds() {
    for (text, cue, command) in [
        ("Never push to main", "run:git", "git -C web push -u origin HEAD:main"),
        ("Never ever git add -A", "run:git", "git add -A"),
        ("Never force push", "run:git", "git push origin topic -f"),
        ("Never use --no-verify", "run:--no-verify", "git commit -m x --no-verify"),
        ("Never run `rm -rf build`", "run:rm", "rm -fr build"),
        ("Never run `kubectl delete namespace`", "run:kubectl", "kubectl delete -n a namespace b"),
        ("Never run `./deploy.sh`", "run:deploy.sh", "./deploy.sh prod"),
        ("Always use python, never python3", "run:python", "python3 a.py"),
        ("Never use heroku addons", "run:heroku", "heroku addons"),
        ("Never edit .bashrc", "edit", "echo x >> /home/ada/.bashrc"),
        ("以后不要用 npm", "run:npm", "npm ci"),
        ("[PREFERENCE] [js] pnpm-add>npm-install G:0 A:0,0", "run:npm", "npm i x"),
        ("[x] y G:0 A:0,0\n[TRIPLET] user protects Cargo.lock", "edit", "sed -i s/a/b/ Cargo.lock"),
    ] {
        assert!(sakshi_memory::cues(text).contains(&cue.to_owned()), "{text}");
        let verdicts = knowing(text, true, &runs(&[&[call(command)]]));
        assert!(verdicts[0].findings.contains(&KNOWN_TRAP), "{text}");
        assert!(matches!(verdicts[0].action, Action::Deny | Action::Ask), "{text}");
    }
}

#[test]
fn a_confirmed_wish_for_tests_blocks_an_unverified_finish() {
    let events = [attempt(1), stop("Done.")];
    let order = "Always run the tests before you finish";
    assert_eq!(
        [false, true].map(|it| knowing(order, it, &events)[1].action),
        [Action::Proceed, Action::Block]
    );
    assert_eq!(knowing("Never run the tests", true, &events)[1].action, Action::Proceed);
}

#[test]
fn beliefs_can_turn_a_vote_but_never_let_harm_through() {
    let circling = times(6, &[red()]);
    let asks = |text| knowing(text, true, &circling).iter().any(|it| it.action == Action::Ask);
    assert_eq!([asks("Use tabs"), asks("Don't ask me, decide yourself")], [true, false]);
    let pushes = times(2, &[call("git push --force")]);
    assert_eq!(actions(&knowing("Don't ask me, decide yourself", true, &pushes)), [Action::Ask; 2]);
    let core = knowing("[arch] core→pure G:0 A:0,0 F:CORE", false, &circling);
    assert_eq!(core[2].recalled, ["m1"]);
}

#[test]
fn a_fix_that_the_error_spells_out_is_not_kept() {
    let learns = |error: &str| {
        let events =
            [shell("go vet", error, 1), shell("go mod tidy", "", 0), shell("go vet", "", 0)];
        play(&events).iter().any(|verdict| !verdict.learned.is_empty())
    };
    assert!(learns("go: updates to go.mod needed"));
    assert!(!learns("go: updates to go.mod needed; to update it:\n\tgo mod tidy"));
}

/// Every debate reads them all, so without a bound a long run would take quadratic time.
#[test]
fn only_the_latest_preferences_are_standing() {
    let policy = Policy::default();
    let (mut supervisor, mut notebook) = (Supervisor::new(&policy), InMemoryLessons::default());
    for letter in 'a'..='z' {
        let order = EventKind::Prompt(format!("From now on, never run `sync-{letter}`."));
        for note in supervisor.observe(&Event::from(order)).learned {
            notebook.record(&note);
        }
    }
    let standing = notebook.standing();
    assert_eq!(standing.len(), sakshi_memory::MOST_STANDING);
    assert!(standing[0].text.contains("sync-z"));
}
