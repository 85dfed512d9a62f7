//! Finds and reads the policy files that are in force. A fault costs only the key that has it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use sakshi_policy::{Layers, Policy, Trust};

use crate::{Environment, TEAM_URL, saved_variables};

/// A repository must not be able to stall the hooks with its file.
pub const LARGEST_POLICY: u64 = 256 << 10;
const REPOSITORY_POLICY: &str = ".sakshi.toml";

/// A policy file, or a part of one, that is not in force.
#[derive(Debug)]
pub enum PolicyProblem {
    /// It is sound, but its file may not set it.
    Ignored(String),
    /// It cannot be read.
    Broken(Trust, String),
}

impl Environment {
    /// The default, the user's file and that of the repository at `folder`.
    pub fn layers_at(&self, folder: &Path) -> (Layers, Vec<PolicyProblem>) {
        with_faults_of_rules(self.layers(repository_policy(folder)))
    }

    /// The default and the user's file, whatever the working directory.
    pub fn own_layers(&self) -> (Layers, Vec<PolicyProblem>) {
        with_faults_of_rules(self.layers(None))
    }

    /// The policy of [`Self::own_layers`].
    pub fn own_policy(&self) -> Policy {
        let (layers, complaints) = self.own_layers();
        cautious(layers.into_policy(), &complaints)
    }

    /// The policy by which events from `folder` are judged and stored, and the faults of its files.
    pub(crate) fn guarding_policy(&self, folder: &Path) -> (Policy, Vec<String>) {
        // Its rules are parsed only when they have changed.
        let (layers, complaints) = self.layers(repository_policy(folder));
        let policy = cautious(layers.into_policy(), &complaints);
        let faults = complaints.into_iter().filter_map(|complaint| match complaint {
            PolicyProblem::Broken(_, cause) => Some(cause),
            PolicyProblem::Ignored(_) => None,
        });
        (policy.guarding(self.protected.clone()), faults.collect())
    }

    fn layers(&self, repository: Option<PathBuf>) -> (Layers, Vec<PolicyProblem>) {
        let (mut layers, mut complaints) = (sakshi_detectors::policy_layers(), Vec::new());
        // Opening a named pipe would wait for ever.
        let users = self.user_policy.as_ref().filter(|file| file.is_file() || file.is_dir());
        for (file, trust) in [(users, Trust::User), (repository.as_ref(), Trust::Repository)] {
            let Some(file) = file else { continue };
            let (text, fault) = read(file);
            let passed = layers.add_sound_parts(&file.display().to_string(), &text, trust);
            complaints.extend(fault.map(|fault| PolicyProblem::Broken(trust, fault)));
            complaints
                .extend(passed.ignored.iter().map(|it| PolicyProblem::Ignored(it.to_string())));
            complaints.extend(
                passed.faults.iter().map(|it| PolicyProblem::Broken(trust, it.to_string())),
            );
        }
        if let Some(url) = &self.team_url {
            layers.set_team_url(url.clone(), TEAM_URL);
        } else if layers.policy().team().url.is_none()
            && let Some(url) = self.saved_team_url()
        {
            layers.set_team_url(url, saved_variables::FILE);
        }
        (layers, complaints)
    }
}

fn with_faults_of_rules(
    (layers, mut complaints): (Layers, Vec<PolicyProblem>),
) -> (Layers, Vec<PolicyProblem>) {
    let faults = layers.policy().written_rules().1.into_iter();
    complaints.extend(faults.map(|(trust, it)| PolicyProblem::Broken(trust, it.to_string())));
    (layers, complaints)
}

/// Prunes nothing while the user's file is broken: the bad line may ask to keep things for longer.
pub fn cautious(policy: Policy, complaints: &[PolicyProblem]) -> Policy {
    if is_users_broken(complaints) { policy.keeping_all() } else { policy }
}

/// Whether a part of the user's own file cannot be read.
pub fn is_users_broken(complaints: &[PolicyProblem]) -> bool {
    complaints.iter().any(|it| matches!(it, PolicyProblem::Broken(Trust::User, _)))
}

/// The nearest repository policy at or above `start`, without leaving the repository.
fn repository_policy(start: &Path) -> Option<PathBuf> {
    let root = start.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(start);
    let inside = start.ancestors().take_while(|folder| folder.starts_with(root));
    inside.map(|folder| folder.join(REPOSITORY_POLICY)).find(|file| file.is_file())
}

/// The same as [`decode`] for a file.
pub fn read(file: &Path) -> (String, Option<String>) {
    let name = file.display().to_string();
    match File::open(file) {
        _ if file.is_dir() => (String::new(), Some(format!("{name} is a folder, not a file"))),
        Ok(file) => {
            let size = file.metadata().map_or(0, |it| it.len());
            decode_within(&name, file, size)
        }
        Err(error) => (String::new(), Some(format!("cannot open {name}: {error}"))),
    }
}

/// The whole lines of a policy that lie within the limit, and what is wrong if that is not exactly
/// its text.
pub fn decode(name: &str, source: impl Read) -> (String, Option<String>) {
    decode_within(name, source, 0)
}

/// With room for `size` bytes from the start, since each page that a hook touches costs it time.
fn decode_within(name: &str, source: impl Read, size: u64) -> (String, Option<String>) {
    let mut bytes = Vec::with_capacity(size.min(LARGEST_POLICY) as usize + 1);
    let read =
        sakshi_text::decoding_reader(source).take(LARGEST_POLICY + 1).read_to_end(&mut bytes);
    let mut fault = read.err().map(|error| format!("cannot read {name}: {error}"));
    if bytes.len() as u64 > LARGEST_POLICY {
        bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').unwrap_or(0));
        fault = Some(format!("{name} is larger than {} KiB", LARGEST_POLICY >> 10));
    }
    let bytes = match String::from_utf8(bytes) {
        Ok(text) => return (text, fault),
        Err(error) => error.into_bytes(),
    };
    let decoded = sakshi_text::decode(&bytes);
    let lossy = |line| format!("{name}:{line}: the text is not UTF-8; save the file as UTF-8");
    let fault = fault.or_else(|| decoded.lossy_line().map(lossy));
    (decoded.text.into_owned(), fault)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn a_policy_that_cannot_be_read_exactly_keeps_its_sound_lines_and_names_the_fault() {
        assert_eq!(decode("p", &b"\xef\xbb\xbfa = 1\r\n"[..]), ("a = 1\r\n".into(), None));

        let (text, fault) = decode("p", &b"a = 1\nb = 'caf\xe9'\n"[..]);
        assert!(text.starts_with("a = 1\n"));
        assert_eq!(fault.unwrap(), "p:2: the text is not UTF-8; save the file as UTF-8");

        let long = format!("a = 1\nb = '{}'\n", "x".repeat(256 << 10));
        assert_eq!(
            decode("p", long.as_bytes()),
            ("a = 1".into(), Some("p is larger than 256 KiB".into()))
        );
    }
}
