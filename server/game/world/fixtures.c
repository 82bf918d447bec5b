#include "server/game/world/fixtures.h"

#include "base/text.h"

#include <stdlib.h>

static Message entered(const Entity *entity) {
    const Fixture *fixture = (const Fixture *)entity;
    const char *type = fixture->content->type == CONTENT_DOOR ? "door" : "bank";
    return (Message){MESSAGE_FIXTURE_ENTERED,
                     .fixture_entered = {entity->id, type, fixture->content->name, entity->position,
                                         fixture->leads_to}};
}

static Message left(const Entity *entity) {
    return (Message){MESSAGE_FIXTURE_LEFT, .fixture_left = {entity->id}};
}

static const EntityType FIXTURE_TYPE = {entered, left};

static Fixture from_content(const Catalog *catalog, size_t index) {
    const ContentFixture *content = &catalog->content->fixtures.items[index];
    uint32_t to_space = content->type == CONTENT_DOOR ? content->to_space : CONTENT_NONE;
    return (Fixture){.entity = {.type = &FIXTURE_TYPE,
                                .space = catalog_number(catalog, CONTENT_SPACES, content->space),
                                .position = content->position},
                     .content = content,
                     .leads_to = catalog_number(catalog, CONTENT_SPACES, to_space)};
}

// All that players are told of a fixture, but its id.
typedef struct {
    char text[TITLE_LENGTH_MAX + 80];
} FixtureKey;

static FixtureKey key_of(const Fixture *fixture) {
    FixtureKey key;
    const int32_t *mm = fixture->entity.position.mm;
    text_format(key.text, sizeof key.text, "%u %d %d %d %u %s", fixture->entity.space, mm[0], mm[1],
                mm[2], fixture->leads_to, fixture->content->name);
    return key;
}

// Removes the fixtures that are like none in `unclaimed`, and claims the others' entries.
static void keep_alike(Fixtures *fixtures, Map *unclaimed) {
    EntityList *all = &fixtures->all;
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        Fixture *fixture = (Fixture *)all->items[i];
        FixtureKey key = key_of(fixture);
        size_t index;
        if (map_get_text(unclaimed, key.text, &index)) {
            map_remove_text(unclaimed, key.text);
            fixture->content = &fixtures->env->catalog.content->fixtures.items[index];
            all->items[kept++] = &fixture->entity;
        } else {
            replication_remove(fixtures->replication, &fixture->entity, 0);
            free(fixture);
        }
    }
    all->count = kept;
}

void fixtures_adopt(Fixtures *fixtures) {
    const Catalog *catalog = &fixtures->env->catalog;
    Map unclaimed = {0};
    for (size_t i = 0; i < catalog->content->fixtures.count; i++) {
        Fixture fixture = from_content(catalog, i);
        FixtureKey key = key_of(&fixture);
        map_put_text(&unclaimed, key.text, i);
    }
    keep_alike(fixtures, &unclaimed);
    for (size_t i = 0; i < catalog->content->fixtures.count; i++) {
        Fixture model = from_content(catalog, i);
        FixtureKey key = key_of(&model);
        if (map_remove_text(&unclaimed, key.text)) {
            Fixture *fixture = memory_alloc(1, sizeof *fixture);
            *fixture = model;
            fixture->entity.id = ++fixtures->last_id;
            entities_insert(&fixtures->all, &fixture->entity);
            replication_add(fixtures->replication, &fixture->entity, 0);
        }
    }
    map_free(&unclaimed);
}

const Fixture *fixtures_find(const Fixtures *fixtures, ContentFixtureType type, uint32_t id) {
    const Fixture *fixture = (const Fixture *)entities_find(&fixtures->all, id);
    return fixture && fixture->content->type == type ? fixture : NULL;
}

typedef struct {
    ContentFixtureType type;
    GridCircle reach;
    const Collider *collider;
} FixtureSearch;

static bool has_none(void *context, Chunk *chunk) {
    const FixtureSearch *search = context;
    for (size_t i = 0; i < chunk->entities.count; i++) {
        const Entity *entity = chunk->entities.items[i];
        if (entity->type == &FIXTURE_TYPE &&
            ((const Fixture *)entity)->content->type == search->type &&
            position_distance_m(entity->position, search->reach.centre) <= search->reach.radius_m &&
            collision_reach(search->collider, search->reach.centre, entity->position) ==
                REACH_CLEAR) {
            return false;
        }
    }
    return true;
}

bool fixtures_any_in_reach(const Fixtures *fixtures, ContentFixtureType type, uint32_t space,
                           Position position) {
    FixtureSearch search = {type,
                            {space, position, fixtures->env->catalog.content->reach_m},
                            catalog_collider(&fixtures->env->catalog, space)};
    return !grid_visit(&fixtures->replication->grid, &search.reach, has_none, &search);
}
