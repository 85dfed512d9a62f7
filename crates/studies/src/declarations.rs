//! The ten declarations in force.

use sakshi_gnn::{Model, Problem, Problems};

use crate::error::StudyError;
use crate::settings::Settings;
use crate::studies::{
    absence, attention, blanket, calibration, encoding, practice, recall, scene, source_gaze,
    transfer,
};
use crate::study::Study;

/// A GNN model for each study.
#[derive(Debug, Clone)]
pub struct Declarations {
    /// In the order of [`Study::ALL`], as are the digests.
    models: Vec<Model>,
    built_in_digests: Vec<String>,
}

impl Declarations {
    /// Those that give the paper's results.
    pub fn built_in() -> Result<Self, Problems> {
        let mut models = Vec::new();
        for study in Study::ALL {
            models.extend(sakshi_gnn::parse(study.declaration())?);
        }
        Ok(Self { built_in_digests: models.iter().map(Model::digest).collect(), models })
    }

    pub fn model(&self, study: Study) -> &Model {
        &self.models[study as usize]
    }

    pub fn model_mut(&mut self, study: Study) -> &mut Model {
        &mut self.models[study as usize]
    }

    /// Puts `model` in place of the declaration of the study that its `study` parameter names.
    pub fn replace(&mut self, model: Model) -> Result<Study, Problem> {
        let entry = model.parameter("study");
        let Some(study) = entry.and_then(|entry| Study::named(&entry.value)) else {
            let names = Study::ALL.map(Study::name).join(", ");
            let cause = format!("the parameter `study` must name one of {names}");
            return Err(Problem::new(entry.map_or(model.place, |entry| entry.place), cause));
        };
        *self.model_mut(study) = model;
        Ok(study)
    }

    /// Whether a study's declaration, or one that it builds on, differs from the built-in one.
    pub fn is_changed(&self, study: Study) -> bool {
        let differs = |it: &Study| self.model(*it).digest() != self.built_in_digests[*it as usize];
        differs(&study) || study.builds_on().iter().any(differs)
    }

    /// Checks, without running anything, that a study can be run from its declaration. It gives a
    /// warning for each setting there that the study does not read.
    pub fn check(&self, study: Study) -> Result<Vec<Problem>, StudyError> {
        let scene =
            (study == Study::Encoding).then(|| self.read(Study::Scene, scene::Design::read));
        let scene = scene.transpose()?;
        self.read(study, |settings| {
            match study {
                Study::Absence => drop(absence::Design::read(settings)?),
                Study::Recall => drop(recall::Design::read(settings)?),
                Study::Practice => drop(practice::Design::read(settings)?),
                Study::Transfer => drop(transfer::Design::read(settings)?),
                Study::Scene => drop(scene::Design::read(settings)?),
                Study::Encoding => {
                    drop(scene.map(|it| encoding::Design::read(settings, it)).transpose()?)
                }
                Study::SourceGaze => drop(source_gaze::Design::read(settings)?),
                Study::Attention => drop(attention::Design::read(settings)?),
                Study::Blanket => drop(blanket::Design::read(settings)?),
                Study::Calibration => drop(calibration::Design::read(settings)?),
            }
            Ok(settings.unread())
        })
    }

    /// Admits a study's declaration, and reads something from it.
    pub(crate) fn read<T>(
        &self,
        study: Study,
        read: impl FnOnce(&Settings) -> Result<T, Problem>,
    ) -> Result<T, StudyError> {
        let admitted = self.model(study).admit();
        let design = admitted.and_then(|admitted| Ok(read(&Settings::new(admitted))?));
        design.map_err(|problems| StudyError::Declaration { study, problems })
    }
}
