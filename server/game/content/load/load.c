// Which files make a world, and in what order they are read.
#include "base/text.h"
#include "base/text_file.h"
#include "server/game/content/load/readers.h"

#include <stdlib.h>
#include <string.h>

extern const FileSet embedded_world;

static void settle_items(Loader *loader) {
    // Hyperscape's items/ holds a resources.json and a tools.json too, and is easily named instead.
    if (loader->claimed[CONTENT_KINDS].count > 0 && !loader->has_file[CONTENT_ITEMS]) {
        report_add(loader->report, REPORT_ERROR, (ReportPlace){0},
                   "the content folder has resources, but no items/ or items.json for them to "
                   "yield; is it the right folder?");
    }
    tools_learn_skills(loader);
    items_settle_requirements(loader);
    tools_rank(loader);
    rates_check_yields(loader);
}

static void read_script(Loader *loader, const FileImage *file) {
    Buffer text = {0};
    Error error;
    bool ok = text_file_decode(file->data, file->size, &text, &error);
    loader->scripts_size += text.size;
    if (ok && loader->scripts_size > CONTENT_SCRIPTS_SIZE_MAX) {
        ok =
            error_set(&error, "the scripts are over %d MiB in all", CONTENT_SCRIPTS_SIZE_MAX >> 20);
    }
    if (ok) {
        ContentScript script = {loader_keep(loader, file->path),
                                loader_keep(loader, buffer_text(&text))};
        ARRAY_PUSH(&loader->content->scripts, script);
    } else {
        report_add(loader->report, REPORT_ERROR, (ReportPlace){.file = file->path}, "%s",
                   error.message);
    }
    buffer_free(&text);
}

// A file may refer to what those above it define.
static const FileKind FILE_KINDS[] = {
    {"game.json", NO_TABLE, .read_json = game_read_numbers, .then = game_add_default_numbers},
    {"rates.json", NO_TABLE, .read_bytes = rates_take_own, .then = rates_read},
    {"tier-requirements.json", NO_TABLE, .read_json = items_read_tiers,
     .then = items_add_hand_slots},
    {"items/*.json", CONTENT_ITEMS, CONTENT_ITEMS_MAX, .read_entry = items_read},
    {"items.json", CONTENT_ITEMS, CONTENT_ITEMS_MAX, .read_entry = items_read,
     .is_older_layout = true},
    {"tools.json", NO_TABLE, .read_entry = tools_read_listed, .then = tools_classify},
    {"gathering/*.json", CONTENT_KINDS, CONTENT_KINDS_MAX, .read_entry = kinds_read},
    {"resources.json", CONTENT_KINDS, CONTENT_KINDS_MAX, .read_entry = kinds_read,
     .then = settle_items, .is_older_layout = true},
    {"stations.json", CONTENT_STATIONS, CONTENT_STATIONS_MAX, .read_entry = recipes_read_station},
    {"recipes/*.json", NO_TABLE, .read_entry = recipes_read, .then = recipes_settle},
    {"stores.json", CONTENT_STORES, CONTENT_STORES_MAX, .read_entry = stores_read,
     .then = money_loops_report},
    {"spaces.json", CONTENT_SPACES, CONTENT_SPACES_MAX, .read_entry = areas_read_space,
     .then = areas_add_default_space},
    {"world-areas.json", NO_TABLE, .read_json = areas_read},
    {"cosmetics.json", CONTENT_COSMETICS, CONTENT_COSMETICS_MAX, .read_entry = items_read_cosmetic},
    {"starter-kit.json", NO_TABLE, .read_entry = items_read_starter_kit},
    {"scripts/*.lua", NO_TABLE, .read_bytes = read_script},
};

static bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    return length >= strlen(ending) && text_equal_nocase(text + length - strlen(ending), ending);
}

static bool is_in_folder_of(const FileKind *kind, const char *path) {
    const char *star = strchr(kind->path, '*');
    return star && strncmp(path, kind->path, (size_t)(star - kind->path)) == 0;
}

static bool is_of_kind(const FileKind *kind, const char *path) {
    return is_in_folder_of(kind, path)
               ? strchr(path, '/') == strrchr(path, '/') && ends_with(path, strchr(kind->path, '.'))
               : strcmp(path, kind->path) == 0;
}

typedef struct {
    char text[ID_LENGTH_MAX + 1];
} Stem;

// The name of the file or folder at the top of the path, with no extension.
static Stem stem_of(const char *path) {
    Stem stem;
    text_format(stem.text, sizeof stem.text, "%.*s", (int)strcspn(path, "./"), path);
    return stem;
}

// The kind that an ignored file was likely meant to be, or NULL.
static const FileKind *kind_meant(const char *path) {
    Stem typed = stem_of(path);
    const FileKind *meant = NULL;
    for (const FileKind *kind = FILE_KINDS; kind < FILE_KINDS + COUNT_OF(FILE_KINDS); kind++) {
        Stem known = stem_of(kind->path);
        bool is_near = strcmp(typed.text, known.text) == 0 || entry_is_typo(typed.text, known.text);
        if (is_near && (!meant || !strchr(path, '/') == !strchr(kind->path, '/'))) {
            meant = kind;
        }
    }
    return meant;
}

