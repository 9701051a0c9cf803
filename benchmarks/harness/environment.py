"""A virtual environment for the peers, in the user's cache folder."""

import hashlib
import subprocess
import sys
import venv
from importlib.metadata import version
from pathlib import Path

import platformdirs

_PINS = Path(__file__).resolve().parents[1] / "peers.txt"


def peer_programs() -> Path:
    """Its `bin` folder. The peers are installed on first use, and again when a pin changes."""
    same_as_ours = [f"{name}=={version(name)}" for name in ("numpy", "scipy")]
    wanted = repr((_PINS.read_bytes(), same_as_ours, sys.version))
    name = hashlib.sha256(wanted.encode()).hexdigest()[:12]
    folder = platformdirs.user_cache_path("grader-benchmarks") / name
    if not (folder / "installed").exists():
        print(f"Installing the peers in {folder}", file=sys.stderr)
        venv.create(folder, clear=True, symlinks=True, with_pip=True)
        install = [str(folder / "bin" / "pip"), "install", "--quiet", "-r", str(_PINS)]
        subprocess.run([*install, *same_as_ours], stdout=sys.stderr, check=True)
        (folder / "installed").touch()
    return folder / "bin"
