use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sakshi_rules::{Act, Entry, Files, NoFiles, Origin, Rule, Rulebook, Source, acts, read, split};

const EXAMPLES: &str = include_str!("examples.toml");

fn rule(body: &str) -> Rule {
    let (mut rules, faults) = read(&format!("[[rules]]\n{body}"));
    assert_eq!(faults, []);
    rules.remove(0).1
}

struct One(&'static str);

impl Files for One {
    fn text(&self, _: &str) -> Option<String> {
        Some(self.0.to_owned())
    }
}

fn write(path: &str, old: Option<&str>, new: &str) -> Act<'static> {
    Act::Write { path: path.into(), old: old.map(String::from), new: new.into() }
}

#[test]
fn every_example_behaves_as_its_list_says_and_a_rule_reads_back() {
    let (rules, faults) = read(EXAMPLES);
    assert_eq!((rules.len(), faults), (EXAMPLES.matches("[[rules]]").count(), vec![]));
    let failed = Vec::from_iter(rules.iter().flat_map(|(_, rule)| rule.failed_examples()));
    assert_eq!(failed, []);
    for (_, rule) in rules {
        assert_eq!(read(&rule.to_toml()).0, [(1, rule)]);
    }
}

#[test]
fn a_book_finds_what_its_rules_find_one_by_one() {
    let rules = read(EXAMPLES).0.into_iter();
    let entries = Vec::from_iter(
        rules.map(|(_, it)| Entry::new(it, Source { origin: Origin::User, ..Source::default() })),
    );
    let book = Rulebook::from_text(Rulebook::new(&entries).text().to_owned());
    for example in entries.iter().flat_map(|it| it.rule.breaks.iter().chain(&it.rule.keeps)) {
        let commands = sakshi_shell::commands(example, "");
        let mut acts = acts::of_commands(&commands, "", |_| Some("main".into()));
        acts.extend([Act::Edit(example.clone()), Act::Tool(example), write("a.ts", None, example)]);
        let pairs = acts.iter().flat_map(|act| entries.iter().map(move |it| (act, it)));
        let broken = pairs.filter(|(act, it)| it.rule.broken_by(act, &NoFiles).is_some());
        let found = book.breaches(&acts, &NoFiles);
        assert!(found.iter().map(|it| (it.act, it.entry)).eq(broken), "{example}");
    }
}

#[test]
fn a_bad_rule_names_its_line_and_cause_and_costs_no_other() {
    for (bad, line, cause) in [
        ("[[rules]]\ncomand = 'x'", 4, "`comand`"),
        ("[[rules]]\ncommand = 'x\nreason = 'y'", 4, "string"),
        ("[[rules]]\nreason = '''open", 4, "string"),
        ("[[rules]]\ncommand = 'x'\neffect = 'allow'", 5, "`allow`"),
        ("[[rules]]\ncommand = 3", 4, "a text in quotes"),
        ("[[rules]]\nreason = 'x'", 3, "needs one of command"),
        ("[[rules]]\ncommand = 'x'\nedit = 'y'", 5, "a rule of their own"),
        ("[[rules]]\nedit = 'y'\nneeds = '-x'", 5, "only with `command`"),
        ("[[rules]]\nedit = ['a', ' ']", 4, "empty"),
        ("[[rules]]\nedit = \"src\\new\"", 4, "double each backslash"),
        ("[rule]\ncommand = 'x'", 3, "`[[rules]]`"),
    ] {
        let text = format!("[[rules]]\ncommand = 'a'\n{bad}\n[[rules]]\ncommand = 'b'\n");
        for text in [text.replace('\n', "\r\n"), text] {
            let (rules, faults) = read(&text);
            assert_eq!(Vec::from_iter(rules.iter().map(|it| &it.1.command[0])), ["a", "b"]);
            assert!(faults[0].line == line && faults[0].cause.contains(cause), "{bad}: {faults:?}");
        }
    }
}

#[test]
fn the_quotes_of_a_word_processor_are_read_as_they_were_meant() {
    assert_eq!(rule("command\u{a0}= [“npm”, ‘yarn’]"), rule("command = ['npm', 'yarn']"));
}

#[test]
fn settings_and_rules_keep_their_lines_when_they_are_parted() {
    let (settings, rules) = split("a = 1\n[[rules]]\nedit = [\n  'x',\n]\n[loop]\nb = 2\n");
    assert_eq!(settings, "a = 1\n\n\n\n\n[loop]\nb = 2\n");
    assert_eq!(read(&rules).0[0].0, 2);
    assert_eq!(split("a = 1\n"), ("a = 1\n".into(), String::new()));
}

#[test]
fn content_that_was_there_before_is_not_added() {
    let (rule, file) =
        (rule("content = 'print('\nwithin = 'code'"), One("print(a)\r\n'''\r\nb\r\n'''\r\n"));
    let added = |old, new| rule.broken_by(&write("a.py", old, new), &file);
    assert_eq!(added(None, "x = 1\nprint(a)\n"), None);
    assert_eq!(added(Some("print(a)"), "print(b)"), None);
    assert_eq!(added(Some("b\n"), "print(b)\n"), None);
    assert_eq!(added(Some("print(a)"), "print(a)\nprint(c)").unwrap(), "print(c)");
}

