#include "gatherbot/load/swarm.h"

#include "base/text.h"
#include "gatherbot/process.h"

#define ERRORS_SHOWN_MAX 10

Census swarm_census(const Swarm *swarm) {
    Census census = {0};
    for (uint32_t i = 0; i < swarm->options->bot_count; i++) {
        const Bot *bot = &swarm->bots[i];
        census.outside += bot->state == BOT_OUTSIDE;
        census.joining += bot->state == BOT_JOINING;
        census.playing += bot->state == BOT_PLAYING;
        census.leaving += bot->state == BOT_LEAVING;
        census.dropped += bot->state == BOT_DROPPED;
        if (bot->state == BOT_PLAYING && !bot->in_place) {
            census.out_of_place++;
            census.setting_out += walker_distance_m(bot->walker.position, swarm->formation.centre) <
                                  swarm->view_range_m;
        }
    }
    return census;
}

const Bot *swarm_find_bot(const Swarm *swarm, uint32_t player_id) {
    size_t index;
    bool found = map_get(&swarm->bot_by_player_id, &player_id, sizeof player_id, &index);
    return found ? &swarm->bots[index] : NULL;
}

void swarm_fail(Swarm *swarm, const Bot *bot, const char *format, ...) {
    if (++swarm->totals.errors > ERRORS_SHOWN_MAX) {
        return;
    }
    Error error;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    process_complain("%s: %s%s", bot->name, error.message,
                     swarm->totals.errors == ERRORS_SHOWN_MAX ? " (the rest are only counted)"
                                                              : "");
}

uint64_t swarm_draw_time_us(const Swarm *swarm, Bot *bot, double min_s, double max_s) {
    return swarm->now_us +
           (uint64_t)((min_s + (max_s - min_s) * random_unit(&bot->random)) * US_PER_S);
}
