//! A build fails four times and then passes. Each failure is felt less, and the pass is news.

use sakshi_appraisal::{Contact, Gate, Mind, Outcome, Seeds, Tuning};

fn main() {
    let tuning = Tuning::mended();
    let (mut mind, mut seeds) = (Mind::new(0), Seeds::new());

    let outcomes = [Outcome::Adverse; 4].into_iter().chain([Outcome::Favorable]);
    for (at_ms, outcome) in (0..).step_by(5_000).zip(outcomes) {
        let contact = Contact::new(at_ms, Gate::Body, outcome, 0.6, "shell:make");
        let landed = mind.meet(&tuning, &contact, &mut seeds);
        let leading = mind.factors().leading(2);
        let leading: Vec<_> = leading.iter().map(|(factor, _)| factor.plain()).collect();
        println!("{:9} felt {:.2}: {}", outcome.id(), landed.felt, leading.join(", "));
    }
}
