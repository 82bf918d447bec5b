#include "server/game/content/load/entry.h"

#include "base/did_you_mean.h"
#include "base/error.h"
#include "base/text.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Kept in a value's cJSON `type`, above the bits that cJSON uses.
enum {
    MARK_READ = 1 << 16,
    MARK_ABANDONED = 1 << 17,
    MARK_NAMED = 1 << 18, // an entry of its own in messages
    MARK_NAME = 1 << 19   // the member that names it
};

enum {
    TYPO_LETTERS_PER_SLIP = 4,
    IGNORED_NAMES_MAX = 100, // listed for one file
    IGNORED_LINE_LENGTH = 600
};

static void join_path(char *out, size_t out_size, const char *path, const char *field) {
    text_format(out, out_size, "%s%s%s", path, *path && field ? "." : "", field ? field : "");
}

static void PRINTF_LIKE(4, 0)
    add_problem(const Entry *entry, ReportSeverity severity, const char *field, const char *format,
                va_list arguments) {
    char path[2 * sizeof entry->path];
    join_path(path, sizeof path, entry->path, field);
    Error what;
    text_vformat(what.message, sizeof what.message, format, arguments);
    report_add(entry->file->report, severity, (ReportPlace){entry->file->path, entry->name, path},
               "%s", what.message);
}

void entry_error(const Entry *entry, const char *field, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_problem(entry, REPORT_ERROR, field, format, arguments);
    va_end(arguments);
}

void entry_warn(const Entry *entry, const char *field, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_problem(entry, REPORT_WARNING, field, format, arguments);
    va_end(arguments);
}

static void remember_field(EntryFile *file, const char *field) {
    for (size_t i = 0; i < file->fields.count; i++) {
        if (file->fields.items[i] == field) {
            return;
        }
    }
    ARRAY_PUSH(&file->fields, field);
}

// Of members with one name the last counts, as it does in JavaScript.
static cJSON *find(const Entry *entry, const char *field, size_t *times) {
    cJSON *found = field ? NULL : entry->json;
    *times = 0;
    cJSON *first = field && cJSON_IsObject(entry->json) ? entry->json->child : NULL;
    for (cJSON *member = first; member; member = member->next) {
        if (strcmp(member->string, field) == 0) {
            member->type |= MARK_READ;
            found = member;
            ++*times;
        }
    }
    if (field) {
        remember_field(entry->file, field);
    }
    return cJSON_IsNull(found) ? NULL : found;
}

cJSON *entry_peek(const Entry *entry, const char *field) {
    size_t times;
    return find(entry, field, &times);
}

static const char *describe(const cJSON *value) {
    if (cJSON_IsBool(value)) {
        return cJSON_IsTrue(value) ? "true" : "false";
    }
    return cJSON_IsString(value)   ? "text"
           : cJSON_IsNumber(value) ? "a number"
           : cJSON_IsArray(value)  ? "a list"
                                   : "an object";
}

// The field's value, if it is there and has one of the cJSON `types`.
static cJSON *take(const Entry *entry, const char *field, int types, const char *wanted) {
    size_t times;
    cJSON *value = find(entry, field, &times);
    if (times > 1) {
        entry_warn(entry, field, "given %zu times; the last one counts", times);
    }
    if (value && !(value->type & types)) {
        entry_error(entry, field, "must be %s, not %s", wanted, describe(value));
        value->type |= MARK_ABANDONED;
        return NULL;
    }
    return value;
}

static void take_name(Entry *entry, const cJSON *member) {
    const char *id = cJSON_GetStringValue(member);
    const char *place = entry->json->string ? entry->json->string : entry->path;
    text_copy(entry->name, sizeof entry->name, id && *id ? id : place);
    entry->path[0] = '\0';
}

void entry_name_by(Entry *entry, const char *field) {
    cJSON *member = entry_peek(entry, field);
    entry->json->type |= MARK_NAMED;
    if (member) {
        member->type |= MARK_NAME;
    }
    take_name(entry, member);
}

bool entry_has(const Entry *entry, const char *field) {
    return entry_peek(entry, field) != NULL;
}

bool entry_require(const Entry *entry, const char *field) {
    bool present = entry_has(entry, field);
    if (!present) {
        entry_error(entry, field, "is missing");
    }
    return present;
}

bool entry_flag(const Entry *entry, const char *field, bool *value) {
    const cJSON *json = take(entry, field, cJSON_True | cJSON_False, "true or false");
    if (json) {
        *value = cJSON_IsTrue(json);
    }
    return json != NULL;
}

bool entry_real(const Entry *entry, const char *field, double min, double max, double *value) {
    const cJSON *json = take(entry, field, cJSON_Number, "a number");
    if (!json) {
        return false;
    }
    if (json->valuedouble < min || json->valuedouble > max) {
        entry_error(entry, field, "must be from %.10g to %.10g, not %.10g", min, max,
                    json->valuedouble);
        return false;
    }
    *value = json->valuedouble;
    return true;
}

bool entry_float(const Entry *entry, const char *field, double min, double max, float *value) {
    double real;
    if (!entry_real(entry, field, min, max, &real)) {
        return false;
    }
    *value = (float)real;
    return true;
}

