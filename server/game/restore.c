#include "server/game/restore.h"

#include "base/text.h"
#include "server/game/state.h"

#include <inttypes.h>
#include <string.h>

bool restore_number(int64_t value, int64_t min, int64_t max, const char *column, Error *error) {
    if (value < min || value > max) {
        return error_set(error, "%s is %" PRId64 ", and must be from %" PRId64 " to %" PRId64,
                         column, value, min, max);
    }
    return true;
}

bool restore_position(int64_t x_mm, int64_t y_mm, int64_t z_mm, Position *position, Error *error) {
    if (!restore_number(x_mm, -COORDINATE_MAX_MM, COORDINATE_MAX_MM, "x_mm", error) ||
        !restore_number(y_mm, -COORDINATE_MAX_MM, COORDINATE_MAX_MM, "y_mm", error) ||
        !restore_number(z_mm, -COORDINATE_MAX_MM, COORDINATE_MAX_MM, "z_mm", error)) {
        return false;
    }
    *position = (Position){{(int32_t)x_mm, (int32_t)y_mm, (int32_t)z_mm}};
    return true;
}

bool restore_id(Game *game, ContentTable table, const char *id, uint32_t *number, Error *error) {
    if (id[0] == '\0' || !text_is_valid(id, strlen(id))) {
        return error_set(error, "an id is empty, or is not UTF-8");
    }
    if (table == CONTENT_SLOTS && catalog_find(&game->catalog, table, id) == 0 &&
        catalog_entry(&game->catalog, table, EQUIPMENT_SLOTS_MAX)) {
        return error_set(error, "the slot %s would be one more than the %d that a world can have",
                         id, EQUIPMENT_SLOTS_MAX);
    }
    *number = catalog_intern(&game->catalog, table, id);
    return true;
}

bool restore_stack(Game *game, const char *item, int64_t quantity, Stack *stack, Error *error) {
    stack->quantity = (uint32_t)quantity;
    return restore_number(quantity, 1, QUANTITY_MAX, "quantity", error) &&
           restore_id(game, CONTENT_ITEMS, item, &stack->item, error);
}
