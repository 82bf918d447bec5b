-- The world and its characters.
--
-- Content is named by its ids, as text, so a row outlives any change of content. Positions are in
-- millimetres. Times are on the world's own clocks, in `counters`, which stand still while the
-- server is down; only the ledger uses the wall clock.

-- `tick` and `age_ms` are the clocks. `last_resource_id` and `last_ground_item_id` keep ids from
-- being used twice.
CREATE TABLE counters (
    name  TEXT    NOT NULL PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE characters (
    player_id   INTEGER NOT NULL PRIMARY KEY,
    space       TEXT    NOT NULL,
    x_mm        INTEGER NOT NULL,
    y_mm        INTEGER NOT NULL,
    z_mm        INTEGER NOT NULL,
    yaw         INTEGER NOT NULL, -- in 65,536ths of a turn
    avatar      TEXT    NOT NULL,
    height_mm   INTEGER NOT NULL,
    left_handed INTEGER NOT NULL
) STRICT;

CREATE TABLE bag_items (
    player_id INTEGER NOT NULL,
    position  INTEGER NOT NULL, -- from 0
    item      TEXT    NOT NULL,
    quantity  INTEGER NOT NULL,
    PRIMARY KEY (player_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE equipped_items (
    player_id INTEGER NOT NULL,
    slot      TEXT    NOT NULL,
    item      TEXT    NOT NULL,
    quantity  INTEGER NOT NULL,
    PRIMARY KEY (player_id, slot)
) STRICT, WITHOUT ROWID;

CREATE TABLE bank_items (
    player_id INTEGER NOT NULL,
    item      TEXT    NOT NULL,
    quantity  INTEGER NOT NULL,
    PRIMARY KEY (player_id, item)
) STRICT, WITHOUT ROWID;

-- A skill with no row is at its starting level.
CREATE TABLE skills (
    player_id INTEGER NOT NULL,
    skill     TEXT    NOT NULL,
    xp_tenths INTEGER NOT NULL,
    PRIMARY KEY (player_id, skill)
) STRICT, WITHOUT ROWID;

CREATE TABLE cosmetics (
    player_id INTEGER NOT NULL,
    cosmetic  TEXT    NOT NULL,
    granted   INTEGER NOT NULL,
    worn      INTEGER NOT NULL,
    PRIMARY KEY (player_id, cosmetic)
) STRICT, WITHOUT ROWID;

-- The spaces that an operator made, by sending something to a name that content does not have.
CREATE TABLE operator_spaces (
    space TEXT NOT NULL PRIMARY KEY
) STRICT, WITHOUT ROWID;

-- The resources that an operator added to those of the content.
CREATE TABLE spawned_resources (
    resource_id INTEGER NOT NULL PRIMARY KEY,
    kind        TEXT    NOT NULL,
    space       TEXT    NOT NULL,
    x_mm        INTEGER NOT NULL,
    y_mm        INTEGER NOT NULL,
    z_mm        INTEGER NOT NULL
) STRICT;

-- The resources that are not as new.
CREATE TABLE resource_states (
    resource     TEXT    NOT NULL PRIMARY KEY, -- the key of a placement, or `#` and a spawned id
    respawn_tick INTEGER NOT NULL,             -- 0 unless it is depleted
    worn_ticks   INTEGER NOT NULL,             -- how far a tree's shared timer had run down...
    worn_at_tick INTEGER NOT NULL              -- ...at this tick
) STRICT, WITHOUT ROWID;

CREATE TABLE ground_items (
    ground_item_id INTEGER NOT NULL PRIMARY KEY,
    item           TEXT    NOT NULL,
    quantity       INTEGER NOT NULL,
    space          TEXT    NOT NULL,
    x_mm           INTEGER NOT NULL,
    y_mm           INTEGER NOT NULL,
    z_mm           INTEGER NOT NULL,
    dropped_by     INTEGER NOT NULL,
    expires_age_ms INTEGER NOT NULL
) STRICT;

-- The ledger: every item that was made, moved or destroyed, in the order of `id`.
CREATE TABLE item_changes (
    id              INTEGER NOT NULL PRIMARY KEY,
    player_id       INTEGER NOT NULL,
    unix_s          INTEGER NOT NULL,
    item            TEXT    NOT NULL,
    quantity        INTEGER NOT NULL, -- above 0
    source          TEXT    NOT NULL, -- bag, equipment, bank or ground; empty if it was made
    destination     TEXT    NOT NULL, -- likewise; empty if it was destroyed
    cause           TEXT    NOT NULL,
    other           TEXT    NOT NULL, -- the operator, or the kind of resource; else empty
    other_player_id INTEGER NOT NULL  -- who had dropped what was picked up; else 0
) STRICT;

CREATE INDEX item_changes_by_player ON item_changes (player_id);
CREATE INDEX item_changes_by_other_player ON item_changes (other_player_id)
    WHERE other_player_id <> 0;
CREATE INDEX item_changes_by_time ON item_changes (unix_s);
