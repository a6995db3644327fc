// A referee for any number of seats, and agents for it.

/**
 * Writes `referee.py`. In each of `rounds`, all seats bid 1, 2 or 3 at once. A seat scores its bids, and a tenth
 * for each seat before it. `hello` is added to the answer to `hello`, and `extra` to every other answer.
 */
export function writeReferee(room, hello, { rounds = 2, extra = {} } = {}) {
  room.write(
    "referee.py",
    `import json, sys
hello, extra = json.loads(${JSON.stringify(JSON.stringify([{ title: "Bids", hidden: false, ...hello }, extra]))})
seats = range(hello["seats"])
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps(hello), flush=True)
        continue
    if message["type"] == "start":
        scores, out, played = [seat / 10 for seat in seats], set(), 0
    elif message["type"] == "forfeit":
        out.add(message["seat"])
    else:
        scores, played = [score + int(bid or 0) for score, bid in zip(scores, message["moves"])], played + 1
    answer = {"view": f"round {played}", "views": [f"round {played} for seat {seat}" for seat in seats]}
    if played == ${rounds} or len(out) == len(seats):
        answer["scores"] = scores
    else:
        answer |= {"turn": [seat for seat in seats if seat not in out], "legal": [["1", "2", "3"] for _ in seats]}
    print(json.dumps(answer | extra), flush=True)
`,
  );
}

export const GAME = "--game custom --referee referee.py";

/** Writes `NAME.sh` for each name, which runs its command to move, and `list` with all of them. */
export function writeAgents(room, commands) {
  for (const [name, command] of Object.entries(commands))
    room.write(`${name}.sh`, `while read -r word _; do if [ $word = go ]; then ${command}; fi; done`);
  const files = Object.keys(commands).map((name) => `${name}.sh\n`);
  room.write("list", files.join(""));
}

/** The frame in which a board module runs. */
export function boardFrame(page) {
  return page.frameLocator("module-board iframe").frameLocator("iframe");
}
