#include "server/host/worlds/directory.h"

#include "base/text.h"
#include "server/host/host_state.h"

#include <string.h>

// --- Addresses. ---

static void write_address(WorldRow *row, const Settings *settings, uint16_t port) {
    const char *given = settings->address[0] ? settings->address : settings->bind_address;
    if (strchr(given, ':')) {
        text_copy(row->address, sizeof row->address, given);
    } else {
        text_format(row->address, sizeof row->address, "%s:%u", given, port);
    }
}

static void write_web_address(WorldRow *row, const Settings *settings, uint16_t port) {
    const char *given = settings->web_address;
    if (given[0]) {
        const char *rest = given + strlen("http");
        int length = (int)strlen(rest) - (given[strlen(given) - 1] == '/');
        text_format(row->web_address, sizeof row->web_address, "ws%.*s/ws", length, rest);
        return;
    }
    // The page is most likely on the machine that the game's own address names.
    const char *bound = settings->web_bind_address;
    bool is_any = strcmp(bound, "::") == 0 || strcmp(bound, WORLD_ANY_HOST) == 0;
    char name[sizeof row->web_address];
    if (is_any) {
        AddressHost host =
            address_host_of(settings->address[0] ? settings->address : WORLD_ANY_HOST);
        text_format(name, sizeof name, "%.*s", host.length, host.start);
    } else {
        text_format(name, sizeof name, strchr(bound, ':') ? "[%s]" : "%s", bound);
    }
    text_format(row->web_address, sizeof row->web_address, "%s://%s:%u/ws",
                settings->web_certificate[0] ? "wss" : "ws", name, port);
}

// --- The list. ---

void directory_start(Directory *directory, Host *host) {
    const Settings *settings = host->settings;
    ProcessFigures bound = host->services.figures(host->services.context);
    WorldRow *own = &directory->own;
    text_copy(own->name, sizeof own->name, settings->world_name);
    text_copy(own->instance_of, sizeof own->instance_of, settings_place_name(settings));
    memcpy(own->public_key, host->identity.public_key, sizeof own->public_key);
    own->capacity = settings->max_player_count;
    write_address(own, settings, bound.port);
    if (bound.web_port != 0) {
        write_web_address(own, settings, bound.web_port);
    }
    if (host_is_shared(host)) {
        journal_put(&host->journal, &WORLDS_TABLE, own);
        directory->lacks_pages = bound.web_port != 0;
    }
    if (directory->lacks_pages) {
        cJSON *body = cJSON_CreateObject();
        cJSON_AddStringToObject(body, "webAddress", own->web_address);
        mail_send(host, ALL_WORLDS, MAIL_STARTED, 0, body);
    }
}

void directory_free(Directory *directory) {
    fetch_clear(&directory->earlier_worlds);
}

const Select *directory_fetch(Fetch *fetch) {
    return fetch_select(fetch, &(Select){.table = &WORLDS_TABLE});
}

static void admit_pages(Directory *directory, Host *host) {
    fetch_begin(&directory->earlier_worlds, host);
    const Select *worlds = directory_fetch(&directory->earlier_worlds);
    for (size_t i = 0; worlds && i < select_row_count(worlds); i++) {
        const WorldRow *world = select_row(worlds, i);
        host->services.admit_page(host->services.context, world->web_address);
    }
    directory->lacks_pages = !worlds;
    if (directory->earlier_worlds.status != FETCH_WAITING) {
        directory->retry_us = host->now_us + US_PER_S;
        fetch_clear(&directory->earlier_worlds);
    }
}

uint64_t directory_update(Directory *directory, Host *host, bool is_closed) {
    WorldRow *own = &directory->own;
    int64_t players = players_count(host->players);
    int64_t capacity = host->settings->max_player_count;
    if (own->players != players || own->capacity != capacity || own->is_draining != is_closed) {
        own->players = players;
        own->capacity = capacity;
        own->is_draining = is_closed;
        journal_update(&host->journal, &WORLDS_TABLE, own);
    }
    // Those that start later say so themselves.
    if (directory->lacks_pages && host->now_us >= directory->retry_us &&
        fetch_is_ready(&directory->earlier_worlds)) {
        admit_pages(directory, host);
    }
    return directory->lacks_pages && directory->retry_us > host->now_us ? directory->retry_us
                                                                        : NEVER_US;
}
