#include "gatherbot/load/observer.h"

#include "gatherbot/load/bot.h"
#include "gatherbot/load/state.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/vec3.h>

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
    for (uint32_t i = 0; i < swarm->plan->bot_count; i++) {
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
                            other->state == BOT_PLAYING && other->space == bot->space &&
                            distance_m <= swarm->view_range_m;
        if (subject->in_range) {
            offer(&nearest, i, distance_m);
        }
    }
    for (uint32_t i = 0; i < nearest.count; i++) {
        observer->subjects[nearest.bots[i].index].near = true;
    }
}

static float joint_error_m(const SentPose *sent, const GatherBodyPose *body) {
    float error_m = glm_vec3_distance((float *)sent->head, (float *)body->head);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        error_m = glm_max(
            error_m, glm_vec3_distance((float *)sent->hands[hand], (float *)body->hands[hand]));
    }
    return error_m;
}

void observer_take_body(Swarm *swarm, Bot *bot, const GatherEvent *event) {
    const Bot *sender = bot_find(swarm, event->player_id);
    if (!sender) {
        return;
    }
    const SentPose *sent = &sender->sent[event->sequence % SENT_POSES_KEPT];
    bool is_kept = sent->sequence == event->sequence;
    if (is_kept && !(joint_error_m(sent, event->body) <= JOINT_ERROR_MAX_M)) {
        checks_fail(swarm, bot, "pose %u of %s arrived %.2f m off", event->sequence, sender->name,
                    joint_error_m(sent, event->body));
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

static double hertz(uint64_t count, uint64_t duration_us) {
    return (double)count * US_PER_S / (double)duration_us;
}

ObserverFigures observer_figures(const Swarm *swarm, const Observer *observer, uint64_t window_us) {
    uint64_t unreviewed_us =
        swarm->stage == STAGE_MEASURING ? swarm->now_us - observer->reviewed_us : 0;
    uint64_t near_us = observer->near_us;
    ObserverFigures figures = {.farthest_hz = -1};
    for (uint32_t i = 0; i < swarm->plan->bot_count; i++) {
        const Subject *subject = &observer->subjects[i];
        figures.expected += subject->expected;
        figures.received += subject->received;
        near_us += subject->near ? unreviewed_us : 0;
        uint64_t in_range_us = subject->in_range_us + (subject->in_range ? unreviewed_us : 0);
        if (in_range_us > MIN_OF(RATE_TIME_MIN_US, window_us / 2)) {
            double rate_hz = hertz(subject->received, in_range_us);
            if (figures.farthest_hz < 0 || rate_hz < figures.farthest_hz) {
                figures.farthest_hz = rate_hz;
            }
        }
    }
    figures.nearest_hz = near_us > 0 ? hertz(observer->near_received, near_us) : -1;
    return figures;
}
