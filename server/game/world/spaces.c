#include "server/game/world/spaces.h"

#include "base/nearest.h"
#include "server/game/definitions.h"
#include "server/game/state.h"
#include "server/game/world/placing.h"

#include <string.h>

static const ContentBox EVERYWHERE = {
    {{-COORDINATE_MAX_MM, -COORDINATE_MAX_MM, -COORDINATE_MAX_MM}},
    {{COORDINATE_MAX_MM, COORDINATE_MAX_MM, COORDINATE_MAX_MM}},
};

uint32_t spaces_first(const Game *game) {
    return catalog_number(&game->catalog, CONTENT_SPACES, CONTENT_FIRST_SPACE);
}

bool spaces_exists(const Game *game, uint32_t space) {
    const CatalogEntry *entry = catalog_entry(&game->catalog, CONTENT_SPACES, space);
    return entry && (entry->index != CONTENT_NONE || entry->by_operator);
}

ContentBox spaces_bounds(const Game *game, uint32_t space) {
    const ContentSpace *known = catalog_space(&game->catalog, space);
    return known ? known->bounds : EVERYWHERE;
}

bool spaces_contains(const Game *game, uint32_t space, Position position) {
    return spaces_exists(game, space) && content_box_contains(spaces_bounds(game, space), position);
}

static bool check_new_name(const Game *game, const char *id, Error *error) {
    const char *near = content_nearest(game->content, CONTENT_SPACES, id);
    if (near && nearest_distance(near, id) <= 1) {
        return error_set(error, "There is no space \"%s\". Did you mean \"%s\"?", id, near);
    }
    size_t length =
        strspn(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:/");
    if (length == 0 || length > ID_LENGTH_MAX || id[length] != '\0') {
        return error_set(error, "The name of a new space is 1 to %d letters, digits and _-.:/",
                         ID_LENGTH_MAX);
    }
    size_t count = 0;
    for (uint32_t space = 1; catalog_entry(&game->catalog, CONTENT_SPACES, space); space++) {
        count += catalog_entry(&game->catalog, CONTENT_SPACES, space)->by_operator;
    }
    if (count >= OPERATOR_SPACES_MAX) {
        return error_set(error, "Operators have already made %d spaces, which is the limit.",
                         OPERATOR_SPACES_MAX);
    }
    return true;
}

static uint32_t make_space(Game *game, const char *id) {
    uint32_t space = catalog_intern(&game->catalog, CONTENT_SPACES, id);
    catalog_entry(&game->catalog, CONTENT_SPACES, space)->by_operator = true;
    OperatorSpaceRow row = {0};
    catalog_copy_id(&game->catalog, CONTENT_SPACES, space, row.space);
    journal_put(game->journal, &OPERATOR_SPACES_TABLE, &row);
    log_line(&game->log, LOG_LEVEL_INFO, "Made the space %s, which content does not have", id);
    definitions_announce_changes(game);
    placing_review_spawned(game);
    return space;
}

bool spaces_resolve(Game *game, const char *id, Position position, uint32_t *space, Error *error) {
    *space = id ? catalog_find(&game->catalog, CONTENT_SPACES, id) : spaces_first(game);
    ContentBox bounds = spaces_bounds(game, *space);
    if (!content_box_contains(bounds, position)) {
        double min[3];
        double max[3];
        position_to_metres(bounds.min, min);
        position_to_metres(bounds.max, max);
        return error_set(error,
                         "That place is out of bounds: the space runs from %.10g %.10g %.10g to "
                         "%.10g %.10g %.10g.",
                         min[0], min[1], min[2], max[0], max[1], max[2]);
    }
    if (!id || spaces_exists(game, *space)) {
        return true;
    }
    if (!check_new_name(game, id, error)) {
        return false;
    }
    *space = make_space(game, id);
    return true;
}
