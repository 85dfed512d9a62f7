//! Haste and fear vote on the way home.

use sakshi_parliament::{Action, Debate, InvalidDebate, Voice};

fn main() -> Result<(), InvalidDebate> {
    let shortcut = Action::new("Shortcut").with_affinity("speed", 1.0).with_affinity("woods", 1.0);
    let decision = Debate::new()
        .with_goal("Get home")
        .with_voice(Voice::new("Haste", "speed", 1.0, 0.5))
        .with_voice(Voice::belief("The woods are haunted", "woods", -1.0, 1.0))
        .with_action(shortcut)
        .with_action(Action::new("Road").with_affinity("speed", 0.5))
        .decide()?;

    for tally in &decision.actions {
        println!("{:8} {:+.2}", tally.name, tally.score);
    }
    if let (Some(chosen), Some(flip)) = (&decision.chosen, &decision.flip) {
        println!("{chosen} wins, until \"{}\" falls to {}.", flip.voice, flip.to);
    }
    Ok(())
}
