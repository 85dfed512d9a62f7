//! An agent's proposal of a rule, which does nothing until the user agrees.

use sakshi_asks::{ProposalRequest, StoredAsk};
use sakshi_rules::Rule;

use crate::{Access, Context, Effect, Operation, Result};

pub struct ProposeRule {
    pub rule: Rule,
    /// The user's words or the line of a file that it is meant to stand for. It may be empty.
    pub stands_for: String,
}

pub struct Proposed {
    pub ask: StoredAsk,
    /// False if the same rule was waiting.
    pub is_new: bool,
}

impl Operation for ProposeRule {
    const NAME: &'static str = "propose_rule";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Adds;
    type Output = Proposed;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let request = ProposalRequest::of_agent(self.rule, &self.stands_for)
            .map_err(sakshi_store::StoreError::from)?;
        let mut store = cx.store()?;
        let run = cx.calling_session(&store)?;
        let (ask, is_new) =
            store.write(|writer| writer.propose(&cx.project, request, run.as_deref(), cx.now))?;
        Ok(Proposed { ask, is_new })
    }
}
