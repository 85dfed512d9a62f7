//! From text to verdicts. Reference values are from SciPy 1.17.1, by the function named.
#![cfg(test)]

use sakshi_compare::{Comparison, Decimal, Layout, Method, Results, Sheet, Verdict};

const OLD: [f64; 12] = [0.52, 0.61, 0.33, 0.78, 0.45, 0.9, 0.27, 0.66, 0.58, 0.41, 0.73, 0.36];
const NEW: [f64; 12] = [0.6, 0.59, 0.47, 0.85, 0.44, 0.97, 0.39, 0.71, 0.55, 0.62, 0.8, 0.38];

/// A line for each task, made from its number and its two scores.
fn rows(line: impl Fn(usize, f64, f64) -> String) -> String {
    (0..OLD.len()).map(|task| line(task, OLD[task], NEW[task]) + "\n").collect()
}

fn wide() -> String {
    format!("task,old,new\n{}", rows(|task, old, new| format!("t{task:02},{old},{new}")))
}

fn gather(files: &[&str], layout: &Layout) -> anyhow::Result<Results> {
    let sheets =
        ["old.csv", "new.csv"].iter().zip(files).map(|(name, text)| Sheet::read(name, text, None));
    Results::gather(&sheets.collect::<Result<Vec<_>, _>>()?, layout)
}

fn compare(files: &[&str], layout: &Layout, method: &Method) -> Vec<Comparison> {
    gather(files, layout).unwrap().compare(method).unwrap()
}

fn only(text: &str) -> Comparison {
    compare(&[text], &Layout::default(), &Method::default()).remove(0)
}

fn passes(wins: usize, losses: usize, ties: usize) -> String {
    let outcomes =
        [vec!["FAIL,pass"; wins], vec!["true,false"; losses], vec!["1,1"; ties]].concat();
    outcomes
        .iter()
        .enumerate()
        .fold("task,a,b\n".to_owned(), |text, (task, row)| format!("{text}t{task},{row}\n"))
}

#[track_caller]
fn assert_ends(found: Option<(f64, f64)>, expected: (f64, f64), tolerance: f64) {
    let (low, high) = found.unwrap();
    assert!((low - expected.0).abs().max((high - expected.1).abs()) <= tolerance, "{found:?}");
}

#[test]
fn scores_agree_with_ttest_rel_permutation_test_and_bootstrap() {
    let method = Method { resamples: 200_000, ..Method::default() };
    let found = compare(&[&wide()], &Layout::default(), &method).remove(0);
    assert_ends(found.overall.welch, (0.01961178133182717, 0.10872155200150616), 1e-12);
    assert_eq!((found.overall.p, found.verdict), (Some(0.0078125), Verdict::Better));
    // Each from a million resamples; bootstrap t in NumPy, since SciPy has none.
    assert_ends(found.overall.percentile, (0.0275, 0.1033), 0.001);
    assert_ends(found.overall.bootstrap_t, (0.0238, 0.1150), 0.001);
}

#[test]
fn passes_agree_with_binomtest_and_ttest_1samp() {
    let found = only(&passes(12, 3, 45));
    assert_eq!((found.overall.p, found.pass_fail), (Some(0.03515625), true));
    assert_ends(found.overall.welch, (0.025745885075661445, 0.27425411492433854), 1e-12);
    assert!((only(&passes(30, 48, 100)).overall.p.unwrap() - 0.053544392168502264).abs() < 1e-12);
}

#[test]
fn a_simulated_test_agrees_with_permutation_test() {
    let rows: String =
        (0..40).map(|task| format!("t{task},0,{:.3}\n", f64::from(task).sin() + 0.2)).collect();
    let found = only(&format!("task,a,b\n{rows}")).overall;
    assert!(!found.exact_test && (found.p.unwrap() - 0.0501).abs() < 0.006, "{found:?}");
}

#[test]
fn strata_agree_with_ttest_ind_and_one_of_a_single_task_joins_the_smallest() {
    let layout = Layout { group: Some("Repo".into()), ..Layout::default() };
    for first in ["api", "alone"] {
        let repo = |task| {
            if task == 0 {
                first
            } else if task < 5 {
                "api"
            } else {
                "web"
            }
        };
        let text = format!(
            "task,repo,old,new\n{}",
            rows(|task, old, new| format!("t{task},{},{old},{new}", repo(task)))
        );
        let found = compare(&[&text], &layout, &Method::default()).remove(0);
        assert_ends(found.overall.welch, (0.0174631152394423, 0.110870218093891), 1e-12);
        assert_eq!(found.groups["web"].tasks, 7);
    }
}

