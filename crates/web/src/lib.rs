//! sakshi in a browser.
//!
//! There is one page, a single document that holds its styles and its script. A [`Server`] gives
//! it a route for each listed operation, on loopback and behind a token. [`review_page`] and
//! [`debate_page`] put the data inside it, so that it can be kept as a file.
//!
//! ```
//! use sakshi_parliament::{Action, Debate, Voice};
//!
//! let decision = Debate::new()
//!     .with_voice(Voice::new("<b>Haste</b>", "speed", 1.0, 0.5))
//!     .with_action(Action::new("Shortcut").with_affinity("speed", 1.0))
//!     .decide()?;
//!
//! let html = sakshi_web::debate_page(&decision)?;
//! assert!(html.contains("Shortcut") && !html.contains("<b>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod auth;
mod glossary;
mod offline;
mod page;
mod server;

pub use offline::{debate_page, review_page};
pub use server::Server;
