//! A GNN file: each problem names one of its lines, and what is admitted has its stated shape.
#![no_main]

use sakshi_gnn::{Location, Problem};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let lines = text.split(['\n', '\r']).count();
    let check = |problems: &[Problem]| {
        for problem in problems {
            assert!(matches!(problem.place, Location::Line(line) if (1..=lines).contains(&line)));
        }
    };
    std::hint::black_box(sakshi_gnn::resembles_model(text));
    let models = sakshi_gnn::parse(text).inspect_err(|refusal| check(refusal.all()));
    for model in models.iter().flatten() {
        check(&model.warnings);
        let Ok(admitted) = model.admit().inspect_err(|refusal| check(refusal.all())) else {
            continue;
        };
        for tensor in model.variables.iter().filter_map(|it| admitted.tensor(&it.name)) {
            assert_eq!(tensor.shape().iter().product::<usize>(), tensor.numbers().len());
            assert!(tensor.numbers().iter().all(|number| number.is_finite()));
            assert_eq!(tensor.columns().flatten().count(), tensor.numbers().len());
        }
    }
});