#[test]
fn every_shape_of_the_same_results_gives_the_same_answer() {
    let comma = |score: f64| score.to_string().replace('.', ",");
    let sheet = rows(|task, old, new| {
        format!(";t{task:02} ;{};{:.0} %;\r\n;;;;\r", comma(old), 100.0 * new)
    });
    let long =
        rows(|task, old, new| format!("new\tt{task:02}\t{new}\t7\nold\tt{task:02}\t{old}\t9"));
    let record = |task: usize, agent, score: f64| {
        format!(r#"{{"id":"t{task:02}","policy":"{agent}","result":{{"score":{score}}}}}"#)
    };
    let lines = rows(|task, old, new| {
        format!("{}\n{}", record(task, "old", old), record(task, "new", new))
    });
    let old = format!(
        "instance_id,score\n{}",
        rows(|task, old, _| format!("t{task:02},\"{}\"", comma(old)))
    );
    let new = rows(|task, _, new| format!(r#"{{"task":"t{task:02}","score":{new}}}"#));
    for files in [
        vec![format!(
            "\u{feff}sep=;\r\nNightly run;;;\r\nTasks:;12\r\n\r\n;Aufgabe;old;new;\r\n{sheet};Total;6,6;7,37\r\n"
        )],
        vec![format!("Agent\tTask ID\tscore\tcost\n{long}")],
        vec![format!(",old,new\n{}", rows(|task, old, new| format!("{task:02},{old},{new}")))],
        vec![format!("old,new\n{}", rows(|_, old, new| format!("{old},{new}")))],
        vec![format!("[\n{}]", lines.trim().replace('\n', ",\n"))],
        vec![lines],
        vec![old, new],
        vec![wide().replace("t03", "ｔ０３") + &wide()],
    ] {
        let results =
            gather(&files.iter().map(String::as_str).collect::<Vec<_>>(), &Layout::default())
                .unwrap();
        let found = results.compare(&Method::default()).unwrap().remove(0);
        assert_eq!(
            (&*found.baseline, &found.overall),
            ("old", &only(&wide()).overall),
            "{}",
            files[0]
        );
        assert!(results.problems().is_empty() && found.unpaired.is_empty(), "{}", files[0]);
    }
}

#[test]
fn bad_cells_and_unpaired_rows_are_named_and_are_not_failures() {
    let text = wide() + "\n\nt20,0.5,timeout\nt21,,0.5\nt22,0,5,0,6\n,1,1\n";
    let results = gather(&[&text], &Layout::default()).unwrap();
    let expected = [
        "old.csv:18: it has 5 cells under 3 names; is a decimal comma not quoted?",
        "old.csv:16: `timeout` under `new` is no number, pass or fail",
        "old.csv:19: the row names no task",
    ];
    assert_eq!(results.problems(), expected);
    let found = only(&text);
    let unpaired = [
        "old.csv:16: task `t20` has no score from `new`",
        "old.csv:17: task `t21` has no score from `old`",
    ];
    assert_eq!(
        (found.unpaired, found.overall),
        (unpaired.map(String::from).to_vec(), only(&wide()).overall)
    );

    let method = Method { missing: Some(0.0), ..Method::default() };
    assert_eq!(results.compare(&method).unwrap()[0].overall.tasks, 14);
}

#[test]
fn what_cannot_be_known_is_unavailable() {
    // In binary these differences are not quite equal.
    let constant = only("task,a,b\nx,0.5,0.6\ny,0.7,0.8\nz,10.2,10.3\n").overall;
    assert_eq!((constant.welch, constant.percentile, constant.bootstrap_t), (None, None, None));
    let sparse = only(&passes(2, 0, 30));
    assert!(sparse.overall.welch.is_some() && sparse.overall.bootstrap_t.is_none());
    assert!(
        sparse.verdict == Verdict::Unclear
            && sparse.reasons().concat().contains("too few to rule out luck")
    );
    let single = only(&passes(1, 0, 0));
    assert_eq!((single.verdict, single.overall.p), (Verdict::Unavailable, None));
    assert!(only(&passes(0, 0, 9)).headline().contains("the same score"));
}

#[test]
fn several_agents_are_corrected_for_and_less_can_be_better() {
    assert_eq!(only(&passes(12, 3, 45)).verdict, Verdict::Better);
    let twins: String = passes(12, 3, 45)
        .lines()
        .skip(1)
        .map(|row| format!("{row},{}\n", row.rsplit(',').next().unwrap()))
        .collect();
    let found = only(&format!("task,a,b,c\n{twins}"));
    assert_eq!(
        (found.verdict, found.overall.holm_p),
        (Verdict::Unclear, found.overall.p.map(|p| 2.0 * p))
    );

    let mut method = Method { all_lower_is_better: true, ..Method::default() };
    assert_eq!(compare(&[&wide()], &Layout::default(), &method)[0].verdict, Verdict::Worse);
    method.baseline = Some("new".into());
    assert_eq!(compare(&[&wide()], &Layout::default(), &method)[0].verdict, Verdict::Better);
}

#[test]
fn what_could_be_misread_is_refused() {
    for (text, cause) in [
        ("task;a;b\nx;1,234;2\n", "old.csv:2: `1,234` could be 1234 or 1.234"),
        ("x,1,0\ny,0,1\n", "no row names the columns"),
        ("task,llm,score,cost\nx,p,1,5\nx,q,0,6\n", "look like measures, not agents"),
        ("repo,a,b\napi,1,0\napi,0,1\n", "`repo` repeats itself"),
        ("task,agent,time,cost\nx,p,1,5\nx,q,0,6\n", "could be any of `time`, `cost`"),
        ("task,a,a\nx,1,0\n", "two columns are called `a`"),
        ("task,a,b\nw,1,1\n\"x,1,0\ny,1,0\nz,0,1\n", "old.csv:3: a quotation mark opens here"),
        ("task,a,b\n", "has no rows"),
    ] {
        let found = gather(&[text], &Layout::default()).unwrap_err().to_string();
        assert!(found.contains(cause), "{found}");
    }
    let layout = Layout { decimal: Some(Decimal::Comma), ..Layout::default() };
    assert_eq!(
        compare(&["task;a;b\nx;1,234;2\n"], &layout, &Method::default())[0].overall.baseline_mean,
        1.234
    );
}

#[test]
fn a_footer_is_known_by_its_numbers_whatever_its_label() {
    let worded = "task,a,b\nparse,0,1\nlex,1,1\nfmt,0,1\n".to_owned();
    for (body, footer) in [
        (passes(5, 0, 5), "Passed,5,10\n"),
        (passes(5, 0, 1), "Mittelwert,\"0,17\",1\n"),
        (passes(5, 1, 3), "Pass rate,44%,89%\nBestanden,4,8\nStreuung,0.53,0.33\n"),
        (wide(), "Moyenne,0.55,0.61\n"),
        (worded, "Quote,33,100\n"),
        ("task,agent,score\nt1,a,0\nt1,b,1\nt2,a,1\nt2,b,1\n".to_owned(), "All,a,0.5\nAll,b,1\n"),
    ] {
        let text = body.clone() + footer;
        let results = gather(&[&text], &Layout::default()).unwrap();
        assert_eq!(results.problems().len(), footer.lines().count(), "{footer}");
        assert_eq!(only(&text).overall, only(&body).overall, "{footer}");
    }
}

#[test]
fn a_last_task_that_matches_by_chance_is_kept() {
    for text in [
        passes(0, 0, 9) + "extra,1,1\n",
        passes(2, 1, 6) + "extra,1,1\n",
        wide() + "t12,1,1\n",
        wide() + "extra,1,1\n",
        wide() + "t12,0.55,0.61\n",
        "task,a,b\nx,1,2\ny,2,3\nz,3,5\n".to_owned(),
        "task,a,b\nt1,0,1\nt2,1,0\nt3,0.5,0.5\n".to_owned(),
    ] {
        assert_eq!(only(&text).overall.tasks, text.lines().count() - 1, "{text}");
    }
}

#[test]
fn headings_pair_into_agents_and_measures_and_a_cost_is_better_lower() {
    let body = rows(|task, old, _| format!("t{task},0,1,{old},{}", old + 2.0));
    let file = |headings: &str| format!("task,{headings}\n{body}");
    for headings in [
        "old_pass,new_pass,old_cost,new_cost",
        "Pass (old),Pass (new),Cost USD (old),Cost USD (new)",
        "oldResolved,newResolved,oldTotalTokens,newTotalTokens",
    ] {
        let mut method = Method::default();
        let found = compare(&[&file(headings)], &Layout::default(), &method);
        let answers: Vec<_> =
            found.iter().map(|it| (&*it.baseline, &*it.agent, it.verdict)).collect();
        assert_eq!(answers, [("old", "new", Verdict::Better), ("old", "new", Verdict::Worse)]);
        assert!(found[1].reasons().concat().contains("--higher-is-better"));
        method.higher_is_better = vec![found[1].measure.clone()];
        assert_eq!(
            compare(&[&file(headings)], &Layout::default(), &method)[1].verdict,
            Verdict::Better
        );
    }
    let agents = file("p_low,q_low,p_high,q_high");
    assert_eq!(compare(&[&agents], &Layout::default(), &Method::default()).len(), 3);
    let refusal = gather(&[&file("old,new,old_cost,new_cost")], &Layout::default()).unwrap_err();
    assert!(refusal.to_string().contains("measure different things"));
}

#[test]
fn scores_missing_from_one_agent_are_pointed_out_once() {
    let found = only(&(passes(3, 0, 3) + "t8,fail,timeout\nt9,fail,error\nt10,fail,\n"));
    let reasons = found.reasons().concat();
    assert!(
        reasons.contains("All 3 missing scores are from `b`") && reasons.contains("--missing 0")
    );
    assert_eq!(found.warnings(), ["old.csv:10: task `t10` has no score from `b`"]);
}

#[test]
fn agents_that_differ_only_in_case_are_pointed_out() {
    let text = "task,agent,score\nx,old,1\nx,new,0\ny,old,1\ny,New,0\n";
    let results = gather(&[text], &Layout::default()).unwrap();
    assert_eq!(results.problems(), ["`new` and `New` are read as two agents; is one a typo?"]);
}
