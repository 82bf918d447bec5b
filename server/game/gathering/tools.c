#include "server/game/gathering/tools.h"

#include "server/game/character/equipping.h"
#include "server/game/character/skills.h"
#include "server/game/state.h"

const ContentTool *tools_get(const Game *game, uint32_t item) {
    const ContentItem *known = catalog_item(&game->catalog, item);
    return known ? &known->tool : NULL;
}

ContentRequirement tools_requirement(const ContentKind *kind, const ContentTool *tool) {
    return (ContentRequirement){tool->skill == CONTENT_NONE ? kind->skill : tool->skill,
                                tool->level};
}

static void consider(const Game *game, const Character *character, const ContentKind *kind,
                     uint32_t item, ToolChoice *choice) {
    const ContentTool *tool = tools_get(game, item);
    if (!tool || !content_tool_fits(game->content, kind,
                                    catalog_entry(&game->catalog, CONTENT_ITEMS, item)->index)) {
        return;
    }
    if (skills_meets(game, character, tools_requirement(kind, tool))) {
        if (choice->best == 0 || tool->rank > tools_get(game, choice->best)->rank) {
            choice->best = item;
        }
    } else if (choice->easiest == 0 || tool->level < tools_get(game, choice->easiest)->level) {
        choice->easiest = item;
    }
}

ToolChoice tools_choose(const Game *game, const Character *character, const ContentKind *kind) {
    ToolChoice choice = {0};
    if (kind->tool[0] == '\0') {
        return choice;
    }
    consider(game, character, kind, equipping_get(character, GATHER_SLOT_WEAPON).item, &choice);
    for (size_t i = 0; i < BAG_SLOTS; i++) {
        consider(game, character, kind, character->bag.slots[i].item, &choice);
    }
    return choice;
}

bool tools_is_at_hand(const Character *character, uint32_t item) {
    return bag_count(&character->bag, item) > 0 ||
           equipping_get(character, GATHER_SLOT_WEAPON).item == item;
}
