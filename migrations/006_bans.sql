-- Bans learn who may lift them, take in the mutes, and outlive an erased account. A target may have
-- several, since one that seems to have ended is not deleted on the wall clock's word.

ALTER TABLE bans RENAME TO old_bans;

-- A ban is of an account or of a network, and the other's columns are 0.
CREATE TABLE bans (
    scope       INTEGER NOT NULL, -- 0 from joining, 1 from chat
    player_id   INTEGER NOT NULL,
    network     INTEGER NOT NULL, -- its first IPv4 address, or the first 64 bits of its IPv6 one
    prefix_bits INTEGER NOT NULL,
    since_s     INTEGER NOT NULL, -- 0 if it is not known
    actor_role  INTEGER NOT NULL, -- 1 moderator, 2 admin, 3 operator
    until_s     INTEGER NOT NULL,
    actor       TEXT    NOT NULL,
    reason      TEXT    NOT NULL,
    key_hash    BLOB    NOT NULL, -- SHA-256 of the key, once its account is erased; else zeros
    PRIMARY KEY (scope, player_id, network, prefix_bits, since_s, actor_role)
) STRICT, WITHOUT ROWID;

-- SQLite only:
INSERT INTO bans
SELECT 0, player_id, network, prefix_bits, since_s,
       CASE WHEN actor IN (SELECT name FROM accounts WHERE role = 1) THEN 1 ELSE 2 END,
       until_s, actor, reason, zeroblob(32)
FROM old_bans;

-- Only the audit log knows who muted a player.
INSERT INTO bans
SELECT 1, muted.player_id, 0, 0, coalesce(audit.unix_s, 0),
       CASE WHEN audit.actor_id IN (SELECT player_id FROM accounts WHERE role = 1) THEN 1 ELSE 2 END,
       muted.muted_until_s, coalesce(audit.actor, 'an admin'), '', zeroblob(32)
FROM accounts AS muted
LEFT JOIN audit ON audit.id = (SELECT max(id) FROM audit
                               WHERE player_id = muted.player_id AND command LIKE '/Mute %')
WHERE muted.muted_until_s > 0;

-- Both engines:
DROP TABLE old_bans;

ALTER TABLE accounts DROP COLUMN muted_until_s;

ALTER TABLE passes ADD COLUMN since_s INTEGER NOT NULL DEFAULT 0;

-- SQLite only:
-- A player who gave or took items is now kept in the ledger by number, as `#12`.
CREATE TEMPORARY TABLE staff (name TEXT NOT NULL PRIMARY KEY, player_id INTEGER NOT NULL);
INSERT OR REPLACE INTO staff SELECT name, player_id FROM accounts WHERE role > 0;
INSERT OR REPLACE INTO staff SELECT actor, actor_id FROM audit WHERE actor_id <> 0 ORDER BY id;

UPDATE item_changes SET other = '#' || (SELECT player_id FROM staff WHERE name = other)
WHERE cause IN ('give', 'take') AND other IN (SELECT name FROM staff);

DROP TABLE staff;

-- Those who were erased before now left their names behind, as who acted.
UPDATE audit SET actor = '#' || actor_id
WHERE actor_id <> 0 AND actor_id NOT IN (SELECT player_id FROM accounts);
