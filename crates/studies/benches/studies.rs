//! Resampling beside NumPy doing the same, and the CPU time and memory of all ten studies.
//! `SAKSHI_NUMPY_PYTHON` names a Python that has NumPy.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, bail, ensure};
use cpu_time::ProcessTime;
use sakshi_inference::intervals::{Confidence, Draws, FastDraws, JointPlan, Sample};
use sakshi_studies::{Agreement, Declarations, Lab, Stream, Study};

const TARGET: f64 = 8.0;
/// The least of the 63 to 78 CPU-seconds stated for a NumPy version of everything on like cores.
const NUMPY_FOR_ALL: f64 = 63.0;
const MOST_MB: f64 = 500.0;

/// One shape of resampling that the studies do.
struct Case {
    name: &'static str,
    strata: usize,
    units: usize,
    columns: usize,
    resamples: usize,
    /// How often it is timed, and how many like it the studies hold.
    repeats: usize,
    in_studies: f64,
}

const fn case(name: &'static str, shape: [usize; 4], repeats: usize, in_studies: f64) -> Case {
    let [strata, units, columns, resamples] = shape;
    Case { name, strata, units, columns, resamples, repeats, in_studies }
}

const CASES: [Case; 6] = [
    case("calibration, one stratum", [1, 64, 1, 1023], 2048, 5.0 * 4096.0),
    case("calibration, five strata", [5, 64, 1, 1023], 512, 4096.0),
    case("calibration, a family", [1, 64, 6, 1023], 2048, 3.0 * 4096.0),
    case("calibration, a family in strata", [3, 64, 6, 1023], 512, 4096.0),
    case("recall and transfer", [5, 1024, 1, 8191], 3, 12.0),
    case("encoding's joint region", [3, 512, 14, 16383], 6, 6.0),
];

fn main() -> anyhow::Result<()> {
    println!("{:<34} {:>12} {:>12} {:>7}", "resampling", "NumPy ns", "sakshi ns", "ratio");
    let (mut theirs, mut ours) = (0.0, 0.0);
    for case in &CASES {
        let (numpy, sakshi) = case.measure()?;
        let indices = (case.strata * case.units * case.resamples) as f64 / 1e9;
        let (name, ratio) = (case.name, numpy / sakshi);
        println!("{name:<34} {:>12.2} {:>12.2} {ratio:>7.1}", numpy / indices, sakshi / indices);
        theirs += numpy * case.in_studies;
        ours += sakshi * case.in_studies;
    }
    let mixed = theirs / ours;
    println!(
        "{:<34} {theirs:>10.1} s {ours:>10.1} s {mixed:>7.1}\n",
        "in the studies' proportions"
    );

    let whole = NUMPY_FOR_ALL / all_studies()?;
    let peak = peak_mb()?;
    println!("{whole:.1} times the {NUMPY_FOR_ALL} s stated for NumPy, in {peak:.0} MB");
    ensure!(mixed.min(whole) >= TARGET, "it is not {TARGET} times as fast as NumPy");
    ensure!(peak < MOST_MB, "it took {MOST_MB} MB");
    Ok(())
}

impl Case {
    /// CPU seconds for one repeat, in NumPy and here.
    fn measure(&self) -> anyhow::Result<(f64, f64)> {
        let (numpy, expected) = self.in_numpy()?;
        let (on_same_stream, found) = self.time(Stream::new(2, &[]))?;
        let agree = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9);
        ensure!(
            agree,
            "{}: NumPy gives {expected:?} from the same indices, not {found:?}",
            self.name
        );
        // Only calibration is free to use another stream than the paper's.
        let free = self.name.starts_with("calibration");
        let sakshi = if free { self.time(FastDraws::new(2))?.0 } else { on_same_stream };
        Ok((numpy / self.repeats as f64, sakshi / self.repeats as f64))
    }

    fn in_numpy(&self) -> anyhow::Result<(f64, [f64; 2])> {
        let python = std::env::var_os("SAKSHI_NUMPY_PYTHON")
            .context("set SAKSHI_PYTHON, as .ci/full does")?;
        let sizes = [self.strata, self.units, self.columns, self.resamples, self.repeats];
        let output = Command::new(python)
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/resampling.py"))
            .arg(if self.columns == 1 { "single" } else { "joint" })
            .args(sizes.map(|size| size.to_string()))
            // Idle threads would spin, and count against NumPy.
            .env("OPENBLAS_NUM_THREADS", "1")
            .output()?;
        let printed = String::from_utf8(output.stdout)?;
        match printed.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?[..] {
            [seconds, first, second] => Ok((seconds, [first, second])),
            _ => bail!("NumPy failed: {}", String::from_utf8_lossy(&output.stderr)),
        }
    }

    /// The seconds for all repeats, and the numbers that the script prints for the last.
    fn time(&self, mut draws: impl Draws) -> anyhow::Result<(f64, [f64; 2])> {
        let mut source = Stream::new(1, &[]);
        let mut stratum = |_| (0..self.units).map(|_| source.uniform()).collect();
        let columns =
            (0..self.columns).map(|_| Sample::new((0..self.strata).map(&mut stratum).collect()));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        let plan = JointPlan::new(Confidence::USUAL, self.resamples, Confidence::USUAL)?;
        let (started, mut last) = (ProcessTime::now(), [0.0; 2]);
        for _ in 0..self.repeats {
            last = std::hint::black_box(if let [sample] = &columns[..] {
                let found = sample.bootstrap(Confidence::USUAL, self.resamples, &mut draws)?;
                [found.percentile.low, found.studentised.context("no bootstrap t")?.low]
            } else {
                let critical = plan.region(&[plan.maxima(&columns, &mut draws)?])?.critical;
                [critical, columns[0].mean() - critical * columns[0].standard_error()]
            });
        }
        Ok((started.elapsed().as_secs_f64(), last))
    }
}

/// The CPU seconds of all ten studies, on every core.
fn all_studies() -> anyhow::Result<f64> {
    let begun = ProcessTime::now();
    let declarations = Declarations::built_in()?;
    let mut lab = Lab::new(&declarations, &());
    for study in Study::ALL {
        let started = ProcessTime::now();
        let findings = lab.run(study)?;
        println!("{study:<34} {:>10.2} s", started.elapsed().as_secs_f64());
        ensure!(!Agreement::of(&[findings]).contains(&Agreement::Differs), "{study} is wrong");
    }
    let seconds = begun.elapsed().as_secs_f64();
    println!("{:<34} {seconds:>10.2} s", "all");
    Ok(seconds)
}

fn peak_mb() -> anyhow::Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    Ok(line.trim().trim_end_matches(" kB").parse::<f64>()? * 1024.0 / 1e6)
}
