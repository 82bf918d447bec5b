// The state of a load test and its bots, which all run on one thread.
#pragma once

#include "base/map.h"
#include "base/random.h"
#include "gatherbot/load/accounts.h"
#include "gatherbot/load/movement.h"
#include "gatherbot/load/options.h"
#include "gatherbot/motion/motions.h"

enum {
    TURNS_PER_S = 30,
    SENT_POSES_KEPT = 64, // by each bot, for receivers to compare with
    NEAREST_COUNT = 10,
    ERROR_BANDS = 5,
    HISTOGRAM_BINS = 1800 // which reach 60 million
};

// The least that a bot must have of an item, in its bag and bank together.
typedef struct {
    uint32_t item;
    int64_t had; // on joining
    int64_t gained;
} Holding;

// A zeroed one is empty. Its owner frees `holdings.items`.
typedef struct {
    ARRAY(Holding) holdings;
    bool tool_shown;
    bool has_spent; // or will, so that the holdings are no measure of what it has
} Tally;

typedef enum {
    WORKER_CHOOSING,
    WORKER_ARRIVING, // at `resource_id`
    WORKER_STARTING, // it has asked, or is swinging
    WORKER_WORKING,
    WORKER_BANKING
} WorkerState;

// A zeroed one has yet to choose.
typedef struct {
    WorkerState state;
    uint32_t resource_id;
    bool swings;
    uint32_t carried; // items gained since the last trip
    uint64_t worked;  // in `market`, a bit for each kind that it has had on this trip
    uint32_t trips;
    uint32_t setbacks; // each makes it prefer another skill
} Worker;

typedef enum {
    ERRAND_CRAFT,
    ERRAND_VISIT_SHOP,
    ERRAND_SELL,
    ERRAND_BUY,
    ERRAND_TRADE,
    ERRAND_DONE
} Errand;

// A zeroed one has all its errands before it.
typedef struct {
    Errand errand;
    uint32_t recipes; // tried on this trip
    uint32_t walks;   // towards a partner
    uint64_t trade_until_us;
} Merchant;

// A zeroed one has no plans.
typedef struct {
    uint64_t due_us;
    uint32_t door_id;  // that it is making for
    uint64_t began_us; // when it used that; or 0
    bool has_arrived;
} Traveller;

typedef struct {
    bool in_range; // at the last review
    bool near;     // and among the nearest
    uint64_t in_range_us;
    uint64_t sent_at_review;
    uint64_t expected; // poses that it sent while in range
    uint64_t received;
} Subject;

// What a bot that decodes everything learns of how well it is served.
typedef struct {
    uint64_t reviewed_us;
    uint64_t near_us; // summed over the nearest
    uint64_t near_received;
    uint32_t nearest[NEAREST_COUNT];
    uint32_t nearest_count;
    uint32_t next_shown; // the subject whose turn it is to be compared with the truth
    Subject subjects[];  // by the bots' index
} Observer;

// Microseconds or micrometres, counted in bins that are each 1% wider than the last. A zeroed one
// is empty.
typedef struct {
    uint64_t total;
    uint64_t bins[HISTOGRAM_BINS];
} Histogram;

typedef enum {
    STAGE_JOINING,
    STAGE_FORMING,
    STAGE_WARMING,
    STAGE_MEASURING,
    STAGE_SETTLING, // all stand still, until each observer's view is the true one
    STAGE_LEAVING,
    STAGE_DONE
} RunPhase;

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
    MotionPlayer motion; // which gives the true pose
} SentPose;

