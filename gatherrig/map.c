// gatherrig map: which bone of the target each bone of the source follows.
#include "base/encoding.h"
#include "base/memory.h"
#include "gatherrig/commands.h"
#include "gatherrig/input.h"
#include "gatherrig/output.h"
#include "libgatherrig/skeleton/sheet.h"
#include "platform/json_output.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    GatherRigSkeleton *source;
    GatherRigSkeleton *target;
    int32_t count;
    Buffer custom_text;
    ARRAY(GatherRigMapping) custom; // points into the text
    GatherRigMatch *matches;
} Mapping;

static bool read_custom(Mapping *mapping, const char *path, Error *error) {
    Buffer bytes = {0};
    bool read = input_read(path, &bytes, error) &&
                (encoding_to_utf8(bytes.data, bytes.size, &mapping->custom_text, error) ||
                 error_set(error, "%s: %s", path, error->message));
    buffer_free(&bytes);
    if (!read) {
        return false;
    }
    buffer_append_text(&mapping->custom_text, "\n");
    Sheet sheet;
    if (!sheet_open(&sheet, (char *)mapping->custom_text.data, "bone", "target")) {
        return error_set(error, "%s: a custom map needs the columns \"bone\" and \"target\"", path);
    }
    const char *cells[2];
    while (sheet_next(&sheet, cells)) {
        ARRAY_PUSH(&mapping->custom, (GatherRigMapping){cells[0], cells[1]});
    }
    return true;
}

static const char *target_name(const Mapping *mapping, int32_t bone) {
    int32_t target = mapping->matches[bone].target;
    return target < 0 ? NULL : output_bone(mapping->target, target).name;
}

static void print_json(const Mapping *mapping) {
    cJSON *rows = cJSON_CreateArray();
    for (int32_t i = 0; i < mapping->count; i++) {
        cJSON *row = cJSON_CreateObject();
        output_add_text(row, "bone", output_bone(mapping->source, i).name);
        output_add_text(row, "target", target_name(mapping, i));
        output_add_text(row, "pass", gatherrig_pass_name(mapping->matches[i].pass));
        cJSON_AddItemToArray(rows, row);
    }
    json_output(rows);
}

// As a table, it is also a custom map to edit.
static void print_text(const Mapping *mapping, bool as_table) {
    if (as_table) {
        printf("bone\ttarget\tpass\n");
    }
    int matched = 0;
    for (int32_t i = 0; i < mapping->count; i++) {
        const char *target = target_name(mapping, i);
        printf(as_table ? "%s\t%s\t%s\n" : "%-34s %-34s %s\n",
               output_shown(output_bone(mapping->source, i).name).text,
               output_shown(target ? target : "-").text,
               gatherrig_pass_name(mapping->matches[i].pass));
        matched += target != NULL;
    }
    if (!as_table) {
        printf("\n%d of %d bones have a target.\n", matched, mapping->count);
    }
}

static bool run(Mapping *mapping, const Options *options, Error *error) {
    mapping->source = input_skeleton(options->files[0], error);
    mapping->target = mapping->source ? input_skeleton(options->files[1], error) : NULL;
    if (!mapping->target || (options->custom && !read_custom(mapping, options->custom, error))) {
        return false;
    }
    GatherRigSkeletonInfo info = {.size = sizeof info};
    gatherrig_skeleton_info(mapping->source, &info);
    mapping->count = info.bone_count;
    mapping->matches = memory_alloc(info.bone_count, sizeof *mapping->matches);
    GatherRigMatchDef def = {.size = sizeof def,
                             .mismatch = options->mismatch,
                             .custom = mapping->custom.items,
                             .custom_count = (int32_t)mapping->custom.count};
    GatherRigError cause;
    if (!gatherrig_match(mapping->source, mapping->target, &def, mapping->matches, &cause)) {
        return input_fail(options->custom ? options->custom : options->files[0], &cause, error);
    }
    if (options->json) {
        print_json(mapping);
    } else {
        print_text(mapping, options->populate);
    }
    return true;
}

bool command_map(const Options *options, Error *error) {
    Mapping mapping = {0};
    bool done = run(&mapping, options, error);
    gatherrig_skeleton_destroy(mapping.source);
    gatherrig_skeleton_destroy(mapping.target);
    buffer_free(&mapping.custom_text);
    free(mapping.custom.items);
    free(mapping.matches);
    return done;
}
