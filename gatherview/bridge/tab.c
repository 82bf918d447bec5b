#include "gatherview/bridge/tab.h"

#include "gatherview/view_limits.h"

#include <stdlib.h>

void tab_free(Tab *tab) {
    free(tab->changed_resources.items);
    cJSON_Delete(tab->news);
    mannequin_free(&tab->mannequin);
}

void tab_resource_changed(Tab *tab, uint32_t resource_id) {
    if (tab->changed_resources.count == VIEW_CHANGED_RESOURCES_MAX) {
        tab->stale |= SECTION_RESOURCES;
    } else {
        ARRAY_PUSH(&tab->changed_resources, resource_id);
    }
}

cJSON *tab_add_news(Tab *tab, const char *type) {
    if (!tab->news) {
        tab->news = cJSON_CreateArray();
    }
    if (cJSON_GetArraySize(tab->news) == VIEW_NEWS_MAX) {
        cJSON_DeleteItemFromArray(tab->news, 0);
    }
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(tab->news, entry);
    cJSON_AddStringToObject(entry, "type", type);
    return entry;
}

void tab_refuse(Tab *tab, const char *reason, const char *message) {
    cJSON *entry = tab_add_news(tab, "refused");
    cJSON_AddStringToObject(entry, "reason", reason);
    cJSON_AddStringToObject(entry, "text", message);
}

static uint32_t sections_of(const GatherEvent *event, bool about_self) {
    switch (event->type) {
    case GATHER_EVENT_JOINED:
    case GATHER_EVENT_SYNCED:
    case GATHER_EVENT_DISCONNECTED:
    case GATHER_EVENT_CATALOG:
        return SECTION_ALL;
    case GATHER_EVENT_SETTINGS:
    case GATHER_EVENT_PLACED:
        return SECTION_SESSION;
    case GATHER_EVENT_PLAYER_ENTERED:
    case GATHER_EVENT_PLAYER_LEFT:
    case GATHER_EVENT_PLAYER_UPDATED:
        return SECTION_PLAYERS | (about_self ? SECTION_SELF : 0);
    case GATHER_EVENT_EQUIPMENT:
    case GATHER_EVENT_COSMETICS:
        return about_self ? SECTION_SELF : 0;
    case GATHER_EVENT_GROUND_ITEM_ENTERED:
    case GATHER_EVENT_GROUND_ITEM_LEFT:
        return SECTION_GROUND_ITEMS;
    case GATHER_EVENT_FIXTURE_ENTERED:
    case GATHER_EVENT_FIXTURE_LEFT:
        return SECTION_FIXTURES;
    case GATHER_EVENT_BAG:
    case GATHER_EVENT_BANK:
    case GATHER_EVENT_SKILL:
    case GATHER_EVENT_GATHERING_STARTED:
    case GATHER_EVENT_GATHERING_STOPPED:
        return SECTION_SELF;
    case GATHER_EVENT_COSMETIC_OWNED:
        return SECTION_CATALOG;
    default:
        return 0;
    }
}

static const struct {
    GatherEventType event;
    const char *type;
} NEWS[] = {
    {GATHER_EVENT_NOTICE, "notice"},
    {GATHER_EVENT_REFUSED, "refused"},
    {GATHER_EVENT_PLACED, "placed"},
    {GATHER_EVENT_CHAT, "chat"},
    {GATHER_EVENT_LEVEL_GAINED, "levelGained"},
    {GATHER_EVENT_GATHERING_STOPPED, "gatheringStopped"},
    {GATHER_EVENT_ITEM_GAINED, "itemGained"},
    {GATHER_EVENT_XP_GAINED, "xpGained"},
    {GATHER_EVENT_SWING_LANDED, "swingLanded"},
};

// Names are given here, since whoever or whatever has them may be gone when the tab asks.
static void describe(cJSON *entry, const GatherClient *client, const GatherEvent *event) {
    const GatherPlayer *player = gather_player(client, event->player_id);
    const GatherItem *item = gather_item(client, event->item);
    cJSON_AddNumberToObject(entry, "playerId", event->player_id);
    cJSON_AddStringToObject(entry, "player", player ? player->name : "");
    cJSON_AddStringToObject(entry, "item", item ? item->name : "");
    cJSON_AddStringToObject(entry, "skill",
                            gather_catalog_id(client, GATHER_TABLE_SKILLS, event->skill));
    cJSON_AddNumberToObject(entry, "quantity", event->quantity);
    cJSON_AddNumberToObject(entry, "level", event->level);
    cJSON_AddNumberToObject(entry, "xp", event->xp);
    cJSON_AddStringToObject(entry, "reason", event->reason);
    cJSON_AddStringToObject(entry, "text", event->text);
}

void tab_handle_event(Tab *tab, const GatherClient *client, const GatherEvent *event) {
    tab->stale |= sections_of(event, event->player_id == gather_session(client)->player_id);
    if (event->resource) {
        tab_resource_changed(tab, event->resource_id);
    }
    for (size_t index = 0; index < COUNT_OF(NEWS); index++) {
        if (NEWS[index].event == event->type) {
            describe(tab_add_news(tab, NEWS[index].type), client, event);
        }
    }
}
