//! Findings as one page, with what they do and do not show.

use sakshi_report::{Page, Section};

use crate::findings::Findings;
use crate::published::Agreement;

pub const CREDIT: &str = "The studies and the published values are from \"Thanks for Nothing: Gratitude, \
    Model Revisability, and the Practice of Realizing Emptiness\" by Daniel Ari Friedman (2026, CC BY 4.0, \
    doi:10.5281/zenodo.23402517). This is an independent implementation.";

/// The limit that the paper sets on its own results.
pub const LIMIT: &str = "These are finite synthetic models. They make no claim about people: none \
    measures gratitude, gaze or realisation.";

/// What the paper reports that cannot be computed here.
pub const NOT_REPRODUCED: [&str; 5] = [
    "The gratitude notebook's 75.6530 and its run of 1,000 agents. The notebook is not distributed, \
     and its first counts, transitions and order of draws are unknown.",
    "The gaze source's \"after\" bars, which the paper could not reproduce either.",
    "The imported practice-mapping and revision audits, and the run through an outside inference \
     library. They have no published measurement.",
    "Values that the paper shows only in figures, and the placing of the sites on the painting.",
    "The last digits of the calibration study, which uses other random streams than the paper's.",
];

pub fn page(all: &[Findings]) -> Page {
    let mut opening = Section::new("Thanks for Nothing, computed again");
    opening.answer(&Agreement::tally(all));
    opening.text(LIMIT);
    opening.text(CREDIT);
    let mut missing = Section::new("Not reproduced");
    missing.list(&NOT_REPRODUCED);
    Page { opening, sections: all.iter().map(section).chain([missing]).collect() }
}

fn section(findings: &Findings) -> Section {
    let mut section = Section::new(findings.study.name());
    section.answer(&format!("{} {}", findings.study.question(), findings.summary));
    findings.figures.iter().for_each(|figure| section.figure(figure));
    section.text(&Agreement::tally(std::slice::from_ref(findings)));
    let verdict = |held| if held { "Holds" } else { "FAILS" };
    let controls =
        findings.controls.iter().map(|it| format!("{}: {}.", verdict(it.held), it.claim));
    section.list(&controls.collect::<Vec<_>>());
    section.folded_table(&findings.beside_published());
    findings.tables.iter().for_each(|table| section.folded_table(table));
    section.note(&format!("Declaration: sha256 {}", findings.digest));
    section
}
