//! What a team costs: a hook beside one without a team, a sync beside the same in a store a tenth
//! of the size, and the server's share of each. It starts PostgreSQL servers of its own.

#[cfg(unix)]
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/team/cluster.rs"]
mod cluster;
#[cfg(unix)]
mod home;
#[cfg(unix)]
mod hooks;
#[cfg(unix)]
#[path = "../hook/steps.rs"]
mod steps;
#[cfg(unix)]
mod syncs;

fn main() -> anyhow::Result<()> {
    #[cfg(unix)]
    {
        let bench = home::Bench::new()?;
        [hooks::side_by_side(&bench), syncs::by_size(&bench), syncs::at_the_server(&bench)]
            .into_iter()
            .collect::<anyhow::Result<()>>()?;
    }
    Ok(())
}
