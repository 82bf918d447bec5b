#include "server/host/console/json.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/host/dates.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static cJSON *add(cJSON *parent, const char *key, cJSON *item) {
    memory_require(key ? cJSON_AddItemToObject(parent, key, item)
                       : cJSON_AddItemToArray(parent, item));
    return item;
}

cJSON *json_object(cJSON *parent, const char *key) {
    return add(parent, key, cJSON_CreateObject());
}

cJSON *json_array(cJSON *parent, const char *key) {
    return add(parent, key, cJSON_CreateArray());
}

void json_text(cJSON *parent, const char *key, const char *text) {
    char escaped[2048];
    if (text && !text_is_valid(text, strlen(text))) {
        text_escape(escaped, sizeof escaped, text);
        text = escaped;
    }
    add(parent, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void json_bool(cJSON *parent, const char *key, bool value) {
    add(parent, key, cJSON_CreateBool(value));
}

// cJSON's own numbers are doubles, and turn to exponents past 15 digits.
void json_integer(cJSON *parent, const char *key, int64_t value) {
    char digits[24];
    text_format(digits, sizeof digits, "%" PRId64, value);
    add(parent, key, cJSON_CreateRaw(digits));
}

void json_real(cJSON *parent, const char *key, double value) {
    add(parent, key, cJSON_CreateNumber(round(value * 1000) / 1000));
}

void json_position(cJSON *parent, const char *key, Position position) {
    double metres[3];
    position_to_metres(position, metres);
    cJSON *array = json_array(parent, key);
    for (size_t axis = 0; axis < COUNT_OF(metres); axis++) {
        json_real(array, NULL, metres[axis]);
    }
}

void json_until(cJSON *parent, const char *key, int64_t until_s) {
    if (until_s < FOREVER_S) {
        json_integer(parent, key, until_s);
    } else {
        json_text(parent, key, NULL);
    }
}

void json_refusals(cJSON *parent, const RelayCounters *counters) {
    cJSON *refusals = json_object(parent, "poseRefusals");
    for (PoseRefusal refusal = 0; refusal < POSE_REFUSAL_COUNT; refusal++) {
        json_integer(refusals, relay_refusal_word(refusal), (int64_t)counters->refusals[refusal]);
    }
}

void json_drop_text_only(cJSON *json) {
    for (cJSON *member = json->child, *next; member; member = next) {
        next = member->next;
        if (member->string && member->string[0] == '$') {
            cJSON_Delete(cJSON_DetachItemViaPointer(json, member));
        } else {
            json_drop_text_only(member);
        }
    }
}
