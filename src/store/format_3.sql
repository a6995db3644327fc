-- How often each game of chance has been dealt, counted before the game starts. `pair` is the number of the deal
-- that it last shared with the other game of its pair.
CREATE TABLE deals (
    event  INTEGER NOT NULL REFERENCES events,
    first  INTEGER NOT NULL,
    second INTEGER NOT NULL,
    round  INTEGER NOT NULL,
    own    INTEGER NOT NULL,
    pair   INTEGER NOT NULL,
    PRIMARY KEY (event, first, second, round)
) STRICT, WITHOUT ROWID;

INSERT OR IGNORE INTO deals
SELECT event, first, second, round, 0, 0 FROM games JOIN events ON events.id = event
WHERE plan ->> '$.game' IN ('crossword', 'custom');

-- The files that an event's commands name. `key` is the command, and the file's name in it.
CREATE TABLE program_files (
    event INTEGER NOT NULL REFERENCES events,
    key   TEXT NOT NULL,
    path  TEXT NOT NULL,
    -- NULL for a file that the programs themselves write.
    hash  TEXT,
    PRIMARY KEY (event, key)
) STRICT;

-- The changed files with which the organiser has let an event go on.
CREATE TABLE program_changes (
    id          INTEGER PRIMARY KEY,
    event       INTEGER NOT NULL REFERENCES events,
    path        TEXT NOT NULL,
    -- How many of the event's games had been stored by then.
    after_games INTEGER NOT NULL,
    at_ms       INTEGER NOT NULL
) STRICT;
