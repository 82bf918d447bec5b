#include "server/game/adopt.h"

#include "server/game/character/skills.h"
#include "server/game/character/wardrobe.h"
#include "server/game/definitions.h"
#include "server/game/state.h"
#include "server/game/world/placing.h"

bool adopt_check(const Game *game, const Content *content, Error *error) {
    if (!catalog_can_adopt(&game->catalog, content)) {
        return error_set(error,
                         "The old and the new content have more than %d equipment slots "
                         "between them. Restart the server to load the new.",
                         EQUIPMENT_SLOTS_MAX);
    }
    if (!placing_can_adopt(game, content)) {
        return error_set(error, "Reloads have used up the ids of placed resources. Restart the "
                                "server to load the new content.");
    }
    return true;
}

void adopt_content(Game *game, Content *content) {
    Content *old = game->content;
    game->content = content;
    game->content_accepts_swings = false;
    for (size_t i = 0; i < content->kinds.count; i++) {
        game->content_accepts_swings |= content->kinds.items[i].accepts_swings;
    }
    catalog_adopt(&game->catalog, content);
    definitions_announce_changes(game);
    placing_adopt(game);
    fixtures_adopt(game);
    for (size_t i = 0; i < game->online.count; i++) {
        Player *player = game->online.items[i];
        movement_rescue(game, player->character);
        skills_send_all(game, player->character);
        wardrobe_review(game, player);
        session_review(game, player->character);
    }
    if (old) {
        content_destroy(old);
    }
}
