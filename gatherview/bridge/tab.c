#include "gatherview/bridge/tab.h"

#include "gatherview/limits.h"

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
