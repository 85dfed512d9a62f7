//! A rule's own examples.

use crate::{Act, Kind, NoFiles, Rule, acts};

impl Rule {
    /// Each example that does not behave as its list says, and whether it should have broken the rule.
    pub fn failed_examples(&self) -> impl Iterator<Item = (&str, bool)> {
        let breaking = self.breaks.iter().map(|it| (it.as_str(), true));
        let all = breaking.chain(self.keeps.iter().map(|it| (it.as_str(), false)));
        all.filter(|(example, breaks)| self.is_broken_by_example(example) != *breaks)
    }

    /// An example is a path for a rule about paths, a tool's name for one about tools, a text for
    /// one about content, and else a command line. It is taken to be in the rule's scope, unless it is a path.
    pub fn is_broken_by_example(&self, example: &str) -> bool {
        let commands = sakshi_shell::commands(example, "");
        let unscoped = Self { paths: Vec::new(), except: Vec::new(), ..self.clone() };
        let write = |path: &str, new: &str| Act::Write {
            path: path.to_owned(),
            old: None,
            new: new.to_owned(),
        };
        let (rule, acts) = match self.kind() {
            Kind::Require => {
                let is_met =
                    |it: &String| commands.iter().any(|command| self.is_met_by(it, command));
                return !self.require.iter().all(is_met);
            }
            Kind::Path => {
                let uses = [Act::Edit, Act::Read, Act::Commit].map(|act| act(example.to_owned()));
                (self, [&uses[..], &[write(example, "")]].concat())
            }
            Kind::Tool => (self, vec![Act::Tool(example.split(' ').next().unwrap_or_default())]),
            Kind::Content => (&unscoped, vec![write(&self.sample_file(), example)]),
            Kind::Command | Kind::Branch | Kind::Dependency => {
                let branch = self.branch.first().and_then(|it| it.split('|').next());
                (&unscoped, acts::of_commands(&commands, "", |_| branch.map(String::from)))
            }
        };
        acts.iter().any(|act| rule.broken_by(act, &NoFiles).is_some())
    }

    /// A file in the language that the rule's paths name first.
    fn sample_file(&self) -> String {
        let endings = self.paths.iter().filter_map(|it| it.rsplit_once('.')).map(|it| it.1);
        let mut endings =
            endings.filter_map(|it| it.trim_start_matches('{').split([',', '}']).next());
        format!("example.{}", endings.next().unwrap_or("js"))
    }
}
