// The banks, doors, stations and stores that stand in the world.
//
// Content places most, and a reload keeps the id of each that it leaves alone. The others are
// spawned, by an operator or by lighting a fire, and are stored. One whose kind or space content
// has lost is kept, out of the world, until that returns.
#pragma once

#include "server/game/character/character.h"
#include "server/game/world/replication.h"

typedef struct {
    Entity entity;
    ContentFixtureType type;
    uint32_t kind;    // the number of a kind of station, or of a store; or else 0
    const char *word; // its type, as players get it
    const char *name;
    const ContentFixture *content; // NULL if it was spawned
    uint64_t burn_out_tick;        // 0 if it stays
    uint32_t leads_to;             // a door's space
} Fixture;

// A zeroed one, with what it points to, is empty.
typedef struct {
    Environment *env;
    Replication *replication;
    EntityList placed;
    uint32_t last_id;

    EntityList spawned;
    uint32_t last_spawned_id;
    size_t fire_count;
    uint64_t burn_out_tick; // no fire goes out before it
} Fixtures;

void fixtures_free(Fixtures *fixtures);
void fixtures_restore(Fixtures *fixtures, RowSource stored);

// Brings the fixtures in line with the content in force. The content before must still exist.
void fixtures_adopt(Fixtures *fixtures);

// NULL if there is none of that type with the id.
const Fixture *fixtures_find(const Fixtures *fixtures, ContentFixtureType type, uint32_t id);

// Whether someone who stands at this place reaches one of that type.
bool fixtures_any_in_reach(const Fixtures *fixtures, ContentFixtureType type, uint32_t space,
                           Position position);

// The nearest station of that kind that the character reaches, or NULL.
const Fixture *fixtures_nearest_station(const Fixtures *fixtures, uint32_t kind,
                                        const Character *character);

// --- Spawning. ---

bool fixtures_can_spawn(const Fixtures *fixtures, bool burns_out);

// `table` is CONTENT_STATIONS or CONTENT_STORES, and has `kind`. Returns the id.
uint32_t fixtures_spawn(Fixtures *fixtures, ContentTable table, uint32_t kind, uint32_t space,
                        Position position);

// Spawns a station that burns out at the character's feet, or makes one that is there burn anew.
void fixtures_light(Fixtures *fixtures, uint32_t kind, const Character *character);

// NULL if no spawned fixture has the id.
Fixture *fixtures_find_spawned(const Fixtures *fixtures, uint32_t id);
void fixtures_despawn(Fixtures *fixtures, Fixture *fixture);

// Call it when a space has come to exist.
void fixtures_review_spawned(Fixtures *fixtures);

// A fire whose time is up, for the caller to despawn. After NULL, the second gives the next tick at
// which there may be one.
Fixture *fixtures_burnt_out(Fixtures *fixtures);
uint64_t fixtures_next_burn_out(const Fixtures *fixtures);
