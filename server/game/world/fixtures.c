#include "server/game/world/fixtures.h"

#include "base/text.h"
#include "server/game/state.h"

#include <stdlib.h>

typedef struct {
    Thing thing;
    const ContentFixture *content;
    uint32_t leads_to; // a door's space
} Fixture;

static Message entered(const Thing *thing) {
    const Fixture *fixture = (const Fixture *)thing;
    const char *type = fixture->content->type == CONTENT_DOOR ? "door" : "bank";
    return (Message){MESSAGE_FIXTURE_ENTERED,
                     .fixture_entered = {thing->id, type, fixture->content->name, thing->position,
                                         fixture->leads_to}};
}

static Message left(const Thing *thing) {
    return (Message){MESSAGE_FIXTURE_LEFT, .fixture_left = {thing->id}};
}

static const ThingType FIXTURE_TYPE = {entered, left};

static Fixture from_content(const Game *game, size_t index) {
    const ContentFixture *content = &game->content->fixtures.items[index];
    uint32_t to_space = content->type == CONTENT_DOOR ? content->to_space : CONTENT_NONE;
    return (Fixture){
        .thing = {.type = &FIXTURE_TYPE,
                  .space = catalog_number(&game->catalog, CONTENT_SPACES, content->space),
                  .position = content->position},
        .content = content,
        .leads_to = catalog_number(&game->catalog, CONTENT_SPACES, to_space)};
}

// All that players are told of a fixture, but its id.
typedef struct {
    char text[TITLE_LENGTH_MAX + 80];
} Likeness;

static Likeness likeness_of(const Fixture *fixture) {
    Likeness likeness;
    const int32_t *mm = fixture->thing.position.mm;
    text_format(likeness.text, sizeof likeness.text, "%u %d %d %d %u %s", fixture->thing.space,
                mm[0], mm[1], mm[2], fixture->leads_to, fixture->content->name);
    return likeness;
}

// Removes the fixtures that are like none in `unclaimed`, and claims the others' entries.
static void keep_alike(Game *game, Map *unclaimed) {
    Things *all = &game->fixtures.all;
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        Fixture *fixture = (Fixture *)all->items[i];
        Likeness likeness = likeness_of(fixture);
        size_t index;
        if (map_get_text(unclaimed, likeness.text, &index)) {
            map_remove_text(unclaimed, likeness.text);
            fixture->content = &game->content->fixtures.items[index];
            all->items[kept++] = &fixture->thing;
        } else {
            scenery_remove(game, &fixture->thing, 0);
            free(fixture);
        }
    }
    all->count = kept;
}

void fixtures_adopt(Game *game) {
    Map unclaimed = {0};
    for (size_t i = 0; i < game->content->fixtures.count; i++) {
        Fixture fixture = from_content(game, i);
        Likeness likeness = likeness_of(&fixture);
        map_put_text(&unclaimed, likeness.text, i);
    }
    keep_alike(game, &unclaimed);
    for (size_t i = 0; i < game->content->fixtures.count; i++) {
        Fixture model = from_content(game, i);
        Likeness likeness = likeness_of(&model);
        if (map_remove_text(&unclaimed, likeness.text)) {
            Fixture *fixture = memory_alloc(1, sizeof *fixture);
            *fixture = model;
            fixture->thing.id = ++game->fixtures.last_id;
            things_insert(&game->fixtures.all, &fixture->thing);
            scenery_add(game, &fixture->thing, 0);
        }
    }
    map_free(&unclaimed);
}

static bool has_no_bank(void *context, Patch *patch) {
    const Vicinity *reach = context;
    for (size_t i = 0; i < patch->things.count; i++) {
        const Thing *thing = patch->things.items[i];
        if (thing->type == &FIXTURE_TYPE &&
            ((const Fixture *)thing)->content->type == CONTENT_BANK &&
            position_distance_m(thing->position, reach->centre) <= reach->radius_m) {
            return false;
        }
    }
    return true;
}

bool fixtures_bank_in_reach(const Game *game, const Character *character) {
    Vicinity reach = {character->space, character->root.position, game->content->reach_m};
    return !patches_visit(&game->scenery.patches, &reach, has_no_bank, &reach);
}

Ruling fixtures_use_door(Game *game, Player *player, const Message *request) {
    uint32_t fixture_id = request->use_door.fixture_id;
    const Fixture *door = (const Fixture *)things_find(&game->fixtures.all, fixture_id);
    if (!door || door->content->type != CONTENT_DOOR) {
        return ruling_of(REFUSAL_NO_DOOR);
    }
    if (!movement_reaches(game, player->character, door->thing.space, door->thing.position)) {
        return ruling_of(REFUSAL_TOO_FAR);
    }
    movement_jump(game, player->character, door->leads_to, door->content->to, "door");
    return ruling_of(REFUSAL_NONE);
}
