-- What the server keeps about itself.

-- The key that clients pin. It is here so that a backup is one file.
CREATE TABLE server_key (
    id         INTEGER NOT NULL PRIMARY KEY CHECK (id = 1),
    secret_key BLOB    NOT NULL CHECK (length(secret_key) = 32)
) STRICT;

-- A commit that reports a failure may still have landed. Its retry looks here first, so that the
-- logs get no row twice.
CREATE TABLE last_commit (
    id       INTEGER NOT NULL PRIMARY KEY CHECK (id = 1),
    run      INTEGER NOT NULL, -- random, and new at every start
    number   INTEGER NOT NULL,
    attempts INTEGER NOT NULL
) STRICT;
