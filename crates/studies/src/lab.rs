//! Running studies, and keeping what a later one needs of an earlier.

use sakshi_inference::InferenceError;

use crate::declarations::Declarations;
use crate::error::StudyError;
use crate::findings::Findings;
use crate::studies::{
    absence, attention, blanket, calibration, encoding, practice, recall, scene, source_gaze,
    transfer,
};
use crate::study::Study;
use crate::work::{Progress, Work};

/// Runs studies on rayon's threads. Work that several share is done once.
pub struct Lab<'a> {
    declarations: &'a Declarations,
    work: Work<'a>,
    cohort: Option<recall::Cohort>,
    transfers: Option<transfer::Transfers>,
}

impl<'a> Lab<'a> {
    /// For no reports of progress, pass `&()`.
    pub fn new(declarations: &'a Declarations, progress: &'a dyn Progress) -> Self {
        Self { declarations, work: Work(progress), cohort: None, transfers: None }
    }

    /// Runs one study, and as much as it needs of those that it builds on.
    pub fn run(&mut self, study: Study) -> Result<Findings, StudyError> {
        let (declared, work) = (self.declarations, self.work);
        let mut findings =
            Findings::new(study, declared.model(study).digest(), declared.is_changed(study));
        let out = &mut findings;
        match study {
            Study::Absence => declared.read(study, absence::Design::read)?.run(out),
            Study::Recall => self.cohort()?.analyse(work, out),
            Study::Practice => declared.read(study, practice::Design::read)?.run(work, out),
            Study::Transfer => self.transfers()?.analyse(work, out),
            Study::Scene => {
                let design = declared.read(study, scene::Design::read)?;
                design.run(&self.transfers()?.contrasts, work, out)
            }
            Study::Encoding => {
                let scene = declared.read(Study::Scene, scene::Design::read)?;
                declared
                    .read(study, |settings| encoding::Design::read(settings, scene))?
                    .run(work, out)
            }
            Study::SourceGaze => declared.read(study, source_gaze::Design::read)?.run(out),
            Study::Attention => declared.read(study, attention::Design::read)?.run(out),
            Study::Blanket => declared.read(study, blanket::Design::read)?.run(out),
            Study::Calibration => declared.read(study, calibration::Design::read)?.run(work, out),
        }
        .map_err(broke_down(study))?;
        Ok(findings)
    }

    fn cohort(&mut self) -> Result<&recall::Cohort, StudyError> {
        let cohort = match self.cohort.take() {
            Some(cohort) => cohort,
            None => {
                let design = self.declarations.read(Study::Recall, recall::Design::read)?;
                design.simulate(self.work).map_err(broke_down(Study::Recall))?
            }
        };
        Ok(self.cohort.insert(cohort))
    }

    fn transfers(&mut self) -> Result<&transfer::Transfers, StudyError> {
        let transfers = match self.transfers.take() {
            Some(transfers) => transfers,
            None => {
                let design = self.declarations.read(Study::Transfer, transfer::Design::read)?;
                let work = self.work;
                design.carry(self.cohort()?, work).map_err(broke_down(Study::Transfer))?
            }
        };
        Ok(self.transfers.insert(transfers))
    }
}

fn broke_down(study: Study) -> impl Fn(InferenceError) -> StudyError {
    move |cause| StudyError::Run { study, cause }
}
