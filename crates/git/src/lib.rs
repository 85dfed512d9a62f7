//! Projects, worktrees, branches and remotes, read from Git's own files.
//!
//! A folder belongs to a [`Project`], a command runs in [`checkouts`], and clones share a
//! [name](Project::team_key). Git is never run: a hook has no time for that, and a repository's
//! configuration could make it run anything. No environment variable is read.

pub mod checkouts;
pub mod forges;
pub mod git_folder;
mod project;
mod remote;

pub use project::Project;
