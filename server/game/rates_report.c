#include "server/game/rates_report.h"

#include "base/json_print.h"
#include "server/game/content/odds.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <stdlib.h>

#define MS_PER_HOUR 3600000.0

enum {
    TEXT_LEVEL_STEP = 10
};

// An hour at one kind, with one tool, at one level.
typedef struct {
    const ContentItem *tool; // or NULL
    uint32_t level;
    double success; // the chance that a roll gives anything
    double items[CONTENT_YIELDS_MAX];
    double xp;
    double xp_waiting; // for one who stays at a single resource, and waits for it to respawn
} Hour;

typedef ARRAY(Hour) Hours;

// The share of the time that a resource stands, while one player gathers it without a pause.
static double standing_share(const ContentKind *kind, double successes_per_tick) {
    if (successes_per_tick == 0 || (kind->deplete_ticks == 0 && kind->deplete_chance == 0)) {
        return 1;
    }
    double standing_ticks = kind->deplete_ticks > 0
                                ? kind->deplete_ticks + 1 / successes_per_tick
                                : 1 / (successes_per_tick * kind->deplete_chance);
    return standing_ticks / (standing_ticks + kind->respawn_ticks);
}

static Hour predict(const ContentKind *kind, const ContentItem *item, uint32_t level,
                    uint32_t tick_ms) {
    const ContentTool *tool = item ? &item->tool : NULL;
    double roll_ticks = odds_mean_roll_ticks(kind, tool);
    double rolls = MS_PER_HOUR / tick_ms / roll_ticks;
    double chances[CONTENT_YIELDS_MAX];
    odds_chances(kind, tool, level, chances);
    Hour hour = {.tool = item, .level = level};
    for (uint32_t i = 0; i < kind->yield_count; i++) {
        hour.success += i < kind->main_count ? chances[i] : 0;
        hour.items[i] = rolls * chances[i] * kind->yields[i].quantity;
        hour.xp += rolls * chances[i] * kind->yields[i].xp_tenths / 10;
    }
    hour.xp_waiting = hour.xp * standing_share(kind, hour.success / roll_ticks);
    return hour;
}

static void predict_levels(const ContentKind *kind, const ContentItem *tool, uint32_t level_step,
                           uint32_t tick_ms, Hours *hours) {
    bool gated = tool && tool->tool.skill == kind->skill;
    uint32_t first = MAX_OF(kind->level, gated ? tool->tool.level : 1);
    for (uint32_t level = first; level <= kind->level_max; level++) {
        if (level == first || level == kind->level_max || level % level_step == 0) {
            ARRAY_PUSH(hours, predict(kind, tool, level, tick_ms));
        }
    }
}

// The caller frees the items.
static Hours predict_kind(const Content *content, const ContentKind *kind, uint32_t level_step,
                          uint32_t tick_ms) {
    Hours hours = {0};
    if (!*kind->tool) {
        predict_levels(kind, NULL, level_step, tick_ms, &hours);
    }
    for (uint32_t item = 0; item < content->items.count; item++) {
        if (content_tool_fits(content, kind, item)) {
            predict_levels(kind, &content->items.items[item], level_step, tick_ms, &hours);
        }
    }
    return hours;
}

static const char *item_of(const Content *content, const ContentKind *kind, uint32_t yield) {
    return content->items.items[kind->yields[yield].item].id;
}

static void write_table(const Content *content, const ContentKind *kind, uint32_t tick_ms,
                        Buffer *out) {
    buffer_printf(out, "\n%s: %s, %s %u\n  %-20s %5s %8s %9s %9s  %s\n", kind->id, kind->name,
                  content->skills.items[kind->skill].id, kind->level, "tool", "level", "success",
                  "xp/h", "waiting", "yields/h");
    Hours hours = predict_kind(content, kind, TEXT_LEVEL_STEP, tick_ms);
    for (size_t row = 0; row < hours.count; row++) {
        const Hour *hour = &hours.items[row];
        buffer_printf(out, "  %-20s %5u %7.1f%% %9.0f %9.0f", hour->tool ? hour->tool->id : "-",
                      hour->level, 100 * hour->success, hour->xp, hour->xp_waiting);
        for (uint32_t i = 0; i < kind->yield_count; i++) {
            if (hour->items[i] > 0) {
                buffer_printf(out, "  %.1f %s", hour->items[i], item_of(content, kind, i));
            }
        }
        buffer_append_text(out, "\n");
    }
    free(hours.items);
}

void rates_report_write_text(const Content *content, uint32_t tick_ms, Buffer *out) {
    buffer_printf(out,
                  "An hour of gathering at %u ms a tick, with no time for walking or banking.\n"
                  "\"waiting\" estimates the xp/h of one player who stays at a single resource.\n"
                  "Add --json for every level.\n",
                  tick_ms);
    for (size_t i = 0; i < content->kinds.count; i++) {
        write_table(content, &content->kinds.items[i], tick_ms, out);
    }
}

static double rounded(double value) {
    return round(value * 1e6) / 1e6;
}

static void write_row(const Content *content, const ContentKind *kind, const Hour *hour,
                      Buffer *out) {
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "resource", kind->id);
    cJSON_AddStringToObject(row, "skill", content->skills.items[kind->skill].id);
    cJSON_AddItemToObject(row, "tool",
                          hour->tool ? cJSON_CreateString(hour->tool->id) : cJSON_CreateNull());
    cJSON_AddNumberToObject(row, "level", hour->level);
    cJSON_AddNumberToObject(row, "success", rounded(hour->success));
    cJSON_AddNumberToObject(row, "xpPerHour", rounded(hour->xp));
    cJSON_AddNumberToObject(row, "xpPerHourWaiting", rounded(hour->xp_waiting));
    cJSON *yields = cJSON_AddArrayToObject(row, "yields");
    for (uint32_t i = 0; i < kind->yield_count; i++) {
        cJSON *yield = cJSON_CreateObject();
        cJSON_AddStringToObject(yield, "itemId", item_of(content, kind, i));
        cJSON_AddNumberToObject(yield, "perHour", rounded(hour->items[i]));
        cJSON_AddItemToArray(yields, yield);
    }
    json_print(row, out);
    cJSON_Delete(row);
}

// Rows are printed one by one, since a tree of them all would be many times the size of the text.
void rates_report_write_json(const Content *content, uint32_t tick_ms, Buffer *out) {
    buffer_printf(out, "{\"tickMs\":%u,\"rates\":[", tick_ms);
    const char *separator = "";
    for (size_t i = 0; i < content->kinds.count; i++) {
        const ContentKind *kind = &content->kinds.items[i];
        Hours hours = predict_kind(content, kind, 1, tick_ms);
        for (size_t row = 0; row < hours.count; row++) {
            buffer_append_text(out, separator);
            write_row(content, kind, &hours.items[row], out);
            separator = ",";
        }
        free(hours.items);
    }
    buffer_append_text(out, "]}\n");
}
