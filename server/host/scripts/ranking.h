// Players in the order of a number: the index behind a leaderboard, and behind the timers.
#pragma once

#include "base/memory.h"

typedef struct {
    double key;
    uint32_t player_id;
    char *name; // of a timer, or of an absent player; or NULL
} RankEntry;

// By key, then player, then name. A zeroed one is empty.
typedef ARRAY(RankEntry) Ranking;

void ranking_free(Ranking *ranking);

// Gives an entry a new key. A key of NaN means that it is not in the ranking. The name is copied.
void ranking_move(Ranking *ranking, RankEntry entry, double key);

// For filling one quickly: append in any order, and then sort.
void ranking_append(Ranking *ranking, RankEntry entry);
void ranking_sort(Ranking *ranking);

size_t ranking_count_below(const Ranking *ranking, double key);
void ranking_forget_player(Ranking *ranking, uint32_t player_id);
