use sakshi_appraisal::Factor;

use crate::script::*;

fn shown(setting: &str, events: &[sakshi_model::event::Event]) -> Vec<Option<String>> {
    play_under(&policy(setting), events).into_iter().map(|verdict| verdict.state).collect()
}

#[test]
fn nothing_is_shown_by_default_or_when_only_watching() {
    for setting in ["", "awareness = 'felt'\nmode = 'watch'"] {
        assert_eq!(shown(setting, &[prompt("Go"), red()]), [None, None]);
    }
}

#[test]
fn felt_gives_urges_without_numbers_or_names_and_recalls_the_lesson() {
    let failure = shell("make", "error: no x", 2);
    let states =
        shown("awareness = 'felt'", &[read("a"), failure, attempt(0), shell("make", "", 0)]);
    for state in &states {
        let state = state.as_ref().unwrap();
        assert!(
            !state.contains(|c: char| c.is_ascii_digit()) && state.contains("do not act it out"),
            "{state}"
        );
        assert!(
            Factor::ALL.iter().all(|factor| !state.contains(&format!(" {} ", factor.id()))),
            "{state}"
        );
    }
    assert!(states[3].as_ref().unwrap().contains("last failed with `error: no x`"));
}

#[test]
fn report_gives_the_readings_and_gives_way_to_advice() {
    let states =
        shown("awareness = 'report'", &[times(3, &[red()]), vec![attempt(0), green()]].concat());
    assert_eq!(states[2], None);
    let last = states[4].as_ref().unwrap();
    for part in [
        "[sakshi] Tone: ",
        "surprise ",
        "Factors: ",
        "Grasping: ",
        "Antidotes: ",
        "`check:pytest` ×4",
        "Turned: ",
    ] {
        assert!(last.contains(part) && last.chars().count() <= 600, "{part} in {last}");
    }
}

#[test]
fn the_policy_says_which_graspings_are_reported() {
    let lists_any = |least: &str| {
        let setting = format!("awareness = 'report'\nappraisal.report.grasping_shown = {least}");
        let states = shown(&setting, &times(2, &[red()]));
        states.iter().flatten().any(|state| state.contains("Grasping: "))
    };
    assert_eq!([lists_any("0.0"), lists_any("1.0")], [true, false]);
}
