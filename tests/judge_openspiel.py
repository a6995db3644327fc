"""Replays stored games in OpenSpiel, and checks their moves and scores. It shares no code with the referee.

Its arguments are the `matchhall` program and the game. It prints how many games it has checked.
"""

import json
import re
import subprocess
import sys

import pyspiel

hall, name = sys.argv[1:]


def report(*flags):
    return subprocess.run([hall, "report", *flags], check=True, capture_output=True, text=True).stdout


def replay(game, actions):
    """The returns, and the names of the seats' moves."""
    state, names = game.new_initial_state(), []
    while not state.is_terminal():
        if state.is_chance_node():
            assert dict(state.chance_outcomes())[actions[0]] > 0
            state.apply_action(actions.pop(0))
            continue
        at_once = state.is_simultaneous_node()
        seats = range(game.num_players()) if at_once else [state.current_player()]
        turn = [actions.pop(0) for _ in seats]
        for seat, action in zip(seats, turn, strict=True):
            assert action in state.legal_actions(seat)
            names.append(state.action_to_string(seat, action))
        if at_once:
            state.apply_actions(turn)
        else:
            state.apply_action(turn[0])
    assert not actions
    return state.returns(), names


lines = [line for line in map(json.loads, report("--json").splitlines()) if line["event"] == "game"]
for line in lines:
    text = report("--game-id", str(line["id"]))
    game = pyspiel.load_game(re.search("OpenSpiel game: (.*)", text)[1])
    asked_for = pyspiel.game_parameters_from_string(name)
    assert asked_for.items() <= pyspiel.game_parameters_from_string(str(game)).items(), game
    actions = [int(word) for word in re.search("OpenSpiel actions: (.*)", text)[1].split()]
    returns, names = replay(game, actions)
    assert (line["reason"], line["scores"], line["moves"]) == ("rules", returns, names), (
        line,
        returns,
        names,
    )
print(len(lines))
