//! The store as everything but the hook opens it.

use std::time::{Duration, Instant};

use anyhow::Context;
use jiff::Timestamp;
use sakshi_files::Spool;
use sakshi_store::Store;

use crate::{Environment, backlog, policy};

/// A person can wait longer than a hook.
const PATIENCE: Duration = Duration::from_secs(10);

impl Environment {
    /// Opens or creates the store, takes in what was spooled, and reconsiders the deferred asks.
    pub fn open_store(&self) -> anyhow::Result<Store> {
        self.open_store_within(PATIENCE)
    }

    /// The same, waiting for other processes for at most `patience` at a time.
    pub fn open_store_within(&self, patience: Duration) -> anyhow::Result<Store> {
        let folder = self.folder()?;
        let opened = Store::open(folder, patience).and_then(|mut store| {
            backlog::take_in(self, &mut store, folder, Instant::now() + patience)?;
            self.reconsider_asks(&mut store);
            Ok(store)
        });
        opened
            .with_context(|| format!("cannot use {} (`sakshi doctor` says more)", folder.display()))
    }

    /// The same as [`Self::open_store`], but a command that only reads leaves no empty store behind.
    pub fn open_existing_store(&self) -> anyhow::Result<Option<Store>> {
        self.has_store()?.then(|| self.open_store()).transpose()
    }

    /// Whether there is a store, or a spooled event that would make one.
    pub fn has_store(&self) -> anyhow::Result<bool> {
        let folder = self.folder()?;
        Ok(Store::exists(folder) || !Spool::of(folder).waiting().is_empty())
    }

    /// Puts the deferred asks to the budget again, unless the user's policy is broken. A failure is
    /// only a warning.
    pub fn reconsider_asks(&self, store: &mut Store) {
        let (layers, complaints) = self.layers_at(&self.working_folder);
        if !policy::is_users_broken(&complaints)
            && let Err(error) = store.reconsider_deferred(layers.policy(), Timestamp::now())
        {
            (self.warn)(&format!("the deferred asks were not reconsidered: {error}"));
        }
    }
}
