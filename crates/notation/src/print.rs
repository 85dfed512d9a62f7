//! Writing fields as text.

use crate::fields::{Fields, Reading};
use crate::kind::Version;
use crate::line::Role;
use crate::problem::Rule;
use crate::record::Record;
use crate::split::ends_hint;

impl Record {
    /// The record in its usual layout, which parses to the same fields. Prose, and a record with a
    /// part that could not be read, are returned as given, so that nothing is lost.
    pub fn print(&self) -> String {
        let is_read =
            self.version() != Version::V1 && !self.is_garbled() && !self.breaks(Rule::Prose);
        let printed = is_read.then(|| self.fields.print());
        // At the very start, a body's U+FEFF would be taken for a byte-order mark.
        printed.filter(|it| !it.starts_with('\u{feff}')).unwrap_or_else(|| self.text().to_owned())
    }
}

impl Fields {
    pub(crate) fn print(&self) -> String {
        let mut lines = vec![self.head()];
        for (index, line) in self.hint.iter().flat_map(|hint| hint.split('\n')).enumerate() {
            let line = line.trim_end();
            let is_indented = line.starts_with(char::is_whitespace);
            if Role::of(line) != Role::Unmarked
                || !is_indented && (index == 0 || ends_hint(&Reading::of(line)))
            {
                // Behind a marker, a fence, a head or another marker is only text.
                lines.push(format!("[ε] {}", line.trim_start()).trim_end().to_owned());
            } else {
                lines.extend((index == 0).then(|| "[ε]".to_owned()));
                lines.push(line.to_owned());
            }
        }
        lines.extend(self.triplets.iter().map(|triplet| format!("[TRIPLET] {triplet}")));
        lines.extend(self.cites.iter().map(|cite| format!("[CITE] {cite}")));
        lines.join("\n")
    }

    fn head(&self) -> String {
        let flags: Vec<_> = self.flags.iter().map(|flag| flag.tag()).collect();
        let list =
            |marker: &str, items: String| (!items.is_empty()).then(|| format!("{marker}{items}"));
        let words = [
            self.kind.map(|kind| format!("[{kind}]")),
            self.domain.as_ref().map(|domain| format!("[{domain}]")),
            Some(self.body.clone()).filter(|body| !body.is_empty()),
            self.location.as_ref().map(|location| format!("@{location}")),
            self.granularity.map(|granularity| format!("G:{}", granularity.level())),
            self.affect.map(|affect| format!("A:{affect}")),
            list("F:", flags.join(",")),
            list("<=@", self.derived_from.join(",")),
            self.source.as_ref().map(|source| format!("src:{source}")),
            list("→@", self.refs.join(",")),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
