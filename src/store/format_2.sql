-- Each seat's thinking time in microseconds, and its turns. They are 0 for games of format 1.
ALTER TABLE games ADD COLUMN first_us     INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN first_turns  INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN second_us    INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN second_turns INTEGER NOT NULL DEFAULT 0;

-- For listing an event's games a page at a time.
CREATE INDEX games_by_id ON games (event, id, first, second);

-- A hash of the game's plays. It is NULL for a walkover. A game of format 1 has its id instead.
ALTER TABLE games ADD COLUMN line INTEGER;
UPDATE games SET line = id WHERE id IN (SELECT game FROM plays WHERE plays != '[]');

-- In a Swiss, a knockout or a ladder, each is stored before any of its games.
CREATE TABLE pairings (
    id          INTEGER PRIMARY KEY,
    event       INTEGER NOT NULL REFERENCES events,
    stage       INTEGER NOT NULL,
    place       INTEGER NOT NULL,
    first       INTEGER NOT NULL,
    -- NULL for a bye.
    second      INTEGER,
    -- The rounds of its games, from the first up to but not including the end.
    first_round INTEGER NOT NULL,
    end_round   INTEGER NOT NULL,
    FOREIGN KEY (event, first) REFERENCES entrants,
    FOREIGN KEY (event, second) REFERENCES entrants
) STRICT;

CREATE INDEX pairings_of_event ON pairings (event);

-- Each seat's CPU time in microseconds and peak memory in KiB. They are 0 where they were not measured.
ALTER TABLE games ADD COLUMN first_cpu_us    INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN first_peak_kib  INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN second_cpu_us   INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN second_peak_kib INTEGER NOT NULL DEFAULT 0;

-- What was handed in. One with no fault is the entrant with the same origin.
CREATE TABLE submissions (
    event  INTEGER NOT NULL REFERENCES events,
    origin TEXT NOT NULL,
    name   TEXT NOT NULL,
    hash   TEXT,
    fault  TEXT,
    log    TEXT NOT NULL,
    PRIMARY KEY (event, origin)
) STRICT;
