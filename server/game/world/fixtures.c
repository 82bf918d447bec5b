#include "server/game/world/fixtures.h"

#include "base/text.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define COUNTER_LAST_FIXTURE "last_fixture_id"

static Message entered(const Entity *entity) {
    const Fixture *fixture = (const Fixture *)entity;
    return (Message){MESSAGE_FIXTURE_ENTERED,
                     .fixture_entered = {entity->id, fixture->word, fixture->name, entity->position,
                                         fixture->leads_to}};
}

static Message left(const Entity *entity) {
    return (Message){MESSAGE_FIXTURE_LEFT, .fixture_left = {entity->id}};
}

static const EntityType FIXTURE_TYPE = {entered, left};

void fixtures_free(Fixtures *fixtures) {
    entities_free(&fixtures->placed);
    entities_free(&fixtures->spawned);
}

static const char *word_of(const Catalog *catalog, const Fixture *fixture) {
    static const char *const WORDS[] = {
        [CONTENT_BANK] = "bank", [CONTENT_DOOR] = "door", [CONTENT_STORE] = "store"};
    return fixture->type == CONTENT_STATION ? catalog_id(catalog, CONTENT_STATIONS, fixture->kind)
                                            : WORDS[fixture->type];
}

static ContentTable table_of(ContentFixtureType type) {
    return type == CONTENT_STORE ? CONTENT_STORES : CONTENT_STATIONS;
}

// --- Placed by content. ---

static Fixture from_content(const Catalog *catalog, size_t index) {
    const ContentFixture *content = &catalog->content->fixtures.items[index];
    Fixture fixture = {.entity = {.type = &FIXTURE_TYPE,
                                  .space = catalog_number(catalog, CONTENT_SPACES, content->space),
                                  .position = content->position},
                       .type = content->type,
                       .name = content->name,
                       .content = content};
    if (content->type == CONTENT_DOOR) {
        fixture.leads_to = catalog_number(catalog, CONTENT_SPACES, content->to_space);
    } else {
        fixture.kind = catalog_number(catalog, table_of(content->type), content->kind);
    }
    fixture.word = word_of(catalog, &fixture);
    return fixture;
}

// All that players are told of a fixture, but its id.
typedef struct {
    char text[TITLE_LENGTH_MAX + 100];
} FixtureKey;

static FixtureKey key_of(const Fixture *fixture) {
    FixtureKey key;
    const int32_t *mm = fixture->entity.position.mm;
    text_format(key.text, sizeof key.text, "%d %u %u %d %d %d %u %s", fixture->type, fixture->kind,
                fixture->entity.space, mm[0], mm[1], mm[2], fixture->leads_to, fixture->name);
    return key;
}

// Removes the fixtures that are like none in `unclaimed`, and claims the others' entries.
static void keep_alike(Fixtures *fixtures, Map *unclaimed) {
    EntityList *all = &fixtures->placed;
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        Fixture *fixture = (Fixture *)all->items[i];
        FixtureKey key = key_of(fixture);
        size_t index;
        if (map_get_text(unclaimed, key.text, &index)) {
            map_remove_text(unclaimed, key.text);
            fixture->content = &fixtures->env->catalog.content->fixtures.items[index];
            fixture->name = fixture->content->name;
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
            entities_insert(&fixtures->placed, &fixture->entity);
            replication_add(fixtures->replication, &fixture->entity, 0);
        }
    }
    map_free(&unclaimed);
    fixtures_review_spawned(fixtures);
}

// --- Finding. ---

Fixture *fixtures_find_spawned(const Fixtures *fixtures, uint32_t id) {
    return (Fixture *)entities_find(&fixtures->spawned, id);
}

const Fixture *fixtures_find(const Fixtures *fixtures, ContentFixtureType type, uint32_t id) {
    const Fixture *fixture = id >= SPAWNED_FIXTURE_FIRST_ID
                                 ? fixtures_find_spawned(fixtures, id)
                                 : (const Fixture *)entities_find(&fixtures->placed, id);
    return fixture && fixture->entity.chunk && fixture->type == type ? fixture : NULL;
}

typedef struct {
    ContentFixtureType type;
    uint32_t kind;    // or 0 for any
    GridCircle reach; // which shrinks to the nearest so far
    const Collider *collider;
    Fixture *nearest;
} FixtureSearch;

static bool search_chunk(void *context, Chunk *chunk) {
    FixtureSearch *search = context;
    for (size_t i = 0; i < chunk->entities.count; i++) {
        Entity *entity = chunk->entities.items[i];
        Fixture *fixture = entity->type == &FIXTURE_TYPE ? (Fixture *)entity : NULL;
        if (!fixture || fixture->type != search->type ||
            (search->kind != 0 && fixture->kind != search->kind)) {
            continue;
        }
        double distance_m = position_distance_m(entity->position, search->reach.centre);
        if (distance_m <= search->reach.radius_m &&
            collision_reach(search->collider, search->reach.centre, entity->position) ==
                REACH_CLEAR) {
            search->nearest = fixture;
            search->reach.radius_m = distance_m;
        }
    }
    return true;
}

