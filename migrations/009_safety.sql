-- Blocks, reports, and the shared objects that operators have spawned.

CREATE TABLE blocks (
    player_id  INTEGER NOT NULL,
    blocked_id INTEGER NOT NULL,
    PRIMARY KEY (player_id, blocked_id)
) STRICT, WITHOUT ROWID;

-- Once either player is erased, only the report's id is left.
CREATE TABLE reports (
    report_id   INTEGER NOT NULL PRIMARY KEY,
    unix_s      INTEGER NOT NULL,
    reporter_id INTEGER NOT NULL,
    player_id   INTEGER NOT NULL, -- who is reported
    closed_s    INTEGER NOT NULL, -- 0 while it is open
    reason      TEXT    NOT NULL
) STRICT;

-- The chat that the reporter had seen.
CREATE TABLE report_lines (
    id        INTEGER NOT NULL PRIMARY KEY,
    report_id INTEGER NOT NULL,
    line      INTEGER NOT NULL,
    unix_s    INTEGER NOT NULL,
    player_id INTEGER NOT NULL, -- who said it
    text      TEXT    NOT NULL
) STRICT;

CREATE INDEX report_lines_by_report ON report_lines (report_id);
CREATE INDEX report_lines_by_player ON report_lines (player_id);

-- Each starts at this place. Its id in the game lasts for one run, and is not its key.
CREATE TABLE spawned_objects (
    row_key INTEGER NOT NULL PRIMARY KEY,
    kind    TEXT    NOT NULL,
    space   TEXT    NOT NULL,
    x_mm    INTEGER NOT NULL,
    y_mm    INTEGER NOT NULL,
    z_mm    INTEGER NOT NULL
) STRICT;
