// The limits of the game. docs/gameplay.md lists them for operators.
#pragma once

enum {
    REQUEST_INTERVAL_MS = 50,
    REQUEST_BURST = 40,

    BANK_STACKS_MAX = 1000,

    // Of the ledger rows that a player can cause at will, such as by dropping things.
    LEDGER_QUOTA_INTERVAL_MS = 10000,
    LEDGER_QUOTA_BURST = 200,

    TRADE_REQUEST_LIFETIME_MS = 60000,
    TRADE_REQUEST_INTERVAL_MS = 3000, // of those that open no trade
    TRADE_REQUEST_BURST = 5,
    TRADE_PARTING_MM = 1000, // how far out of reach a player may stray before their trade closes

    TRANSACTION_STEPS_MAX = 20000,
    TRANSACTION_BALANCES_MAX =
        256, // different items, skills and values, of one player or the world

    VALUE_NAME_LENGTH_MAX = 63,
    VALUE_LENGTH_MAX = 1023,
    PLAYER_VALUES_MAX = 256,
    WORLD_VALUES_MAX = 16384,

    GROUND_LIFETIME_MS = 300000,
    GROUND_PILES_MAX = 20000,
    GROUND_PILES_PER_PLAYER_MAX = 100,
    GROUND_EXPIRIES_PER_UPDATE_MAX = 256,

    SPAWNED_FIRST_ID = 1000001, // content's own resources have the ids below it
    SPAWNED_RESOURCES_MAX = 200000,
    OPERATOR_SPACES_MAX = 1000,

    SPAWNED_FIXTURE_FIRST_ID = 2000000001, // far past the resources, so that /Despawn takes either
    SPAWNED_FIXTURES_MAX = 10000,          // that stay
    FIRES_MAX = 10000,
    FIRE_FEED_MM = 1000, // a fire that is lit this near to another of its kind feeds that one

    MOVE_JITTER_MS = 2000,  // how late a move may be, against the ones before it
    MOVE_SLACK_PERCENT = 2, // for a client's clock that runs fast, and for rounding
    WALK_AWAY_MM = 500,     // from where a session was last asked for; a player sways by less

    RESCUE_WORK_PER_UPDATE_MAX = 10000, // in rays, to find those whom a reload has buried

    PLACE_STORE_INTERVAL_MS = 30000,
    CLOCK_STORE_INTERVAL_MS = 10000, // while any timer runs

    GRID_CELL_M = 32,
    GRID_CHUNK_ENTITIES_MAX = 64,
    REPLICATION_STEP_M = 8, // how far a player moves before their surroundings are looked at again
    REPLICATION_HYSTERESIS_M = 16,
    REPLICATION_WORK_PER_UPDATE_MAX = 8192, // messages sent and chunks looked at
    REPLICATION_RETRY_MS = 10,              // for a player whose queue was too long

    SWING_SESSION_MS = 3000, // how long one swing keeps a session going
    SWING_STILL_MS = 150,    // how long the root must have stood still...
    SWING_SWAY_MM = 120,     // ...give or take this, which a walk covers in less than that time
    SWING_TARGETS_MAX = 8,
    SWING_AIM_INTERVAL_MS = 500, // between searches for targets
    SWING_AIM_DRIFT_MM = 20,     // how far the root may sway before they are searched anyway
    SWING_LUNGE_MM = 500         // how much nearer a target the head may come in that time
};
