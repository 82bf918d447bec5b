#include "gatherbot/load/bot.h"

#include "base/prefetch.h"
#include "gatherbot/load/behaviour.h"
#include "gatherbot/load/calls.h"
#include "gatherbot/load/checks.h"
#include "gatherbot/load/metrics.h"
#include "gatherbot/load/scenarios.h"
#include "gatherbot/load/talk.h"
#include "gatherbot/process.h"
#include "gatherbot/websocket_link.h"
#include "platform/clock.h"

#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>

#define VISIT_MIN_S 3.0
#define VISIT_MAX_S 10.0
#define ABSENCE_MIN_S 0.1
#define ABSENCE_MAX_S 1.0

#define SYNC_TIMEOUT_US (120 * US_PER_S)
#define CLIENT_PREFETCH_SIZE 3072 // a hint, which does no harm if a client is smaller

void bot_init(Swarm *swarm, Bot *bot, uint32_t index) {
    const LoadOptions *options = swarm->options;
    bot->index = index;
    bot->random.state = index;
    bot->sent = memory_alloc(SENT_POSES_KEPT, sizeof *bot->sent);
    bot->turns = bot->clip = index;
    bot->height_m = 1.5f + 0.05f * (float)random_below(&bot->random, 7);
    // The sample is spread evenly, and so over the whole formation.
    uint64_t sampled_before = (uint64_t)index * options->sample_count;
    if (sampled_before % options->bot_count < options->sample_count) {
        bot->observer = observer_create(options->bot_count);
    }
}

void bot_free(Bot *bot) {
    gather_destroy(bot->client);
    free(bot->observer);
    free(bot->sent);
    free(bot->tally.holdings.items);
}

// Waking for each batch would cost more than the batch. So only those who time their poses wait on
// the lane, and the others empty it in their turns.
static void watch_sockets(const Swarm *swarm, Bot *bot) {
    intptr_t sockets[GATHER_SOCKETS_MAX];
    uint32_t count = gather_sockets(bot->client, sockets);
    for (uint32_t i = 0; i < (bot->observer ? count : MIN_OF(count, 1U)); i++) {
        struct epoll_event interest = {.events = EPOLLIN, .data.ptr = bot};
        epoll_ctl(swarm->epoll, EPOLL_CTL_ADD, (int)sockets[i], &interest);
    }
}

static GatherPoseMode choose_pose_mode(const LoadOptions *options, const Bot *bot) {
    if (bot->observer) {
        return GATHER_POSES_ANNOUNCE;
    }
    return options->bot_count > SMALL_SWARM_MAX ? GATHER_POSES_ESTIMATE : GATHER_POSES_COUNT;
}

static void start_joining(Swarm *swarm, Bot *bot) {
    bot->state = BOT_JOINING;
    bot->visit_due_us = swarm->now_us + SYNC_TIMEOUT_US;
    bot->sequence = 0;
    memset(bot->sent, 0, SENT_POSES_KEPT * sizeof *bot->sent);
}

void bot_join(Swarm *swarm, Bot *bot) {
    uint8_t secret_key[GATHER_KEY_SIZE];
    accounts_get(swarm->accounts, bot->index, bot->name, secret_key);
    GatherClientDef def = swarm->options->def;
    def.name = bot->name;
    def.secret_key = secret_key;
    def.pins = swarm->accounts->keys.pin;
    def.pin_count = swarm->accounts->keys.has_pin;
    def.height_m = bot->height_m;
    def.pose_mode = choose_pose_mode(swarm->options, bot);
    GatherResult result = websocket_or_udp_create(&def, &bot->client);
    if (result != GATHER_OK) {
        bot->state = BOT_DROPPED;
        swarm_fail(swarm, bot, "cannot start: %s", gather_result_text(result));
        return;
    }
    start_joining(swarm, bot);
    bot->counted = (GatherStats){0};
    bot->drawn = false;
    gather_set_budget(bot->client, swarm->options->budget_kbit_per_s);
    if (swarm->talk) {
        gather_listen(bot->client, GATHER_VOICES_MAX);
    }
    bot_poll(swarm, bot);
}

