//! Four pieces of work. Each interruption raises the bar for the next.

use sakshi_budget::reference::{self, MemoryStore, Recorder};
use sakshi_budget::{Item, Occasion, Unit};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let policy = reference::pack();
    let kernel = reference::kernel(&policy);
    let (mut store, mut inbox) = (MemoryStore::default(), Recorder::default());
    let now = Occasion::default();

    for (id, question, stakes, confidence) in [
        ("typo", "Fix the typo?", 0.1, 0.9),
        ("schema", "Drop the column?", 0.6, 0.4),
        ("index", "Drop the index?", 0.6, 0.4),
        ("backups", "Delete the backups?", 0.95, 0.2),
    ] {
        let item = Item::new(id, question)
            .with_stakes(Unit::new(stakes)?)
            .with_model_confidence(Unit::new(confidence)?)
            .with_question(question)
            .with_options(["Yes", "No"], 1);
        let outcome = kernel.evaluate(kernel.condition(&item), &now, &mut store, &mut inbox)?;
        println!("{question:20} {:?}", outcome.status());
    }
    println!("The person was interrupted {} times.", inbox.delivered.len());
    Ok(())
}
