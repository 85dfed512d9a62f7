//! What every operation declares.

use crate::context::Context;
use crate::error::Result;

/// Something that sakshi can be asked to do. The implementing type is its input.
pub trait Operation {
    /// Its name, in snake case. A tool is called by it, and so are a generated command and route.
    const NAME: &'static str;
    const ACCESS: Access;
    const EFFECT: Effect;
    type Output;

    /// Does the work. Only [`App::call`](crate::App::call) can make the context.
    fn run(self, cx: &Context<'_>) -> Result<Self::Output>;

    /// The output in words, for a generated command or tool. Without any, they show its JSON.
    fn view(_output: &Self::Output) -> Option<Vec<String>> {
        None
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Anyone,
    /// A person. The words complete "only the user can …".
    Person(&'static str),
    /// A person, also from an agent's shell: there the guard holds the command until they allow it.
    PersonInAnyShell(&'static str),
}

/// What an operation does to the store. Routes take their method from it, and tools their hints.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Adds,
    /// It replaces or removes something that was stored.
    Replaces,
    /// It adds, and may send word to the person.
    Notifies,
}
