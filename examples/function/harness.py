#!/usr/bin/env python3
"""Runs a Python function as a Matchhall agent, in a custom game or a game of OpenSpiel.

    python3 harness.py [FILE]                          plays with FILE, or else with agent.py
    python3 harness.py [FILE] --check [--startup S]    looks for what would lose every game

The file has `def move(view, legal, seconds)`, or a class with such a method. Python 3.8 is enough.
"""

from __future__ import annotations

import _thread
import os
import sys
import time

# Python looks in this folder first. There a student's random.py would break the staff's own imports.
HERE = os.path.dirname(os.path.realpath(__file__))
sys.path.sort(key=lambda folder: os.path.realpath(folder) == HERE)
sys.dont_write_bytecode = True

# Every game starts a new process, so modules that are slow to import are left out until they are needed.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from traceback import TracebackException
    from types import FrameType, ModuleType
    from typing import Any, NoReturn, TextIO

    # Finds the function or the class that plays, in the student's module.
    Adapter = Callable[[ModuleType], Any]

PARAMETERS = ["view", "legal", "seconds"]
# If this file lies beside the harness, `--check` tries the agent on the turns in it.
FIRST_TURNS = os.path.join(HERE, "first_turns.txt")
# Matchhall's default for `--startup`, in seconds.
STARTUP = 10.0
# How many seconds more `--check` allows for importing libraries, which is slow the first time.
LIBRARY_SECONDS = 60.0
STAFF_FILES = {os.path.realpath(__file__), os.path.realpath(sys.argv[0])}


class Problem(Exception):
    """A fault in the student's work, in words that say what to do."""


def log(text: str) -> None:
    os.write(2, f"{text}\n".encode(errors="backslashreplace"))


def shorten(text: str, limit: int = 80) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 3] + "..."


