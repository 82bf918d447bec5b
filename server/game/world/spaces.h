// The spaces of the world: those of content, and bare ones that an operator has named.
#pragma once

#include "base/error.h"
#include "server/game/content/content.h"
#include "server/game/types.h"

// Where new players start.
uint32_t spaces_first(const Game *game);

bool spaces_exists(const Game *game, uint32_t space);

// Only content sets bounds; any other space is as large as the protocol allows.
ContentBox spaces_bounds(const Game *game, uint32_t space);

// Whether the space exists and the position is inside it.
bool spaces_contains(const Game *game, uint32_t space, Position position);

// Finds the space that an operator means, and checks the position. NULL means the first. A new name
// makes a new space, unless it looks like a typo, so call it only when nothing else can fail.
bool spaces_resolve(Game *game, const char *id, Position position, uint32_t *space, Error *error);
