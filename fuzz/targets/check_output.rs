//! A command and, after a NUL, its output: the outcome, and the signature of its error.
#![no_main]

use sakshi_checks::{Exit, Outcome, Purpose, View, faults, readable, recognise};
use sakshi_fuzz::parts;
use sakshi_fuzz::watch::{POLICY, play, ran};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [command, output] = parts(text);
    let plain = readable(output);
    std::hint::black_box(faults(&plain));

    let words: Vec<_> = command.split(' ').map(String::from).collect();
    if let Purpose::Check(check) | Purpose::Unclear(check) = recognise(&words[0], &words[1..]) {
        let scan = check.scan(&plain);
        for place in [scan.start_of_tests(), scan.end()].into_iter().flatten() {
            assert!(plain.is_char_boundary(place));
        }
        for view in [View::WHOLE, View::START, View::END, View::Matching(vec!["pass".into()])] {
            for code in [None, Some(0), Some(1)] {
                let shown = scan.judge(code.map_or(Exit::Hidden, Exit::Code), &view);
                assert_eq!(shown.gap.is_some(), shown.outcome == Outcome::Missing);
                assert!(shown.outcome != Outcome::Pass || shown.failed <= Some(0), "{shown:?}");
            }
        }
        assert_eq!(check.scan("").judge(Exit::Hidden, &View::WHOLE).outcome, Outcome::Missing);
    }
    let piped = format!("{command} 2>&1 | tail -40");
    let failure = ran(command, output, 1);
    play(&POLICY, [ran(&piped, output, 0), failure.clone(), failure.clone(), failure]);
});