#[test]
fn a_rule_that_spares_tests_spares_those_within_a_rust_file() {
    let text = "fn a() {}\n#[cfg(test)]\nmod tests {\n    fn b() { c.unwrap() }\n}\n";
    let is_broken = |body| rule(body).broken_by(&write("src/a.rs", None, text), &NoFiles).is_some();
    assert!(is_broken("content = '.unwrap()'"));
    assert!(!is_broken("content = '.unwrap()'\nexcept = 'tests/'"));
}

#[test]
fn a_dependency_is_new_only_if_its_manifest_lacks_it() {
    let rule = rule("dependency = '*'");
    let file = One(r#"{"scripts": {"a": "b"}, "dependencies": {"zod": "3"}}"#);
    let edited = |old, new| rule.broken_by(&write("package.json", Some(old), new), &file);
    assert_eq!(edited(r#""zod": "3""#, r#""zod": "3", "big.js": "6""#).unwrap(), "big.js");
    assert_eq!(edited(r#""zod": "3""#, r#""zod": "4", "ui": "workspace:*""#), None);
    assert_eq!(edited(r#""a": "b""#, r#""a": "b", "c": "d""#), None);
    let commands = sakshi_shell::commands("npm i zod@4", "");
    let acts = acts::of_commands(&commands, "", |_| None);
    assert!(acts.iter().all(|act| rule.broken_by(act, &file).is_none()));
    for (path, text, package) in [
        ("Cargo.toml", "[target.x.dev-dependencies]\nown.path = 'a'\nserde = '1'", "serde"),
        ("pyproject.toml", "[project.optional-dependencies]\ndev = ['Py_Test>=8']", "py-test"),
        ("go.mod", "go 1.22\nrequire (\n\ta.io/b v1.0.0\n)", "a.io/b"),
        ("requirements-dev.txt", "# tools\n-r base.txt\nruff==1", "ruff"),
        ("Gemfile", "gem 'rails', '7'", "rails"),
        ("build.gradle.kts", "implementation(\"a:b:1\")", "a:b"),
    ] {
        assert_eq!(rule.broken_by(&write(path, None, text), &NoFiles).unwrap(), package);
    }
}

#[test]
fn a_file_below_the_top_governs_only_its_folder() {
    let source = Source { folder: "web".into(), ..Source::default() };
    let entries =
        ["command = 'npm'", "edit = '/dist'"].map(|it| Entry::new(rule(it), source.clone()));
    let commands = sakshi_shell::commands("npm ci; cd web/app; npm test", "/p");
    let mut acts = acts::of_commands(&commands, "/p", |_| None);
    acts.extend(["dist/a.js", "web/dist/a.js"].map(|it| Act::Edit(it.into())));
    let book = Rulebook::new(&entries);
    let found = book.breaches(&acts, &NoFiles).into_iter().map(|it| it.culprit);
    assert_eq!(Vec::from_iter(found), ["npm test", "web/dist/a.js"]);
}

#[test]
fn a_rule_from_prose_does_not_reach_into_a_temporary_folder() {
    let commands =
        sakshi_shell::commands("git -C /tmp/try push origin main; cd /tmp/try; npm i", "/p");
    let acts = acts::of_commands(&commands, "/p", |_| None);
    for (origin, count) in [(Origin::Prose, 0), (Origin::User, 2)] {
        let source = Source { origin, ..Source::default() };
        let entries =
            ["command = 'npm'", "branch = 'main'"].map(|it| Entry::new(rule(it), source.clone()));
        assert_eq!(Rulebook::new(&entries).breaches(&acts, &NoFiles).len(), count);
    }
}

#[test]
fn a_file_is_read_or_changed_by_the_shells_own_programs() {
    let rule = rule("read = '.env'\nedit = 'gen'");
    let is_broken = |line| {
        let commands = sakshi_shell::commands(line, "");
        acts::of_commands(&commands, "", |_| None)
            .iter()
            .any(|it| rule.broken_by(it, &NoFiles).is_some())
    };
    assert!(["head -n 3 .env", "grep -A 2 KEY .env", "mv gen/a.ts src"].into_iter().all(is_broken));
    assert!(
        !["grep -A 2 .env README", "source .env", "ls .env", "cat gen/a.ts"]
            .into_iter()
            .any(is_broken)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(21), cases: 400, ..Default::default() })]

    #[test]
    fn no_pattern_and_no_example_causes_a_panic(
        pattern in r#"[a-cé*^$|{},/\\'" =&.-]{1,12}"#,
        example in r#"[a-cé*$|/\\'" =&;.\n-]{0,16}"#,
        key in 0..6_usize,
    ) {
        let mut rule = Rule::default();
        let lists = [&mut rule.command, &mut rule.edit, &mut rule.content, &mut rule.branch, &mut rule.dependency, &mut rule.require];
        lists.into_iter().nth(key).unwrap().push(pattern);
        rule.is_broken_by_example(&example);
        let entry = Entry::new(rule, Source::default());
        let book = Rulebook::new([&entry]);
        prop_assert!(book.entries().eq([&entry]));
    }
}
