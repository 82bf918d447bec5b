#include "server/game/content/load/loader.h"

#include "base/did_you_mean.h"
#include "base/text.h"
#include "server/game/content/load/document.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// Ids come in families, and "dragon_hatchet" is no typo of "iron_hatchet".
enum {
    TYPO_SLIPS_MIN = 2,
    TYPO_LETTERS_PER_SLIP = 5
};

void loader_destroy(Loader *loader) {
    Map *maps[] = {&loader->yield_rules_by_item, &loader->skills_by_type, &loader->skills_by_tool,
                   &loader->tiers_by_name,       &loader->categories,     &loader->kinds_by_yield,
                   &loader->placement_keys,      &loader->scattered,      &loader->meshes_by_path};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        map_free(maps[i]);
    }
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        map_free(&loader->claimed[table]);
    }
    // These lines come last, so that the few warnings that a log shows are the likely mistakes.
    for (size_t i = 0; i < loader->files.count; i++) {
        entry_close_file(loader->files.items[i]);
        free(loader->files.items[i]);
    }
    free(loader->yield_rules.items);
    free(loader->tiers.items);
    free(loader->item_notes.items);
    free(loader->recipes.items);
    free(loader->files.items);
    free(loader);
}

Entry loader_open(Loader *loader, const FileImage *image) {
    EntryFile *file = memory_alloc(1, sizeof *file);
    *file = (EntryFile){
        .path = image->path, .report = loader->report, .level_max = loader->content->levels.count};
    ARRAY_PUSH(&loader->files, file);
    return (Entry){.json = document_parse(image, loader->report), .file = file};
}

void loader_close(const Entry *root) {
    if (root->json) {
        entry_report_ignored(root);
        cJSON_Delete(root->json);
    }
}

void *loader_alloc(Loader *loader, size_t count, size_t size) {
    void *block = memory_alloc(count, size);
    ARRAY_PUSH(&loader->content->blocks, block);
    return block;
}

const char *loader_keep(Loader *loader, const char *text) {
    size_t size = strlen(text) + 1;
    return *text ? memcpy(loader_alloc(loader, size, 1), text, size) : "";
}

const char *loader_keep_lowered(Loader *loader, const char *text) {
    char *kept = loader_alloc(loader, strlen(text) + 1, 1);
    for (size_t i = 0; text[i]; i++) {
        kept[i] = text_lower(text[i]);
    }
    return kept;
}

const char *loader_text(Loader *loader, const Entry *entry, const char *field, size_t length_max) {
    return loader_keep(loader, entry_text(entry, field, length_max));
}

const char *loader_name(Loader *loader, const Entry *entry, const char *fallback) {
    char name[TITLE_LENGTH_MAX + 1];
    entry_title(entry, "name", name);
    return *name ? loader_keep(loader, name) : fallback;
}

bool loader_has_room(const Entry *entry, size_t count, size_t count_max, const char *plural) {
    if (count >= count_max) {
        entry_error(entry, NULL, "passes the limit of %zu %s", count_max, plural);
    }
    return count < count_max;
}

const char *loader_claim_id_in(Loader *loader, Entry *entry, const char *field) {
    const FileKind *kind = loader->file_kind;
    assert(kind->table != NO_TABLE);
    Map *claimed = &loader->claimed[kind->table];
    entry_name_by(entry, field);
    const char *id = entry_id(entry, field);
    size_t file;
    if (id && map_get_text(claimed, id, &file)) {
        const char *first = loader->files.items[file]->path;
        if (kind->is_older_layout && file + 1 < loader->files.count) {
            entry_warn(entry, field, "%s has it too, so this older entry is left out", first);
        } else {
            entry_error(entry, field, "is a duplicate of an earlier %s in %s",
                        content_noun(kind->table), first);
        }
    } else if (id && loader_has_room(entry, claimed->count, kind->count_max, "entries")) {
        map_put_text(claimed, id, loader->files.count - 1);
        return loader_keep(loader, id);
    }
    entry_abandon(entry);
    return NULL;
}

const char *loader_claim_id(Loader *loader, Entry *entry) {
    return loader_claim_id_in(loader, entry, "id");
}

bool loader_may_compare(Loader *loader, size_t count) {
    loader->comparisons += count;
    return loader->comparisons <= REPORT_COMPARISONS_MAX;
}

Guess loader_guess(const char *typed, const char *nearest) {
    Guess guess = {""};
    size_t slips_max = MAX_OF(TYPO_SLIPS_MIN, strlen(typed) / TYPO_LETTERS_PER_SLIP);
    if (nearest && edit_distance(typed, nearest) <= slips_max) {
        text_format(guess.text, sizeof guess.text, "; did you mean \"%s\"?", nearest);
    }
    return guess;
}

uint32_t loader_resolve(Loader *loader, const Entry *entry, const char *field, ContentTable table,
                        const char *id, const char *left_out) {
    const Content *content = loader->content;
    uint32_t index = content_find(content, table, id);
    if (index != CONTENT_NONE || loader->damaged[table]) {
        return index;
    }
    if (map_get_text(&loader->claimed[table], id, NULL)) {
        entry_warn(entry, field, "\"%s\" was left out, so %s is too", id, left_out);
    } else {
        bool guesses = loader_may_compare(loader, content_count(content, table));
        Guess guess = loader_guess(id, guesses ? content_nearest(content, table, id) : NULL);
        entry_warn(entry, field, "there is no %s \"%s\", so %s is left out%s", content_noun(table),
                   id, left_out, guess.text);
    }
    return CONTENT_NONE;
}

const char *loader_own_fields(Loader *loader, const Entry *entry) {
    char json[FIELDS_LENGTH_MAX + 1];
    entry_take_own_fields(entry, loader->own_fields, loader->own_field_count, json);
    return loader_keep(loader, json);
}

uint32_t loader_declare_skill(Loader *loader, const Entry *entry, const char *field,
                              const char *name) {
    Content *content = loader->content;
    uint32_t skill = content_find(content, CONTENT_SKILLS, name);
    if (skill != CONTENT_NONE || loader->skills_are_listed) {
        return skill;
    }
    if (!entry_check_id(entry, field, name) ||
        !loader_has_room(entry, content->skills.count, CONTENT_SKILLS_MAX, "skills")) {
        return CONTENT_NONE;
    }
    ContentSkill added = {loader_keep_lowered(loader, name), .start_level = 1};
    skill = content_append(content, CONTENT_SKILLS, &added);
    loader->skill_rules[skill] = loader->defaults;
    return skill;
}

uint32_t loader_skill(Loader *loader, const Entry *entry, const char *field, const char *name) {
    if (content_find(loader->content, CONTENT_SKILLS, name) == CONTENT_NONE) {
        Guess guess = loader_guess(name, content_nearest(loader->content, CONTENT_SKILLS, name));
        if (loader->skills_are_listed && *guess.text) {
            entry_warn(entry, field, "game.json has no skill \"%s\", so this is left out%s", name,
                       guess.text);
        } else if (loader->skills_are_listed) {
            entry_note_ignored(entry, "what needs the skill \"%s\" that game.json lacks", name);
        } else if (*guess.text) {
            entry_warn(entry, field, "\"%s\" becomes a new skill%s", name, guess.text);
        }
    }
    return loader_declare_skill(loader, entry, field, name);
}
