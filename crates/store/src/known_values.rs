//! Keeps what runs have seen in files of secrets out of text that comes from outside a run.

use sakshi_analysis::secret_files::KnownValues;

use crate::sql::{self, Sql};
use crate::{Result, Writer};

/// Few runs have any such values, and looking for the key is far cheaper than parsing a state.
const OF_LATEST_RUNS: &str = r#"SELECT state ->> '$.known_values' FROM runs
    WHERE id IN (SELECT id FROM runs ORDER BY updated DESC LIMIT 32)
        AND CASE WHEN instr(state, '"known_values"') THEN json_valid(state) END"#;

impl Writer<'_> {
    /// The text without the values that the latest runs have seen in files of secrets.
    pub fn without_file_values(&self, text: &str) -> Result<String> {
        if let Some(known) = self.known_values.get() {
            return Ok(known.redact_text(text));
        }
        let mut known = KnownValues::default();
        for json in self.db.all(OF_LATEST_RUNS, [], sql::value::<Option<String>>)? {
            known.join(json.and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default());
        }
        Ok(self.known_values.get_or_init(|| known).redact_text(text))
    }
}
