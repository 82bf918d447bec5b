// world-areas.json: where its areas are in the file, and their banks and doors.
#include "server/game/content/load/readers.h"

#include <string.h>

static bool read_place(Loader *loader, const Entry *entry, uint32_t space, Position *position,
                       const char *left_out) {
    if (!entry_has(entry, "position")) {
        entry_warn(entry, "position", "is missing, so %s is left out", left_out);
        return false;
    }
    return spaces_read_position(entry, "position", position) &&
           spaces_check_inside(loader, entry, space, *position, left_out);
}

static void add_fixture(Loader *loader, const Entry *entry, const ContentFixture *fixture) {
    Content *content = loader->content;
    if (loader_has_room(entry, content->fixtures.count, CONTENT_FIXTURES_MAX, "banks and doors")) {
        ARRAY_PUSH(&content->fixtures, *fixture);
    }
}

// Other stations and other people are not ours to check.
static void read_banks(Loader *loader, const Entry *area, const char *field, uint32_t space) {
    Entry entry;
    for (EntryList list = entry_list(area, field); entry_next(&list, &entry);) {
        if (strcmp(entry_text(&entry, "type", TITLE_LENGTH_MAX), "bank") != 0) {
            continue;
        }
        ContentFixture bank = {.type = CONTENT_BANK, .space = space, .to_space = CONTENT_NONE};
        bank.name = loader_name(loader, &entry, "Bank");
        if (read_place(loader, &entry, space, &bank.position, "this bank")) {
            add_fixture(loader, &entry, &bank);
        }
    }
}

static bool read_destination(Loader *loader, const Entry *entry, ContentFixture *door) {
    Entry to;
    if (!entry_require(entry, "to") || !entry_object(entry, "to", &to)) {
        return false;
    }
    door->to_space = spaces_read_reference(loader, &to, door->space, "this door");
    if (door->to_space == CONTENT_NONE) {
        return false;
    }
    if (!entry_has(&to, "position")) {
        door->to = loader->content->spaces.items[door->to_space].spawn;
        return true;
    }
    door->to.yaw = spaces_read_yaw(&to);
    return read_place(loader, &to, door->to_space, &door->to.position, "this door");
}

static void read_doors(Loader *loader, const Entry *area, uint32_t space) {
    Entry entry;
    for (EntryList list = entry_list(area, "doors"); entry_next_object(&list, &entry);) {
        ContentFixture door = {.type = CONTENT_DOOR, .space = space};
        door.name = loader_name(loader, &entry, "Door");
        bool placed = read_place(loader, &entry, space, &door.position, "this door");
        if (read_destination(loader, &entry, &door) && placed) {
            add_fixture(loader, &entry, &door);
        }
    }
}

static void read_area(Loader *loader, Entry *area) {
    entry_name_by(area, "id");
    uint32_t space = spaces_read_reference(loader, area, CONTENT_FIRST_SPACE, "this area");
    if (space != CONTENT_NONE) {
        placements_read(loader, area, space);
        read_banks(loader, area, "npcs", space);
        read_banks(loader, area, "stations", space);
        read_doors(loader, area, space);
    }
}

// As against a group of areas, whose members are all objects with any names.
static bool is_area(const cJSON *json) {
    if (!cJSON_IsObject(json)) {
        return false;
    }
    static const char *const LISTS[] = {"resources", "npcs", "stations", "doors"};
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        if (cJSON_HasObjectItem(json, LISTS[i]) &&
            !cJSON_IsObject(cJSON_GetObjectItem(json, LISTS[i]))) {
            return true;
        }
    }
    return cJSON_HasObjectItem(json, "bounds") ||
           cJSON_HasObjectItem(cJSON_GetObjectItem(json, "fishing"), "spotTypes");
}

// Returns how many areas it holds, at any depth.
static size_t read_group(Loader *loader, const Entry *group) {
    EntryList members =
        cJSON_IsArray(group->json) ? entry_list(group, NULL) : entry_members(group, NULL);
    size_t count = 0;
    Entry member;
    while (entry_next(&members, &member)) {
        if (is_area(member.json)) {
            read_area(loader, &member);
            count++;
        } else if (member.json->child) {
            count += read_group(loader, &member);
        }
    }
    return count;
}

void areas_read(Loader *loader, const Entry *file) {
    if (read_group(loader, file) == 0) {
        entry_warn(file, NULL, "holds no area: no object in it has bounds or resources");
    }
}
