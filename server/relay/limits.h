// The relay's rates, sizes and thresholds.
#pragma once

#include "base/rate.h"

// --- A sender ---

// The sustained limit on poses. Those that were captured a whole interval apart can only have been
// bunched on the way, and may come in a longer burst.
#define POSE_INTERVAL_MIN_MS 20
#define POSE_RATE ((RateLimit){POSE_INTERVAL_MIN_MS * US_PER_MS, .burst = 10})
#define BUNCHED_POSE_RATE ((RateLimit){POSE_INTERVAL_MIN_MS * US_PER_MS, .burst = 50})

// On changes to loss and Drawn. The last value is sent when the limit allows.
#define STATE_RATE ((RateLimit){100 * US_PER_MS, .burst = 8})

// For this long after a body, a hand pose changes state and nothing else.
#define BODY_STREAMS_US (200 * US_PER_MS)

// An entry that stops changing is sent again, after waits that double, in case it was lost.
#define REPEAT_FIRST_WAIT_US (150 * US_PER_MS)
#define REPEAT_COUNT 5

// Only the low bits of an entry's time travel, so none may be old.
#define ENTRY_AGE_MAX_MS 1000

// A coarse entry serves for this long, or a third of a receiver's lap, though newer poses have
// come.
#define COARSE_AGE_MAX_MS 150

// --- Sight ---

// Someone in view stays so until this much past the range, whichever is more.
#define HYSTERESIS_SHARE 0.1f
#define HYSTERESIS_MIN_M 2.0f

// How often a moving player looks around, and a receiver ranks its senders. Either costs more in a
// crowd, so each player in range adds to the wait.
#define SURVEY_WAIT_US (100 * US_PER_MS)
#define SURVEY_WAIT_PER_PLAYER_US 1000
#define PLAN_WAIT_US (100 * US_PER_MS)
#define PLAN_WAIT_PER_PLAYER_US 1000

// Meanwhile, those that it ranked change places this often.
#define REORDER_WAIT_US (140 * US_PER_MS)

// Before announcing again to a viewer whose queue was full.
#define NEWS_RETRY_US (5 * US_PER_MS)

// Before sending again the entries that may have overtaken their announcements or been lost.
#define RESEND_WAIT_US (100 * US_PER_MS)
#define RESEND_LONG_WAIT_US (2 * US_PER_S)

// --- A receiver ---

// The longest that a pose waits for its batch. It is shorter than a sender's interval, so that
// jitter does not put two poses in one frame.
#define FRAME_US (30 * US_PER_MS)

// The least time between the batches of a receiver who is always owed more.
#define BEHIND_WAIT_MIN_US (3 * US_PER_MS)

enum {
    BATCH_DATAGRAMS_MAX = 48, // what one offloaded send carries with room to spare
    BATCH_SIZE_MIN = 600,     // a small budget is saved up to this
    IP_AND_UDP_SIZE = 28,     // budgets count these bytes of each datagram too

    RANKED_MAX = 48, // the senders that a receiver tells apart by distance
    NEAR_MIN = 12,   // how many of them get the full rate, budget allowing
    NEAR_MAX = 24,

    BUDGET_MIN_KBIT_PER_S = 32,
    RELIABLE_BACKLOG_LARGE = 4096 // above this, poses take half their budget
};

#define NEAR_HZ 30.3f
#define NEAR_SHARE_MAX 0.8f // of a budget, so that nobody starves

// The far get at least this rate before the near grow past NEAR_MIN, and between these shares of
// what the near leave.
#define FAR_HZ 2.4f
#define FAR_SHARE_MIN 0.6f
#define FAR_SHARE_MAX 0.92f

#define BUDGET_LOSS_MAX 0.06f // less than this is taken for a noisy link, not a full one
#define BUDGET_QUEUE_MAX_S 0.1f

// --- The whole server ---

#define LOAD_WINDOW_US (100 * US_PER_MS)

// While fewer entries than this are due in a window, each leaves at once. Above it, each player
// adds to the wait between a receiver's batches, up to a frame.
#define UNBATCHED_PER_WINDOW_MAX 2000
#define BATCH_WAIT_PER_PLAYER_US 100

// The server is overloaded when no batch in a window was less late than this. Budgets then shrink,
// but not below what the nearest bodies need.
#define LATE_US (3 * US_PER_MS)
#define OVERLOAD_BUDGET_MIN_KBIT_PER_S 500

// The most that one call of relay_update does of each kind of work.
enum {
    SLICE_BATCHES = 48,
    SLICE_SURVEYS = 32,
    SLICE_UPKEEPS = 128,
    SLICE_NEWS = 2048 // players announced, and viewers attended to
};
