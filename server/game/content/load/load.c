// Which files make a world, and in what order they are read.
#include "base/text.h"
#include "server/game/content/load/document.h"
#include "server/game/content/load/readers.h"

#include <stdlib.h>
#include <string.h>

extern const FileSet embedded_rates;
extern const FileSet embedded_world;

#define RATES_PATH "rates.json"

// One kind of file, and the step that follows once all such files are read.
typedef struct {
    const char *path; // ending in a slash, it means every JSON file in that folder
    void (*read_entry)(Loader *loader, Entry *entry);
    void (*read_file)(Loader *loader, const Entry *file);
    void (*then)(Loader *loader);
    ContentTable table; // that it fills, or CONTENT_TABLE_COUNT
    bool older_layout;
} Source;

static void settle_items(Loader *loader) {
    // Hyperscape's items/ holds a resources.json and a tools.json too, and is easily named instead.
    if (loader->claimed[CONTENT_KINDS].count > 0 && !loader->has_file[CONTENT_ITEMS]) {
        report_add(loader->report, REPORT_ERROR, (ReportPlace){0},
                   "the content folder has resources, but no items/ or items.json for them to "
                   "yield; is it the right folder?");
    }
    tools_learn_skills(loader);
    requirements_settle(loader);
    ranking_settle(loader);
}

static const Source SOURCES[] = {
    {"tier-requirements.json", .read_file = requirements_read_tiers, .table = CONTENT_TABLE_COUNT},
    {"items/", items_read, .table = CONTENT_ITEMS},
    {"items.json", items_read, .table = CONTENT_ITEMS, .older_layout = true},
    {"tools.json", tools_read_listed, .then = tools_classify, .table = CONTENT_TABLE_COUNT},
    {"gathering/", kinds_read, .table = CONTENT_KINDS},
    {"resources.json", kinds_read, .then = settle_items, .table = CONTENT_KINDS,
     .older_layout = true},
    {"spaces.json", spaces_read, .then = spaces_add_default, .table = CONTENT_SPACES},
    {"world-areas.json", .read_file = areas_read, .table = CONTENT_TABLE_COUNT},
    {"cosmetics.json", cosmetics_read, .table = CONTENT_COSMETICS},
    {"starter-kit.json", starter_kit_read, .table = CONTENT_TABLE_COUNT},
};

static bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    return length >= strlen(ending) && text_equal_nocase(text + length - strlen(ending), ending);
}

static bool source_has(const Source *source, const char *path) {
    if (!ends_with(source->path, "/")) {
        return strcmp(path, source->path) == 0;
    }
    size_t folder_length = strlen(source->path);
    if (strncmp(path, source->path, folder_length) != 0) {
        return false;
    }
    // Editors and macOS leave hidden files beside the real ones.
    const char *name = path + folder_length;
    return *name != '.' && !strchr(name, '/') && ends_with(name, ".json") &&
           !ends_with(name, ".schema.json");
}

bool content_wants_file(const char *path) {
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++) {
        if (source_has(&SOURCES[i], path)) {
            return true;
        }
    }
    return strcmp(path, RATES_PATH) == 0;
}

FileSet content_default_world(void) {
    return embedded_world;
}

static void read_list(Loader *loader, const Source *source, const Entry *list) {
    Entry entry;
    for (EntryList entries = entry_list(list, NULL); entry_next_object(&entries, &entry);) {
        source->read_entry(loader, &entry);
    }
}

// A file is a list of entries, or an object that holds such lists under any names. Returns false
// if it is neither.
static bool read_entries(Loader *loader, const Source *source, const Entry *file) {
    if (cJSON_IsArray(file->json)) {
        read_list(loader, source, file);
        return true;
    }
    bool found = false;
    if (cJSON_IsObject(file->json)) {
        Entry member;
        for (EntryList members = entry_members(file, NULL); entry_next(&members, &member);) {
            const cJSON *first = member.json->child;
            if (cJSON_IsArray(member.json) && (!first || cJSON_IsObject(first))) {
                read_list(loader, source, &member);
                found = true;
            }
        }
    }
    if (!found) {
        entry_error(file, NULL, "must be a list of entries, or an object that holds such a list");
    }
    return found;
}

