// The banks and doors that content places. A reload keeps the id of each that it leaves alone.
#pragma once

#include "server/game/world/replication.h"

typedef struct {
    Entity entity;
    const ContentFixture *content;
    uint32_t leads_to; // a door's space
} Fixture;

// A zeroed one, with what it points to, is empty. Its owner frees `all`.
typedef struct {
    Environment *env;
    Replication *replication;
    EntityList all;
    uint32_t last_id;
} Fixtures;

// Brings the fixtures in line with the content in force. The content before must still exist.
void fixtures_adopt(Fixtures *fixtures);

// NULL if there is none of that type with the id.
const Fixture *fixtures_find(const Fixtures *fixtures, ContentFixtureType type, uint32_t id);

// Whether someone who stands at this place reaches one of that type.
bool fixtures_any_in_reach(const Fixtures *fixtures, ContentFixtureType type, uint32_t space,
                           Position position);
