-- These columns may now hold packed blobs as well as text. Nothing that is stored changes, so the tables, which may
-- fill gigabytes, are not copied. SQLite's manual allows such a change to be made like this.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, ' TEXT NOT NULL', ' ANY NOT NULL') WHERE name IN ('plays', 'evidence');
PRAGMA writable_schema = RESET;
