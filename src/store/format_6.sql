-- Two built-in bots play more strongly from this format on. No program has the hash given here, so an event that listed
-- one of them treats it as a changed program, and does not mix the two players' games unasked.
INSERT OR IGNORE INTO program_files (event, key, path, hash)
SELECT event, origin, origin, 'before format 6' FROM entrants
WHERE key LIKE 'list:%' AND (origin LIKE 'bot:belief%' OR origin LIKE 'bot:hard%');

-- These columns may now hold packed blobs as well as text. Nothing in them changes, so the tables, which may
-- fill gigabytes, are not copied. SQLite's manual allows such a change to be made like this.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, ' TEXT NOT NULL', ' ANY NOT NULL') WHERE name IN ('plays', 'evidence');
PRAGMA writable_schema = RESET;
