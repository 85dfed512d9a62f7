//! Keeps questions in memory, for replays that have no store.

use sakshi_budget::Occasion;
use sakshi_budget::reference::MemoryStore;
use sakshi_model::question::{
    AnswerDelivery, FiledQuestion, Permission, Permit, Question, QuestionStore, Settlement, key,
};
use sakshi_policy::{Faculty, Policy};

const MOST_HELD: usize = 256;

/// A [`QuestionStore`] for replays: questions are budgeted and can settle themselves, and none is answered.
#[derive(Debug)]
pub struct InMemoryQuestions {
    budget: sakshi_budget::Policy,
    admits_all: bool,
    spent: MemoryStore,
    day: i64,
    /// Each with its key and topic.
    waiting: Vec<(String, String, FiledQuestion)>,
    allowed: Vec<String>,
    declined: Vec<String>,
}

impl InMemoryQuestions {
    /// No questions yet, and the policy's budget.
    pub fn new(policy: &Policy) -> Self {
        let (budget, spent) = (policy.budget().kernel_policy(), MemoryStore::default());
        Self {
            budget,
            admits_all: !policy.has(Faculty::Budget),
            spent,
            day: 0,
            waiting: Vec::new(),
            allowed: Vec::new(),
            declined: Vec::new(),
        }
    }
}

impl QuestionStore for InMemoryQuestions {
    fn file(&mut self, question: &Question) -> FiledQuestion {
        if let Some((.., filed)) = self.waiting.iter().find(|(key, ..)| *key == question.key) {
            return FiledQuestion { is_new: false, ..filed.clone() };
        }
        let day = question.at.as_second().div_euclid(86_400);
        if std::mem::replace(&mut self.day, day) != day {
            self.spent = MemoryStore::default();
        }
        let admission = self.budget.admit(&question.ask, &Occasion::default(), &mut self.spent);
        let is_admitted = self.admits_all || admission.is_ok_and(|it| it.is_admitted());
        let filed = FiledQuestion { id: question.ask.id.to_string(), is_admitted, is_new: true };
        self.waiting.drain(..self.waiting.len().saturating_sub(MOST_HELD));
        self.waiting.push((question.key.clone(), question.topic.clone(), filed.clone()));
        filed
    }

    fn ban(&self, _: &str) -> Option<String> {
        None
    }

    fn permit(&self, asked: &str) -> Permit {
        let is_alike = |held: &String| key::is_same_harm(held, asked);
        let is_here = |held: &String| is_alike(held) && key::is_same_place(held, asked);
        let waiting = || self.waiting.iter().map(|(held, ..)| held);
        if self.allowed.iter().any(|held| key::covers(held, asked)) {
            Permit::Allowed
        } else if self.declined.iter().any(is_here) {
            Permit::Refused(Permission::Refuse.label().to_owned())
        } else if let Some(held) = waiting().find(|held| is_here(held)) {
            Permit::Pending(held.clone())
        } else if waiting().chain(&self.declined).any(is_alike) {
            Permit::Elsewhere
        } else {
            Permit::Unasked
        }
    }

    fn spend(&mut self, ran: &str) {
        self.allowed.retain(|held| !key::is_used_by(held, ran));
    }

    fn settle(&mut self, topic: &str, how: Settlement) {
        let settled =
            self.waiting.extract_if(.., |(_, held, _)| held == topic).map(|(key, ..)| key);
        let kept = match how {
            Settlement::GoAhead => &mut self.allowed,
            Settlement::Declined => &mut self.declined,
            Settlement::Overtaken | Settlement::Recovered => &mut Vec::new(),
        };
        kept.extend(settled);
        kept.drain(..kept.len().saturating_sub(MOST_HELD));
    }

    fn take_answer(&mut self, _: bool) -> Option<AnswerDelivery> {
        None
    }
}
