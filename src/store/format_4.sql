-- One row for each seat of a game, of which there may be 1 to 16.
CREATE TABLE seats (
    game        INTEGER NOT NULL REFERENCES games (id),
    seat        INTEGER NOT NULL,
    event       INTEGER NOT NULL,
    entrant     INTEGER NOT NULL,
    -- From 1. Seats that tie share the best of their places.
    place       INTEGER NOT NULL,
    -- NULL if the game gave it none.
    score       REAL,
    -- Why it left before the end, and the words that follow its name. NULL if it did not.
    exit_reason TEXT,
    exit_words  TEXT,
    -- Its thinking time in microseconds and its turns, then its CPU time and peak memory, or 0 if not measured.
    us          INTEGER NOT NULL,
    turns       INTEGER NOT NULL,
    cpu_us      INTEGER NOT NULL,
    peak_kib    INTEGER NOT NULL,
    PRIMARY KEY (game, seat),
    FOREIGN KEY (event, entrant) REFERENCES entrants
) STRICT, WITHOUT ROWID;

-- Older formats have a crossword game's scores only in its sentence: "NAME scored 400 to 350", or "drawn at 375
-- points each".
WITH old AS (
    SELECT games.*, seat, iif(seat, second, first) AS entrant, winner = 1 - seat AS has_lost,
           plan ->> '$.game' = 'crossword' AND reason = 'rules' AS has_scores,
           substr(detail, 2 + length((SELECT name FROM entrants WHERE event = games.event
                                        AND number = iif((reason = 'rules') = winner, second, first)))) AS words
    FROM games CROSS JOIN (SELECT 0 AS seat UNION ALL SELECT 1) JOIN events ON events.id = event
)
INSERT INTO seats
SELECT id, seat, event, entrant, iif(has_lost, 2, 1),
       CASE
           WHEN cost IS NOT NULL AND winner IS NULL THEN min(CAST(cost AS REAL), 1e100) * (1 - 2 * seat)
           WHEN has_scores AND winner IS NULL THEN CAST(substr(detail, length('drawn at ') + 1) AS REAL)
           WHEN has_scores AND has_lost THEN CAST(substr(words, instr(words, ' to ') + 4) AS REAL)
           WHEN has_scores THEN CAST(substr(words, length('scored ') + 1) AS REAL)
       END,
       iif(has_lost AND reason != 'rules', reason, NULL), iif(has_lost AND reason != 'rules', words, NULL),
       iif(seat, second_us, first_us), iif(seat, second_turns, first_turns),
       iif(seat, second_cpu_us, first_cpu_us), iif(seat, second_peak_kib, first_peak_kib)
FROM old;

CREATE INDEX seats_of_entrant ON seats (event, entrant, game);
CREATE INDEX forfeits ON seats (event, game) WHERE exit_reason NOT IN ('resign', 'adjudicated');

CREATE TABLE new_games (
    -- The order in which games were announced. An id is given when a game starts.
    sequence   INTEGER PRIMARY KEY,
    id         INTEGER NOT NULL UNIQUE,
    event      INTEGER NOT NULL REFERENCES events,
    round      INTEGER NOT NULL,
    reason     TEXT NOT NULL,
    detail     TEXT NOT NULL,
    cost       TEXT,
    started_ms INTEGER NOT NULL,
    -- A hash of the game's plays. It is NULL for a walkover.
    line       INTEGER
) STRICT;

INSERT INTO new_games SELECT sequence, id, event, round, reason, detail, cost, started_ms, line FROM games;
DROP TABLE games;
ALTER TABLE new_games RENAME TO games;
CREATE INDEX games_of_event ON games (event);
CREATE INDEX games_by_id ON games (event, id);

-- Unless the correction is void: a JSON list of each seat's place and score.
ALTER TABLE corrections ADD COLUMN seats TEXT;
UPDATE corrections
SET seats = json_array(json_object('place', iif(winner = 1, 2, 1)), json_object('place', iif(winner = 0, 2, 1)))
WHERE NOT void;
ALTER TABLE corrections DROP COLUMN winner;

CREATE TABLE new_pairings (
    id          INTEGER PRIMARY KEY,
    event       INTEGER NOT NULL REFERENCES events,
    stage       INTEGER NOT NULL,
    place       INTEGER NOT NULL,
    -- A JSON list of entrants. A bye has one.
    players     TEXT NOT NULL,
    -- The rounds of its games, from the first up to but not including the end.
    first_round INTEGER NOT NULL,
    end_round   INTEGER NOT NULL
) STRICT;

INSERT INTO new_pairings
SELECT id, event, stage, place, iif(second IS NULL, json_array(first), json_array(first, second)), first_round, end_round
FROM pairings;
DROP TABLE pairings;
ALTER TABLE new_pairings RENAME TO pairings;
CREATE INDEX pairings_of_event ON pairings (event);

-- How often each game of chance has been dealt, counted before the game starts. `shared` is the number of the deal
-- that it last shared with its set. `players` is a JSON list in seat order, and `members` is the same list sorted.
CREATE TABLE new_deals (
    event   INTEGER NOT NULL REFERENCES events,
    members TEXT NOT NULL,
    round   INTEGER NOT NULL,
    players TEXT NOT NULL,
    own     INTEGER NOT NULL,
    shared  INTEGER NOT NULL,
    PRIMARY KEY (event, members, round, players)
) STRICT, WITHOUT ROWID;

INSERT INTO new_deals
SELECT event, json_array(min(first, second), max(first, second)), round, json_array(first, second), own, pair FROM deals;
DROP TABLE deals;
ALTER TABLE new_deals RENAME TO deals;
CREATE INDEX later_deals ON deals (event) WHERE shared > 0;

-- What a download says about a submission. `authors` is a JSON list with each student's name, id and e-mail address.
ALTER TABLE submissions ADD COLUMN is_late INTEGER NOT NULL DEFAULT 0;
ALTER TABLE submissions ADD COLUMN handed_in_ms INTEGER;
ALTER TABLE submissions ADD COLUMN authors TEXT NOT NULL DEFAULT '[]';

-- The logs may fill gigabytes, so their table is not copied. SQLite's manual allows a check to be removed like this.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, ' CHECK (seat IN (0, 1))', '') WHERE name = 'evidence';
PRAGMA writable_schema = RESET;
