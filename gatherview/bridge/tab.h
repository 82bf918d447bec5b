// What one open page has yet to be told.
//
// A tab is sent an update only when it asks, and it asks for the next when it has drawn the last.
// So nothing queues for a slow or hidden tab: state is only marked stale, to be read afresh when
// the tab asks, and news is kept within a limit.
#pragma once

#include "gather/gather.h"
#include "gatherview/show/mannequin.h"

#include <cjson/cJSON.h>

// The parts of an update that are sent whole.
enum {
    SECTION_SESSION = 1,
    SECTION_CATALOG = 2,
    SECTION_PLAYERS = 4,
    SECTION_SELF = 8,
    SECTION_RESOURCES = 16,
    SECTION_GROUND_ITEMS = 32,
    SECTION_FIXTURES = 64,
    SECTION_ALL = 127
};

typedef struct {
    uint32_t stale; // SECTION_* flags
    ARRAY(uint32_t) changed_resources;
    cJSON *news; // an array, or NULL
    bool asking;
    bool menu_open;
    Mannequin mannequin;
} Tab;

void tab_free(Tab *tab);

void tab_resource_changed(Tab *tab, uint32_t resource_id);

// Returns a new entry of this type, for the caller to add fields to.
cJSON *tab_add_news(Tab *tab, const char *type);

// Tells the page why something that it asked for was not done.
void tab_refuse(Tab *tab, const char *reason, const char *message);

// Marks what an event of libgather has made stale, and keeps any news in it.
void tab_handle_event(Tab *tab, const GatherClient *client, const GatherEvent *event);
