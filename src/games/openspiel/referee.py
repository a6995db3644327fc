"""The referee program for the games of OpenSpiel. Its argument is a game, such as `leduc_poker(players=3)`.

It speaks the protocol of docs/games/custom.md. It also answers `{"type":"games"}`, for `matchhall games`.
"""

from __future__ import annotations

import difflib
import importlib
import json
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

# The package has no type hints for its games and states.
pyspiel: Any = None

Answer = dict[str, object]
Parameters = dict[str, Any]

SEAT_LIMIT = 16
MOVE_LIMIT = 100
SCORE_LIMIT = 1e15
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
ACTION_NUMBER = re.compile(r"#\d+$")
SOURCE_LINE = re.compile(r"\S+\.(cc|h):\d+:? ")
TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    dict: "a game with its brackets, such as kuhn_poker()",
}

# These say that they hide nothing, but their state shows a secret.
SECRETLY_HIDDEN = {"python_hangman"}
# The information states of these are not fit to be views.
OBSERVATION_ONLY = {
    "blackjack",  # It has the dealer's hidden card.
    "python_hangman",  # It has the word.
    "solitaire",  # It is only a list of action numbers.
    "kriegspiel",  # It repeats every try of the game, which adds up to too much to store.
}


class Refusal(Exception):
    """Why a game cannot be played, in words for the organiser."""


def import_openspiel() -> None:
    global pyspiel
    try:
        pyspiel = importlib.import_module("pyspiel")
    except ImportError as error:
        state = "is not installed" if error.name == "pyspiel" else f"cannot be loaded ({error})"
        python = sys.executable or "python3"
        raise Refusal(f"OpenSpiel {state}; install it with: {python} -m pip install open-spiel") from None


def game_types(with_python_games: bool) -> dict[str, Any]:
    """The games that are written in Python take half a second to import."""
    if with_python_games:
        importlib.import_module("open_spiel.python.games")
    return {kind.short_name: kind for kind in pyspiel.registered_games()}


def nearest(word: str, words: Iterable[str]) -> str:
    return difflib.get_close_matches(word.lower(), list(words), n=1, cutoff=0)[0]


def read_parameters(text: str) -> Parameters:
    """A game's parameters, with its `name` among them. OpenSpiel's own reader lets much nonsense pass."""
    rest, count = text, 1
    while count:
        rest, count = re.subn(r"\((\w+=[^(),]*(,\w+=[^(),]*)*)?\)(?=[,)]|$)", "", rest)
    if not re.fullmatch(r"[^(),=]+", rest) or re.search("[(,]name=", text):
        raise Refusal(f"expected a game such as leduc_poker(players=3,suit_isomorphism=true), not `{text}`")
    return check_parameters(pyspiel.game_parameters_from_string(text))


def check_parameters(given: Parameters) -> Parameters:
    name = given["name"]
    types = game_types(with_python_games=name not in pyspiel.registered_names())
    if name not in types:
        raise Refusal(
            f"OpenSpiel has no game `{name}`; the nearest is `{nearest(name, types)}`, "
            "and `matchhall games` lists them all"
        )
    defaults, checked = types[name].parameter_specification, {}
    for key, value in given.items():
        if key != "name" and key not in defaults:
            advice = f"the nearest is `{nearest(key, defaults)}`" if defaults else "it takes none"
            raise Refusal(f"{name} has no parameter `{key}`; {advice}")
        expected = type(defaults.get(key, ""))
        if expected is float and type(value) is int:
            value = float(value)
        if type(value) is not expected and expected in TYPE_NAMES:
            raise Refusal(f"`{key}` of {name} must be {TYPE_NAMES[expected]}, not `{value}`")
        if expected is str and "file" in key and value and not os.path.exists(value):
            raise Refusal(f"`{key}` of {name} is {value}, which does not exist")
        checked[key] = check_parameters(value) if expected is dict else value
    least, most = types[name].min_num_players, types[name].max_num_players
    if not least <= checked.get("players", least) <= most:
        players = least if least == most else f"{least} to {most}"
        raise Refusal(f"{name} is for {players} players, not {checked['players']}")
    return checked


def with_seeds(parameters: Parameters, chance: random.Random) -> Parameters:
    """A few games draw their own random numbers. This seeds them, unless the organiser has done so."""
    kind = game_types(with_python_games=False)[parameters["name"]]
    seeded = {k: with_seeds(v, chance) if isinstance(v, dict) else v for k, v in parameters.items()}
    if kind.chance_mode != pyspiel.GameType.ChanceMode.DETERMINISTIC:
        for key in "rng_seed", "seed":
            if key in kind.parameter_specification:
                seeded.setdefault(key, chance.getrandbits(31))
    return seeded


