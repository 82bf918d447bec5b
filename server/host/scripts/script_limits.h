// The limits of scripts. docs/scripts.md lists them for game makers, and the budgets of one run are
// settings. A step is what server/lua/sandbox.h says.
#pragma once

enum {
    // Loading runs each file's top level. Its budget is fixed, so that --check speaks for any
    // server.
    SCRIPT_LOAD_STEPS_MAX = 5000000,
    SCRIPT_LOAD_BYTES_MAX = 24 << 20,

    SCRIPT_HANDLERS_MAX = 4096,
    SCRIPT_HANDLERS_OF_ONE_MAX = 64, // for one event or request
    SCRIPT_COMMANDS_MAX = 128,
    SCRIPT_REGIONS_MAX = 256,
    SCRIPT_LEADERBOARDS_MAX = 64,
    SCRIPT_TOP_MAX = 100,
    SCRIPT_ABSENT_MAX = 256, // players who are not online, and whom one run looks up or loads

    SCRIPT_BOARD_ROWS = 256, // the best absent players of each leaderboard, which stay in memory
    SCRIPT_TIMER_ROWS = 64,  // absent players' timers that are read at a time, for each handler
    // Where worlds share a database: how often each looks for what the others have stored, and how
    // long it leaves a timer to the world that may hold its player.
    SCRIPT_REFRESH_S = 10,
    SCRIPT_TIMER_GRACE_MS = 2000,

    SCRIPT_STEPS_PER_RUN = 250,    // for starting and committing it
    SCRIPT_STEPS_PER_CHANGE = 100, // or per message, for each receiver
    SCRIPT_STEPS_PER_MS = 5000,    // sets a run's limit in time: a tenth of what a slow core does

    // Events and timers wait for the loop's next turn once they have had this much of one.
    SCRIPT_STEPS_PER_TURN = 250000,
    SCRIPT_EVENTS_MAX = 65536, // that wait
    SCRIPT_CHAIN_MAX = 8,      // of events, each caused by a handler of the one before
    SCRIPT_BATCH_HOLD_MS = 1000,

    // What one player's requests and events may cost.
    SCRIPT_PLAYER_STEPS_PER_S = 500000,
    SCRIPT_PLAYER_CREDIT_MS = 2000,
    // And those of all players in one turn, not counting the first steps of each run.
    SCRIPT_LONG_STEPS_PER_TURN = 1000000,
    SCRIPT_SHORT_RUN_STEPS = 5000,

    SCRIPT_DELAY_MIN_MS = 10,
    SCRIPT_DELAY_MAX_DAYS = 3650,
    SCRIPT_REGION_MARGIN_MM = 250, // that a player must be outside a region, to have left it

    SCRIPT_LOG_INTERVAL_MS = 200,
    SCRIPT_LOG_BURST = 200
};
