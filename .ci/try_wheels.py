"""Installs the two wheels in a folder as someone without Rust does, and tries them.

Usage: python try_wheels.py FOLDER, with a Python that has uv and pipx.
"""

import os
import shutil
import sys
import venv
from pathlib import Path

import trials
from trials import new_folder, run

SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def take_rust_off_the_path() -> None:
    kept = [
        folder
        for folder in os.get_exec_path()
        if not any(shutil.which(os.path.join(folder, tool)) for tool in ("cargo", "rustc"))
    ]
    os.environ["PATH"] = os.pathsep.join(kept)


def install(wheel: Path, environment: Path, programs: set[str]) -> Path:
    """Installs the wheel in a new virtual environment, and returns the folder of its programs."""
    venv.create(environment, with_pip=True)
    scripts = environment / SCRIPTS
    run(scripts / "python", "-m", "pip", "install", "--no-index", wheel)
    assert {program.stem for program in scripts.glob("matchhall*")} == programs
    return scripts


def try_uvx_and_pipx(wheel: Path, program: str, folder: Path) -> None:
    version = f"{program} {wheel.name.split('-')[1]}"
    uvx = [sys.executable, "-m", "uv", "tool", "run", "--offline", "--no-cache", "--python", sys.executable]
    assert run(*uvx, "--from", wheel, program, "--version").strip() == version
    os.environ.update({f"PIPX_{name}": str(folder / name) for name in ("HOME", "BIN_DIR", "MAN_DIR")})
    run(sys.executable, "-m", "pipx", "install", wheel)
    assert run(folder / "BIN_DIR" / program, "--version").strip() == version


def main(wheels: Path) -> None:
    (full_wheel,) = wheels.glob("matchhall-*.whl")
    (light_wheel,) = wheels.glob("matchhall_client-*.whl")
    take_rust_off_the_path()
    with new_folder() as folder:
        full = install(full_wheel, folder / "full", {"matchhall", "matchhall-client"})
        light = install(light_wheel, folder / "light", {"matchhall-client"})
        # This is what activating the environment does.
        os.environ["PATH"] = f"{full}{os.pathsep}{os.environ['PATH']}"
        hall = [full / "matchhall"]
        trials.demo(hall)
        for scripts in (full, light):
            trials.event(hall, [scripts / "matchhall-client"], ["agent.py", "bot:random"])
        trials.course(hall, has_sandbox=sys.platform == "linux")
        if sys.platform == "linux":
            trials.sandboxed_socket_game(hall)
        try_uvx_and_pipx(full_wheel, "matchhall", folder / "pipx-full")
        try_uvx_and_pipx(light_wheel, "matchhall-client", folder / "pipx-light")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
