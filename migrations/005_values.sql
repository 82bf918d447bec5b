-- Stored values, and the places of fishing spots.
--
-- From here on `item_changes` gets no row for what a player moves between their own bag, equipment
-- and bank. An item that passes straight from one player to another gets a row for each, whose
-- other end is `player`.

-- Short texts that the game keeps by name.
CREATE TABLE stored_values (
    player_id INTEGER NOT NULL, -- 0 for the world's
    name      TEXT    NOT NULL,
    value     TEXT    NOT NULL,
    PRIMARY KEY (player_id, name)
) STRICT, WITHOUT ROWID;

-- The resources that have moved from where content places them.
CREATE TABLE moved_resources (
    resource TEXT    NOT NULL PRIMARY KEY, -- the key of a placement
    x_mm     INTEGER NOT NULL,
    y_mm     INTEGER NOT NULL,
    z_mm     INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
