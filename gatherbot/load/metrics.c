#include "gatherbot/load/metrics.h"

#include "libgather/core/pose_maths.h"

#include <math.h>
#include <stdlib.h>

#define JOINT_ERROR_MAX_M 0.25f // at the coarsest level, with room to spare
#define SHOWN_PER_TURN 4        // of the nearest and of the rest, each
#define CHECKED_ONE_IN 8
#define GROWTH 1.01 // from one bin of a histogram to the next

void histogram_add(Histogram *histogram, uint64_t micros) {
    double bin = ceil(log((double)MAX_OF(micros, 1)) / log(GROWTH));
    histogram->bins[(size_t)MIN_OF(bin, HISTOGRAM_BINS - 1)]++;
    histogram->total++;
}

double histogram_quantile(const Histogram *histogram, double share) {
    uint64_t below = 0;
    for (int bin = 0; bin < HISTOGRAM_BINS && histogram->total > 0; bin++) {
        below += histogram->bins[bin];
        if ((double)below >= share * (double)histogram->total) {
            return pow(GROWTH, bin) / 1000;
        }
    }
    return 0;
}

// --- One observer ---

// A rate over a shorter time in range says little, unless the whole run is as short.
#define RATE_TIME_MIN_US (2 * US_PER_S)

typedef struct {
    uint32_t count;
    struct {
        uint32_t index;
        double distance_m;
    } bots[NEAREST_COUNT + 1]; // the nearest first; the last is room to fall off into
} NearestBots;

Observer *observer_create(uint32_t bot_count) {
    return memory_alloc(1, sizeof(Observer) + bot_count * sizeof(Subject));
}

static void offer(NearestBots *nearest, uint32_t index, double distance_m) {
    uint32_t at = nearest->count;
    for (; at > 0 && nearest->bots[at - 1].distance_m > distance_m; at--) {
        nearest->bots[at] = nearest->bots[at - 1];
    }
    nearest->bots[at].index = index;
    nearest->bots[at].distance_m = distance_m;
    nearest->count = MIN_OF(nearest->count + 1, NEAREST_COUNT);
}

void observer_review(const Swarm *swarm, Bot *bot) {
    Observer *observer = bot->observer;
    bool measured = swarm->stage == STAGE_MEASURING;
    uint64_t elapsed_us = swarm->now_us - observer->reviewed_us;
    observer->reviewed_us = swarm->now_us;
    NearestBots nearest = {0};
    for (uint32_t i = 0; i < swarm->options->bot_count; i++) {
        const Bot *other = &swarm->bots[i];
        Subject *subject = &observer->subjects[i];
        if (measured && subject->in_range) {
            subject->in_range_us += elapsed_us;
            subject->expected += other->poses_sent - subject->sent_at_review;
            observer->near_us += subject->near ? elapsed_us : 0;
        }
        subject->sent_at_review = other->poses_sent;
        double distance_m = walker_distance_m(bot->walker.position, other->walker.position);
        subject->near = false;
        subject->in_range = other != bot && bot->state == BOT_PLAYING &&
                            other->state == BOT_PLAYING && bots_share_space(other, bot) &&
                            distance_m <= swarm->view_range_m;
        if (subject->in_range) {
            offer(&nearest, i, distance_m);
        }
    }
    observer->nearest_count = nearest.count;
    for (uint32_t i = 0; i < nearest.count; i++) {
        observer->nearest[i] = nearest.bots[i].index;
        observer->subjects[nearest.bots[i].index].near = true;
    }
}

static float joint_error_m(const Bot *sender, const SentPose *sent, const GatherBodyPose *body) {
    GatherBodyPose truth;
    motion_pose(&sent->motion, sender->height_m, &truth);
    return motion_worst_joint_m(&truth, body, sender->height_m);
}