ContentFileUse content_file_use(const char *path) {
    // Editors and macOS leave hidden files and backups beside the real ones.
    if (*path == '.' || strstr(path, "/.") || ends_with(path, "~") ||
        ends_with(path, ".schema.json")) {
        return CONTENT_FILE_UNRELATED;
    }
    for (size_t i = 0; i < COUNT_OF(FILE_KINDS); i++) {
        if (is_of_kind(&FILE_KINDS[i], path)) {
            return CONTENT_FILE_READ;
        }
    }
    const FileKind *meant = kind_meant(path);
    bool is_near = meant && (!strchr(path, '/') || is_in_folder_of(meant, path));
    bool is_stray_script = ends_with(path, ".lua") && strcmp(stem_of(path).text, "tests") != 0 &&
                           strcmp(stem_of(path).text, "types") != 0;
    return is_near || is_stray_script || strcasestr(path, ".json") ? CONTENT_FILE_IGNORED
                                                                   : CONTENT_FILE_UNRELATED;
}

// Warns of each file that seems misnamed, and notes the others by their top file or folder.
static void report_ignored_files(FileSet files, EntryFile *folder) {
    for (const FileImage *file = files.files; file < files.files + files.count; file++) {
        if (content_file_use(file->path) != CONTENT_FILE_IGNORED) {
            continue;
        }
        const FileKind *meant = kind_meant(file->path);
        if (meant) {
            report_add(folder->report, REPORT_WARNING, (ReportPlace){.file = file->path},
                       "this file is ignored; did you mean \"%s\"?", meant->path);
        } else {
            entry_note_ignored(&(Entry){.file = folder}, "%.*s", (int)strcspn(file->path, "/") + 1,
                               file->path);
        }
    }
}

FileSet content_default_world(void) {
    return embedded_world;
}

static void read_list(Loader *loader, const Entry *list) {
    Entry entry;
    for (EntryList entries = entry_list(list, NULL); entry_next_object(&entries, &entry);) {
        loader->file_kind->read_entry(loader, &entry);
    }
}

// A file is a list of entries, or an object that holds such lists under any names. Returns false
// if it is neither.
static bool read_entries(Loader *loader, const Entry *root) {
    if (cJSON_IsArray(root->json)) {
        read_list(loader, root);
        return true;
    }
    bool found = false;
    if (cJSON_IsObject(root->json)) {
        Entry member;
        for (EntryList members = entry_members(root, NULL); entry_next(&members, &member);) {
            const cJSON *first = member.json->child;
            if (cJSON_IsArray(member.json) && (!first || cJSON_IsObject(first))) {
                read_list(loader, &member);
                found = true;
            } else {
                entry_ignore(&member, NULL);
            }
        }
    }
    if (!found) {
        entry_error(root, NULL, "must be a list of entries, or an object that holds such a list");
        entry_abandon(root);
    }
    return found;
}

static void read_file(Loader *loader, const FileKind *kind, const FileImage *image) {
    loader->file_kind = kind;
    loader->has_file[kind->table] = true;
    if (kind->read_bytes) {
        kind->read_bytes(loader, image);
        return;
    }
    Entry root = loader_open(loader, image);
    if (root.json && kind->read_json) {
        kind->read_json(loader, &root);
    } else if (!root.json || !read_entries(loader, &root)) {
        loader->damaged[kind->table] = true;
    }
    loader_close(&root);
}

static void read_world(Content *content, FileSet wanted, ContentAssets assets, Report *report) {
    Loader *loader = memory_alloc(1, sizeof *loader);
    loader->assets = assets;
    loader->content = content;
    loader->report = report;
    for (const FileKind *kind = FILE_KINDS; kind < FILE_KINDS + COUNT_OF(FILE_KINDS); kind++) {
        for (size_t i = 0; i < wanted.count; i++) {
            if (is_of_kind(kind, wanted.files[i].path)) {
                read_file(loader, kind, &wanted.files[i]);
            }
        }
        if (kind->then) {
            kind->then(loader);
        }
    }
    loader_destroy(loader);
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

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const FileImage *)a)->path, ((const FileImage *)b)->path);
}

static bool read_from_set(void *context, const char *path, Buffer *data, Error *error) {
    const FileSet *set = context;
    const FileImage *file = file_set_find(*set, path);
    if (!file) {
        return error_set(error, "there is no file \"%s\"", path);
    }
    buffer_append(data, file->data, file->size);
    return true;
}

Content *content_load(FileSet files, Report *report) {
    return content_load_with(files, (ContentAssets){read_from_set, &files}, report);
}

Content *content_load_with(FileSet files, ContentAssets assets, Report *report) {
    FileImage *sorted = memory_alloc(files.count, sizeof *sorted);
    for (size_t i = 0; i < files.count; i++) {
        sorted[i] = files.files[i];
    }
    qsort(sorted, files.count, sizeof *sorted, compare_paths);
    EntryFile folder = {.path = "the content folder", .report = report};
    report_ignored_files((FileSet){sorted, files.count}, &folder);
    FileSet wanted = {.files = sorted};
    for (size_t i = 0; i < files.count; i++) {
        if (content_file_use(sorted[i].path) == CONTENT_FILE_READ) {
            sorted[wanted.count++] = sorted[i];
        }
    }

    size_t errors_before = report->counts[REPORT_ERROR];
    Content *content = memory_alloc(1, sizeof *content);
    if (check_amount(wanted, report)) {
        read_world(content, wanted, assets, report);
    }
    entry_close_file(&folder);
    free(sorted);
    report->item_count = content->items.count;
    report->kind_count = content->kinds.count;
    report->script_count = content->scripts.count;
    if (report->counts[REPORT_ERROR] > errors_before) {
        content_destroy(content);
        return NULL;
    }
    return content;
}
