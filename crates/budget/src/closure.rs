//! The same seven decisions, over streams and streams of streams.

use std::cmp::Reverse;

use crate::kernel::finish;
use crate::{
    Fault, Kernel, Occasion, OutOfBand, Outcome, PolicyPack, Router, Scope, Screened, Status,
    Store, Stream, Transport,
};

/// One evaluation within a stream.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Visit<'k, 's> {
    /// What became of it.
    pub outcome: Outcome<'k>,
    /// The stream, if it was one that was viewed as an item.
    pub stream: Option<&'k Stream>,
    /// The scope that it was evaluated in.
    pub scope: &'s Scope,
    /// 0 for what the supervised stream holds directly.
    pub depth: usize,
}

#[derive(Clone, Copy)]
struct Place<'k> {
    stream: Option<&'k Stream>,
    depth: usize,
}

impl<'k, P, R, O> Kernel<'k, P, R, O>
where
    P: PolicyPack + ?Sized,
    R: Router + ?Sized,
    O: OutOfBand + ?Sized,
{
    /// Evaluates what a stream holds, and returns the number escalated. Its own head is ignored.
    ///
    /// An inner stream is evaluated as an item, and entered only if the model may handle it.
    /// `report` hears of each outcome in the order of the tree, a stream before its contents. After
    /// a fault it has heard of all that were concluded.
    pub fn supervise<S: Store, T: Transport>(
        &self,
        stream: &'k Stream,
        occasion: &Occasion,
        store: &mut S,
        transport: &mut T,
        mut report: impl FnMut(Visit<'k, '_>),
    ) -> Result<usize, Fault<S::Error, T::Error>> {
        let mut escalated = 0;
        let mut tell = |outcome: Outcome<'k>, Place { stream, depth }, occasion: &Occasion| {
            escalated += usize::from(outcome.status() == Status::Escalated);
            report(Visit { outcome, stream, scope: &occasion.scope, depth });
        };
        if self.pack.policy().settings.streams.rank_by_value {
            self.best_first(stream, occasion, store, transport, tell)?;
        } else {
            self.walk(stream, occasion, |screened, place, occasion| {
                tell(finish(screened, occasion, store, transport)?, place, occasion);
                Ok(())
            })?;
        }
        Ok(escalated)
    }

    /// Whether a stream is entered never depends on the store, so every ask of the tree can be
    /// framed before the first is admitted.
    fn best_first<S: Store, T: Transport>(
        &self,
        stream: &'k Stream,
        occasion: &Occasion,
        store: &mut S,
        transport: &mut T,
        mut tell: impl FnMut(Outcome<'k>, Place<'k>, &Occasion),
    ) -> Result<(), Fault<S::Error, T::Error>> {
        let mut all = Vec::new();
        self.walk(stream, occasion, |screened, place, occasion| {
            all.push((screened, place, occasion.clone()));
            Ok(())
        })?;
        let mut queue: Vec<_> = all.iter_mut().collect();
        queue.sort_by_key(|(screened, ..)| match screened {
            Screened::Framed(framed) => Reverse(Some(framed.policy.value(&framed.ask()))),
            Screened::Settled(_) => Reverse(None),
        });
        let finished = queue.into_iter().try_for_each(|(screened, _, occasion)| {
            *screened = Screened::Settled(finish(*screened, occasion, store, transport)?);
            Ok(())
        });
        for (screened, place, occasion) in &all {
            if let Screened::Settled(outcome) = screened {
                tell(*outcome, *place, occasion);
            }
        }
        finished
    }

    /// Screens the tree in order, with a stack of its own in place of recursion.
    #[inline]
    fn walk<E>(
        &self,
        top: &'k Stream,
        occasion: &Occasion,
        mut each: impl FnMut(Screened<'k>, Place<'k>, &Occasion) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut here, rounds) = (occasion.clone(), occasion.rounds_remaining);
        let mut open = Vec::new();
        let mut entered = Some(top);
        loop {
            if let Some(stream) = entered.take() {
                let place = Place { stream: None, depth: open.len() };
                for item in stream.items() {
                    each(self.screen(self.condition(item), rounds), place, &here)?;
                }
                open.push(stream.streams().iter());
            }
            let Some(siblings) = open.last_mut() else { return Ok(()) };
            let Some(stream) = siblings.next() else {
                open.pop();
                if here.partition && !open.is_empty() {
                    here.scope.ascend();
                }
                continue;
            };
            let screened = self.screen_stream(stream, rounds);
            each(screened, Place { stream: Some(stream), depth: open.len() - 1 }, &here)?;
            if matches!(screened, Screened::Settled(it) if it.status() == Status::ModelHandled) {
                entered = Some(stream);
                if here.partition {
                    here.scope.descend(&stream.as_item().id);
                }
            }
        }
    }

    /// The stakes inside count only for a stream that goes to a person. In one that is entered,
    /// each item speaks for itself.
    fn screen_stream(&self, stream: &'k Stream, rounds: Option<u32>) -> Screened<'k> {
        let screen = |item| self.screen(self.condition(item), rounds);
        let surface = self.pack.policy().settings.streams.surface_stakes;
        match (screen(stream.as_item()), stream.surfaced()) {
            (Screened::Framed(_), Some(surfaced)) if surface => screen(surfaced),
            (screened, _) => screened,
        }
    }
}
