-- What the store keeps about itself. `uptime_s` counts the seconds for which this world has run, on
-- the monotonic clock. Whatever is deleted for its age goes by that, since the wall clock may be
-- wrong by years.

DROP TABLE last_commit;

-- SQLite only:

CREATE TABLE store_state (
    id            INTEGER NOT NULL PRIMARY KEY CHECK (id = 1),
    run           INTEGER NOT NULL DEFAULT 0, -- random, and new at every start
    writes        INTEGER NOT NULL DEFAULT 0, -- the transactions of that run
    batch         INTEGER NOT NULL DEFAULT 0, -- the last that it committed
    uptime_s      INTEGER NOT NULL DEFAULT 0,
    needs_wal     INTEGER NOT NULL DEFAULT 0, -- reads 1 if the file has been parted from its WAL
    backup_number INTEGER NOT NULL DEFAULT 0  -- in a rotating backup, its place among the others
) STRICT;

INSERT INTO store_state (id) VALUES (1);

-- From `first_id` on, a row of this log was written at the uptime `unix_s - epoch_s`. A new epoch
-- begins whenever the server has been down, or the wall clock has stepped.
CREATE TABLE log_epochs (
    log      TEXT    NOT NULL,
    first_id INTEGER NOT NULL,
    epoch_s  INTEGER NOT NULL,
    PRIMARY KEY (log, first_id)
) STRICT, WITHOUT ROWID;

-- The rows so far are as old as they were when the last of them was written.
INSERT INTO log_epochs
SELECT column1, 0, min(unixepoch(), coalesce(newest_s, unixepoch()))
FROM (VALUES ('item_changes'), ('audit')),
     (SELECT max(unix_s) AS newest_s
      FROM (SELECT max(unix_s) AS unix_s FROM item_changes UNION SELECT max(unix_s) FROM audit));