class Streams:
    """Keeps the protocol's streams for the harness. All other code reads nothing, and writes to the log."""

    def __init__(self) -> None:
        self.lines: TextIO = open(os.dup(0), encoding="utf-8", errors="replace", newline="\n")
        self.moves: TextIO = open(os.dup(1), "w", encoding="utf-8", errors="replace", newline="\n")
        # The descriptors are replaced, since C code and child processes do not use `sys.stdout`.
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr = open(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
        try:
            import ctypes

            self.flush_c = ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush
        except (ImportError, OSError):
            self.flush_c = None  # type: ignore[assignment]

    def flush_log(self) -> None:
        for stream in sys.stdout, sys.stderr, sys.__stdout__:
            if stream and not getattr(stream, "closed", True):
                stream.flush()
        if self.flush_c is not None:
            self.flush_c(None)

    def exit(self, status: int, last_words: str) -> NoReturn:
        """Ends the process at once, even if the agent has left a thread running."""
        self.flush_log()
        # The agent's last line may lack its end.
        log(f"\n{last_words}")
        os._exit(status)


class Work:
    """The student's files."""

    def __init__(self, file: str) -> None:
        beside_harness = os.path.join(HERE, file)
        self.path = os.path.realpath(beside_harness if os.path.exists(beside_harness) else file)
        self.folder, self.name = os.path.split(self.path)
        self.library_path = [folder for folder in sys.path if os.path.realpath(folder) != self.folder]

    def load(self) -> ModuleType:
        if not os.path.exists(self.path):
            found = ", ".join(name for name in self.names() if not name.startswith((".", "__")))
            instead = f"found {shorten(found)}" if found else "found nothing else"
            raise Problem(f"there is no file called {self.name} ({instead}). Give your program that name.")
        sys.path.insert(0, self.folder)
        sys.argv = [self.path]
        if os.path.isdir(self.path):
            return __import__(self.name)
        module = type(sys)(os.path.splitext(self.name)[0])
        module.__file__ = self.path
        sys.modules[module.__name__] = module
        with open(self.path, "rb") as file:
            source = file.read()
        if b"\0" in source:
            raise Problem(f"{self.name} is not plain text. Save it from a code editor, as UTF-8.")
        exec(compile(source, self.path, "exec", dont_inherit=True), vars(module))
        return module

    def names(self) -> list[str]:
        names = os.listdir(self.folder) if os.path.isdir(self.folder) else []
        staff = {*STAFF_FILES, FIRST_TURNS}
        return sorted(name for name in names if os.path.join(self.folder, name) not in staff)

    def owns(self, file: str) -> bool:
        inside = self.folder + os.sep
        # A virtual environment may lie in the student's folder.
        libraries = tuple(folder + os.sep for folder in self.library_path if folder.startswith(inside))
        return file.startswith(inside) and not file.startswith(libraries) and file not in STAFF_FILES

    def place(self, file: str, line: int | None) -> str:
        return os.path.relpath(file, self.folder) + (f" line {line}" if line else "")

    def step_aside(self) -> list[str]:
        """Lets the harness import Python's own modules. Returns those that a student's file is named like."""
        sys.path[:] = self.library_path
        for name, module in list(sys.modules.items()):
            if self.owns(str(getattr(module, "__file__", ""))):
                del sys.modules[name]
        from importlib.machinery import PathFinder

        stems = [name[:-3] for name in self.names() if name.endswith(".py") and name != "test.py"]
        libraries = [folder for folder in self.library_path if folder != HERE]
        built_in = sys.builtin_module_names
        return [stem for stem in stems if stem in built_in or PathFinder.find_spec(stem, libraries)]


def rename_advice(module: str) -> str:
    return f"your file {module}.py hides Python's own module {module}. Rename it, say to my_{module}.py."


def require(module: ModuleType, name: str) -> Any:
    """The student's function or class of this name."""
    if not callable(getattr(module, name, None)):
        file = os.path.basename(module.__file__ or "your file")
        raise Problem(f"{file} has no function or class called {name}. Check its spelling and indentation.")
    return getattr(module, name)


def find_agent(module: ModuleType) -> Any:
    """The class `Agent`, or else the function `move`, or else the only class with a method `move`."""
    things = vars(module)
    classes = {one for one in things.values() if isinstance(one, type) and hasattr(one, "move")}
    if isinstance(things.get("Agent"), type) and things["Agent"] in classes:
        return things["Agent"]
    if callable(things.get("move")):
        return things["move"]
    # A base class does not play, and a class for the board may have a `move` of another kind.
    classes -= {base for one in classes for base in one.__mro__[1:]}
    classes = {one for one in classes if len(parameters(one.move)) > len(PARAMETERS)} or classes
    file = os.path.basename(module.__file__ or "your file")
    if len(classes) > 1:
        names = shorten(", ".join(sorted(one.__name__ for one in classes)))
        raise Problem(f"{file} has several classes that could play ({names}). Call one of them Agent.")
    if not classes:
        own = [name for name, one in things.items() if getattr(one, "__module__", "") == module.__name__]
        has = f" (it has {shorten(', '.join(own))})" if own else ""
        advice = "Write `def move(view, legal, seconds):` at the left margin."
        raise Problem(f"{file} has no function called move{has}. {advice}")
    return classes.pop()


def parameters(function: Any) -> list[str]:
    code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
    return list(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]) if code else []


def check_parameters(function: Any, expected: list[str], work: Work) -> None:
    """Refuses a function that cannot be called with `expected`, and with `seat` if it asks for that."""
    code = getattr(function, "__code__", None)
    takes_any_number = 0x04
    if code is None or code.co_flags & takes_any_number:
        return
    names = parameters(function)
    expected = ["self", *expected] if hasattr(function, "__self__") else expected
    required = names[: code.co_argcount - len(function.__defaults__ or ())]
    has_too_few = code.co_argcount < len(expected) or "seat" in names[: len(expected)]
    has_too_many = any(name != "seat" for name in required[len(expected) :])
    is_out_of_order = any(name in expected and name != wanted for name, wanted in zip(names, expected))  # noqa: B905
    if has_too_few or has_too_many or is_out_of_order:
        where, name = work.place(code.co_filename, code.co_firstlineno), function.__name__
        raise Problem(
            f"{where}: {name} has the wrong parameters, ({shorten(', '.join(names))}). "
            f"Write `def {name}({', '.join(expected)}):`. You may add `seat` at the end."
        )


