//! What the user does about their team: joining it, sharing projects, and leaving.

use std::path::Path;

use anyhow::{Context, bail};
use jiff::Timestamp;
use sakshi_files::private;
use sakshi_git::Project;
use sakshi_policy::Policy;
use sakshi_store::Store;
use sakshi_store::team::{Membership, Share, Unsent};
use sakshi_team::{
    Joined, Migrated, Protection, SyncReport, SyncSchedule, SyncScope, Team, TeamError,
};
use toml_edit::DocumentMut;

use crate::{Environment, policy};

/// This machine's side of the team that the user's policy names.
pub struct TeamClient<'a> {
    environment: &'a Environment,
    folder: &'a Path,
    /// The user's own policy.
    pub policy: Policy,
    /// What teammates see, unless the user chooses a name.
    default_name: Option<String>,
}

/// How this machine stands with its team.
#[derive(Debug)]
pub struct MemberStatus {
    pub membership: Membership,
    pub shares: Vec<Share>,
    pub unsent: Unsent,
    /// How many machines have synced lately.
    pub members: Option<u32>,
    pub protection: Option<Protection>,
    /// When a whole sync last went through.
    pub synced: Option<Timestamp>,
}

impl<'a> TeamClient<'a> {
    /// Fails if the user's policy is broken where it might name the team.
    pub fn new(
        environment: &'a Environment,
        policy: Policy,
        default_name: Option<String>,
    ) -> anyhow::Result<Self> {
        let folder = environment.folder()?;
        if policy.team().url.is_none() && policy::is_users_broken(&environment.own_layers().1) {
            bail!("the part of your policy that is in force names no team; correct the rest first");
        }
        Ok(Self { environment, folder, policy, default_name })
    }

    /// Makes or upgrades the team's tables, at `url` or else at the policy's.
    pub fn init(&mut self, url: Option<&str>, sets_budget: bool) -> anyhow::Result<Migrated> {
        self.use_url(url);
        Ok(self.team().init(sets_budget)?)
    }

    /// Joins and syncs. A `url` is written to the user's policy. Also returns what is shared.
    pub fn join(
        &mut self,
        url: Option<&str>,
        name: Option<&str>,
    ) -> anyhow::Result<(Joined, Vec<Share>)> {
        self.use_url(url);
        let mut store = self.environment.open_store()?;
        let joined = self.join_with(&mut store, url, name)?;
        url.map(|url| self.write_url(url)).transpose()?;
        self.sync_store(&mut store)?;
        Ok((joined, store.shares()?))
    }

    /// Shares a project under `key`, or else under its remote's name. It joins first if need be.
    pub fn share(
        &self,
        project: &Project,
        key: Option<&str>,
    ) -> anyhow::Result<(Option<Joined>, Share, SyncReport)> {
        let name = self.environment.abbreviate(project.name().as_ref());
        self.team().protection()?;
        let mut store = self.environment.open_store()?;
        let known = store.shares()?.into_iter().find(|it| it.project == project.name());
        let key = key.map(String::from).or(known.map(|it| it.key)).or_else(|| project.team_key());
        let key = key.with_context(|| {
            format!("{name} has no Git remote by which its clones would be known; name it with --as NAME")
        })?;
        let is_new = store.membership()?.is_none();
        let joined = is_new.then(|| self.join_with(&mut store, None, None)).transpose()?;
        let share = store.change(|writer| writer.share(project, &key))?;
        let later = || format!("{name} is shared, and goes up with the next sync that works");
        let report = self.sync_store(&mut store).with_context(later)?;
        self.environment.save_team_url()?;
        Ok((joined, share, report))
    }

    /// Stops sharing a project. False if it was not shared.
    pub fn unshare(&self, project: &Project) -> anyhow::Result<bool> {
        let Some(mut store) = self.environment.open_existing_store()? else { return Ok(false) };
        Ok(store.change(|writer| writer.unshare(project, &self.policy, Timestamp::now()))?)
    }

