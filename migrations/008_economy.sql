-- Spawned stations and stores, and the stock of stores.

-- What /Spawn added, and the fires that players lit.
CREATE TABLE spawned_fixtures (
    fixture_id    INTEGER NOT NULL PRIMARY KEY,
    is_store      INTEGER NOT NULL, -- 0 for a station
    kind          TEXT    NOT NULL, -- its id in stores.json or stations.json
    space         TEXT    NOT NULL,
    x_mm          INTEGER NOT NULL,
    y_mm          INTEGER NOT NULL,
    z_mm          INTEGER NOT NULL,
    burn_out_tick INTEGER NOT NULL  -- 0 if it stays
) STRICT;

-- The limited wares that are not at their full stock.
CREATE TABLE shelves (
    store      TEXT    NOT NULL,
    item       TEXT    NOT NULL,
    missing    INTEGER NOT NULL,
    since_tick INTEGER NOT NULL, -- when it stopped being full
    PRIMARY KEY (store, item)
) STRICT, WITHOUT ROWID;
