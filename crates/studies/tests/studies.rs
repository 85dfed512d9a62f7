//! The studies against the paper, and against their own declarations.
#![cfg(test)]

use sakshi_studies::{Agreement, Declarations, Findings, Lab, Published, Study, StudyError};

/// Sizes at which every study runs in a moment.
const SMALL: [(&str, &str); 9] = [
    ("replicates", "6"),
    ("sensitivity_replicates", "1"),
    ("evaluation_trials", "40"),
    ("resamples", "101"),
    ("sign_flips", "63"),
    ("joint_resamples", "255"),
    ("experiments", "48"),
    ("units", "12"),
    ("steps", "10"),
];

fn built_in() -> Declarations {
    Declarations::built_in().unwrap()
}

fn small() -> Declarations {
    let mut declarations = built_in();
    for study in Study::ALL {
        let model = declarations.model_mut(study);
        for (key, value) in SMALL {
            if model.parameter(key).is_some() {
                model.set(key, value).unwrap();
            }
        }
    }
    declarations
}

fn run(declarations: &Declarations, study: Study) -> Result<Findings, StudyError> {
    Lab::new(declarations, &()).run(study)
}

fn run_all(declarations: &Declarations, studies: &[Study]) -> Vec<Findings> {
    let mut lab = Lab::new(declarations, &());
    studies.iter().map(|study| lab.run(*study).unwrap()).collect()
}

fn with(study: Study, key: &str, value: &str) -> Result<Findings, StudyError> {
    let mut declarations = small();
    declarations.model_mut(study).set(key, value).unwrap();
    run(&declarations, study)
}

/// Every digit, but for calibration, whose streams are not the paper's.
#[track_caller]
fn assert_as_published(findings: &Findings) {
    let least =
        if findings.study == Study::Calibration { Agreement::Tolerance } else { Agreement::Digits };
    for published in Published::of(findings.study) {
        assert!(
            published.agreement(findings) <= least,
            "{published:?}: {:?}",
            findings.value(&published.key)
        );
    }
    assert!(findings.controls.iter().all(|control| control.held), "{:?}", findings.controls);
    assert!(!findings.changed && !findings.controls.is_empty());
}

#[test]
fn the_quick_studies_give_every_printed_digit() {
    let quick =
        [Study::Absence, Study::Practice, Study::SourceGaze, Study::Attention, Study::Blanket];
    run_all(&built_in(), &quick).iter().for_each(assert_as_published);
    assert_eq!(Study::ALL.map(|study| Published::of(study).len()).iter().sum::<usize>(), 314);
}

#[test]
#[ignore = "takes several seconds, and reads SAKSHI_SHARED"]
fn all_314_values_are_as_published() {
    let shared =
        std::path::Path::new(&std::env::var("SAKSHI_SHARED").unwrap()).join("vectors/studies.json");
    assert!(std::fs::read_to_string(shared).unwrap() == include_str!("../published.json"));
    let all = run_all(&built_in(), &Study::ALL);
    all.iter().for_each(assert_as_published);
    // Intervals from the paper's supplement, which depend on each contrast's place in its stream.
    for (study, key, printed, rounding) in [
        (Study::Recall, "optimism.random-none.holm-p", 0.23535, 5e-6),
        (Study::Recall, "brier.positive-none.holm-p", 0.44312, 5e-6),
        (Study::Practice, "reversal.no-preference.loss-difference.percentile-high", -0.0467, 5e-5),
        (Study::Transfer, "likelihood.scene-risk.positive-random.percentile-low", 0.009907, 5e-7),
        (
            Study::Scene,
            "reversal.scene-risk.open-inquiry.vs.uniform-open.bootstrap-t-low",
            -0.003080,
            5e-7,
        ),
        (
            Study::Encoding,
            "diagnostic.h2.anchor-loss.restricted.vs.visual-only.joint-low",
            0.101109,
            5e-7,
        ),
    ] {
        let found = all[study as usize].value(key).unwrap();
        assert!((found - printed).abs() <= rounding, "{key}: {found}");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_findings() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| run_all(&small(), &Study::ALL))
    };
    let alone = on(1);
    assert!(alone == on(2) && alone == on(7));
    assert!(alone.iter().flat_map(|findings| &findings.controls).all(|control| control.held));
}

/// Another value for a setting, where a tenth less, or one less, would not do.
fn other_value(study: Study, key: &str) -> Option<&'static str> {
    Some(match (study, key) {
        (Study::Absence | Study::Recall, "A_signal" | "A_well" | "A_poor" | "B")
        | (Study::Absence, "A") => "(0.7, 0.4), (0.3, 0.6)",
        (Study::Recall, "A") | (_, "dirichlet_A") => "(0.6, 0.1), (0.2, 0.2), (0.2, 0.7)",
        (Study::Practice, "A") => "(0.8, 0.5, 0.3), (0.2, 0.5, 0.7)",
        (Study::Absence | Study::Recall | Study::SourceGaze, "D" | "D_signal") => "0.9, 0.1",
        (_, "D" | "D_scene" | "D_encoding") => "0.5, 0.3, 0.2",
        (_, "A_positive" | "A_negative" | "A_neutral" | "A_world") => {
            "(0.6, 0.1, 0.3), (0.2, 0.3, 0.4), (0.2, 0.6, 0.3)"
        }
        (_, "C") => "1, 0, -1",
        (_, "E") => "(1,1,1,1,1,1,0,0,0,0,0,0,0), (0,0,0,0,0,0,1,1,1,1,1,1,1)",
        (_, "regions" | "x" | "y") => "0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2",
        (_, "P") => {
            "(2,0,1,0,0,0), (0,2,0,0,0,0), (1,0,2,0,0,0), (0,0,0,2,0,0), (0,0,0,0,2,0), (0,0,0,0,0,2)"
        }
        (_, "sectors") => "self, world, env",
        (_, "restriction") => "self, env, sensation, action, context",
        (_, "profiles") => "self env, env env",
        (_, "internal") => "0",
        (_, "blanket") => "2, 4",
        (Study::Scene, "stationary" | "reversal") => "1, 2",
        (Study::SourceGaze, "start") => "0",
        (_, "actual_cost" | "support_threshold" | "floor" | "example_luckiness" | "rare_rate") => {
            "0.9"
        }
        (_, "gain_weight" | "shift" | "noise" | "ambiguity_weight") => "0",
        (
            _,
            "perturbation_size" | "least_eigenvalue" | "tail_freedom" | "sensitivity_replicates",
        ) => "5",
        (
            _,
            "threshold_steps" | "seed" | "agents" | "perturbations" | "audit_steps" | "sign_flips"
            | "columns",
        ) => "2",
        (_, "stationary" | "bin_edges" | "deviations" | "joint_deviations") => "0.3, 0.5",
        (_, "joint_resamples") => "100",
        (_, "luckiness_low") => "0",
        (_, "correlation") => "0",
        _ => return None,
    })
}