static Fixture *find_nearest(const Fixtures *fixtures, ContentFixtureType type, uint32_t kind,
                             GridCircle reach) {
    FixtureSearch search = {type, kind, reach,
                            .collider = catalog_collider(&fixtures->env->catalog, reach.space)};
    grid_visit(&fixtures->replication->grid, &reach, search_chunk, &search);
    return search.nearest;
}

bool fixtures_any_in_reach(const Fixtures *fixtures, ContentFixtureType type, uint32_t space,
                           Position position) {
    GridCircle reach = {space, position, fixtures->env->catalog.content->reach_m};
    return find_nearest(fixtures, type, 0, reach) != NULL;
}

const Fixture *fixtures_nearest_station(const Fixtures *fixtures, uint32_t kind,
                                        const Character *character) {
    GridCircle reach = {character->space, character->root.position,
                        fixtures->env->catalog.content->reach_m};
    return find_nearest(fixtures, CONTENT_STATION, kind, reach);
}

// --- Spawned. ---

// Puts it in the world, takes it out or renames it, as the content in force has it.
static void review(Fixtures *fixtures, Fixture *fixture) {
    const Catalog *catalog = &fixtures->env->catalog;
    const char *name = NULL;
    if (fixture->type == CONTENT_STORE && catalog_store(catalog, fixture->kind)) {
        name = catalog_store(catalog, fixture->kind)->name;
    } else if (fixture->type != CONTENT_STORE && catalog_station(catalog, fixture->kind)) {
        name = catalog_station(catalog, fixture->kind)->name;
    }
    bool belongs = name && catalog_has_space(catalog, fixture->entity.space);
    if (fixture->entity.chunk && (!belongs || strcmp(name, fixture->name) != 0)) {
        replication_remove(fixtures->replication, &fixture->entity, 0);
    }
    fixture->name = name;
    if (belongs && !fixture->entity.chunk) {
        replication_add(fixtures->replication, &fixture->entity,
                        journal_latest(fixtures->env->journal));
    }
}

void fixtures_review_spawned(Fixtures *fixtures) {
    for (size_t i = 0; i < fixtures->spawned.count; i++) {
        review(fixtures, (Fixture *)fixtures->spawned.items[i]);
    }
}

static Fixture *add_spawned(Fixtures *fixtures, ContentTable table, uint32_t kind, Entity entity) {
    const Catalog *catalog = &fixtures->env->catalog;
    Fixture *fixture = memory_alloc(1, sizeof *fixture);
    *fixture = (Fixture){entity, CONTENT_STORE, .kind = kind};
    fixture->entity.type = &FIXTURE_TYPE;
    if (table == CONTENT_STATIONS) {
        bool is_bank = strcmp(catalog_id(catalog, table, kind), "bank") == 0;
        fixture->type = is_bank ? CONTENT_BANK : CONTENT_STATION;
    }
    fixture->word = word_of(catalog, fixture);
    entities_insert(&fixtures->spawned, &fixture->entity);
    return fixture;
}

static void burn_until(Fixtures *fixtures, Fixture *fire, uint64_t tick) {
    fixtures->fire_count += fire->burn_out_tick == 0;
    fire->burn_out_tick = MAX_OF(fire->burn_out_tick, tick);
    fixtures->burn_out_tick = MIN_OF(fixtures->burn_out_tick, tick);
}

// Stores it, with its time to burn starting now, if it has one.
static void kindle(Fixtures *fixtures, Fixture *fixture) {
    Environment *env = fixtures->env;
    const ContentStation *station =
        fixture->type == CONTENT_STORE ? NULL : catalog_station(&env->catalog, fixture->kind);
    if (station && station->burn_ticks_max > 0) {
        uint32_t spread = station->burn_ticks_max - station->burn_ticks_min + 1;
        uint32_t ticks = station->burn_ticks_min + random_below(&env->random, spread);
        burn_until(fixtures, fixture, env->clock.tick + ticks);
        environment_store_clock(env);
    }
    const int32_t *mm = fixture->entity.position.mm;
    SpawnedFixtureRow row = {.fixture_id = fixture->entity.id,
                             .is_store = fixture->type == CONTENT_STORE,
                             .x_mm = mm[0],
                             .y_mm = mm[1],
                             .z_mm = mm[2],
                             .burn_out_tick = (int64_t)fixture->burn_out_tick};
    catalog_copy_id(&env->catalog, table_of(fixture->type), fixture->kind, row.kind);
    catalog_copy_id(&env->catalog, CONTENT_SPACES, fixture->entity.space, row.space);
    journal_put(env->journal, &SPAWNED_FIXTURES_TABLE, &row);
}

