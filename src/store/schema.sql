CREATE TABLE events (
    id          INTEGER PRIMARY KEY,
    title       TEXT NOT NULL,
    -- A hash of the command that made the event. The same command resumes it while it is open.
    fingerprint TEXT NOT NULL,
    plan        TEXT NOT NULL,
    state       TEXT NOT NULL CHECK (state IN ('open', 'finished', 'abandoned')),
    started_ms  INTEGER NOT NULL,
    -- When it first finished. Voiding a game opens it again, and leaves this.
    ended_ms    INTEGER,
    -- Highest for the event that was started or resumed last.
    recency     INTEGER NOT NULL
) STRICT;

CREATE TABLE entrants (
    event      INTEGER NOT NULL REFERENCES events,
    number     INTEGER NOT NULL,
    name       TEXT NOT NULL,
    -- The name as it was given, before any `I` made it unique.
    given_name TEXT NOT NULL,
    -- A hash of whatever the entrant is known again by.
    key        TEXT,
    -- Its command, or the address that it joined from.
    origin     TEXT NOT NULL,
    withdrawn  INTEGER NOT NULL DEFAULT 0 CHECK (withdrawn IN (0, 1)),
    PRIMARY KEY (event, number)
) STRICT;

CREATE TABLE games (
    -- The order in which games were announced. An id is given when a game starts.
    sequence   INTEGER PRIMARY KEY,
    id         INTEGER NOT NULL UNIQUE,
    event      INTEGER NOT NULL REFERENCES events,
    first      INTEGER NOT NULL,
    second     INTEGER NOT NULL,
    round      INTEGER NOT NULL,
    -- The winning seat, from 0, or NULL.
    winner     INTEGER CHECK (winner IN (0, 1)),
    reason     TEXT NOT NULL,
    detail     TEXT NOT NULL,
    cost       TEXT,
    started_ms INTEGER NOT NULL,
    FOREIGN KEY (event, first) REFERENCES entrants,
    FOREIGN KEY (event, second) REFERENCES entrants
) STRICT;

CREATE INDEX games_of_event ON games (event);

-- The bulky parts of a game stand apart, so that standings are quick to compute.
CREATE TABLE plays (
    game  INTEGER PRIMARY KEY REFERENCES games (id),
    plays TEXT NOT NULL
) STRICT;

CREATE TABLE evidence (
    game       INTEGER NOT NULL REFERENCES games (id),
    seat       INTEGER NOT NULL CHECK (seat IN (0, 1)),
    flag       TEXT,
    transcript TEXT NOT NULL,
    stderr     TEXT NOT NULL,
    PRIMARY KEY (game, seat)
) STRICT;

-- The fingerprints of the events that the organiser has paused.
CREATE TABLE pauses (fingerprint TEXT PRIMARY KEY) STRICT;

-- The organiser's corrections, and the hall's own voids. A game's own row never changes.
CREATE TABLE corrections (
    id     INTEGER PRIMARY KEY,
    game   INTEGER NOT NULL REFERENCES games (id),
    void   INTEGER NOT NULL CHECK (void IN (0, 1)),
    -- Unless it is void: the winning seat, or NULL for a draw.
    winner INTEGER CHECK (winner IN (0, 1)),
    reason TEXT NOT NULL,
    at_ms  INTEGER NOT NULL
) STRICT;

CREATE INDEX corrections_of_game ON corrections (game);
