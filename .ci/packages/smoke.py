"""Installs each package that build.py has made into a scratch home, and puts it to work there.

Run it with the packages of .ci/python/packages.txt.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import uuid
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(sysconfig.get_path("scripts"))
PROGRAM = "sakshi.exe" if os.name == "nt" else "sakshi"
MANUALS = [
    "man/man1/sakshi.1",
    "man/man1/sakshi-memory-recall.1",
    "bash-completion/completions/sakshi",
    "fish/vendor_completions.d/sakshi.fish",
    "zsh/site-functions/_sakshi",
]


def expect(holds: bool, complaint: str) -> None:
    if not holds:
        sys.exit(f"smoke: {complaint}")


class Home:
    """A new user's home and project, away from the checkout."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.project = folder, folder / "project"
        self.project.mkdir(parents=True)
        self.variables = {"HOME": str(folder), "USERPROFILE": str(folder)}

    def run(self, *command: str | Path, env: dict[str, str] | None = None, stdin: str = "") -> str:
        # Windows starts little without this one.
        system = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
        ran = subprocess.run(
            command,
            cwd=self.project,
            env={**system, "PATH": os.defpath, **(env or {}), **self.variables},
            input=stdin,
            capture_output=True,
            check=False,
            encoding="utf-8",
        )
        expect(ran.returncode == 0, f"{command} failed:\n{ran.stdout}{ran.stderr}")
        return ran.stdout

    def hook(self) -> str:
        settings = json.loads((self.folder / ".claude/settings.json").read_bytes())
        return str(settings["hooks"]["PostToolUseFailure"][0]["hooks"][0]["command"])

    def expect_advice(self, hook: str) -> None:
        """The command is run as Claude Code runs it, for three failures in a row."""
        shell, session = shutil.which("sh") or "sh", str(uuid.uuid4())
        replies = []
        for call in range(3):
            payload = {
                "hook_event_name": "PostToolUseFailure",
                "session_id": session,
                "cwd": str(self.project),
                "tool_name": "Bash",
                "tool_use_id": f"call{call}",
                "tool_input": {"command": "make test"},
                "error": "Exit code 1\nerror: no rule",
            }
            replies.append(self.run(shell, "-c", hook, stdin=json.dumps(payload)))
        expect("has failed 3 times" in replies[-1], f"{hook} gave no advice: {replies}")

    def expect_work(self, program: Path) -> None:
        """A review, a search of the store, and the hook."""
        shutil.copy(ROOT / "examples/claude-code.jsonl", self.project / "run.jsonl")
        review = json.loads(self.run(program, "review", "run.jsonl", "--json"))
        kinds = [finding["kind"] for finding in review["findings"]]
        expect("churn" in kinds, f"the review found {kinds}")

        self.run(program, "memory", "remember", "Run the migrations before the tests")
        recalled = self.run(program, "memory", "recall", "migration")
        expect("before the tests" in recalled, f"the memory was not recalled: {recalled}")

        self.run(program, "install", "claude")
        self.expect_advice(self.hook())
        self.run(program, "doctor")


def expect_manuals(share: Path) -> None:
    missing = [name for name in MANUALS if not (share / name).is_file()]
    expect(not missing, f"{share} lacks {missing}")


def try_archive(archive: Path, home: Home) -> None:
    shutil.unpack_archive(archive, home.folder / "opt")
    (folder,) = (home.folder / "opt").iterdir()
    expect_manuals(folder / "share")
    expect((folder / "plugin/hooks/hooks.json").is_file(), "the archive lacks the plugin")
    home.expect_work(folder / PROGRAM)


def next_release(wheel: Path, home: Home) -> Path:
    """The same wheel under a later version, for an installer to upgrade to."""
    version = wheel.name.split("-")[1]
    later = f"{version}.post1"
    home.run(sys.executable, "-m", "wheel", "unpack", wheel)
    folder = home.project / f"sakshi-{version}"
    metadata = folder / f"sakshi-{version}.dist-info/METADATA"
    old, new = (f"\nVersion: {each}".encode() for each in (version, later))
    metadata.write_bytes(metadata.read_bytes().replace(old, new, 1))
    for part in list(folder.iterdir()):
        part.rename(folder / part.name.replace(version, later))
    home.run(sys.executable, "-m", "wheel", "pack", folder)
    (packed,) = home.project.glob("*.whl")
    return packed


def try_installer(name: str, wheel: Path, later: Path, home: Home) -> None:
    index, links, share = (home.folder / part for part in ("index", ".local/bin", ".local/share"))
    index.mkdir()
    # Only our folder is searched, so nobody else's package of this name can come in.
    only_ours = ["--no-index", "--find-links", index.as_uri()]
    installer: list[str | Path]
    if name == "uv":
        installer, flags = [TOOLS / "uv", "tool"], [*only_ours, "--python", sys.executable]
        places = {"UV_TOOL_DIR": share / "uv", "UV_TOOL_BIN_DIR": links}
        places["UV_CACHE_DIR"] = home.folder / "cache"
    else:
        installer, flags = [TOOLS / "pipx"], [f"--pip-args={' '.join(only_ours)}"]
        places = {"PIPX_HOME": share / "pipx", "PIPX_BIN_DIR": links}
    env = {variable: str(place) for variable, place in places.items()}

    shutil.copy(wheel, index)
    home.run(*installer, "install", "sakshi", *flags, env=env)
    if name == "pipx" and os.name != "nt":
        expect_manuals(share)
    home.expect_work(links / PROGRAM)
    off_path = home.hook()
    home.run(links / PROGRAM, "install", "claude", env={"PATH": str(links)})
    on_path = home.hook()
    expect(str(links / PROGRAM) in on_path, f"the hook does not use the link: {on_path}")

    shutil.copy(later, index)
    home.run(*installer, "upgrade", "sakshi", *flags, env=env)
    listed = home.run(*installer, "list", env=env)
    expect(later.name.split("-")[1] in listed, f"{name} did not upgrade: {listed}")
    home.expect_advice(off_path)
    home.expect_advice(on_path)

    # A downloaded wheel replaces whichever version is there.
    force = ["--force"] if name == "pipx" else []
    home.run(*installer, "install", wheel, *force, *flags, env=env)
    listed = home.run(*installer, "list", env=env)
    expect(later.name.split("-")[1] not in listed, f"{name} kept the other version: {listed}")
    home.expect_advice(off_path)
    home.expect_advice(on_path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path, help="the folder that build.py wrote")
    parser.add_argument("--program", type=Path, help="also try this installed sakshi")
    args = parser.parse_args()
    packages = [file for file in args.packages.resolve().iterdir() if file.suffix != ".sha256"]
    for file in packages:
        digest = hashlib.sha256(file.read_bytes()).hexdigest()
        stated = Path(f"{file}.sha256").read_text().split()
        expect(stated == [digest, file.name], f"the checksum of {file.name} is wrong")
    (wheel,) = (file for file in packages if file.suffix == ".whl")
    (archive,) = (file for file in packages if file != wheel and file.name.count("-") > 1)

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        if args.program:
            Home(scratch / "program").expect_work(args.program.resolve())
            print(f"ok: {args.program}")
        try_archive(archive, Home(scratch / "archive"))
        print(f"ok: {archive.name}")
        later = next_release(wheel, Home(scratch / "later"))
        for installer in ["uv", "pipx"]:
            try_installer(installer, wheel, later, Home(scratch / installer))
            print(f"ok: {wheel.name} through {installer}, and after an upgrade")


if __name__ == "__main__":
    main()
