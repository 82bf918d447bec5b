// Which tool a character would use at a kind of resource.
#pragma once

#include "server/game/content/content.h"
#include "server/game/types.h"

// Both are items from the bag or the weapon slot, or 0.
typedef struct {
    uint32_t best;    // of those that their level allows
    uint32_t easiest; // of those that it does not
} ToolChoice;

ToolChoice tools_choose(const Game *game, const Character *character, const ContentKind *kind);

bool tools_is_at_hand(const Character *character, uint32_t item);

// The level that it takes to use a tool at the kind.
ContentRequirement tools_requirement(const ContentKind *kind, const ContentTool *tool);

// NULL for item 0.
const ContentTool *tools_get(const Game *game, uint32_t item);