void bot_leave(Swarm *swarm, Bot *bot) {
    if (bot->client) {
        gather_leave(bot->client);
        bot->state = BOT_LEAVING;
    }
    if (bot->observer) {
        observer_review(swarm, bot);
    }
}

void bot_count_traffic(Swarm *swarm, Bot *bot) {
    if (!bot->client) {
        return;
    }
    GatherStats stats = {.size = sizeof stats};
    gather_stats(bot->client, &stats);
    if (swarm->stage == STAGE_MEASURING) {
        Totals *totals = &swarm->totals;
        totals->bytes_received += stats.bytes_received - bot->counted.bytes_received;
        // A datagram that was only late is taken off again, which the sum survives by wrapping.
        totals->datagrams_lost += stats.datagrams_lost - bot->counted.datagrams_lost;
        totals->poses_received +=
            bot->observer ? 0 : stats.poses_received - bot->counted.poses_received;
    }
    bot->counted = stats;
}

static void close_client(Swarm *swarm, Bot *bot, BotState next) {
    bot_count_traffic(swarm, bot);
    gather_destroy(bot->client);
    bot->client = NULL;
    bot->state = next;
    bot->visit_due_us = swarm_draw_time_us(swarm, bot, ABSENCE_MIN_S, ABSENCE_MAX_S);
}

static void take_join(Swarm *swarm, Bot *bot, uint32_t player_id) {
    if (bot->player_id != 0 && bot->player_id != player_id) {
        swarm_fail(swarm, bot, "it came back as player %u, not %u", player_id, bot->player_id);
    }
    bot->player_id = player_id;
    map_put(&swarm->bot_by_player_id, &player_id, sizeof player_id, bot->index);
    swarm->totals.joins++;
    // The default secret pins nothing, since a test server is often made anew on the same port.
    Error error;
    if (swarm->options->key_path && !key_file_pin(&swarm->accounts->keys, bot->client, &error)) {
        process_complain("the server's key was not pinned: %s", error.message);
    }
}

static void take_sync(Swarm *swarm, Bot *bot) {
    bot->state = BOT_PLAYING;
    bot->visit_due_us = swarm_draw_time_us(swarm, bot, VISIT_MIN_S, VISIT_MAX_S);
    if (swarm->stage == STAGE_JOINING) {
        swarm->last_synced_us = swarm->now_us;
    }
    if (swarm->options->bot_count <= SMALL_SWARM_MAX) {
        scenario_dress(bot);
    }
}

static void take_event(Swarm *swarm, Bot *bot, const GatherEvent *event) {
    checks_take_event(swarm, bot, event);
    behaviour_take_event(swarm, bot, event);
    calls_take_event(swarm, bot, event);
    switch (event->type) {
    case GATHER_EVENT_JOINED:
        take_join(swarm, bot, event->player_id);
        break;
    case GATHER_EVENT_SYNCED:
        take_sync(swarm, bot);
        break;
    case GATHER_EVENT_SETTINGS:
        swarm->view_range_m = event->session->view_range_m;
        break;
    case GATHER_EVENT_BODY_POSE:
        observer_take_body(swarm, bot, event);
        break;
    case GATHER_EVENT_REFUSED:
        swarm->totals.refusals++;
        break;
    case GATHER_EVENT_ITEM_GAINED:
        swarm->totals.items_gained += event->quantity;
        break;
    case GATHER_EVENT_XP_GAINED:
        swarm->totals.xp_gained += event->xp;
        break;
    case GATHER_EVENT_SWING_LANDED:
        swarm->totals.swings_landed++;
        break;
    default:
        break;
    }
}

// The client will connect again, here or in another world. What its last events refer to is gone.
static void await_return(Swarm *swarm, Bot *bot) {
    for (uint32_t i = 0; i < gather_event_count(bot->client); i++) {
        const GatherEvent *event = gather_event(bot->client, i);
        swarm->totals.items_gained += event->type == GATHER_EVENT_ITEM_GAINED ? event->quantity : 0;
        swarm->totals.reconnections += event->type == GATHER_EVENT_DISCONNECTED &&
                                       bot->state == BOT_PLAYING &&
                                       strcmp(event->reason, "transfer") != 0;
    }
    if (bot->state == BOT_PLAYING) {
        start_joining(swarm, bot);
    }
}