class Player:
    """The student's function, or one instance of the student's class for each game."""

    def __init__(self, agent: Any, work: Work) -> None:
        self.agent, self.work, self.seat = agent, work, 0
        self.needs_seat = isinstance(agent, type) and "seat" in parameters(agent.__init__)  # type: ignore[misc]
        # No clock runs until the first line is read, so the first instance is made now if it can be.
        self.move = None if self.needs_seat else self.new_move()
        self.is_used = False

    def new_move(self) -> Any:
        move = self.agent
        if isinstance(move, type):
            check_parameters(move.__init__, ["self"], self.work)  # type: ignore[misc]
            move = (move(seat=self.seat) if self.needs_seat else move()).move
        check_parameters(move, PARAMETERS, self.work)
        return move

    def begin(self, seat: int) -> None:
        self.seat = seat
        if self.is_used or self.needs_seat:
            self.move = self.new_move()
        self.is_used = True

    def choose(self, view: str, legal: list[str], seconds: float) -> str:
        move = self.move or self.new_move()
        extra = {"seat": self.seat} if "seat" in parameters(move) else {}
        value = move(view, list(legal), seconds, **extra)
        if value is None:
            advice = "Every way through it must end with `return` and a move. Printing does not play one."
            raise Problem(f"move returned None. {advice}")
        text = str(value).strip()
        if text not in legal and (not text or not text.isprintable()):
            raise Problem(not_legal(text, legal))
        return text

    def answers(self, lines: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
        """Follows Matchhall's lines, and yields each move with the legal moves of its turn."""
        view: list[str] = []
        legal: list[str] = []
        for line in lines:
            word, _, rest = line.rstrip("\r\n").partition(" ")
            if word == "new":
                self.begin(int(rest))
            elif word == "view":
                view.append(rest)
            elif word == "legal":
                legal.append(rest)
            elif word == "retry":
                log(f"The move was refused: {rest}")
            elif word == "go":
                yield self.choose("\n".join(view), legal, float(rest)), legal
            if word in ("new", "go"):
                view, legal = [], []


def is_legal(move: str, legal: list[str]) -> bool:
    return not legal or move == "resign" or move in (one.strip() for one in legal)


def not_legal(move: str, legal: list[str]) -> str:
    advice = f"one item of the list `legal`, which was {shorten(str(legal))}" if legal else "one line of text"
    return f"move returned {shorten(repr(move), 40)}, which is not legal. Return {advice}."


def hide_harness(trace: TracebackException | None) -> None:
    """Takes the frames of the harness and of Python's import system out of a traceback and its causes."""
    if trace is not None:
        files = {frame.filename for frame in trace.stack}
        hidden = {
            file for file in files if os.path.realpath(file) in STAFF_FILES or file.startswith("<frozen")
        }
        trace.stack[:] = [frame for frame in trace.stack if frame.filename not in hidden]
        hide_harness(trace.__cause__)
        hide_harness(trace.__context__)


def explain(error: BaseException, work: Work) -> str:
    """The student's part of the traceback, and then one line that says what is wrong and what to do."""
    shadowed = work.step_aside()
    if isinstance(error, Problem):
        return f"Problem: {error}"
    import traceback

    trace = traceback.TracebackException.from_exception(error)
    # An error in none of the student's code may be a slip in the course's own harness, so its frames stay.
    own = [frame for frame in trace.stack if work.owns(frame.filename)]
    if own or isinstance(error, SyntaxError):
        hide_harness(trace)
    where = work.place(own[-1].filename, own[-1].lineno) if own else work.name
    summary = shorten(list(trace.format_exception_only())[-1].replace(work.folder + os.sep, ""), 200)
    loading = {work.place(frame.filename, None) for frame in own if frame.name == "<module>"}
    is_lookup = isinstance(error, (AttributeError, ImportError))
    blamed = [name for name in shadowed if f"{name}.py" in loading or is_lookup and f"'{name}'" in str(error)]
    if blamed:
        problem = rename_advice(blamed[0])
    elif isinstance(error, SyntaxError) and error.filename and work.owns(error.filename):
        is_encoding = "decode" in error.msg or "UTF-8" in error.msg
        advice = "Save the file as UTF-8." if is_encoding else "Look at that line and at the one before it."
        problem = f"{work.place(error.filename, error.lineno)}: {summary.rstrip('.?')}. {advice}"
    elif isinstance(error, EOFError) and "reading a line" in str(error):
        problem = f"{where} calls input(), but nobody is there to type. Remove it: `move` is given the game."
    elif isinstance(error, SystemExit):
        problem = f"{where} ends the program, as sys.exit() does. Remove that: `move` must return a move."
    elif isinstance(error, ModuleNotFoundError):
        advice = "If it is yours, check and hand in the whole folder. If it is a library, it is not here."
        problem = f"{where} imports {error.name}, which was not found. {advice}"
    else:
        problem = f"{where}: {summary}"
    return "".join(trace.format()).replace(work.folder + os.sep, "") + f"Problem: {problem}"


class Watchdog:
    """Ends `--check` if the student's code runs for too long, and says at which line."""

    def __init__(self, work: Work, streams: Streams, seconds: float) -> None:
        self.work, self.streams, self.thread = work, streams, _thread.get_ident()
        advice = 'Look for an endless loop, and put code for testing under `if __name__ == "__main__":`.'
        self.allow(seconds, f"of loading the file. {advice}")
        _thread.start_new_thread(self.watch, ())

    def allow(self, seconds: float, words: str) -> None:
        self.spent, self.limit, self.words = 0.0, seconds, words

    def stack(self) -> list[FrameType]:
        """The main thread's frames, from the innermost."""
        frames = [sys._current_frames()[self.thread]]
        while frames[-1].f_back:
            frames.append(frames[-1].f_back)
        return frames

    def watch(self) -> None:
        in_libraries = 0.0
        while True:
            clock, cpu = time.monotonic(), time.process_time()
            time.sleep(0.05)
            clock, cpu = time.monotonic() - clock, time.process_time() - cpu
            stack = self.stack()
            own = next((frame for frame in stack if self.work.owns(frame.f_code.co_filename)), None)
            inner = stack[: stack.index(own)] if own else stack
            is_importing = any("<frozen import" in frame.f_code.co_filename for frame in inner)
            if is_importing and in_libraries < LIBRARY_SECONDS:
                in_libraries += clock
                continue
            # A busy machine must not fail a slow but working agent, so time without a core counts for less.
            self.spent += min(clock, max(cpu, clock / 4))
            if self.spent > self.limit and own:
                where = self.work.place(own.f_code.co_filename, own.f_lineno)
                self.streams.exit(
                    1, f"Problem: {where} was still running after {self.limit:g} s {self.words}"
                )


def first_turns() -> list[list[str]]:
    """The lines of each game in `FIRST_TURNS`."""
    if not os.path.exists(FIRST_TURNS):
        return []
    with open(FIRST_TURNS, encoding="utf-8-sig", errors="replace") as file:
        return [f"new {game}".split("\n") for game in f"\n{file.read()}".split("\nnew ")[1:]]


def try_first_turns(player: Player, watchdog: Watchdog, startup: float) -> None:
    """Begins games until one goes well. If none does, the first one's fault is raised."""
    faults: list[BaseException] = []
    for lines in first_turns() or [["new 0"]]:
        if len(lines) > 1:
            log(f"Trying the turn in first_turns.txt that begins `{lines[0]}`.")
        seconds = sum(float(line[3:]) for line in lines if line.startswith("go "))
        watchdog.allow(startup + seconds, "on its first move. Look for an endless loop, and return in time.")
        try:
            for move, legal in player.answers(lines):
                if not is_legal(move, legal):
                    raise Problem(not_legal(move, legal))
            return
        except (Exception, SystemExit) as fault:
            faults.append(fault)
    raise faults[0]


def read_arguments(file: str) -> tuple[str, bool, float]:
    """The agent's file, whether to check it, and the seconds that loading it may take."""
    words, is_check, startup = iter(sys.argv[1:]), False, STARTUP
    for word in words:
        if word == "--check":
            is_check = True
        elif word == "--startup" and (number := next(words, "")).replace(".", "", 1).isdecimal():
            startup = float(number)
        elif word.startswith("-"):
            log(__doc__.strip())
            sys.exit(0 if word in ("-h", "--help") else 2)
        else:
            file = word
    return file, is_check, startup


def main(adapt: Adapter = find_agent, file: str = "agent.py") -> None:
    """Plays or checks. A course whose students write something other than `move` passes its own `adapt`."""
    file, is_check, startup = read_arguments(file)
    work, streams = Work(file), Streams()
    watchdog = Watchdog(work, streams, startup) if is_check else None
    try:
        player = Player(adapt(work.load()), work)
        if watchdog:
            try_first_turns(player, watchdog, startup)
            warnings = "".join(f"Warning: {rename_advice(name)}\n" for name in work.step_aside())
            streams.exit(0, f"{warnings}{work.name} is ready to play.")
        for move, legal in player.answers(streams.lines):
            streams.flush_log()
            if not is_legal(move, legal):
                # The move is sent all the same, since the referee may allow another try.
                log(f"\nProblem: {not_legal(move, legal)}")
            print(move, file=streams.moves, flush=True)
    except KeyboardInterrupt:
        streams.exit(130, "Interrupted.")
    except BaseException as error:
        streams.exit(1, explain(error, work))


if __name__ == "__main__":
    main()
