//! An alarm that stays quiet is evidence. An alarm that nobody listened to is not.

use sakshi_inference::{Belief, Channel, InferenceError, Observation, Outcome, Precision};

fn main() -> Result<(), InferenceError> {
    // The states are (safe, hazard), and the outcomes are (quiet, ringing).
    let prior = Belief::new([0.6, 0.4])?;
    let alarm = Channel::from_rows(&[[0.9, 0.2], [0.1, 0.8]])?;
    println!("Listening is worth {:.2} bits.", alarm.information_gain(&prior)?.bits());

    for (name, observation) in [
        ("quiet", Observation::Seen(Outcome(0))),
        ("ringing", Observation::Seen(Outcome(1))),
        ("no record", Observation::Missing),
    ] {
        let belief = prior.updated(&alarm, observation, Precision::UNIT)?;
        println!("{name:9} P(hazard) = {:.2}", belief.probabilities()[1]);
    }
    Ok(())
}