void bot_poll(Swarm *swarm, Bot *bot) {
    if (!bot->client) {
        return;
    }
    gather_poll(bot->client);
    if (gather_session(bot->client)->state == GATHER_STATE_WAITING) {
        await_return(swarm, bot);
        gather_poll(bot->client); // a traveller goes on at once
    }
    swarm->now_us = clock_monotonic_us();
    uint32_t count = gather_event_count(bot->client);
    GatherState state = gather_session(bot->client)->state;
    if (state == GATHER_STATE_CONNECTING) {
        watch_sockets(swarm, bot); // a WebSocket has a new one each time
    } else if (state != GATHER_STATE_CLOSED) {
        for (uint32_t i = 0; i < count; i++) {
            take_event(swarm, bot, gather_event(bot->client, i));
        }
        if (swarm->talk && bot->observer) {
            talk_take_frames(swarm, bot);
        }
    } else if (bot->state == BOT_LEAVING) {
        close_client(swarm, bot, BOT_AWAY);
    } else {
        const GatherEvent *ending = gather_event(bot->client, count - 1);
        bool is_taken = strcmp(ending->reason, "nameTaken") == 0;
        swarm_fail(swarm, bot, "%s (%s): %s", bot->state == BOT_JOINING ? "not let in" : "dropped",
                   ending->reason,
                   is_taken
                       ? "the name has another key; pass the --key that made it, or a new --prefix"
                       : ending->text);
        close_client(swarm, bot, BOT_DROPPED);
    }
}

static void join_or_leave(Swarm *swarm, Bot *bot) {
    // The first bot stays, to see the others come and go.
    bool churns = swarm->options->scenario == SCENARIO_CHURN && bot->index > 0 &&
                  (swarm->stage == STAGE_WARMING || swarm->stage == STAGE_MEASURING);
    if (bot->state == BOT_JOINING) {
        swarm_fail(swarm, bot, "the world had not arrived after %d s",
                   (int)(SYNC_TIMEOUT_US / US_PER_S));
        close_client(swarm, bot, BOT_DROPPED);
    } else if (churns && bot->state == BOT_PLAYING) {
        bot_leave(swarm, bot);
    } else if (churns && bot->state == BOT_AWAY) {
        bot_join(swarm, bot);
    }
}

void bot_prepare_turn(const Bot *bot) {
    if (bot->client && bot->motion.shown) {
        prefetch_bytes(bot->client, CLIENT_PREFETCH_SIZE);
        prefetch_bytes(bot->motion.shown + 1, sizeof(GatherBodyPose));
    }
}

void bot_take_turn(Swarm *swarm, Bot *bot) {
    bot->turns++;
    bool is_lazy = swarm->options->bot_count > SMALL_SWARM_MAX;
    uint64_t polled_us = bot->observer ? clock_monotonic_us() : 0;
    if (!is_lazy || bot->observer || bot->turns % TURNS_PER_LAZY_POLL == 0) {
        bot_poll(swarm, bot);
    }
    if (swarm->now_us >= bot->visit_due_us) {
        join_or_leave(swarm, bot);
    }
    if (bot->state == BOT_PLAYING && swarm->stage < STAGE_SETTLING) {
        behaviour_take_turn(swarm, bot);
        if (swarm->talk) {
            talk_take_turn(swarm, bot);
        }
        calls_take_turn(swarm, bot);
    }
    if (bot->observer && swarm->stage == STAGE_MEASURING &&
        swarm->now_us >= bot->observer->reviewed_us + REVIEW_US) {
        observer_review(swarm, bot);
    }
    if (bot->observer && bot->state == BOT_PLAYING && swarm->stage >= STAGE_WARMING &&
        swarm->stage <= STAGE_MEASURING) {
        observer_show_bodies(swarm, bot, polled_us);
    }
}
