//! What an agent may write. Memories that the user has confirmed are rules that hold its calls back,
//! so it can neither make one nor touch one.

use sakshi_memory::plain_words;
use sakshi_policy::Policy;

use crate::ceremony::{Rewrite, Task};
use crate::{Author, Memory, MemoryError};

const USERS_WORDS: &str = "The user said";

impl Memory {
    /// Whether an agent wrote it, and nobody has confirmed it.
    pub fn is_agents_own(&self) -> bool {
        self.author == Author::Agent && unconfirmed(self).is_ok()
    }
}

/// Refuses a memory that the user or a teammate has confirmed.
pub fn unconfirmed(memory: &Memory) -> Result<(), MemoryError> {
    let person = match &memory.teammate {
        _ if memory.confirmed => "the user",
        // The change would reach the machine where it is a rule.
        Some(teammate) if teammate.is_vouched => "a teammate",
        _ => return Ok(()),
    };
    Err(MemoryError(format!(
        "that would change `{}`, which {person} has confirmed, and only they can; if it is wrong, tell them",
        memory.id
    )))
}

/// The refusal of a change to a global memory.
pub fn reaches_other_projects(id: &str) -> MemoryError {
    MemoryError(format!(
        "`{id}` holds in all projects, so only the user can change it; a memory of this project can supersede it here"
    ))
}

/// Refuses a text that poses as the user's words, since later runs would be briefed with it as such.
pub fn check_words(text: &str) -> Result<(), MemoryError> {
    if plain_words(text).starts_with(USERS_WORDS) {
        let fault = "only a prompt can put words in the user's mouth; say it in your own";
        return Err(MemoryError(fault.to_owned()));
    }
    Ok(())
}

/// A rewrite must not come to speak against asking, nor a user's rule lose the words that it is
/// known by.
pub fn check_rewrite(
    memory: &Memory,
    task: &Task,
    rewrite: &Rewrite,
    policy: &Policy,
) -> Result<(), MemoryError> {
    if !plain_words(task.text()).starts_with(USERS_WORDS) {
        check_words(rewrite.text())?;
    }
    if !memory.confirmed {
        unconfirmed(memory)?;
    }
    let fault = match [task.text(), rewrite.text()]
        .map(|text| sakshi_memory::belief::theme(&policy.beliefs, text))
    {
        [Some((old, _)), Some((new, _))] if old == new => return Ok(()),
        [_, Some(("interruption", phrase))] => {
            format!("the memory does not say `{phrase}`; add nothing to it")
        }
        [Some((_, phrase)), _] if memory.confirmed && memory.is_instruction() => {
            format!("the user's rule is known by the words `{phrase}`; keep them")
        }
        _ => return Ok(()),
    };
    Err(MemoryError(fault))
}
