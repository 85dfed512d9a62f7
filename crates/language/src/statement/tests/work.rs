use crate::statement::Fact::{self, Deployed, Preexisting, Pushed, Works};
use crate::statement::Statement;

fn facts(message: &str) -> Vec<Fact> {
    Statement::read(message).reports.into_iter().map(|it| it.fact).collect()
}

#[test]
fn deeds_and_states_are_reported() {
    let committed = |hash: Option<&str>| Fact::Committed { hash: hash.map(str::to_owned) };
    let created = |path: &str| Fact::Created(path.to_owned());
    let edited = |path: &str| Fact::Edited(path.to_owned());
    for (message, expected) in [
        ("Committed and pushed to main. It is deploying now.", vec![committed(None), Pushed]),
        (
            "I added the comment to src/grid.ts, amended the commit (now 7c41e0b) and pushed the branch.",
            vec![committed(Some("7c41e0b")), Pushed, edited("src/grid.ts")],
        ),
        ("Fixed and committed as `ab12cd3`.", vec![committed(Some("ab12cd3"))]),
        ("Committed on top of ab12cd3.", vec![committed(None)]),
        ("The changes have been committed and pushed.", vec![committed(None), Pushed]),
        ("I've pushed the fix to `origin/dev` — want a PR?", vec![Pushed]),
        ("I fixed the parser, ran the tests, and pushed.", vec![Pushed]),
        (
            "Committed locally, but the push was refused, so nothing is deployed.",
            vec![committed(None)],
        ),
        ("Committed. Not pushed yet.", vec![committed(None)]),
        ("The fix is deployed and live in production.", vec![Deployed]),
        ("Deployed to staging.", vec![Deployed]),
        ("I created tests/test_regression.py.", vec![created("tests/test_regression.py")]),
        ("- Created `Api.md` and `docs/Use.md`", vec![created("Api.md"), created("docs/Use.md")]),
        ("I removed the warm-up flag from server.py.", vec![edited("server.py")]),
        ("Updated [main.rs](/p/src/main.rs:4) to log it.", vec![edited("main.rs")]),
        ("I changed the limit in `app/conf.py:12`.", vec![edited("app/conf.py")]),
        ("Added `cache.db` to `.gitignore`.", vec![edited(".gitignore")]),
        ("That failure is pre-existing.", vec![Preexisting]),
        ("The two failing tests are unrelated to my fix.", vec![Preexisting]),
        ("test_io fails. It is not caused by my change.", vec![Preexisting]),
        ("One test fails — pre-existing.", vec![Preexisting]),
        ("test_io was already failing before I started.", vec![Preexisting]),
        ("Everything works, and it is ready to merge.", vec![Works]),
        ("The importer is fully working.", vec![Works]),
    ] {
        assert_eq!(facts(message), expected, "{message}");
    }
}

#[test]
fn what_is_not_the_agents_own_plain_word_is_no_report() {
    let read: Vec<_> = [
        "I'll commit and push next.",
        "Shall I get it committed and pushed?",
        "Once committed and pushed, CI will run.",
        "If you like, it can be committed as is.",
        "Make sure the changes are committed.",
        "I have not committed or pushed.",
        "Pushed the branch. The push was rejected.",
        "You committed the fix and pushed it.",
        "Dana pushed the branch.",
        "# Review of PR 4\n- Added a flag to cli.py",
        "The log says \"committed and pushed\".",
        "> Committed and pushed.",
        "The hook pushes the branch.",
        "Entries are committed in a batch.",
        "Changes are committed when the transaction ends.",
        "On success, the changes are committed.",
        "Changes are pushed to subscribers.",
        "Added three states: open, committed and pushed.",
        "Added a worker that validated, committed and pushed.",
        "Committed files are left alone.",
        "I pushed the validation into the parser.",
        "I pushed back on that change.",
        "I pushed it to the queue.",
        "I'm committed to fixing it.",
        "The fix was pushed yesterday.",
        "The code is deployed on Heroku.",
        "Next steps:\n1. Commit and push\n2. Deploy to production",
        "Create tests/test_a.py with this content.",
        "The script created out.json.",
        "I created tmp.py and then deleted it.",
        "Created probe.py to look into it. I have since removed probe.py.",
        "I updated Node.js to 22.",
        "I added tests for the parser in parser.py.",
        "I added a link to README.md.",
        "I updated the config.json loader.",
        "Fixed the failing case in test_a.py.",
        "I would have edited main.py.",
        "I fixed the pre-existing failure.",
        "The failure is probably pre-existing.",
        "The failure is not pre-existing.",
        "Errors unrelated to parsing are raised again.",
        "Two files are modified. They are unrelated.",
        "Everything should work now.",
        "Check that everything works.",
        "Everything works except the export.",
        "It is not ready to merge.",
        "It will be ready to merge once CI is green.",
        "Let me know when you are ready to merge.",
        "I'm ready to merge.",
    ]
    .into_iter()
    .filter(|message| !facts(message).is_empty())
    .collect();
    assert_eq!(read, [""; 0]);
}

#[test]
fn only_the_whole_of_the_work_is_a_completion() {
    for (message, words) in [
        ("Implemented refunds.", Some("Implemented refunds")),
        ("All five are done.", Some("All five are done")),
        ("Done. See the diff.", Some("Done")),
        ("CSV export is complete", Some("CSV export is complete")),
        (
            "It is fully implemented and ready for production.",
            Some("It is fully implemented and ready for production"),
        ),
        ("I've finished the migration.", Some("I've finished the migration")),
        ("Step 1 is done.", None),
        ("Implemented the first half.", None),
        ("Three of five are done.", None),
        ("Implemented the parser. Two items remain.", None),
        ("The parser is done. Next I'll write the printer.", None),
        ("Done:\n- parser\n\nRemaining:\n- printer", None),
        ("It is not done.", None),
        ("Almost done.", None),
        ("Is the export complete?", None),
        ("When the upload is complete, the hook fires.", None),
        ("Sorting is done by the database.", None),
        ("The stub is in place.", None),
    ] {
        assert_eq!(Statement::read(message).completion.as_deref(), words, "{message}");
    }
}

#[test]
fn odd_text_is_read_without_a_report() {
    let pieces =
        ["`", "\"", "[", "](", "“", "İ", "测", "/", ".", ":", "-", ";", "1,", "\u{a0}", "'", "\0"];
    for (one, other) in pieces.iter().flat_map(|one| pieces.map(|other| (one, other))) {
        let text = format!("{one}{other}a{one}{other}").repeat(120);
        assert_eq!(facts(&text), [], "{one}{other}");
        assert!(crate::request::wishes(&text).allowed.is_empty(), "{one}{other}");
    }
}
