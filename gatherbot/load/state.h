// A load test and its bots. Only the files of this folder include this.
#pragma once

#include "base/map.h"
#include "base/random.h"
#include "gatherbot/load/checks.h"
#include "gatherbot/load/formation.h"
#include "gatherbot/load/histogram.h"
#include "gatherbot/load/observer.h"
#include "gatherbot/load/team.h"
#include "gatherbot/load/walker.h"
#include "gatherbot/load/worker.h"
#include "gatherbot/motion/motions.h"

typedef enum {
    STAGE_JOINING,
    STAGE_FORMING,
    STAGE_WARMING,
    STAGE_MEASURING,
    STAGE_SETTLING, // all stand still, until each observer's view is the true one
    STAGE_LEAVING,
    STAGE_DONE
} Stage;

typedef enum {
    BOT_OUTSIDE, // not yet let in
    BOT_JOINING,
    BOT_PLAYING,
    BOT_LEAVING,
    BOT_AWAY, // in churn, until `visit_due_us`
    BOT_DROPPED
} BotState;

typedef struct {
    uint32_t sequence;
    uint64_t sent_us;
    float head[3];
    float hands[GATHER_HAND_COUNT][3];
} SentPose;

struct Bot {
    uint32_t index;
    BotState state;
    GatherClient *client; // NULL unless joining, playing or leaving
    Observer *observer;   // NULL if it only counts
    Random random;
    uint32_t turns;
    uint32_t player_id; // 0 until it first joins
    uint32_t space;
    float height_m;
    uint64_t visit_due_us; // when it leaves or returns, or must have been synced

    bool has_home;
    bool in_place;
    double home[3];
    uint32_t corrections;
    Walker walker;
    uint64_t rest_until_us; // it decides nothing before this
    Act act;                // while it stands
    uint32_t clip;          // which it plays in place of standing idle
    bool beside_resource;   // where a clip's punch or sword stroke would count as a swing
    bool drawn;
    MotionPlayer motion;
    Worker worker;
    Tally tally;

    GatherStats counted; // of its client, as far as they are in the totals
    uint64_t poses_sent; // while measuring
    SentPose *sent;      // the last SENT_POSES_KEPT; kept apart, so that the bots lie close
    char name[BOT_NAME_SIZE];
};

// Those up to `late_turns` cover the time of measuring. The rest cover the whole run.
typedef struct {
    uint64_t poses_sent;
    uint64_t poses_received;
    uint64_t bytes_received;
    uint64_t datagrams_lost;
    uint64_t late_turns; // that were left out, because the bots could not keep up
    uint64_t errors;
    uint64_t joins;
    uint64_t doors;
    uint64_t items_gained;
    uint64_t bank_trips;
    uint64_t swings_landed;
    uint64_t refusals;
    uint64_t corrections;
    double xp_gained;
} Totals;

struct Swarm {
    const Plan *plan;
    Team *team;
    const Motions *motions;
    int epoll;
    Bot *bots;
    Map bot_by_player_id;
    uint32_t admitted;
    Formation formation;
    float view_range_m;

    uint64_t now_us;
    uint64_t started_us;
    uint64_t turns; // taken or left out
    Stage stage;
    uint64_t stage_started_us;
    uint64_t last_synced_us;  // of the bots' first joins
    uint64_t window_start_us; // of measuring; both are NEVER_US until they have come
    uint64_t window_end_us;
    double cpu_s; // used in that window
    uint32_t on_lane;

    Totals totals;
    Histogram nearest_ages;
};
