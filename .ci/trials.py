"""Short uses of the installed programs, as a user makes them. Each raises an error if its result is wrong."""

import csv
import json
import subprocess
import threading
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Command = Sequence[str | Path]
Line = dict[str, Any]

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
# The longest that any one program may run.
SECONDS = 300


def run(*command: str | Path, folder: Path | None = None) -> str:
    """Runs a command that must succeed, and returns its output."""
    print("$", *command, flush=True)
    done = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", timeout=SECONDS
    )
    assert done.returncode == 0, f"it exited with {done.returncode}, after printing:\n{done.stdout}"
    return done.stdout


@contextmanager
def new_folder() -> Iterator[Path]:
    """Its name has a space, as many home folders do."""
    with TemporaryDirectory(prefix="try matchhall ") as folder:
        yield Path(folder)


@contextmanager
def started(*command: str | Path, folder: Path) -> Iterator["subprocess.Popen[str]"]:
    """Starts a command, and ends it after the block or when its time is up."""
    print("$", *command, "&", flush=True)
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as process:
        timer = threading.Timer(SECONDS, process.kill)
        timer.start()
        try:
            yield process
        finally:
            timer.cancel()
            process.kill()


def next_line(process: "subprocess.Popen[str]", event: str) -> Line:
    """Waits for a JSON line of this kind."""
    for text in process.stdout or []:
        line: Line = json.loads(text)
        if line["event"] == event:
            return line
    raise AssertionError(f"the program ended without a `{event}` line")


def demo(hall: Command) -> None:
    """The demo plays to its end, and serves its page."""
    with (
        new_folder() as folder,
        started(*hall, "demo", "--web-port", "0", "--stay", "--json", folder=folder) as process,
    ):
        port = next_line(process, "listening")["web_port"]
        assert next_line(process, "standings")["rows"]
        without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert b"Matchhall" in without_proxy.open(f"http://127.0.0.1:{port}/", timeout=30).read()


def event(hall: Command, client: Command, agents: Sequence[str]) -> None:
    """A client for each agent joins a server over TLS, and all games are played without a forfeit."""
    flags = ["-b", "4", "--bind", "127.0.0.1", "--port", "0", "--no-web", "--tls", "--json"]
    with (
        new_folder() as folder,
        started(*hall, "serve", str(len(agents)), "1", *flags, folder=folder) as server,
        ExitStack() as stack,
    ):
        run(*client, "new", "agent", ".", folder=folder)
        listening = next_line(server, "listening")
        join = [*client, "127.0.0.1", str(listening["port"]), "--pin", listening["pin"]]
        clients = [
            stack.enter_context(started(*join, agent, "--name", f"entrant{number}", folder=folder))
            for number, agent in enumerate(agents)
        ]
        for process in clients:
            output, _ = process.communicate()
            assert process.returncode == 0, output
        rows = next_line(server, "standings")["rows"]
        played = [(row["wins"] + row["losses"], row["forfeits"]) for row in rows]
        assert played == [(2 * (len(agents) - 1), 0)] * len(agents), rows


def course(hall: Command, has_sandbox: bool) -> None:
    """A new course goes to its grades without an edit."""
    flags = [] if has_sandbox else ["--no-sandbox"]
    with new_folder() as parent:
        run(*hall, "new", "course", "contest", folder=parent)
        folder = parent / "contest"
        run(*hall, "check", "course.toml", *flags, folder=folder)
        run(*hall, "local", "course.toml", *flags, folder=folder)
        run(*hall, "export", "grades", "course.toml", "-o", "grades.csv", folder=folder)
        rows = list(csv.DictReader((folder / "grades.csv").read_text(encoding="utf-8-sig").splitlines()))
        marks = [float(row["Grade"]) for row in rows]
        assert len(marks) == 3 and max(marks) > 0, rows


def sandboxed_socket_game(hall: Command) -> None:
    """For a game over sockets, the hall runs its own executable again inside the sandbox."""
    with new_folder() as folder:
        (folder / "teams.txt").write_text(f"{EXAMPLES / 'teams' / 'starter'}\nbot:greedy\n")
        flags: Command = ["--game", "path", "--graph", EXAMPLES / "graph.txt", "--sandbox", "--json"]
        output = run(*hall, "local", "teams.txt", "1", *flags, folder=folder)
        (row,) = [row for row in json.loads(output.splitlines()[-1])["rows"] if row["name"] == "starter"]
        assert (row["wins"], row["forfeits"]) == (1, 0), output