static void read_file(Loader *loader, const Source *source, const FileImage *image) {
    ARRAY_PUSH(&loader->files, image->path);
    loader->has_file[source->table] = true;
    loader->in_older_layout = source->older_layout;
    cJSON *json = document_parse(image, loader->report);
    Entry file = {.json = json, .report = loader->report, .file = image->path};
    if (json && source->read_file) {
        source->read_file(loader, &file);
    } else if (!json || !read_entries(loader, source, &file)) {
        loader->damaged[source->table] = true;
    }
    cJSON_Delete(json);
}

static void read_rates(Loader *loader, FileSet wanted) {
    cJSON *built_in = document_parse(&embedded_rates.files[0], loader->report);
    cJSON *own = NULL;
    for (size_t i = 0; i < wanted.count && !own; i++) {
        if (strcmp(wanted.files[i].path, RATES_PATH) == 0) {
            own = document_parse(&wanted.files[i], loader->report);
        }
    }
    Entry files[] = {{.json = built_in, .report = loader->report, .file = "built-in " RATES_PATH},
                     {.json = own, .report = loader->report, .file = RATES_PATH}};
    rates_read(loader, files, own ? 2 : 1);
    cJSON_Delete(own);
    cJSON_Delete(built_in);
}

static void read_world(Loader *loader, FileSet wanted) {
    read_rates(loader, wanted);
    items_add_hand_slots(loader);
    for (const Source *source = SOURCES; source < SOURCES + COUNT_OF(SOURCES); source++) {
        for (size_t i = 0; i < wanted.count; i++) {
            if (source_has(source, wanted.files[i].path)) {
                read_file(loader, source, &wanted.files[i]);
            }
        }
        if (source->then) {
            source->then(loader);
        }
    }
}

static bool check_amount(FileSet wanted, Report *report) {
    size_t total_size = 0;
    for (size_t i = 0; i < wanted.count; i++) {
        total_size += wanted.files[i].size;
    }
    if (wanted.count == 0) {
        report_add(report, REPORT_ERROR, (ReportPlace){0},
                   "the content folder holds no world: it has no items/, items.json, gathering/, "
                   "resources.json or world-areas.json. Of Hyperscape's assets, name the folder "
                   "called manifests");
        return false;
    }
    if (wanted.count > CONTENT_FILES_MAX || total_size > CONTENT_TOTAL_SIZE_MAX) {
        report_add(report, REPORT_ERROR, (ReportPlace){0},
                   "the content is %zu files and %zu MiB; the limits are %d and %d", wanted.count,
                   total_size >> 20, CONTENT_FILES_MAX, CONTENT_TOTAL_SIZE_MAX >> 20);
        return false;
    }
    return true;
}

static void destroy_loader(Loader *loader) {
    Map *maps[] = {&loader->yield_rules_by_item, &loader->skills_by_type, &loader->skills_by_tool,
                   &loader->tiers_by_name,       &loader->categories,     &loader->kinds_by_yield,
                   &loader->placement_keys,      &loader->scattered};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        map_free(maps[i]);
    }
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        map_free(&loader->claimed[table]);
    }
    free(loader->yield_rules.items);
    free(loader->tiers.items);
    free(loader->item_notes.items);
    free(loader->files.items);
    free(loader);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const FileImage *)a)->path, ((const FileImage *)b)->path);
}

Content *content_load(FileSet files, Report *report) {
    FileImage *sorted = memory_alloc(files.count, sizeof *sorted);
    FileSet wanted = {.files = sorted};
    for (size_t i = 0; i < files.count; i++) {
        if (content_wants_file(files.files[i].path)) {
            sorted[wanted.count++] = files.files[i];
        }
    }
    qsort(sorted, wanted.count, sizeof *sorted, compare_paths);

    size_t errors_before = report->counts[REPORT_ERROR];
    Content *content = memory_alloc(1, sizeof *content);
    if (check_amount(wanted, report)) {
        Loader *loader = memory_alloc(1, sizeof *loader);
        loader->content = content;
        loader->report = report;
        read_world(loader, wanted);
        destroy_loader(loader);
    }
    free(sorted);
    report->item_count = content->items.count;
    report->kind_count = content->kinds.count;
    if (report->counts[REPORT_ERROR] > errors_before) {
        content_destroy(content);
        return NULL;
    }
    return content;
}