bool entry_whole(const Entry *entry, const char *field, uint32_t min, uint32_t max,
                 uint32_t *value) {
    double real;
    if (!entry_real(entry, field, min, max, &real)) {
        return false;
    }
    if (real != floor(real)) {
        entry_error(entry, field, "must be a whole number, not %.10g", real);
        return false;
    }
    *value = (uint32_t)real;
    return true;
}

bool entry_level(const Entry *entry, const char *field, uint32_t *level) {
    if (!entry_whole(entry, field, 0, entry->file->level_max, level)) {
        return false;
    }
    *level = MAX_OF(*level, 1);
    return true;
}

static Entry descend(const Entry *entry, const char *field, cJSON *value) {
    Entry inner = *entry;
    inner.json = value;
    join_path(inner.path, sizeof inner.path, entry->path, field);
    return inner;
}

bool entry_object(const Entry *entry, const char *field, Entry *object) {
    cJSON *json = take(entry, field, cJSON_Object, "an object");
    if (json) {
        *object = descend(entry, field, json);
    }
    return json != NULL;
}

// How many bytes come before the first control character, or the end.
static size_t plain_length(const char *text) {
    size_t length = strlen(text);
    size_t at = 0;
    while (at < length) {
        uint32_t character;
        size_t size = text_next(text + at, length - at, &character);
        if (size == 0 || text_is_control(character)) {
            break;
        }
        at += size;
    }
    return at;
}

static bool check_text(const Entry *entry, const char *field, const char *text, size_t length_max) {
    size_t length = strlen(text);
    if (length > length_max) {
        entry_error(entry, field, "is %zu bytes long; the limit is %zu", length, length_max);
        return false;
    }
    if (plain_length(text) < length) {
        entry_error(entry, field, "must hold no line break or other control character");
        return false;
    }
    return true;
}

static const char *take_text(const Entry *entry, const char *field) {
    return cJSON_GetStringValue(take(entry, field, cJSON_String, "text"));
}

const char *entry_text(const Entry *entry, const char *field, size_t length_max) {
    const char *text = take_text(entry, field);
    bool usable = text && check_text(entry, field, text, length_max) && strcmp(text, "null") != 0;
    return usable ? text : "";
}

void entry_title(const Entry *entry, const char *field, char title[TITLE_LENGTH_MAX + 1]) {
    const char *text = take_text(entry, field);
    text_copy(title, TITLE_LENGTH_MAX + 1, text ? text : "");
    title[plain_length(title)] = '\0';
    if (text && strcmp(title, text) != 0) {
        entry_warn(entry, field, "is cut to one line of at most %d bytes", TITLE_LENGTH_MAX);
    }
}

bool entry_check_id(const Entry *entry, const char *field, const char *id) {
    if (!*id) {
        entry_error(entry, field, "must not be empty");
    }
    return *id && check_text(entry, field, id, ID_LENGTH_MAX);
}

const char *entry_id(const Entry *entry, const char *field) {
    const char *id = entry_require(entry, field) ? take_text(entry, field) : NULL;
    return id && entry_check_id(entry, field, id) ? id : NULL;
}

static EntryList values_of(const Entry *entry, const char *field, cJSON *json) {
    return (EntryList){.parent = descend(entry, field, json), .next = json ? json->child : NULL};
}

EntryList entry_list(const Entry *entry, const char *field) {
    return values_of(entry, field, take(entry, field, cJSON_Array, "a list"));
}

EntryList entry_members(const Entry *entry, const char *field) {
    return values_of(entry, field, take(entry, field, cJSON_Object, "an object"));
}

static bool is_comment(const cJSON *value) {
    return value->string && (*value->string == '_' || *value->string == '$');
}

// A list may hold an object with nothing but a comment in it, as a heading.
static bool is_heading(const cJSON *value) {
    return !value->string && value->child && !value->child->next && is_comment(value->child);
}

static bool advance(EntryList *list, Entry *value) {
    for (; list->next && (is_comment(list->next) || is_heading(list->next)); list->index++) {
        list->next = list->next->next;
    }
    if (!list->next) {
        return false;
    }
    *value = descend(&list->parent, list->next->string, list->next);
    if (!list->next->string) {
        text_format(value->path, sizeof value->path, "%s[%zu]", list->parent.path, list->index);
    }
    list->next = list->next->next;
    list->index++;
    return true;
}

bool entry_next(EntryList *list, Entry *value) {
    if (!advance(list, value)) {
        return false;
    }
    value->json->type |= MARK_READ;
    return true;
}

bool entry_next_object(EntryList *list, Entry *object) {
    while (entry_next(list, object)) {
        if (entry_require(object, NULL) && take(object, NULL, cJSON_Object, "an object")) {
            return true;
        }
    }
    return false;
}

bool entry_is_typo(const char *typed, const char *known) {
    size_t length = strlen(typed);
    // In a word as short as "x" or "id", any slip makes another word.
    size_t slips_max = length <= 2 ? 0 : MAX_OF(length / TYPO_LETTERS_PER_SLIP, 1);
    return known && strcmp(typed, known) != 0 && edit_distance(typed, known) <= slips_max;
}

