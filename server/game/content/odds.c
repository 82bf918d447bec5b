#include "server/game/content/odds.h"

#include <assert.h>
#include <math.h>

#define SPOT_SPACING_M 1.6
#define SPOT_TRIES_MAX 32

uint32_t odds_xp_tenths_at(const Content *content, uint32_t level) {
    assert(level >= 1 && level <= content->levels.count);
    return content->levels.xp_tenths[level - 1];
}

uint32_t odds_level_at(const Content *content, uint32_t xp_tenths) {
    uint32_t level = 1;
    while (level < content->levels.count && content->levels.xp_tenths[level] <= xp_tenths) {
        level++;
    }
    return level;
}

uint32_t odds_success(ContentRate rate, const ContentTool *tool, uint32_t level,
                      uint32_t level_max) {
    uint32_t percent = tool ? tool->power_percent : 100;
    uint32_t low = rate.low * percent / 100;
    uint32_t high = rate.high * percent / 100;
    uint32_t steps = level_max - 1;
    uint32_t between = (low * (level_max - level) + high * (level - 1) + steps / 2) / steps;
    return MIN_OF(1 + between, ODDS_OUT_OF);
}

// The chance that a success draws each main yield. Those that the level allows share the chances
// of those that it does not.
static void draw_shares(const ContentKind *kind, uint32_t level, double *shares) {
    double total = 0;
    double allowed = 0;
    for (uint32_t i = 0; i < kind->main_count; i++) {
        shares[i] = kind->yields[i].level <= level ? kind->yields[i].chance : 0;
        allowed += shares[i];
        total += kind->yields[i].chance;
    }
    for (uint32_t i = 0; i < kind->main_count && allowed > 0; i++) {
        shares[i] *= fmin(total, 1) / allowed;
    }
}

static bool succeeds(const ContentKind *kind, ContentRate rate, const ContentTool *tool,
                     uint32_t level, Random *random) {
    return random_below(random, ODDS_OUT_OF) < odds_success(rate, tool, level, kind->level_max);
}

static const ContentYield *roll_in_turn(const ContentKind *kind, const ContentTool *tool,
                                        uint32_t level, Random *random) {
    for (uint32_t i = 0; i < kind->main_count; i++) {
        const ContentYield *yield = &kind->yields[i];
        if (yield->level <= level && succeeds(kind, yield->rate, tool, level, random)) {
            return yield;
        }
    }
    return NULL;
}

static const ContentYield *roll_and_draw(const ContentKind *kind, const ContentTool *tool,
                                         uint32_t level, Random *random) {
    if (!succeeds(kind, kind->yields[0].rate, tool, level, random)) {
        return NULL;
    }
    double shares[CONTENT_YIELDS_MAX];
    draw_shares(kind, level, shares);
    double drawn = random_unit(random);
    for (uint32_t i = 0; i < kind->main_count; i++) {
        drawn -= shares[i];
        if (drawn < 0) {
            return &kind->yields[i];
        }
    }
    return NULL;
}

Haul odds_roll(const ContentKind *kind, const ContentTool *tool, uint32_t level, Random *random) {
    Haul haul = {0};
    const ContentYield *won = kind->tried_in_turn ? roll_in_turn(kind, tool, level, random)
                                                  : roll_and_draw(kind, tool, level, random);
    if (!won) {
        return haul;
    }
    haul.yields[haul.count++] = won;
    for (uint32_t i = kind->main_count; i < kind->yield_count; i++) {
        const ContentYield *extra = &kind->yields[i];
        if (extra->level <= level && random_unit(random) < extra->chance) {
            haul.yields[haul.count++] = extra;
        }
    }
    return haul;
}

void odds_chances(const ContentKind *kind, const ContentTool *tool, uint32_t level,
                  double chances[CONTENT_YIELDS_MAX]) {
    double shares[CONTENT_YIELDS_MAX];
    draw_shares(kind, level, shares);
    double any = 0;
    for (uint32_t i = 0; i < kind->main_count; i++) {
        const ContentYield *rolled = &kind->yields[kind->tried_in_turn ? i : 0];
        double success =
            (double)odds_success(rolled->rate, tool, level, kind->level_max) / ODDS_OUT_OF;
        double share = kind->tried_in_turn ? 1 - any : shares[i];
        chances[i] = kind->yields[i].level <= level ? success * share : 0;
        any += chances[i];
    }
    for (uint32_t i = kind->main_count; i < kind->yield_count; i++) {
        chances[i] = kind->yields[i].level <= level ? any * kind->yields[i].chance : 0;
    }
}

static bool tool_sets_cadence(const ContentKind *kind, const ContentTool *tool) {
    return kind->tool_sets_cadence && tool && tool->roll_ticks > 0;
}

uint32_t odds_roll_ticks(const ContentKind *kind, const ContentTool *tool, Random *random) {
    if (!tool_sets_cadence(kind, tool)) {
        return kind->cycle_ticks;
    }
    return random_unit(random) < tool->bonus_chance ? tool->bonus_roll_ticks : tool->roll_ticks;
}

double odds_mean_roll_ticks(const ContentKind *kind, const ContentTool *tool) {
    if (!tool_sets_cadence(kind, tool)) {
        return kind->cycle_ticks;
    }
    return tool->bonus_chance * tool->bonus_roll_ticks +
           (1 - tool->bonus_chance) * tool->roll_ticks;
}

bool odds_depletes(const ContentKind *kind, Random *random) {
    return random_unit(random) < kind->deplete_chance;
}

uint32_t odds_spot_ticks(const Content *content, Random *random) {
    uint32_t choices = content->spot_move_ticks_max - content->spot_move_ticks_min + 1;
    return content->spot_move_ticks_min + random_below(random, choices);
}

Position odds_position_in(ContentBox box, Random *random) {
    Position position;
    for (size_t axis = 0; axis < COUNT_OF(position.mm); axis++) {
        uint32_t choices = (uint32_t)(box.max.mm[axis] - box.min.mm[axis]) + 1;
        position.mm[axis] = box.min.mm[axis] + (int32_t)random_below(random, choices);
    }
    return position;
}

Position odds_spot_position(ContentBox waters, Random *random, Clearance *clearance,
                            const void *context) {
    Position best = {0};
    double best_m = -1;
    for (int i = 0; i < SPOT_TRIES_MAX && best_m < SPOT_SPACING_M; i++) {
        Position tried = odds_position_in(waters, random);
        double clear_m = clearance(context, tried, SPOT_SPACING_M);
        if (clear_m > best_m) {
            best = tried;
            best_m = clear_m;
        }
    }
    return best;
}

double odds_making(const ContentRecipe *recipe, uint32_t sure_level, uint32_t level) {
    if (sure_level > 0 && level >= sure_level) {
        return 1;
    }
    if (sure_level == 0 || level <= recipe->level) {
        return recipe->success_rate;
    }
    double progress = (double)(level - recipe->level) / (sure_level - recipe->level);
    return recipe->success_rate + (1 - recipe->success_rate) * progress;
}

uint32_t odds_output_times(const ContentRecipe *recipe, uint32_t level) {
    uint32_t times = 1;
    for (uint32_t i = 0; i < recipe->bonus_count; i++) {
        times += level >= recipe->bonus_levels[i];
    }
    return times;
}
