//! Every count, decided in whole numbers (equations 6 to 8).

use num_bigint::BigUint;
use sakshi_inference::Family;
use sakshi_inference::intervals::binomial_chance;
use sakshi_report::{Chart, Series, Table, number};

use super::{Design, Fit};
use crate::Result;
use crate::findings::Findings;
use crate::studies::recall::coin;

pub(super) fn run(design: &Design, fits: &[Fit], out: &mut Findings) -> Result<()> {
    let opens = exact_decisions(design);
    let winning: Vec<usize> = (0..opens.len()).filter(|count| opens[*count]).collect();
    out.record("oracle.open-counts", winning.len() as f64);
    if let Some(largest) = winning.last() {
        out.record("oracle.largest-open-count", *largest as f64);
    }
    let agrees =
        |(fit, opens): (&Fit, &bool)| (fit.comparison.selected() == Family::Open) == *opens;
    let claim = "for every count, the family chosen is the one that whole numbers give";
    out.control("oracle", claim, fits.iter().zip(&opens).all(agrees));

    // Only winning counts are summed: the difference of two whole expectations would lose digits.
    let expected = |rate: f64| -> Result<(f64, f64)> {
        let (truth, mut opening, mut change) = (coin(rate)?, 0.0, 0.0);
        for count in &winning {
            let loss =
                |family| truth.cross_entropy(fits[*count].forecast(family)).map(|loss| loss.nats());
            let chance = binomial_chance(*count, design.calibration_trials, rate)?;
            opening += chance;
            change += chance * (loss(Family::Open)? - loss(Family::Restricted)?);
        }
        Ok((opening, change))
    };
    for rate in &design.oracle_rates {
        let ((opening, change), percent) = (expected(*rate)?, number(100.0 * rate));
        out.record(format!("oracle.p{percent}.select-open"), opening);
        out.record(format!("oracle.p{percent}.loss-difference"), change);
    }

    let rates = (0..=100).map(|percent| f64::from(percent) / 100.0);
    let curve = rates.map(|rate| Ok((rate, expected(rate)?))).collect::<Result<Vec<_>>>()?;
    let chart = |title: &str, unit, pick: fn((f64, f64)) -> f64| {
        let points = curve.iter().map(|(rate, both)| (*rate, pick(*both))).collect();
        let series = Series { name: title.to_owned(), points };
        Chart::lines(title, "true chance of outcome 0", unit, &[series])
    };
    let charts = vec![
        chart("Choosing the open family", "chance", |it| it.0),
        chart("Change in expected loss", "nats", |it| it.1),
    ];
    let caption = "Summed over every count, given that an inquiry has access.";
    out.figure("Selection probabilities", caption, charts);

    let columns = ["Count", "Log evidence ratio", "Family", "Restricted forecast", "Open forecast"];
    let mut table = Table::new("Counts", &columns);
    for (count, (fit, opens)) in fits.iter().zip(opens).enumerate() {
        let [restricted, open] =
            [&fit.restricted, &fit.open].map(|forecast| forecast.probabilities()[0].into());
        let family = if opens { "open" } else { "restricted" };
        let ratio = fit.comparison.log_ratio();
        table.push([count.into(), ratio.into(), family.into(), restricted, open]);
    }
    out.tables.push(table);
    Ok(())
}

/// For each count, whether the excluded candidates on average explain it better than the retained.
fn exact_decisions(design: &Design) -> Vec<bool> {
    let chances = design.candidates.columns().iter().flat_map(|column| column.probabilities());
    let chances = whole_numbers(chances.copied());
    let weights =
        whole_numbers(design.families.prior(Family::Open).probabilities().iter().copied());
    let trials = design.calibration_trials as u32;
    let opens = |count: u32| {
        // For the excluded and then the retained: their weighted evidence, and their weight.
        let mut sums = [(); 2].map(|()| (BigUint::ZERO, BigUint::ZERO));
        for (candidate, (chances, weight)) in chances.chunks(2).zip(&weights).enumerate() {
            let (evidence, total) = &mut sums[usize::from(design.retained.contains(&candidate))];
            *evidence += weight * chances[0].pow(count) * chances[1].pow(trials - count);
            *total += weight;
        }
        let [excluded, retained] = sums;
        excluded.0 * retained.1 > retained.0 * excluded.1
    };
    (0..=trials).map(opens).collect()
}

/// The decimals as they were declared, all multiplied by one power of ten.
fn whole_numbers(values: impl Iterator<Item = f64>) -> Vec<BigUint> {
    let decimals: Vec<String> = values.map(|value| value.to_string()).collect();
    let places = |text: &str| text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let most = decimals.iter().map(|text| places(text)).max().unwrap_or(0);
    let whole = |text: &String| {
        let digits = text
            .chars()
            .filter_map(|c| c.to_digit(10))
            .chain(std::iter::repeat_n(0, most - places(text)));
        digits.fold(BigUint::ZERO, |number, digit| number * 10_u32 + digit)
    };
    decimals.iter().map(whole).collect()
}