void entry_ignore(const Entry *entry, const char *field) {
    cJSON *value = entry_peek(entry, field);
    if (value) {
        value->type &= ~MARK_READ;
    }
}

void entry_abandon(const Entry *entry) {
    entry->json->type |= MARK_ABANDONED;
}

static bool is_noted(const EntryNames *names, const char *what) {
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], what) == 0) {
            return true;
        }
    }
    return false;
}

static void note(EntryNames *names, const char *what) {
    if (names->count <= IGNORED_NAMES_MAX && !is_noted(names, what)) {
        bool is_full = names->count == IGNORED_NAMES_MAX;
        ARRAY_PUSH(names, memory_copy_text(is_full ? "and more" : what));
    }
}

void entry_note_ignored(const Entry *entry, const char *format, ...) {
    char what[2 * ID_LENGTH_MAX];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(what, sizeof what, format, arguments);
    va_end(arguments);
    note(&entry->file->ignored, what);
}

// The field that was asked for and that this one is a typo of, or NULL.
static const char *field_meant(const EntryFile *file, const char *field) {
    // Manifests repeat their few extra fields in every entry, so most end here.
    if (is_noted(&file->ignored, field) || is_noted(&file->passed_on, field) ||
        file->report->counts[REPORT_WARNING] > REPORT_PROBLEMS_MAX) {
        return NULL;
    }
    DidYouMean typo = {.typed = field};
    for (size_t i = 0; i < file->fields.count; i++) {
        did_you_mean_offer(&typo, file->fields.items[i]);
    }
    return entry_is_typo(field, typo.best) ? typo.best : NULL;
}

static void report_unread(const Entry *object, const char *field) {
    const char *meant = field_meant(object->file, field);
    if (meant) {
        entry_warn(object, field, "this field is ignored; did you mean \"%s\"?", meant);
    } else {
        entry_note_ignored(object, "%s", field);
    }
}

static void take_own_field(const Entry *entry, cJSON *member, cJSON *own, char *json) {
    member->type |= MARK_READ | MARK_ABANDONED;
    cJSON_DeleteItemFromObjectCaseSensitive(own, member->string);
    cJSON_AddItemReferenceToObject(own, member->string, member);
    char *printed = cJSON_PrintUnformatted(own);
    memory_require(printed != NULL);
    if (printed && strlen(printed) <= FIELDS_LENGTH_MAX) {
        text_copy(json, FIELDS_LENGTH_MAX + 1, printed);
    } else {
        cJSON_DeleteItemFromObjectCaseSensitive(own, member->string);
        entry_warn(entry, member->string,
                   "does not reach clients, since an entry's own fields are limited to %d bytes",
                   FIELDS_LENGTH_MAX);
    }
    cJSON_free(printed);
}

void entry_take_own_fields(const Entry *entry, const char *const *listed, size_t listed_count,
                           char json[FIELDS_LENGTH_MAX + 1]) {
    assert(entry->json);
    *json = '\0';
    cJSON *own = cJSON_CreateObject();
    for (size_t i = 0; i < listed_count; i++) {
        cJSON *member = entry_peek(entry, listed[i]);
        if (member) {
            take_own_field(entry, member, own, json);
        }
    }
    for (cJSON *member = entry->json->child; member; member = member->next) {
        if (!(member->type & MARK_READ) && !is_comment(member) &&
            !field_meant(entry->file, member->string)) {
            note(&entry->file->passed_on, member->string);
            take_own_field(entry, member, own, json);
        }
    }
    cJSON_Delete(own);
}

void entry_report_ignored(const Entry *root) {
    Entry entry = *root;
    if (entry.json->type & MARK_ABANDONED) {
        return;
    }
    if (entry.json->type & MARK_NAMED) {
        const cJSON *name = entry.json->child;
        while (name && !(name->type & MARK_NAME)) {
            name = name->next;
        }
        take_name(&entry, name);
    }
    Entry value;
    for (EntryList values = values_of(&entry, NULL, entry.json); advance(&values, &value);) {
        if (value.json->type & MARK_READ) {
            entry_report_ignored(&value);
        } else if (value.json->string) {
            report_unread(&entry, value.json->string);
        }
    }
}

static void report_names(const EntryFile *file, const char *label, EntryNames *names) {
    Buffer line = {0};
    for (size_t i = 0; i < names->count; i++) {
        buffer_printf(&line, "%s%s", line.size > 0 ? ", " : "", names->items[i]);
        free(names->items[i]);
        if (line.size > IGNORED_LINE_LENGTH || i + 1 == names->count) {
            report_add(file->report, REPORT_WARNING, (ReportPlace){.file = file->path}, "%s: %s",
                       label, buffer_text(&line));
            buffer_clear(&line);
        }
    }
    buffer_free(&line);
    free(names->items);
}

void entry_close_file(EntryFile *file) {
    report_names(file, "ignored", &file->ignored);
    report_names(file, "ignored by the server, and sent to clients", &file->passed_on);
    free(file->fields.items);
}