    pub fn sync(&self) -> anyhow::Result<SyncReport> {
        let report = self.sync_store(&mut self.member_store()?)?;
        self.environment.save_team_url()?;
        Ok(report)
    }

    /// The work of a background sync.
    pub fn sync_while_needed(&self) {
        self.environment.sync_while_needed(self.folder, &self.policy);
    }

    /// Tries the database, and says why that failed if it did. There is no status outside a team.
    pub fn status(&self) -> anyhow::Result<(Option<MemberStatus>, Option<TeamError>)> {
        let (team, store) = (self.team(), self.environment.open_existing_store()?);
        let membership = store.as_ref().map(Store::membership).transpose()?.flatten();
        let Some((mut store, membership)) = store.zip(membership) else {
            return Ok((None, self.policy.team().url.as_ref().and_then(|_| team.budget().err())));
        };
        let error = team.sync(&mut store, SyncScope::View).err();
        let status = MemberStatus {
            membership,
            shares: store.shares()?,
            unsent: store.unsent()?,
            members: store.overview()?.map(|it| it.members),
            protection: team.protection().ok(),
            synced: SyncSchedule::of(self.folder).status().and_then(|status| status.synced),
        };
        Ok((Some(status), error))
    }

    /// Leaves the team. Returns its address, and what had not gone up.
    pub fn leave(&self) -> anyhow::Result<(String, Unsent)> {
        let mut store = self.member_store()?;
        let address = store.membership()?.ok_or(TeamError::NotMember)?.address;
        let unsent = store.unsent()?;
        store.change(|writer| writer.leave(&self.policy, Timestamp::now()))?;
        SyncSchedule::of(self.folder).stop();
        self.environment.forget_team_url()?;
        Ok((address, unsent))
    }

    fn team(&self) -> Team<'_> {
        Team::new(self.folder, &self.policy)
    }

    fn member_store(&self) -> anyhow::Result<Store> {
        Ok(self.environment.open_existing_store()?.ok_or(TeamError::NotMember)?)
    }

    fn use_url(&mut self, url: Option<&str>) {
        if let Some(url) = url {
            let (mut layers, _) = self.environment.own_layers();
            layers.set_team_url(url.to_owned(), "the command line");
            self.policy = layers.into_policy();
        }
    }

    fn sync_store(&self, store: &mut Store) -> Result<SyncReport, TeamError> {
        let report = self.team().sync(store, SyncScope::Everything);
        self.environment.start_flush(store, &self.policy);
        report
    }

    fn join_with(
        &self,
        store: &mut Store,
        url: Option<&str>,
        name: Option<&str>,
    ) -> anyhow::Result<Joined> {
        let is_new = store.membership()?.is_none();
        let joined =
            self.team().join(store, name.or(self.default_name.as_deref().filter(|_| is_new)))?;
        match url {
            Some(_) => self.environment.forget_team_url()?,
            None => self.environment.save_team_url()?,
        }
        self.environment.save_proxies()?;
        Ok(joined)
    }

    /// The rest of the file stays as it was written, and only its user can read it afterwards.
    fn write_url(&self, url: &str) -> anyhow::Result<()> {
        let file = self.environment.user_policy_file()?;
        let name = self.environment.shorten(file);
        let (text, fault) = if file.exists() { policy::read(file) } else { Default::default() };
        if let Some(fault) = fault {
            bail!(fault);
        }
        // The parser's own complaint would quote the line.
        let mut policy: DocumentMut =
            text.parse().ok().with_context(|| format!("{name} is not TOML"))?;
        policy.entry("team").or_insert_with(toml_edit::table)["url"] = toml_edit::value(url);
        private::replace_durably(file, policy.to_string().as_bytes())
            .with_context(|| format!("cannot write {name}"))?;
        if self.environment.team_url.as_ref().is_some_and(|other| other != url) {
            (self.environment.warn)(
                "SAKSHI_TEAM_URL is set to another URL, and goes before your policy",
            );
        }
        Ok(())
    }
}
