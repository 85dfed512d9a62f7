//! A cognitive budget: how much effort a piece of work deserves, and whether it is worth
//! interrupting a person. The behaviour is that of the Buddhi kernel, with mends that are off until
//! asked for. Nothing here reads a clock or does I/O.
//!
//! [`Kernel::evaluate`] takes an [`Item`] through seven decisions, and the first exit gives the
//! [`Status`] of its [`Outcome`]:
//!
//! | | Decision | Exit |
//! |---|---|---|
//! | 1 | Is it worth acting on? | [`Status::Discarded`] |
//! | 2 | How much [`Effort`]? | |
//! | 3 | Has it converged? | [`Status::Converged`] |
//! | 4 | Can the model decide? | [`Status::ModelHandled`] |
//! | 5 | Does it make a well-formed [`Ask`]? | [`Status::InvalidAsk`] |
//! | 6 | Was it settled elsewhere? | [`Status::ResolvedOob`] |
//! | 7 | Is it worth an interruption now? | [`Status::Escalated`] or [`Status::Denied`] |
//!
//! Interruptions are counted in a tree of [`Scope`]s, and each one raises the bar for the next.
//! [`Kernel::supervise`] does the same for a [`Stream`] of items and of further streams.
//!
//! The kernel meets the world at five seams: [`PolicyPack`], [`Router`], [`OutOfBand`], [`Store`]
//! and [`Transport`]. The [`reference`](mod@reference) module has a plain version of each.
//!
//! ```
//! use sakshi_budget::reference::{self, MemoryStore, Recorder};
//! use sakshi_budget::{Item, Occasion, Reason, Status, Unit};
//!
//! let policy = reference::pack();
//! let kernel = reference::kernel(&policy);
//! let (mut store, mut inbox) = (MemoryStore::default(), Recorder::default());
//! let now = Occasion::default();
//!
//! let item = Item::new("schema", "The column `fax` has had no writer for a year")
//!     .with_stakes(Unit::new(0.6)?)
//!     .with_model_confidence(Unit::new(0.4)?)
//!     .with_question("Drop the column?")
//!     .with_options(["Drop it", "Keep it"], 1);
//!
//! let first = kernel.evaluate(kernel.condition(&item), &now, &mut store, &mut inbox)?;
//! assert_eq!(first.status(), Status::Escalated);
//! assert_eq!(inbox.delivered[0].options[1], "Keep it");
//!
//! // That interruption raised the bar from 0.5 to 0.65, and this ask is worth 0.6.
//! let second = kernel.evaluate(kernel.condition(&item), &now, &mut store, &mut inbox)?;
//! assert_eq!(second.admission().map(|it| it.reason), Some(Reason::BelowBar));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # In two halves
//!
//! `evaluate` is [`Kernel::screen`], which needs no store, and then [`Policy::admit`], which needs
//! only the ask. So an ask can be framed now, kept, and put to the budget on another day.
//!
//! ```
//! use sakshi_budget::reference::{self, MemoryStore};
//! use sakshi_budget::{Ask, Item, Occasion, Screened, Unit};
//!
//! let policy = reference::pack();
//! let kernel = reference::kernel(&policy);
//! let item = Item::new("licence", "Relicense as MIT").with_stakes(Unit::ONE).with_always_ask(true);
//! let Screened::Framed(framed) = kernel.screen(kernel.condition(&item), None) else {
//!     unreachable!("however sure the model is, it may not decide this");
//! };
//! let kept = serde_json::to_string(&framed.ask())?;
//!
//! let ask: Ask = serde_json::from_str(&kept)?;
//! let mut store = MemoryStore::default();
//! assert!(!policy.admit(&ask, &Occasion::default().with_quiet(true), &mut store)?.is_admitted());
//! assert!(policy.admit(&ask, &Occasion::default(), &mut store)?.is_admitted());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod admission;
mod ask;
mod closure;
mod contract;
mod decisions;
mod invalid;
mod item;
mod kernel;
mod occasion;
mod outcome;
mod policy;
pub mod reference;
mod retry;
mod scope;
mod seams;
pub mod settings;
mod stream;
mod unit;

pub use admission::{Admission, Gauge, Reason};
pub use ask::{Ask, Cause};
pub use closure::Visit;
pub use contract::{Breach, check_store};
pub use invalid::Invalid;
pub use item::{Conditioned, Item};
pub use kernel::{Fault, Kernel};
pub use occasion::Occasion;
pub use outcome::{Effort, Framed, Outcome, Record, Screened, Status};
pub use policy::Policy;
pub use retry::{Failure, retry};
pub use scope::Scope;
pub use seams::{Adapter, OutOfBand, PolicyPack, Router, Store, Tier, Transport};
pub use settings::Settings;
pub use stream::Stream;
pub use unit::{OutOfRange, Unit};
