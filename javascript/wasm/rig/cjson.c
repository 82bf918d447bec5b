// The part of cJSON's interface that gltf and libgatherrig use, on JavaScript's own JSON. Debian
// has no cJSON for WebAssembly, and a page has a parser already: src/rig/module.ts builds the tree.
#include "base/buffer.h"
#include "base/memory.h"
#include "javascript/wasm/rig/exports.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <string.h>

cJSON *cjson_make(int type, double number, const char *text, const char *key) {
    cJSON *item = memory_alloc(1, sizeof *item);
    *item = (cJSON){.type = type,
                    .valuedouble = number,
                    .valuestring = text ? memory_copy_text(text) : NULL,
                    .string = key ? memory_copy_text(key) : NULL};
    return item;
}

cJSON *cJSON_CreateObject(void) {
    return cjson_make(cJSON_Object, 0, NULL, NULL);
}

cJSON *cJSON_CreateArray(void) {
    return cjson_make(cJSON_Array, 0, NULL, NULL);
}

cJSON *cJSON_CreateNumber(double num) {
    return cjson_make(cJSON_Number, num, NULL, NULL);
}

cJSON *cJSON_CreateString(const char *string) {
    return cjson_make(cJSON_String, 0, string, NULL);
}

cJSON *cJSON_CreateDoubleArray(const double *numbers, int count) {
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < count; i++) {
        cJSON_AddItemToArray(array, cJSON_CreateNumber(numbers[i]));
    }
    return array;
}

cJSON *cJSON_CreateIntArray(const int *numbers, int count) {
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < count; i++) {
        cJSON_AddItemToArray(array, cJSON_CreateNumber(numbers[i]));
    }
    return array;
}

cJSON *cJSON_Duplicate(const cJSON *item, cJSON_bool recurse) {
    cJSON *copy = cjson_make(item->type, item->valuedouble, item->valuestring, item->string);
    for (const cJSON *child = item->child; child && recurse; child = child->next) {
        cJSON_AddItemToArray(copy, cJSON_Duplicate(child, true));
    }
    return copy;
}

void cJSON_Delete(cJSON *item) {
    while (item) {
        cJSON *next = item->next;
        cJSON_Delete(item->child);
        free(item->valuestring);
        free(item->string);
        free(item);
        item = next;
    }
}

void cJSON_free(void *object) {
    free(object);
}

// --- Reading. Each accepts NULL. ---

static bool has_type(const cJSON *item, int type) {
    return item && item->type == type;
}

cJSON_bool cJSON_IsTrue(const cJSON *item) {
    return has_type(item, cJSON_True);
}

cJSON_bool cJSON_IsNumber(const cJSON *item) {
    return has_type(item, cJSON_Number);
}

cJSON_bool cJSON_IsString(const cJSON *item) {
    return has_type(item, cJSON_String);
}

cJSON_bool cJSON_IsArray(const cJSON *item) {
    return has_type(item, cJSON_Array);
}

cJSON_bool cJSON_IsObject(const cJSON *item) {
    return has_type(item, cJSON_Object);
}

double cJSON_GetNumberValue(const cJSON *item) {
    return cJSON_IsNumber(item) ? item->valuedouble : NAN;
}

char *cJSON_GetStringValue(const cJSON *item) {
    return cJSON_IsString(item) ? item->valuestring : NULL;
}

int cJSON_GetArraySize(const cJSON *array) {
    int size = 0;
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next) {
        size++;
    }
    return size;
}

cJSON *cJSON_GetArrayItem(const cJSON *array, int index) {
    cJSON *item = array && index >= 0 ? array->child : NULL;
    while (item && index-- > 0) {
        item = item->next;
    }
    return item;
}

cJSON *cJSON_GetObjectItemCaseSensitive(const cJSON *object, const char *string) {
    cJSON *item = cJSON_IsObject(object) ? object->child : NULL;
    while (item && strcmp(item->string, string) != 0) {
        item = item->next;
    }
    return item;
}

// --- Changing. The first child's `prev` is the last child. ---

cJSON_bool cJSON_AddItemToArray(cJSON *array, cJSON *item) {
    if (!array || !item) {
        return false;
    }
    if (array->child) {
        item->prev = array->child->prev;
        item->prev->next = item;
    } else {
        array->child = item;
    }
    array->child->prev = item;
    return true;
}

cJSON_bool cJSON_AddItemToObject(cJSON *object, const char *string, cJSON *item) {
    if (!cJSON_AddItemToArray(object, item)) {
        return false;
    }
    free(item->string);
    item->string = memory_copy_text(string);
    return true;
}

cJSON *cJSON_DetachItemViaPointer(cJSON *parent, cJSON *item) {
    if (parent && item) {
        (item->next ? item->next : parent->child)->prev = item->prev;
        *(item == parent->child ? &parent->child : &item->prev->next) = item->next;
        item->prev = item->next = NULL;
    }
    return parent ? item : NULL;
}

void cJSON_DeleteItemFromObjectCaseSensitive(cJSON *object, const char *string) {
    cJSON_Delete(
        cJSON_DetachItemViaPointer(object, cJSON_GetObjectItemCaseSensitive(object, string)));
}

// --- Printing. ---

static JsValue scalar_of(const cJSON *item) {
    return cJSON_IsNumber(item)       ? js_number(item->valuedouble)
           : cJSON_IsString(item)     ? js_text(item->valuestring)
           : item->type == cJSON_NULL ? JS_NULL
                                      : js_bool(cJSON_IsTrue(item));
}

static void print(const cJSON *item, Buffer *out) {
    bool is_object = cJSON_IsObject(item);
    if (!is_object && !cJSON_IsArray(item)) {
        buffer_append_text(out, js_to_json(scalar_of(item)));
        return;
    }
    buffer_append_text(out, is_object ? "{" : "[");
    for (const cJSON *child = item->child; child; child = child->next) {
        if (is_object) {
            buffer_printf(out, "%s:", js_to_json(js_text(child->string)));
        }
        print(child, out);
        buffer_append_text(out, child->next ? "," : "");
    }
    buffer_append_text(out, is_object ? "}" : "]");
}

char *cJSON_PrintUnformatted(const cJSON *item) {
    Buffer out = {0};
    print(item, &out);
    buffer_append(&out, "", 1);
    return (char *)out.data;
}