void observer_take_body(Swarm *swarm, Bot *bot, const GatherEvent *event) {
    const Bot *sender = swarm_find_bot(swarm, event->player_id);
    if (!sender) {
        return;
    }
    const SentPose *sent = &sender->sent[event->sequence % SENT_POSES_KEPT];
    bool is_kept = sent->sequence == event->sequence;
    // Comparing every joint is too costly for every pose, and a fault would spoil a run of them.
    if (is_kept && event->sequence % CHECKED_ONE_IN == 1) {
        float error_m = joint_error_m(sender, sent, event->body);
        if (!(error_m <= JOINT_ERROR_MAX_M)) {
            swarm_fail(swarm, bot, "pose %u of %s arrived %.2f m off", event->sequence,
                       sender->name, error_m);
        }
    }
    // One that is no longer kept is at least as old as the pose that took its place.
    uint64_t sent_us =
        is_kept ? sent->sent_us : swarm->now_us - SENT_POSES_KEPT * US_PER_S / TURNS_PER_S;
    if (sent_us < swarm->window_start_us || sent_us >= swarm->window_end_us) {
        return;
    }
    swarm->totals.poses_received++;
    Subject *subject = &bot->observer->subjects[sender->index];
    subject->received += subject->in_range;
    if (subject->near) {
        bot->observer->near_received++;
        histogram_add(&swarm->nearest_ages, swarm->now_us - sent_us);
    }
}

double error_band_end_m(unsigned band) {
    return band + 1 < ERROR_BANDS ? 2 << band : INFINITY;
}

// The sender moves evenly from each pose to the next. Returns false if that moment is not known.
static bool find_truth(const Bot *sender, uint64_t time_us, GatherBodyPose *truth) {
    for (uint32_t age = 0; age + 1 < SENT_POSES_KEPT; age++) {
        const SentPose *to = &sender->sent[(sender->sequence - age) % SENT_POSES_KEPT];
        const SentPose *from = &sender->sent[(sender->sequence - age - 1) % SENT_POSES_KEPT];
        if (from->sent_us == 0 || time_us > to->sent_us) {
            return false;
        }
        if (time_us >= from->sent_us) {
            GatherBodyPose earlier;
            motion_pose(&from->motion, sender->height_m, &earlier);
            motion_pose(&to->motion, sender->height_m, truth);
            pose_maths_blend_bodies(&earlier, truth,
                                    (float)(time_us - from->sent_us) /
                                        (float)(to->sent_us - from->sent_us));
            return true;
        }
    }
    return false;
}

static void show_body(Swarm *swarm, const Bot *bot, const Bot *sender, uint64_t polled_us) {
    GatherPresence presence = {.size = sizeof presence};
    GatherBodyPose shown = {.size = sizeof shown};
    GatherBodyPose truth;
    if (!gather_present(bot->client, sender->player_id, &presence, &shown, NULL) ||
        presence.driver != GATHER_DRIVER_BODY || swarm->stage != STAGE_MEASURING ||
        !find_truth(sender, polled_us - (uint64_t)(int64_t)(presence.delay_ms * US_PER_MS),
                    &truth)) {
        return;
    }
    double distance_m = walker_distance_m(bot->walker.position, sender->walker.position);
    unsigned band = 0;
    while (distance_m >= error_band_end_m(band)) {
        band++;
    }
    float error_m = motion_worst_joint_m(&truth, &shown, sender->height_m);
    histogram_add(&swarm->errors[band], (uint64_t)(error_m * 1e6f));
}

// Subjects take turns. In a crowd few of them are near, so the near have turns of their own.
void observer_show_bodies(Swarm *swarm, Bot *bot, uint64_t polled_us) {
    Observer *observer = bot->observer;
    uint32_t count = swarm->options->bot_count;
    for (uint32_t i = 0; i < MIN_OF(SHOWN_PER_TURN, observer->nearest_count); i++) {
        uint32_t index =
            observer->nearest[(bot->turns * SHOWN_PER_TURN + i) % observer->nearest_count];
        show_body(swarm, bot, &swarm->bots[index], polled_us);
    }
    for (uint32_t tried = 0, shown = 0; tried < count && shown < SHOWN_PER_TURN; tried++) {
        observer->next_shown = (observer->next_shown + 1) % count;
        const Subject *subject = &observer->subjects[observer->next_shown];
        if (subject->in_range && !subject->near) {
            show_body(swarm, bot, &swarm->bots[observer->next_shown], polled_us);
            shown++;
        }
    }
}

