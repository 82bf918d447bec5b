-- Accounts and characters are read when they are needed, so whatever finds one needs an index.

-- These follow from the name, as server/host/names.h says. No SQL can work them out, so the server
-- fills them in as it starts, wherever `look_written` is 0. None is unique, since accounts from
-- before look-alikes were refused may share them.
ALTER TABLE accounts ADD COLUMN folded_name   TEXT    NOT NULL DEFAULT '';
ALTER TABLE accounts ADD COLUMN look_written  INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN look_small    INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN look_capitals INTEGER NOT NULL DEFAULT 0;

CREATE INDEX accounts_by_key ON accounts (key);
CREATE INDEX accounts_by_name ON accounts (folded_name);
CREATE INDEX accounts_by_look_written ON accounts (look_written);
CREATE INDEX accounts_by_look_small ON accounts (look_small);
CREATE INDEX accounts_by_look_capitals ON accounts (look_capitals);

CREATE INDEX blocks_by_blocked ON blocks (blocked_id);

-- From here on `stored_values` has only the players'.
CREATE TABLE world_values (
    name  TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- SQLite only:
INSERT INTO world_values SELECT name, value FROM stored_values WHERE player_id = 0;
DELETE FROM stored_values WHERE player_id = 0;
-- Both engines:

-- For a number, the value's name and an integer that sorts as the number does. For a timer, its
-- name up to any colon and when it is due. Otherwise empty, and 0.
ALTER TABLE stored_values ADD COLUMN ranking  TEXT    NOT NULL DEFAULT '';
ALTER TABLE stored_values ADD COLUMN rank_key INTEGER NOT NULL DEFAULT 0;

CREATE INDEX stored_values_by_rank ON stored_values (ranking, rank_key, player_id, name);
