#include "server/host/scripts/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void ranking_free(Ranking *ranking) {
    for (size_t i = 0; i < ranking->count; i++) {
        free(ranking->items[i].name);
    }
    free(ranking->items);
    *ranking = (Ranking){0};
}

static int compare(const void *first, const void *second) {
    const RankEntry *a = first;
    const RankEntry *b = second;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    if (a->player_id != b->player_id) {
        return a->player_id < b->player_id ? -1 : 1;
    }
    return strcmp(a->name ? a->name : "", b->name ? b->name : "");
}

// Where the entry is, or would go.
static size_t place_of(const Ranking *ranking, const RankEntry *entry) {
    size_t low = 0;
    for (size_t high = ranking->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare(&ranking->items[middle], entry) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void ranking_append(Ranking *ranking, RankEntry entry) {
    entry.name = entry.name ? memory_copy_text(entry.name) : NULL;
    ARRAY_PUSH(ranking, entry);
}

void ranking_sort(Ranking *ranking) {
    if (ranking->count > 0) {
        qsort(ranking->items, ranking->count, sizeof *ranking->items, compare);
    }
}

void ranking_move(Ranking *ranking, RankEntry entry, double key) {
    size_t at = isnan(entry.key) ? ranking->count : place_of(ranking, &entry);
    if (at < ranking->count && compare(&ranking->items[at], &entry) == 0) {
        free(ranking->items[at].name);
        memmove(&ranking->items[at], &ranking->items[at + 1],
                (--ranking->count - at) * sizeof entry);
    }
    if (!isnan(key)) {
        entry.key = key;
        at = place_of(ranking, &entry);
        ranking_append(ranking, entry);
        entry = ranking->items[ranking->count - 1];
        memmove(&ranking->items[at + 1], &ranking->items[at],
                (ranking->count - 1 - at) * sizeof entry);
        ranking->items[at] = entry;
    }
}

size_t ranking_count_below(const Ranking *ranking, double key) {
    return place_of(ranking, &(RankEntry){.key = key});
}

void ranking_forget_player(Ranking *ranking, uint32_t player_id) {
    size_t kept = 0;
    for (size_t i = 0; i < ranking->count; i++) {
        if (ranking->items[i].player_id == player_id) {
            free(ranking->items[i].name);
        } else {
            ranking->items[kept++] = ranking->items[i];
        }
    }
    ranking->count = kept;
}
