//! Programs that only run another program.

use sakshi_text::path::file_name;
use sakshi_text::{WordFilter, among};

/// Where a command runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Site {
    #[default]
    Here,
    /// Another machine, starting in its home folder.
    Host,
    /// A container that was there before, or whose mounts the command line does not show.
    Container,
    /// A container made for this command.
    NewContainer,
}

struct Wrapper {
    programs: &'static str,
    /// The word that must follow the program, as `run` in `uv run`.
    subcommands: &'static str,
    /// Flags whose value is the next word.
    valued_flags: &'static str,
    /// Words between the flags and the command, such as a duration or a container.
    operands: usize,
    site: Site,
}

const fn wrapper(programs: &'static str, valued_flags: &'static str) -> Wrapper {
    Wrapper { programs, subcommands: "", valued_flags, operands: 0, site: Site::Here }
}

const CONTAINER_FLAGS: &str = "-e --env -u --user -w --workdir -v --volume -p --name --network \
    --entrypoint --env-file --platform -n --namespace -c --container -f --file --mount --volumes-from";

const WRAPPERS: &[Wrapper] = &[
    wrapper("sudo doas", "-u -g -p -C -h"),
    wrapper("env", "-u -C"),
    wrapper("time nohup exec builtin setsid unbuffer caffeinate busybox cross-env", "-f -o"),
    wrapper("nice ionice stdbuf xvfb-run", "-n -c -s"),
    wrapper("xargs", "-n -I -P -d -L -s -a"),
    wrapper("npx bunx pnpx uvx", "-p --package --from --with --python"),
    Wrapper { operands: 1, ..wrapper("timeout gtimeout flock taskset", "-s -k -w --signal") },
    Wrapper {
        subcommands: "run",
        ..wrapper(
            "uv poetry pipenv pdm hatch rye pipx pixi conda mamba micromamba coverage",
            "-n --name -p --python --prefix --with --extra --group --project --directory \
             --package --source -e",
        )
    },
    Wrapper {
        subcommands: "exec dlx x",
        ..wrapper(
            "bundle pnpm npm yarn bun opam mise composer asdf rbenv pyenv fnm",
            "--filter -F -C --dir --cwd --prefix --workspace --using",
        )
    },
    Wrapper { subcommands: "exec", operands: 1, ..wrapper("direnv", "") },
    Wrapper {
        subcommands: "run",
        ..wrapper("volta devbox dotenvx doppler infisical op", "--node -f -p -c --env-file")
    },
    Wrapper { subcommands: "develop", ..wrapper("nix", "") },
    Wrapper { subcommands: "proxy test err summary", ..wrapper("rtk", "") },
    wrapper("rtk corepack fvm xcrun nyc c8 dotenv", "-e --sdk"),
    Wrapper {
        subcommands: "exec run",
        operands: 1,
        site: Site::Container,
        ..wrapper("docker podman docker-compose kubectl", CONTAINER_FLAGS)
    },
    Wrapper { site: Site::Container, ..wrapper("wsl wsl.exe", "-d --distribution -u --user --cd") },
    Wrapper { operands: 1, site: Site::Host, ..wrapper("ssh", "-i -p -o -l -F -J -L -R") },
];

const WRAPPING_PROGRAMS: WordFilter = {
    let (mut programs, mut wrappers) = (WordFilter::NONE, WRAPPERS);
    while let [wrapper, rest @ ..] = wrappers {
        (programs, wrappers) = (programs.and(wrapper.programs), rest);
    }
    programs
};

pub fn is_assignment(word: &str) -> bool {
    let is_of_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && word.bytes().find(|byte| !is_of_name(byte)) == Some(b'=')
}

/// The index of the real command among a simple command's words, and where it runs.
pub(crate) fn unwrap(words: &[String]) -> (usize, Site) {
    let (mut start, mut site) = (0, Site::Here);
    loop {
        start += words[start..].iter().take_while(|word| is_assignment(word)).count();
        let Some((length, inner)) = leading_wrapper(&words[start..]) else { return (start, site) };
        start += length;
        // A container that is reached through another machine has that machine's mounts.
        site = match (site, inner) {
            (_, Site::Here) => site,
            (Site::Host, _) => Site::Container,
            _ => inner,
        };
    }
}

/// How many words the first wrapper takes, if a command follows them.
fn leading_wrapper(words: &[String]) -> Option<(usize, Site)> {
    let program = file_name(words.first()?);
    let second = words.get(1)?.as_str();
    if program == "command" {
        return (!second.starts_with('-')).then_some((1, Site::Here));
    }
    if !WRAPPING_PROGRAMS.may_hold(program) {
        return None;
    }
    // `pnpm --filter app exec jest`
    let start = |wrapper: &Wrapper| {
        let mut at = 1 + usize::from(second == "compose");
        if wrapper.subcommands.is_empty() {
            return Some(at);
        }
        while wrapper.site == Site::Here && words.get(at)?.starts_with('-') {
            at += 1 + usize::from(among(&words[at], wrapper.valued_flags));
        }
        among(words.get(at)?, wrapper.subcommands).then_some(at + 1)
    };
    let mut wrappers = WRAPPERS.iter().filter(|wrapper| among(program, wrapper.programs));
    let (wrapper, mut at) = wrappers.find_map(|wrapper| Some((wrapper, start(wrapper)?)))?;
    let mut operands = wrapper.operands;
    loop {
        let word = words.get(at)?;
        if word.starts_with('-') {
            at += 1 + usize::from(among(word, wrapper.valued_flags));
        } else if (program == "mise" && word.contains('@'))
            || (program == "nix" && word.contains('#'))
        {
            at += 1;
        } else if operands > 0 {
            (at, operands) = (at + 1, operands - 1);
        } else {
            let is_new = among(program, "docker podman") && second == "run";
            return Some((at, if is_new { Site::NewContainer } else { wrapper.site }));
        }
    }
}
