-- The world that a character's place is in, by the name that its instances share. With SQLite it is
-- empty, which stands for any.
ALTER TABLE characters ADD COLUMN world TEXT NOT NULL DEFAULT '';
