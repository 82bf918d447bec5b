#include "gatherview/bridge/json.h"

cJSON *json_add_entry(cJSON *array) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(array, entry);
    return entry;
}

void json_add_place(cJSON *object, const char *name, const double place[3],
                    const double origin[3]) {
    double relative[] = {place[0] - origin[0], place[1] - origin[1], place[2] - origin[2]};
    cJSON_AddItemToObject(object, name, cJSON_CreateDoubleArray(relative, 3));
}
