"""Builds a release for this system: the sdist, a wheel and an archive, each with its checksum.

The wheel is compiled from the sdist, and the archive holds the wheel's program, so one build
proves all three. Run it with the packages of .ci/python/packages.txt.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MATURIN = Path(sysconfig.get_path("scripts")) / "maturin"
# Below share/, where pipx and the shells look.
COMPLETIONS = {
    "bash": "bash-completion/completions/sakshi",
    "fish": "fish/vendor_completions.d/sakshi.fish",
    "zsh": "zsh/site-functions/_sakshi",
}
ALSO_ARCHIVED = ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "docs", "plugin", ".claude-plugin"]
EXAMPLE = "examples/claude-code.jsonl"


def output(*command: str | Path, cwd: Path = ROOT) -> bytes:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE).stdout


def build_wheel(sdist: Path, profile: str, scratch: Path) -> Path:
    """Returns the wheel's folder, unpacked."""
    shutil.unpack_archive(sdist, scratch / "source")
    (source,) = (scratch / "source").iterdir()
    # An sdist's files carry an old date, by which cargo would take an earlier build for fresh.
    for file in source.rglob("*"):
        os.utime(file)
    output(MATURIN, "build", "--profile", profile, "--out", scratch / "bare", cwd=source)
    (wheel,) = (scratch / "bare").iterdir()
    output(sys.executable, "-m", "wheel", "unpack", wheel, "--dest", scratch / "wheel")
    (folder,) = (scratch / "wheel").iterdir()
    return folder


def write_manuals(program: Path, share: Path) -> None:
    output(program, "man", "--out", share / "man/man1")
    for shell, name in COMPLETIONS.items():
        (share / name).parent.mkdir(parents=True)
        (share / name).write_bytes(output(program, "completions", shell))


def write_archive(program: Path, share: Path, folder: Path, out: Path) -> None:
    shutil.copytree(share, folder / "share")
    shutil.copy(program, folder)
    for name in [*ALSO_ARCHIVED, EXAMPLE]:
        (folder / name).parent.mkdir(exist_ok=True)
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name)
        else:
            shutil.copy(ROOT / name, folder / name)
    form = "zip" if os.name == "nt" else "gztar"
    shutil.make_archive(str(out / folder.name), form, folder.parent, folder.name)


def write_checksum(file: Path) -> None:
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    Path(f"{file}.sha256").write_bytes(f"{digest}  {file.name}\n".encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a new folder for the packages")
    parser.add_argument("--profile", default="release", help="cargo's profile")
    args = parser.parse_args()
    out = args.out.resolve()
    out.mkdir(parents=True)

    output(MATURIN, "sdist", "--out", out)
    (sdist,) = out.iterdir()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        wheel = build_wheel(sdist, args.profile, scratch)
        data = wheel / f"{wheel.name}.data"
        (program,) = (data / "scripts").glob("sakshi.exe" if os.name == "nt" else "sakshi")
        write_manuals(program, data / "data/share")
        output(sys.executable, "-m", "wheel", "pack", wheel, "--dest-dir", out)
        target = output("rustc", "--print", "host-tuple").decode().strip()
        write_archive(program, data / "data/share", scratch / f"{wheel.name}-{target}", out)
    for file in sorted(out.iterdir()):
        write_checksum(file)
        print(f"{file.name}: {file.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