#[test]
fn every_declared_setting_changes_the_findings() {
    let mut declarations = small();
    // At the paper's values these three hide the effect of another setting.
    declarations.model_mut(Study::SourceGaze).set("bin_edges", "0.1, 0.5").unwrap();
    declarations.model_mut(Study::Blanket).set("perturbation_size", "2").unwrap();
    declarations.model_mut(Study::Blanket).set("blanket", "2").unwrap();
    let results = |declarations: &Declarations, study| {
        run(declarations, study).map(|it| (it.values, it.tables, it.figures)).unwrap()
    };
    let mut idle = Vec::new();
    for study in Study::ALL {
        let (model, before) = (declarations.model(study), results(&declarations, study));
        assert_eq!((declarations.check(study).unwrap(), &model.warnings), (vec![], &vec![]));
        for key in model.settings().filter(|key| *key != "study") {
            let less = |item: &str| match item.trim().parse::<u64>() {
                Ok(whole @ 2..) => (whole - 1).to_string(),
                _ => (item.trim().parse::<f64>().unwrap() * 0.9).to_string(),
            };
            let items = || model.parameter(key).unwrap().value.split(',');
            let lessened = || items().map(less).collect::<Vec<_>>().join(",");
            let value = other_value(study, key).map_or_else(lessened, str::to_owned);
            let mut changed = declarations.clone();
            changed.model_mut(study).set(key, &value).unwrap();
            if results(&changed, study) == before {
                idle.push(format!("{study}.{key}"));
            }
        }
    }
    assert_eq!(idle, [""; 0]);
}

#[test]
fn a_study_follows_those_that_it_builds_on() {
    for (study, base) in [
        (Study::Transfer, Study::Recall),
        (Study::Scene, Study::Recall),
        (Study::Encoding, Study::Scene),
    ] {
        let key = if base == Study::Recall { "recall_count" } else { "information_weight" };
        let mut declarations = small();
        let before = run(&declarations, study).unwrap();
        declarations.model_mut(base).set(key, "1").unwrap();
        assert_ne!(run(&declarations, study).unwrap().values, before.values);

        let mut declarations = built_in();
        declarations.model_mut(base).set(key, "1").unwrap();
        assert!(declarations.is_changed(study) && !declarations.is_changed(Study::Absence));
    }
}

#[test]
fn a_constant_that_no_mechanism_fixes_is_unavailable_and_not_exact() {
    // With no restriction, each open policy happens to equal its restricted twin.
    let findings = with(Study::Scene, "sectors", "self, self, self").unwrap();
    let count = |status| findings.value(&format!("joint.{status}")).unwrap();
    assert_eq!([count("mechanism-exact"), count("unavailable")], [10.0, 6.0]);
    let key = "reversal.movement.open-utility.vs.restricted-utility";
    assert_eq!(
        [findings.value(key), findings.value(&format!("{key}.joint-low"))],
        [Some(0.0), None]
    );
}

#[test]
fn absurd_sizes_and_bad_settings_are_refused_before_anything_runs() {
    for (study, key, value, cause) in [
        (Study::Recall, "replicates", "1000000000000", "must be a whole number from 2 to 50000"),
        (Study::Recall, "replicates", "50000", "make 250000 agents; the most is 50000"),
        (Study::Calibration, "resamples", "1000000", "draws; the most is"),
        (Study::Practice, "resamples", "1", "from 100 to"),
        (Study::Calibration, "resamples", "99", "from 100 to"),
        (Study::Scene, "joint_resamples", "99", "from 100 to"),
        (Study::Absence, "A", "0.8,0.3,0.2,0.7", "4 entries; nest the rows"),
        (Study::Encoding, "steps", "10000", "steps; the most is"),
        (Study::Encoding, "question_costs", "1", "one item for each"),
        (Study::Scene, "reversal", "0, 3", "from 0 to 2, not `3`"),
        (Study::Scene, "restriction", "nobody", "no weight to any candidate"),
        (Study::Practice, "cost", "NaN", "must be a number"),
        (Study::Absence, "D", "0.5, 0.6", "sums to 1.1"),
    ] {
        let mut declarations = built_in();
        declarations.model_mut(study).set(key, value).unwrap();
        let refusal = declarations.check(study).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn no_extreme_setting_causes_a_panic() {
    let mut outcomes = [0, 0];
    for study in Study::ALL {
        for key in small().model(study).parameters.iter().map(|entry| &entry.key) {
            for value in ["0", "1", "", "0.000001"] {
                outcomes[usize::from(with(study, key, value).is_ok())] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|count| *count > 100), "{outcomes:?}");
}
