// The limits and times of `gatherbot load`.
#pragma once

enum {
    BOTS_MAX = 10000,
    PREFIX_LENGTH_MAX = 24,
    TEAMS_MAX = 64, // runs at once on one machine, against one server

    TURNS_PER_S = 30,
    TURNS_PER_MOVE = 3,

    // Up to this many bots, all decode. With more, a sample of the second size does.
    ALL_DECODE_MAX = 64,
    SAMPLE_DEFAULT = 20,
    // With more bots than this, the rest only estimate and are polled less, and none dresses up.
    SMALL_SWARM_MAX = 250,
    TURNS_PER_LAZY_POLL = 5,

    GROUP_SIZE = 20,
    SETTING_OUT_MAX = 300, // bots that join and leave the spawn point at once, for their groups
    CORRECTIONS_MAX = 5,   // after which a bot gives up on its place, and stays where it is

    NEAREST_COUNT = 10,
    SENT_POSES_KEPT = 64, // by each bot, for receivers to compare with
    REVIEW_US = 250000,   // how often an observer looks at who is in range
    ERRORS_SHOWN_MAX = 10,

    SYNC_TIMEOUT_US = 120000000,
    DRAIN_US = 300000, // after the last pose, for those on their way
    SETTLE_TIMEOUT_US = 15000000
};

#define CROWD_RADIUS_M 19.5
#define GROUP_RADIUS_M 5.0
#define JOINT_ERROR_MAX_M 0.1f // of a head or a hand, at the coarsest detail
#define ROOT_ERROR_MAX_M 0.01
