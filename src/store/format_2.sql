-- Each seat's thinking time in microseconds, and its turns. They are 0 for games of format 1.
ALTER TABLE games ADD COLUMN first_us     INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN first_turns  INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN second_us    INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN second_turns INTEGER NOT NULL DEFAULT 0;

-- For listing an event's games a page at a time.
CREATE INDEX games_by_id ON games (event, id, first, second);