def load(parameters: Parameters) -> Any:
    return pyspiel.load_game(parameters["name"], {k: v for k, v in parameters.items() if k != "name"})


def names_in(parameters: Parameters) -> set[str]:
    """The game's name, and those of the games that it wraps."""
    inner = (names_in(value) for value in parameters.values() if isinstance(value, dict))
    return {parameters["name"]}.union(*inner)


def plain(text: str) -> str:
    return COLOUR_CODE.sub("", text).rstrip("\n")


def move_names(state: Any, seat: int) -> dict[str, int]:
    """The legal actions by name. A name that an agent could not say, or tell from another, gets a number."""
    names = {}
    for action in state.legal_actions(seat):
        words = plain(state.action_to_string(seat, action)).split()
        names[action] = "".join(filter(str.isprintable, " ".join(words))).strip()
    uses = Counter(names.values())
    for action, name in names.items():
        is_reserved = name.lower() == "resign" or ACTION_NUMBER.search(name)
        if uses[name] > 1 or is_reserved or not 0 < len(name) <= MOVE_LIMIT:
            number = f" #{action}"
            names[action] = (name[: MOVE_LIMIT - len(number)].rstrip() + number).lstrip()
    return {name: action for action, name in names.items()}


class Rules:
    """One of OpenSpiel's games, and how the hall is to run it."""

    def __init__(self, text: str) -> None:
        self.parameters = read_parameters(text)
        self.game = load(self.parameters)
        self.seats: int = self.game.num_players()
        kind, types, names = self.game.get_type(), pyspiel.GameType, names_in(self.parameters)
        if kind.dynamics == types.Dynamics.MEAN_FIELD:
            raise Refusal(f"{text} is a mean-field game, which has a crowd in place of seats")
        if getattr(kind, "action_structs_only", False):
            raise Refusal(f"{text} cannot be played, because OpenSpiel does not list its legal moves")
        if not 1 <= self.seats <= SEAT_LIMIT:
            raise Refusal(f"{text} has {self.seats} seats, and a game may have 1 to {SEAT_LIMIT}")
        is_imperfect = kind.information == types.Information.IMPERFECT_INFORMATION
        self.is_hidden = is_imperfect or bool(names & SECRETLY_HIDDEN)
        # The same deal from each seat takes luck out of a contest, but does nothing for a team.
        self.is_duplicate = (
            self.is_hidden
            and self.seats > 1
            and kind.chance_mode != types.ChanceMode.DETERMINISTIC
            and kind.utility != types.Utility.IDENTICAL
        )
        self.view = self.choose_view(kind, may_use_information_state=not names & OBSERVATION_ONLY)

    def choose_view(self, kind: Any, may_use_information_state: bool) -> Callable[[Any, int], object]:
        """An information state recalls all that a seat has seen. With nothing hidden, a board reads best."""
        is_perfect = kind.information == pyspiel.GameType.Information.PERFECT_INFORMATION
        if is_perfect and not self.is_hidden and not kind.provides_observation_string:
            return lambda state, seat: state
        sources = ["information_state", "observation"] if may_use_information_state else ["observation"]
        for form in "string", "tensor":
            for source in reversed(sources) if is_perfect else sources:
                if getattr(kind, f"provides_{source}_{form}"):
                    method = f"{source}_{form}"
                    return lambda state, seat: getattr(state, method)(seat)
        if self.is_hidden:
            raise Refusal(f"{kind.short_name} hides something, but does not say what each seat may see")
        return lambda state, seat: state

    def greeting(self) -> Answer:
        worst, best = self.game.min_utility(), self.game.max_utility()
        is_zero_sum = self.game.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM
        is_won_or_lost = self.seats == 2 and is_zero_sum and (worst, best) == (-1, 1)
        answer = {
            "title": self.game.get_type().long_name,
            "hidden": self.is_hidden,
            "seats": self.seats,
            "ranking": "wins" if is_won_or_lost else "score",
            "duplicate": self.is_duplicate,
        }
        return answer | {"worst": worst} if abs(worst) <= SCORE_LIMIT else answer

    def new_state(self, chance: random.Random) -> Any:
        seeded = with_seeds(self.parameters, chance)
        # Loading can be slow. It is needed where a game could carry random numbers over from its last deal.
        has_own_chance = self.game.get_type().chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC
        if has_own_chance or seeded != self.parameters:
            self.game = load(seeded)
        return self.game.new_initial_state()


