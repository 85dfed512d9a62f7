//! Stage 0 and the seven decisions, in their order.

use crate::{
    Ask, Conditioned, Framed, Item, Occasion, OutOfBand, Outcome, PolicyPack, Router, Screened,
    Status, Store, Transport,
};

/// The mechanism, bound to the three seams that it only reads.
#[derive(Debug)]
pub struct Kernel<'k, P: ?Sized, R: ?Sized, O: ?Sized> {
    pub(crate) pack: &'k P,
    router: &'k R,
    out_of_band: &'k O,
}

/// A failure of the store or of the transport.
#[derive(Debug, thiserror::Error)]
pub enum Fault<S, T> {
    /// Nothing was charged or delivered.
    #[error("the budget could not be checked")]
    Store(#[source] S),
    /// The ask was admitted and charged. It is handed back so that it can be sent again.
    #[error("the ask about {} could not be delivered", .0.id)]
    Delivery(Box<Ask<'static>>, #[source] T),
}

impl<'k, P, R, O> Kernel<'k, P, R, O>
where
    P: PolicyPack + ?Sized,
    R: Router + ?Sized,
    O: OutOfBand + ?Sized,
{
    /// [`reference::kernel`](crate::reference::kernel) is the short way for a plain policy.
    pub fn new(pack: &'k P, router: &'k R, out_of_band: &'k O) -> Self {
        Self { pack, router, out_of_band }
    }

    /// Stage 0.
    #[inline]
    pub fn condition<'a>(&self, item: &'a Item) -> Conditioned<'a> {
        Conditioned { item, trigger_fired: self.pack.triggers(item) }
    }

    /// The seven decisions. Only an escalation has effects: it is charged, and then delivered.
    #[inline]
    pub fn evaluate<S: Store, T: Transport>(
        &self,
        subject: Conditioned<'k>,
        occasion: &Occasion,
        store: &mut S,
        transport: &mut T,
    ) -> Result<Outcome<'k>, Fault<S::Error, T::Error>> {
        finish(self.screen(subject, occasion.rounds_remaining), occasion, store, transport)
    }

    /// Decisions 1 to 6, which need no store.
    #[inline(always)]
    pub fn screen(&self, subject: Conditioned<'k>, rounds_remaining: Option<u32>) -> Screened<'k> {
        let (item, policy) = (subject.item, self.pack.policy());
        let leave = |status, effort, cause| {
            Screened::Settled(Outcome { subject, policy, status, effort, cause, admission: None })
        };
        if self.pack.discards(subject) {
            return leave(Status::Discarded, None, None);
        }
        let effort = policy.effort(self.router.route(subject), rounds_remaining);
        if policy.has_converged(&item.changes) {
            return leave(Status::Converged, Some(effort), None);
        }
        let Some(cause) = policy.needs_person(item, rounds_remaining) else {
            return leave(Status::ModelHandled, Some(effort), None);
        };
        if !self.pack.is_askable(subject) || item.check().is_err() {
            return leave(Status::InvalidAsk, Some(effort), None);
        }
        if self.out_of_band.can_observe() && self.out_of_band.is_resolved(item) {
            return leave(Status::ResolvedOob, Some(effort), Some(cause));
        }
        Screened::Framed(Framed { subject, policy, effort, cause })
    }
}

/// Decision 7 and the delivery, for an item that has got so far.
// Inlined with `screen`, so that an outcome is built where it ends up and never copied.
#[inline(always)]
pub(crate) fn finish<'a, S: Store, T: Transport>(
    screened: Screened<'a>,
    occasion: &Occasion,
    store: &mut S,
    transport: &mut T,
) -> Result<Outcome<'a>, Fault<S::Error, T::Error>> {
    let framed = match screened {
        Screened::Settled(outcome) => return Ok(outcome),
        Screened::Framed(framed) => framed,
    };
    let ask = framed.ask();
    let admission = framed.policy.admit(&ask, occasion, store).map_err(Fault::Store)?;
    if admission.is_admitted()
        && let Err(error) = transport.deliver(&ask)
    {
        return Err(Fault::Delivery(Box::new(ask.into_owned()), error));
    }
    Ok(framed.conclude(admission))
}
