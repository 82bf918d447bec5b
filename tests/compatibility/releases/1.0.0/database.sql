PRAGMA application_id = 1735682162;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE account_ids (
    only_row INTEGER NOT NULL PRIMARY KEY,
    last_id  INTEGER NOT NULL
) STRICT;
INSERT INTO "account_ids" VALUES(1,4);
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
INSERT INTO "accounts" VALUES(1,X'E97400B6ABD515C034EBD020251EAB9C32AF2D9D4741885021C99679B2F7D160','Ann',2,0,1798194227,1798194227,'127.0.0.1',0);
INSERT INTO "accounts" VALUES(2,X'685E8BAD8CD277A9694879C6A859624951DD4BC07DFE4DA977E2F70ADB2ADE6C','Bjørn',0,1,1798194227,1798194227,'127.0.0.1',253402300799);
INSERT INTO "accounts" VALUES(3,X'BEAA77B819BD5A02A391354F84C45D66855FC5CC055EEB1071533BF190DFD97F','Cy',0,0,1798194228,1798194228,'127.0.0.1',0);
CREATE TABLE audit (
    id        INTEGER NOT NULL PRIMARY KEY,
    player_id INTEGER NOT NULL, -- whom it was done to; else 0
    unix_s    INTEGER NOT NULL,
    actor     TEXT    NOT NULL,
    actor_id  INTEGER NOT NULL, -- 0 for an operator
    command   TEXT    NOT NULL
) STRICT;
INSERT INTO "audit" VALUES(1,0,1798194228,'root (uid 0)',0,'/Set Storage:uHistoryDays 0');
INSERT INTO "audit" VALUES(2,0,1798194228,'root (uid 0)',0,'/Set Storage:uAuditDays 0');
INSERT INTO "audit" VALUES(3,0,1798194228,'root (uid 0)',0,'/Set GameServer:sServerName Ye olde wörld');
INSERT INTO "audit" VALUES(4,1,1798194228,'root (uid 0)',0,'/Give Ann arrows 2000000000');
INSERT INTO "audit" VALUES(5,1,1798194228,'root (uid 0)',0,'/SetLevel Ann attack 50');
INSERT INTO "audit" VALUES(6,1,1798194228,'root (uid 0)',0,'/Grant Ann crown');
INSERT INTO "audit" VALUES(7,1,1798194228,'root (uid 0)',0,'/Role Ann admin');
INSERT INTO "audit" VALUES(8,0,1798194228,'root (uid 0)',0,'/Spawn oak 2 0.25 -1.5');
INSERT INTO "audit" VALUES(9,2,1798194228,'root (uid 0)',0,'/Teleport Bjørn 1000.001 -2 3 cellar');
INSERT INTO "audit" VALUES(10,2,1798194228,'root (uid 0)',0,'/Mute Bjørn forever shouting');
INSERT INTO "audit" VALUES(11,2,1798194229,'root (uid 0)',0,'/Allow Bjørn');
INSERT INTO "audit" VALUES(12,0,1798194229,'root (uid 0)',0,'/Allow Newcomer');
INSERT INTO "audit" VALUES(13,3,1798194229,'root (uid 0)',0,'/Ban Cy forever griefing');
INSERT INTO "audit" VALUES(14,0,1798194229,'root (uid 0)',0,'/BanAddress 192.0.2.0/24 forever flooding');
INSERT INTO "audit" VALUES(15,4,1798194229,'root (uid 0)',0,'/Erase #4');
INSERT INTO "audit" VALUES(16,0,1798194229,'root (uid 0)',0,'/Invite XJ8K');
CREATE TABLE bag_items (
    player_id INTEGER NOT NULL,
    position  INTEGER NOT NULL, -- from 0
    item      TEXT    NOT NULL,
    quantity  INTEGER NOT NULL,
    PRIMARY KEY (player_id, position)
) STRICT, WITHOUT ROWID;
INSERT INTO "bag_items" VALUES(1,0,'bronze_hatchet',1);
INSERT INTO "bag_items" VALUES(1,1,'logs',1);
INSERT INTO "bag_items" VALUES(2,0,'bronze_hatchet',1);
INSERT INTO "bag_items" VALUES(3,0,'bronze_hatchet',1);
CREATE TABLE bank_items (
    player_id INTEGER NOT NULL,
    item      TEXT    NOT NULL,
    quantity  INTEGER NOT NULL,
    PRIMARY KEY (player_id, item)
) STRICT, WITHOUT ROWID;
INSERT INTO "bank_items" VALUES(1,'arrows',1500000000);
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
INSERT INTO "bans" VALUES(0,3221225984,24,1798194229,253402300799,'root (uid 0)','flooding');
INSERT INTO "bans" VALUES(3,0,0,1798194229,253402300799,'root (uid 0)','griefing');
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
INSERT INTO "characters" VALUES(1,'world',500,0,250,10430,'elf',1750,1);
INSERT INTO "characters" VALUES(2,'cellar',1000001,-2000,3000,0,'',1600,0);
INSERT INTO "characters" VALUES(3,'world',0,0,0,0,'',1600,0);
CREATE TABLE cosmetics (
    player_id INTEGER NOT NULL,
    cosmetic  TEXT    NOT NULL,
    granted   INTEGER NOT NULL,
    worn      INTEGER NOT NULL,
    PRIMARY KEY (player_id, cosmetic)
) STRICT, WITHOUT ROWID;
INSERT INTO "cosmetics" VALUES(1,'crown',1,1);
CREATE TABLE counters (
    name  TEXT    NOT NULL PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "counters" VALUES('age_ms',1853);
INSERT INTO "counters" VALUES('last_ground_item_id',1);
INSERT INTO "counters" VALUES('last_resource_id',1000001);
INSERT INTO "counters" VALUES('tick',185);
CREATE TABLE equipped_items (
    player_id INTEGER NOT NULL,
    slot      TEXT    NOT NULL,
    item      TEXT    NOT NULL,
    quantity  INTEGER NOT NULL,
    PRIMARY KEY (player_id, slot)
) STRICT, WITHOUT ROWID;
INSERT INTO "equipped_items" VALUES(1,'arrows','arrows',499999993);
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
INSERT INTO "ground_items" VALUES(1,'arrows',7,'world',0,0,0,1,301794);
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
INSERT INTO "item_changes" VALUES(1,1,1798194227,'bronze_hatchet',1,'','bag','starterKit','',0);
INSERT INTO "item_changes" VALUES(2,2,1798194227,'bronze_hatchet',1,'','bag','starterKit','',0);
INSERT INTO "item_changes" VALUES(3,3,1798194228,'bronze_hatchet',1,'','bag','starterKit','',0);
INSERT INTO "item_changes" VALUES(5,1,1798194228,'arrows',2000000000,'','bag','give','root (uid 0)',0);
INSERT INTO "item_changes" VALUES(6,1,1798194229,'arrows',1500000000,'bag','bank','deposit','',0);
INSERT INTO "item_changes" VALUES(7,1,1798194229,'arrows',7,'bag','ground','drop','',0);
INSERT INTO "item_changes" VALUES(8,1,1798194229,'arrows',499999993,'bag','equipment','equip','',0);
INSERT INTO "item_changes" VALUES(9,1,1798194229,'logs',1,'','bag','gather','oak',0);
CREATE TABLE last_commit (
    id       INTEGER NOT NULL PRIMARY KEY CHECK (id = 1),
    run      INTEGER NOT NULL, -- random, and new at every start
    number   INTEGER NOT NULL,
    attempts INTEGER NOT NULL
) STRICT;
INSERT INTO "last_commit" VALUES(1,4629320151393986894,23,1);
CREATE TABLE operator_spaces (
    space TEXT NOT NULL PRIMARY KEY
) STRICT, WITHOUT ROWID;
INSERT INTO "operator_spaces" VALUES('cellar');
CREATE TABLE passes (
    id      BLOB    NOT NULL PRIMARY KEY, -- SHA-256 of the kind and the folded code, name or key
    kind    INTEGER NOT NULL,             -- 0 invite, 1 name, 2 key
    until_s INTEGER NOT NULL,
    label   TEXT    NOT NULL,
    actor   TEXT    NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "passes" VALUES(X'067871864AAF06CB816C64057330FD00FD3BF1593A41ADD9B6EE9C977FAAA9B2',0,253402300799,'XJ8K','root (uid 0)');
INSERT INTO "passes" VALUES(X'E4BB5B056C477348F830263CC5E15A87922EDF42955ECD73B3FD419EF89A9A35',1,253402300799,'Newcomer','root (uid 0)');
CREATE TABLE resource_states (
    resource     TEXT    NOT NULL PRIMARY KEY, -- the key of a placement, or `#` and a spawned id
    respawn_tick INTEGER NOT NULL,             -- 0 unless it is depleted
    worn_ticks   INTEGER NOT NULL,             -- how far a tree's shared timer had run down...
    worn_at_tick INTEGER NOT NULL              -- ...at this tick
) STRICT, WITHOUT ROWID;
INSERT INTO "resource_states" VALUES('world/oak@1000,0,0',100183,0,183);
CREATE TABLE server_key (
    id         INTEGER NOT NULL PRIMARY KEY CHECK (id = 1),
    secret_key BLOB    NOT NULL CHECK (length(secret_key) = 32)
) STRICT;
INSERT INTO "server_key" VALUES(1,X'284A37EA9DBE79EDF78FBE0CBA797709A74A03B234D7E3BF6372B82E25C4B5EE');
CREATE TABLE settings (
    name         TEXT NOT NULL PRIMARY KEY,
    value        TEXT NOT NULL,
    command_line TEXT NOT NULL -- `=` and the value that --set gave at the time; else empty
) STRICT, WITHOUT ROWID;
INSERT INTO "settings" VALUES('GameServer:sServerName','Ye olde wörld','');
INSERT INTO "settings" VALUES('Storage:uAuditDays','0','');
INSERT INTO "settings" VALUES('Storage:uHistoryDays','0','');
CREATE TABLE skills (
    player_id INTEGER NOT NULL,
    skill     TEXT    NOT NULL,
    xp_tenths INTEGER NOT NULL,
    PRIMARY KEY (player_id, skill)
) STRICT, WITHOUT ROWID;
INSERT INTO "skills" VALUES(1,'attack',1013330);
INSERT INTO "skills" VALUES(1,'woodcutting',375);
CREATE TABLE spawned_resources (
    resource_id INTEGER NOT NULL PRIMARY KEY,
    kind        TEXT    NOT NULL,
    space       TEXT    NOT NULL,
    x_mm        INTEGER NOT NULL,
    y_mm        INTEGER NOT NULL,
    z_mm        INTEGER NOT NULL
) STRICT;
INSERT INTO "spawned_resources" VALUES(1000001,'oak','world',2000,250,-1500);
CREATE INDEX item_changes_by_player ON item_changes (player_id);
CREATE INDEX item_changes_by_other_player ON item_changes (other_player_id)
    WHERE other_player_id <> 0;
CREATE INDEX item_changes_by_time ON item_changes (unix_s);
CREATE INDEX audit_by_player ON audit (player_id);
CREATE INDEX audit_by_actor ON audit (actor_id);
CREATE INDEX audit_by_time ON audit (unix_s);
COMMIT;