class Game:
    """One game in play."""

    def __init__(self, rules: Rules, seed: int, pair_seed: int) -> None:
        self.rules = rules
        self.chance = random.Random(pair_seed if rules.is_duplicate else seed)
        # The seats that are out draw from numbers of their own, so that a forfeit does not change the deal.
        self.stand_in = random.Random(f"stand-in {seed}")
        self.state = rules.new_state(self.chance)
        self.out: set[int] = set()
        # The moves of the seats that are being asked.
        self.legal: dict[int, dict[str, int]] = {}

    def movers(self) -> list[int]:
        if not self.state.is_simultaneous_node():
            return [self.state.current_player()]
        return [seat for seat in range(self.rules.seats) if self.state.legal_actions(seat)]

    def apply(self, chosen: dict[int, int]) -> None:
        """Plays a turn. A seat that is out moves at random."""
        actions = {
            seat: chosen[seat] if seat in chosen else self.stand_in.choice(self.state.legal_actions(seat))
            for seat in self.movers()
        }
        if self.state.is_simultaneous_node():
            # OpenSpiel wants 0 from a seat that has no legal action.
            self.state.apply_actions([actions.get(seat, 0) for seat in range(self.rules.seats)])
        else:
            self.state.apply_action(*actions.values())

    def advance(self) -> Answer:
        """Plays on until an agent must move or the game ends."""
        while not self.state.is_terminal():
            if self.state.is_chance_node():
                outcomes = self.state.chance_outcomes()
                [(action, _)] = self.chance.choices(outcomes, [weight for _, weight in outcomes])
                self.state.apply_action(action)
            elif asked := [seat for seat in self.movers() if seat not in self.out]:
                return self.turn(asked)
            else:
                self.apply({})
        actions = " ".join(map(str, self.state.history()))
        record = f"\n\nOpenSpiel game: {self.rules.game}\nOpenSpiel actions: {actions}"
        # Adding 0.0 turns -0.0 into 0.0.
        return {"scores": [score + 0.0 for score in self.state.returns()], **self.views(record)}

    def turn(self, asked: list[int]) -> Answer:
        self.legal = {seat: move_names(self.state, seat) for seat in asked}
        if not self.state.is_simultaneous_node():
            return {"turn": asked[0], "legal": list(self.legal[asked[0]]), **self.views()}
        legal = [list(self.legal.get(seat, {})) for seat in range(self.rules.seats)]
        return {"turn": asked, "legal": legal, **self.views()}

    def views(self, record: str = "") -> Answer:
        whole, views = plain(str(self.state)) + record, []
        for seat in range(self.rules.seats):
            view = self.rules.view(self.state, seat)
            views.append(" ".join(f"{x:g}" for x in view) if isinstance(view, list) else plain(str(view)))
        if self.rules.is_hidden or any(view != whole for view in views):
            return {"view": whole, "views": views}
        return {"view": whole}

    def hear(self, message: dict[str, Any]) -> Answer:
        if message["type"] == "forfeit":
            self.out.add(message["seat"])
        elif message["type"] == "moves":
            moves = enumerate(message["moves"])
            self.apply({seat: self.legal[seat][move] for seat, move in moves if move is not None})
        elif (action := self.legal[message["seat"]].get(message["move"])) is None:
            return {"illegal": "it is not one of the legal moves"}
        else:
            self.apply({message["seat"]: action})
        return self.advance()


def list_games() -> Answer:
    """The games that can be played. `seats` is null for one that does not load without parameters."""
    games = []
    for name, kind in sorted(game_types(with_python_games=True).items()):
        try:
            seats = Rules(name).seats
        except Refusal:
            continue
        except Exception:
            seats = None
        games.append({"name": name, "title": kind.long_name, "seats": seats})
    return {"version": pyspiel.__version__, "games": games}


def load_rules(text: str) -> Rules:
    try:
        rules = Rules(re.sub(r"\s*([(),=])\s*", r"\1", text.strip()))
        # Some bad parameters show only when a game begins.
        if Game(rules, seed=0, pair_seed=0).advance().get("legal") == []:
            raise Refusal(f"`{text}` begins with no legal move; check its parameters")
        return rules
    except Refusal:
        raise
    except Exception as error:  # A game may raise anything about a value that it does not like.
        why = " ".join(SOURCE_LINE.sub("", str(error)).split()) or type(error).__name__
        raise Refusal(f"OpenSpiel cannot load `{text}`: {why}") from None


def main() -> None:
    # OpenSpiel's C++ sometimes prints, so only this copy of standard output leads to the hall.
    hall = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for line in sys.stdin.buffer:
        message = json.loads(line)
        try:
            if message["type"] == "games":
                import_openspiel()
                answer = list_games()
            elif message["type"] == "hello":
                import_openspiel()
                rules = load_rules(sys.argv[1])
                answer = rules.greeting()
            elif message["type"] == "start":
                game = Game(rules, message["seed"], message["pair_seed"])
                answer = game.advance()
            else:
                answer = game.hear(message)
        except Refusal as refusal:
            answer = {"error": str(refusal)}
        print(json.dumps(answer, separators=(",", ":")), file=hall, flush=True)


if __name__ == "__main__":
    main()
