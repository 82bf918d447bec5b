// Reads the stored state back at start-up, after content is in force.
//
// An id that content lacks is no fault: it gets a number, and its rows load. A row with impossible
// values is refused, and the rest of its character still loads.
#pragma once

#include "server/game/catalog.h"
#include "server/game/types.h"

void restore_characters(Game *game, RowSource stored);

// The clocks come first of all, and the rest of the world after the characters.
void restore_counters(Game *game, RowSource stored);
void restore_world(Game *game, RowSource stored);

// These check a column for the visitors, and name it if they fail.
bool restore_number(int64_t value, int64_t min, int64_t max, const char *column, Error *error);
bool restore_position(int64_t x_mm, int64_t y_mm, int64_t z_mm, Position *position, Error *error);
bool restore_id(Game *game, ContentTable table, const char *id, uint32_t *number, Error *error);
bool restore_stack(Game *game, const char *item, int64_t quantity, Stack *stack, Error *error);