typedef struct {
    uint32_t index;
    BotState state;
    GatherClient *client; // NULL unless joining, playing or leaving
    Observer *observer;   // NULL if it only counts
    Random random;
    uint32_t turns;
    uint32_t player_id; // 0 until it first joins
    uint32_t world;     // by the swarm's own numbers
    uint32_t space;
    float height_m;
    uint64_t visit_due_us; // when it leaves or returns, or must have been synced

    bool has_home;
    bool in_place;
    double home[3];
    uint32_t corrections;
    Walker walker;
    uint64_t rest_until_us; // it decides nothing before this
    Action action;          // while it stands
    uint32_t clip;          // which it plays in place of standing idle
    bool beside_resource;   // where a clip's punch or sword stroke would count as a swing
    bool drawn;
    MotionPlayer motion;
    Worker worker;
    Merchant merchant;
    Traveller traveller;
    Tally tally;
    uint64_t call_due_us; // 0 before its first
    uint32_t object_id;   // that it carries, or goes for
    uint32_t grabs;       // tries at that

    GatherStats counted; // of its client, as far as they are in the totals
    uint64_t poses_sent; // while measuring
    uint32_t sequence;   // of the last
    SentPose *sent;      // the last SENT_POSES_KEPT; kept apart, so that the bots lie close
    char name[BOT_NAME_SIZE];
} Bot;

// Those up to `late_turns` cover the time of measuring. The rest cover the whole run.
typedef struct {
    uint64_t poses_sent;
    uint64_t poses_received;
    uint64_t bytes_received;
    uint64_t datagrams_lost;
    uint64_t calls_measured; // that were answered
    uint64_t object_moves_sent;
    uint64_t near_object_moves; // that the sample got
    uint64_t near_object_turns; // for which an object was near one of them
    uint64_t late_turns;        // that were left out, because the bots could not keep up
    uint64_t errors;
    uint64_t joins;
    uint64_t doors;
    uint64_t journeys_failed;
    uint64_t reconnections; // that were no journey
    uint64_t items_gained;
    uint64_t bank_trips;
    uint64_t crafts; // sessions that made all that was asked
    uint64_t sales;
    uint64_t purchases;
    uint64_t trades; // counted by each bot that took part
    uint64_t swings_landed;
    uint64_t calls_made;
    uint64_t calls_answered;
    uint64_t refusals;
    uint64_t corrections;
    double xp_gained;
} Totals;

typedef struct Talk Talk;

typedef struct {
    const LoadOptions *options;
    BotAccounts *accounts;
    const Motions *motions;
    Talk *talk; // NULL without talkers
    int epoll;
    Bot *bots;
    Map bot_by_player_id;
    Map world_numbers; // by name
    uint32_t admitted;
    Formation formation;
    float view_range_m;

    uint64_t now_us;
    uint64_t started_us;
    uint64_t turns; // taken or left out
    RunPhase stage;
    uint64_t stage_started_us;
    uint64_t last_synced_us;  // of the bots' first joins
    uint64_t window_start_us; // of measuring; both are NEVER_US until they have come
    uint64_t window_end_us;
    double cpu_s; // used in that window
    uint32_t on_lane;

    Totals totals;
    Histogram nearest_ages;
    Histogram call_times;
    Histogram travel_times;
    Histogram errors[ERROR_BANDS]; // of the bodies shown, by distance from the viewer
} Swarm;

typedef struct {
    uint32_t outside; // not yet let in
    uint32_t joining;
    uint32_t playing;
    uint32_t leaving;
    uint32_t dropped;
    uint32_t out_of_place; // of those playing
    uint32_t setting_out;  // of those, the ones still in view of the centre
} Census;

static inline bool bots_share_space(const Bot *a, const Bot *b) {
    return a->world == b->world && a->space == b->space;
}

Census swarm_census(const Swarm *swarm);

// NULL for a player who is none of ours.
const Bot *swarm_find_bot(const Swarm *swarm, uint32_t player_id);

// Counts an error, and prints the first few.
void swarm_fail(Swarm *swarm, const Bot *bot, const char *format, ...) PRINTF_LIKE(3, 4);

// A time that lies between these many seconds from now, at random.
uint64_t swarm_draw_time_us(const Swarm *swarm, Bot *bot, double min_s, double max_s);