static double hertz(uint64_t count, uint64_t duration_us) {
    return (double)count * US_PER_S / (double)duration_us;
}

ObserverMetrics observer_metrics(const Swarm *swarm, const Observer *observer, uint64_t window_us) {
    uint64_t unreviewed_us =
        swarm->stage == STAGE_MEASURING ? swarm->now_us - observer->reviewed_us : 0;
    uint64_t near_us = observer->near_us;
    ObserverMetrics metrics = {.farthest_hz = -1};
    for (uint32_t i = 0; i < swarm->options->bot_count; i++) {
        const Subject *subject = &observer->subjects[i];
        metrics.expected += subject->expected;
        metrics.received += subject->received;
        near_us += subject->near ? unreviewed_us : 0;
        uint64_t in_range_us = subject->in_range_us + (subject->in_range ? unreviewed_us : 0);
        if (in_range_us > MIN_OF(RATE_TIME_MIN_US, window_us / 2)) {
            double rate_hz = hertz(subject->received, in_range_us);
            if (metrics.farthest_hz < 0 || rate_hz < metrics.farthest_hz) {
                metrics.farthest_hz = rate_hz;
            }
        }
    }
    metrics.nearest_hz = near_us > 0 ? hertz(observer->near_received, near_us) : -1;
    return metrics;
}

// --- All of them ---

typedef ARRAY(double) Rates;

static int compare_rates(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

// It frees them.
static double take_median(Rates *rates) {
    double median = 0;
    if (rates->count > 0) {
        qsort(rates->items, rates->count, sizeof *rates->items, compare_rates);
        median = (rates->items[(rates->count - 1) / 2] + rates->items[rates->count / 2]) / 2;
    }
    free(rates->items);
    return median;
}

static void add_rate(Rates *rates, double rate_hz) {
    if (rate_hz >= 0) {
        ARRAY_PUSH(rates, rate_hz);
    }
}

Metrics metrics_of(const Swarm *swarm) {
    uint64_t end_us = MIN_OF(swarm->window_end_us, swarm->now_us);
    uint64_t window_us = end_us - MIN_OF(swarm->window_start_us, end_us);
    uint64_t join_us = MAX_OF(swarm->last_synced_us, swarm->started_us) - swarm->started_us;
    Metrics metrics = {.seconds = (double)window_us / US_PER_S,
                       .join_seconds = (double)join_us / US_PER_S,
                       .age_p50_ms = histogram_quantile(&swarm->nearest_ages, 0.5),
                       .age_p99_ms = histogram_quantile(&swarm->nearest_ages, 0.99)};
    Rates nearest = {0};
    Rates farthest = {0};
    for (uint32_t i = 0; i < swarm->options->bot_count; i++) {
        const Bot *bot = &swarm->bots[i];
        metrics.connected += bot->player_id != 0 && bot->state != BOT_DROPPED;
        if (bot->observer) {
            ObserverMetrics seen = observer_metrics(swarm, bot->observer, window_us);
            add_rate(&nearest, seen.nearest_hz);
            add_rate(&farthest, seen.farthest_hz);
            metrics.sample_expected += seen.expected;
            metrics.sample_received += seen.received;
        }
    }
    metrics.nearest_hz = take_median(&nearest);
    metrics.farthest_hz = take_median(&farthest);
    if (metrics.connected > 0 && window_us > 0) {
        metrics.bytes_per_client_per_s =
            (double)swarm->totals.bytes_received / metrics.connected / metrics.seconds;
    }
    return metrics;
}
