-- What a game's backend needs: the event feed, the API's tokens and idempotency keys, and accounts
-- that log in with a ticket.

-- The feed is this log and `item_changes`, merged. Their ids come from one sequence.
CREATE TABLE events (
    id        INTEGER NOT NULL PRIMARY KEY,
    player_id INTEGER NOT NULL, -- whom it is about; else 0
    unix_s    INTEGER NOT NULL,
    type      TEXT    NOT NULL,
    fields    TEXT    NOT NULL  -- a JSON object
) STRICT;

CREATE INDEX events_by_player ON events (player_id);

-- The ids that each run of the server gave. One in none of these ranges is not this history's.
CREATE TABLE feed_runs (
    first_id INTEGER NOT NULL PRIMARY KEY,
    last_id  INTEGER NOT NULL,
    run      INTEGER NOT NULL -- as in store_state
) STRICT;

INSERT INTO feed_runs SELECT 0, coalesce(max(id), 0), -1 FROM item_changes;

CREATE TABLE feed_state (
    id        INTEGER NOT NULL PRIMARY KEY CHECK (id = 1),
    pruned_id INTEGER NOT NULL -- the highest that was deleted for its age
) STRICT;

INSERT INTO feed_state VALUES (1, 0);

CREATE TABLE api_tokens (
    name      TEXT    NOT NULL PRIMARY KEY,
    hash      BLOB    NOT NULL, -- SHA-256 of the token
    role      INTEGER NOT NULL, -- 0 reader, 1 moderator, 2 admin, 3 operator
    created_s INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A log of the commands that were carried out under an idempotency key.
CREATE TABLE receipts (
    id          INTEGER NOT NULL PRIMARY KEY,
    player_id   INTEGER NOT NULL, -- whom the command was about; else 0
    unix_s      INTEGER NOT NULL,
    key_hash    TEXT    NOT NULL,
    fingerprint BLOB    NOT NULL, -- a hash of the key and the command's words
    role        INTEGER NOT NULL, -- the least that may run the command
    answer      TEXT    NOT NULL  -- JSON, with no secret in it
) STRICT;

CREATE INDEX receipts_by_key ON receipts (key_hash);

-- Empty for a guest. Otherwise `key` is a hash of this and the tickets' issuer.
ALTER TABLE accounts ADD COLUMN subject TEXT NOT NULL DEFAULT '';
