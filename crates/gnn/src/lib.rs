//! Models written in Generalized Notation Notation (GNN): the standard's version 1.1, and the
//! dialect of *Thanks for Nothing*, whose literals and settings are JSON.
//!
//! Reading is tolerant and running is strict, so there are two steps. [`parse`] gives a [`Model`]
//! for any file that can be read at all. [`Model::admit`] then checks shapes and probabilities, and
//! gives the [`Admitted`] model whose [`Tensor`]s and settings a program may use. Every [`Problem`]
//! names its line. No size in a file causes an allocation before it is checked.
//!
//! ```
//! let text = "
//! ### GNNSection
//! HiddenMarkovModel
//! ### GNNVersionAndFlags
//! GNN v1
//! ### ModelName
//! Smoke alarm
//! ### StateSpaceBlock
//! A[2,2,type=float]
//! o[2,type=int]
//! ### Connections
//! A>o
//! ### InitialParameterization
//! A={(0.9, 0.2), (0.1, 0.7)}
//! ";
//! let models = sakshi_gnn::parse(text)?;
//! let refusal = models[0].admit().unwrap_err();
//! assert_eq!(refusal.to_string(), "line 14: `A[:,1]` sums to 0.9, not 1");
//! # Ok::<(), sakshi_gnn::Problems>(())
//! ```

mod admission;
mod digest;
mod literal;
mod model;
mod parse;
mod probabilities;
mod problem;
mod statements;
mod tensor;

pub use admission::Admitted;
pub use model::{Connection, KeyValue, Model, Variable};
pub use parse::{parse, resembles_model};
pub use problem::{Location, Problem, Problems};
pub use tensor::Tensor;
