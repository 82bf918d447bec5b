-- Accounts, who gets in, and what the console changed. Times are Unix seconds, and the last second
-- of the year 9999 stands for "for ever".

CREATE TABLE accounts (
    player_id     INTEGER NOT NULL PRIMARY KEY,
    key           BLOB    NOT NULL, -- the public half of the client's X25519 key
    name          TEXT    NOT NULL,
    role          INTEGER NOT NULL, -- 0 player, 1 moderator, 2 admin
    admission     INTEGER NOT NULL, -- 0 none, 1 on the allow list, 2 invited
    created_s     INTEGER NOT NULL,
    last_login_s  INTEGER NOT NULL,
    last_address  TEXT    NOT NULL,
    muted_until_s INTEGER NOT NULL
) STRICT;

-- The highest id ever given, so that an erased account's is not given again.
CREATE TABLE account_ids (
    only_row INTEGER NOT NULL PRIMARY KEY,
    last_id  INTEGER NOT NULL
) STRICT;

-- A ban is of an account or of a network, and the other's columns are 0.
CREATE TABLE bans (
    player_id   INTEGER NOT NULL,
    network     INTEGER NOT NULL, -- its first IPv4 address, as a number
    prefix_bits INTEGER NOT NULL,
    since_s     INTEGER NOT NULL,
    until_s     INTEGER NOT NULL,
    actor       TEXT    NOT NULL,
    reason      TEXT    NOT NULL,
    PRIMARY KEY (player_id, network, prefix_bits)
) STRICT, WITHOUT ROWID;

-- Unused invites, and places on the allow list for those who have not yet joined.
CREATE TABLE passes (
    id      BLOB    NOT NULL PRIMARY KEY, -- SHA-256 of the kind and the folded code, name or key
    kind    INTEGER NOT NULL,             -- 0 invite, 1 name, 2 key
    until_s INTEGER NOT NULL,
    label   TEXT    NOT NULL,
    actor   TEXT    NOT NULL
) STRICT, WITHOUT ROWID;

-- What /Set changed.
CREATE TABLE settings (
    name         TEXT NOT NULL PRIMARY KEY,
    value        TEXT NOT NULL,
    command_line TEXT NOT NULL -- `=` and the value that --set gave at the time; else empty
) STRICT, WITHOUT ROWID;

-- Every admin action, in the order of `id`.
CREATE TABLE audit (
    id        INTEGER NOT NULL PRIMARY KEY,
    player_id INTEGER NOT NULL, -- whom it was done to; else 0
    unix_s    INTEGER NOT NULL,
    actor     TEXT    NOT NULL,
    actor_id  INTEGER NOT NULL, -- 0 for an operator
    command   TEXT    NOT NULL
) STRICT;

CREATE INDEX audit_by_player ON audit (player_id);
CREATE INDEX audit_by_actor ON audit (actor_id);
CREATE INDEX audit_by_time ON audit (unix_s);
