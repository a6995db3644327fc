"""A referee for tests. In each of two turns every seat bids 1 or 2, and scores the sum of its bids less 10.

Its argument is a JSON object that is added to the answer to hello. It notes what it is sent in referee.heard.
"""

import json
import sys

hello = {"title": "Pot", "hidden": False, **json.loads(sys.argv[1])}
seats = range(hello.get("seats", 2))

for line in sys.stdin:
    with open("referee.heard", "a") as heard:
        heard.write(line)
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps(hello), flush=True)
        continue
    if message["type"] == "start":
        bids, turns, out, deal = [0 for _ in seats], 0, set(), message["pair_seed"]
    elif message["type"] == "forfeit":
        out.add(message["seat"])
    else:
        bids = [bid + int(move or 0) for bid, move in zip(bids, message["moves"], strict=True)]
        turns += 1
    view = f"deal {deal} bids {bids}"
    answer = {"view": view, "views": [view for _ in seats]}
    if turns == 2:
        # A seat that is out scores 0, which is better than any that plays on.
        answer["scores"] = [0 if seat in out else bids[seat] - 10 for seat in seats]
    else:
        answer["turn"] = [seat for seat in seats if seat not in out]
        answer["legal"] = [["1", "2"] for _ in seats]
    print(json.dumps(answer), flush=True)
