//! A command and, after a NUL, its output: the outcome, and the signature of its error.
#![no_main]

use sakshi_checks::{Exit, Filter, Outcome, Purpose, View, faults, read_text, readable, recognise};
use sakshi_fuzz::parts;
use sakshi_fuzz::watch::{POLICY, play, ran};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [command, output] = parts(text);
    let plain = readable(output);
    std::hint::black_box(faults(&plain));
    assert!(read_text(output).iter().all(|shown| shown.outcome.is_result()));

    let words: Vec<_> = command.split(' ').map(String::from).collect();
    let purpose = recognise(&words[0], &words[1..]);
    if let Purpose::Check(check) | Purpose::Named(check) | Purpose::Unclear(check) = purpose {
        let scan = check.scan(&plain);
        for place in [scan.start_of_tests(), scan.end()].into_iter().flatten() {
            assert!(plain.is_char_boundary(place));
        }
        let filters = vec![Filter { texts: vec!["pass".into()], ..Filter::default() }];
        for view in [View::WHOLE, View::START, View::END, View { filters, ..View::WHOLE }] {
            for exit in [Exit::Hidden, Exit::Ended, Exit::Code(0), Exit::Code(1)] {
                let shown = scan.judge(exit, &view);
                assert_eq!(shown.gap.is_some(), !shown.outcome.is_result());
                assert!(shown.outcome != Outcome::Pass || shown.failed <= Some(0), "{shown:?}");
            }
        }
        assert_eq!(check.scan("").judge(Exit::Hidden, &View::WHOLE).outcome, Outcome::Unknown);
    }
    let piped = format!("{command} 2>&1 | tail -40");
    let failure = ran(command, output, 1);
    play(&POLICY, [ran(&piped, output, 0), failure.clone(), failure.clone(), failure]);
});
