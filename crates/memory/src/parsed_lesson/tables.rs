//! A lesson that is written as rules.

use sakshi_rules::{Fault, Rule};

/// The sound rules of a text's `[[rules]]` tables, which may stand between fences, and the faults of the others.
pub(super) fn read(text: &str) -> (Vec<Rule>, Vec<Fault>) {
    let (mut rules, mut faults, mut above) = (Vec::new(), Vec::new(), 0);
    for part in text.split("\n```").filter(|_| text.contains("[[rules]]")) {
        let (sound, faulty) = sakshi_rules::read(part);
        faults.extend(faulty.into_iter().map(|it| Fault { line: it.line + above, ..it }));
        for (line, rule) in sound {
            if rule.project.is_empty() {
                rules.push(rule);
            } else {
                let cause = "a memory holds where it is kept, and takes no `project`".to_owned();
                faults.push(Fault { line: line + above, cause });
            }
        }
        above += part.matches('\n').count() + 1;
    }
    (rules, faults)
}
