//! Examines a store without creating, upgrading or moving it.

use std::fs;
use std::path::Path;
use std::time::Duration;

use sakshi_files::private;

use crate::database::FILE;
use crate::sql::{self, Sql};
use crate::{Result, Store, StoreError, maintenance, schema};

/// A store that is in order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Health {
    /// Whether its format is this release's. An older one is upgraded when it is next opened.
    pub current: bool,
    pub bytes: u64,
    pub runs: u64,
    pub events: u64,
}

impl Health {
    /// Checks that the store can be read whole and written. `None` if there is none yet and one
    /// can be made.
    pub fn of(folder: &Path) -> Result<Option<Self>> {
        probe(folder)?;
        let Some(mut store) = Store::connect(folder, Duration::from_millis(1500))? else {
            return Ok(None);
        };
        let version = store.read(schema::version)?;
        let finding: String = store.read(|db| db.one("PRAGMA quick_check(1)", [], sql::value))?;
        if finding != "ok" {
            return Err(StoreError::Corrupt(finding));
        }
        store.write(|_| Ok(()))?;
        let count = |table| store.read(|it| maintenance::count_rows(it, table));
        let size = |suffix| {
            fs::metadata(folder.join(format!("{FILE}{suffix}"))).map_or(0, |file| file.len())
        };
        Ok(Some(Self {
            current: version == schema::VERSION,
            bytes: size("") + size("-wal"),
            runs: count("runs")?,
            events: count("events")?,
        }))
    }
}

/// A hook that cannot write cannot log that either, so it is tried here.
fn probe(folder: &Path) -> Result<()> {
    let Some(nearest) = folder.ancestors().find(|above| above.exists()) else { return Ok(()) };
    for path in [nearest, &folder.join(FILE)] {
        if fs::metadata(path).is_ok_and(|it| it.permissions().readonly()) {
            return Err(StoreError::ReadOnly(format!(
                "{} has no write permission",
                path.display()
            )));
        }
    }
    if !nearest.is_dir() {
        return Err(StoreError::Other(format!("{} is not a folder", nearest.display())));
    }
    let trial = nearest.join(format!(".sakshi-trial-{}", std::process::id()));
    let written = private::file()
        .open(&trial)
        .and_then(|mut file| std::io::Write::write_all(&mut file, &[0; 4096]));
    fs::remove_file(trial).ok();
    Ok(written?)
}
