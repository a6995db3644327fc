-- From this format on, an event records the revision of each built-in bot. Until now, every bot had its first.
INSERT OR IGNORE INTO program_files (event, key, path, hash)
SELECT event, origin, origin, 'revision 1' FROM entrants WHERE origin GLOB 'bot:*';

-- These columns may now hold packed blobs as well as text. Nothing in them changes, so the tables, which may
-- fill gigabytes, are not copied. SQLite's manual allows such a change to be made like this.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, ' TEXT NOT NULL', ' ANY NOT NULL') WHERE name IN ('plays', 'evidence');
PRAGMA writable_schema = RESET;
