// Changing bytes of JSON mostly breaks its syntax, and so tests cJSON rather than us. Where a piece
// of the input holds JSON, most mutations change one value of its tree instead.
#include "base/random.h"
#include "tests/fuzz/fuzz.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t size_max);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed);

typedef struct {
    cJSON *parent;
    cJSON *value;
} Node;

typedef ARRAY(Node) Nodes;

static Nodes list_nodes(cJSON *root) {
    Nodes nodes = {0};
    ARRAY_PUSH(&nodes, (Node){NULL, root});
    for (size_t i = 0; i < nodes.count; i++) {
        cJSON *parent = nodes.items[i].value;
        for (cJSON *child = parent->child; child; child = child->next) {
            ARRAY_PUSH(&nodes, (Node){parent, child});
        }
    }
    return nodes;
}

static cJSON *awkward_value(Random *random) {
    static const char *const VALUES[] = {"null",       "true",       "false",
                                         "\"\"",       "[]",         "{}",
                                         "[[]]",       "[0,0,0]",    "0",
                                         "-1",         "0.5",        "1e-30",
                                         "1e-320",     "255",        "256",
                                         "65536",      "1e9",        "-1e9",
                                         "2147483647", "2147483648", "4294967296",
                                         "1e19",       "1e39",       "1e308",
                                         "1e999",      "-1e999",     "\"\\u001b[2J\\u202e\"",
                                         "\"%s%n\""};
    return cJSON_CreateRaw(VALUES[random_below(random, COUNT_OF(VALUES))]);
}

static char *mutated_text(const char *text) {
    size_t size = strlen(text);
    size_t size_max = 2 * size + 64;
    char *changed = memcpy(memory_alloc(size_max + 1, 1), text, size);
    changed[LLVMFuzzerMutate((uint8_t *)changed, MAX_OF(size, 1), size_max)] = '\0';
    return changed;
}

static cJSON *changed_value(const cJSON *value, Random *random) {
    if (!cJSON_IsString(value)) {
        return cJSON_CreateNumber(random_below(random, 32));
    }
    char *text = mutated_text(value->valuestring);
    cJSON *changed = cJSON_CreateString(text);
    free(text);
    return changed;
}

static void add(cJSON *parent, const char *key, cJSON *value) {
    if (cJSON_IsObject(parent)) {
        cJSON_AddItemToObject(parent, key ? key : "", value);
    } else {
        cJSON_AddItemToArray(parent, value);
    }
}

static void replace(Node node, cJSON *value) {
    free(value->string);
    value->string = node.value->string;
    node.value->string = NULL;
    cJSON_ReplaceItemViaPointer(node.parent, node.value, value);
}

static void mutate_node(Node node, const cJSON *other, Random *random) {
    switch (random_below(random, 8)) {
    case 0:
        cJSON_Delete(cJSON_DetachItemViaPointer(node.parent, node.value));
        break;
    case 1:
        add(node.parent, node.value->string, cJSON_Duplicate(node.value, true));
        break;
    case 2:
        add(node.parent, other->string, cJSON_Duplicate(other, true));
        break;
    case 3:
        replace(node, cJSON_Duplicate(other, true));
        break;
    case 4:
    case 5:
        replace(node, changed_value(node.value, random));
        break;
    default:
        replace(node, awkward_value(random));
    }
}

// Returns the new text, or NULL if the tree is a bare root.
static char *mutate_tree(cJSON *root, Random *random) {
    Nodes nodes = list_nodes(root);
    char *text = NULL;
    if (nodes.count > 1) {
        Node node = nodes.items[1 + random_below(random, (uint32_t)nodes.count - 1)];
        mutate_node(node, nodes.items[random_below(random, (uint32_t)nodes.count)].value, random);
        text = cJSON_PrintUnformatted(root);
    }
    free(nodes.items);
    return text;
}

// From the first bracket of the piece in which `offset` lies.
static FuzzBytes find_json(FuzzBytes input, size_t offset) {
    const uint8_t *wanted = input.data + offset;
    FuzzBytes piece = {0};
    while (fuzz_next_piece(&input, &piece) && input.data <= wanted) {
    }
    while (piece.size > 0 && *piece.data != '{' && *piece.data != '[') {
        fuzz_take_byte(&piece);
    }
    return piece;
}

// Returns the new size, or 0 if it changed nothing.
static size_t mutate_json(uint8_t *data, size_t size, size_t size_max, Random *random) {
    FuzzBytes json = find_json((FuzzBytes){data, size}, random_below(random, (uint32_t)size));
    char *copy = fuzz_copy_text(json);
    const char *end = NULL;
    cJSON *root = cJSON_ParseWithOpts(copy, &end, false);
    char *text = root ? mutate_tree(root, random) : NULL;
    size_t new_size = 0;
    if (text) {
        size_t before = (size_t)(json.data - data);
        size_t after = size - before - (size_t)(end - copy);
        FuzzBytes changed = {(const uint8_t *)text, strlen(text)};
        if (before + changed.size + after <= size_max) {
            memmove(data + before + changed.size, data + size - after, after);
            memcpy(data + before, changed.data, changed.size);
            new_size = before + changed.size + after;
        }
    }
    free(text);
    cJSON_Delete(root);
    free(copy);
    return new_size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed) {
    Random random = {seed};
    bool tries_tree = size > 0 && random_below(&random, 4) > 0;
    size_t new_size = tries_tree ? mutate_json(data, size, size_max, &random) : 0;
    return new_size > 0 ? new_size : LLVMFuzzerMutate(data, size, size_max);
}