bool fixtures_can_spawn(const Fixtures *fixtures, bool burns_out) {
    return burns_out ? fixtures->fire_count < FIRES_MAX
                     : fixtures->spawned.count - fixtures->fire_count < SPAWNED_FIXTURES_MAX;
}

uint32_t fixtures_spawn(Fixtures *fixtures, ContentTable table, uint32_t kind, uint32_t space,
                        Position position) {
    // Fires can use the ids up, which then start again.
    uint32_t id = fixtures->last_spawned_id;
    do {
        id = MAX_OF(id + 1, (uint32_t)SPAWNED_FIXTURE_FIRST_ID);
    } while (fixtures_find_spawned(fixtures, id));
    fixtures->last_spawned_id = id;
    tables_write_counter(fixtures->env->journal, COUNTER_LAST_FIXTURE, id);
    Fixture *fixture = add_spawned(fixtures, table, kind,
                                   (Entity){.id = id, .space = space, .position = position});
    kindle(fixtures, fixture);
    review(fixtures, fixture);
    return id;
}

void fixtures_light(Fixtures *fixtures, uint32_t kind, const Character *character) {
    GridCircle near = {character->space, character->root.position, FIRE_FEED_MM / 1000.0};
    const Collider *collider = catalog_collider(&fixtures->env->catalog, near.space);
    if (collider->mesh) {
        collision_drop(collider, &near.centre);
    }
    Fixture *fire = find_nearest(fixtures, CONTENT_STATION, kind, near);
    if (!fire) {
        fixtures_spawn(fixtures, CONTENT_STATIONS, kind, near.space, near.centre);
    } else if (fire->burn_out_tick != 0) {
        kindle(fixtures, fire);
    }
}

void fixtures_despawn(Fixtures *fixtures, Fixture *fixture) {
    assert(!fixture->content);
    SpawnedFixtureRow row = {.fixture_id = fixture->entity.id};
    CommitNumber after = journal_delete(fixtures->env->journal, &SPAWNED_FIXTURES_TABLE, &row, 1);
    if (fixture->entity.chunk) {
        replication_remove(fixtures->replication, &fixture->entity, after);
    }
    fixtures->fire_count -= fixture->burn_out_tick != 0;
    entities_destroy(&fixtures->spawned, &fixture->entity);
}

Fixture *fixtures_burnt_out(Fixtures *fixtures) {
    uint64_t tick = fixtures->env->clock.tick;
    if (fixtures->burn_out_tick > tick) {
        return NULL;
    }
    uint64_t next_tick = NEVER_TICK;
    for (size_t i = 0; i < fixtures->spawned.count; i++) {
        Fixture *fixture = (Fixture *)fixtures->spawned.items[i];
        if (fixture->burn_out_tick > tick) {
            next_tick = MIN_OF(next_tick, fixture->burn_out_tick);
        } else if (fixture->burn_out_tick != 0) {
            return fixture;
        }
    }
    fixtures->burn_out_tick = next_tick;
    return NULL;
}

uint64_t fixtures_next_burn_out(const Fixtures *fixtures) {
    return fixtures->burn_out_tick;
}

static bool visit_spawned(void *context, const void *stored, Error *error) {
    Fixtures *fixtures = context;
    Catalog *catalog = &fixtures->env->catalog;
    const SpawnedFixtureRow *row = stored;
    ContentTable table = row->is_store ? CONTENT_STORES : CONTENT_STATIONS;
    Entity entity = {.id = (uint32_t)row->fixture_id};
    uint32_t kind;
    if (!tables_check_range(row->fixture_id, SPAWNED_FIXTURE_FIRST_ID, UINT32_MAX, "fixture_id",
                            error) ||
        !tables_check_range(row->burn_out_tick, 0,
                            (int64_t)fixtures->env->clock.tick + CONTENT_TICKS_MAX, "burn_out_tick",
                            error) ||
        !tables_read_position(row->x_mm, row->y_mm, row->z_mm, &entity.position, error) ||
        !catalog_restore_id(catalog, table, row->kind, &kind, error) ||
        !catalog_restore_id(catalog, CONTENT_SPACES, row->space, &entity.space, error)) {
        return false;
    }
    Fixture *fixture = add_spawned(fixtures, table, kind, entity);
    if (row->burn_out_tick != 0) {
        burn_until(fixtures, fixture, (uint64_t)row->burn_out_tick);
    }
    review(fixtures, fixture);
    return true;
}

void fixtures_restore(Fixtures *fixtures, RowSource stored) {
    uint64_t last_id = tables_read_counter(stored, COUNTER_LAST_FIXTURE);
    fixtures->last_spawned_id = (uint32_t)MIN_OF(last_id, UINT32_MAX);
    stored.read(stored.source, &SPAWNED_FIXTURES_TABLE, visit_spawned, fixtures);
}
