#include "server/host/worlds/neighbours.h"

#include "server/host/chat.h"
#include "server/host/host_state.h"

#include <stdlib.h>
#include <string.h>

Neighbours *neighbours_create(Host *host) {
    Neighbours *neighbours = memory_alloc(1, sizeof *neighbours);
    neighbours->forwarding = forwarding_create(host);
    neighbours->caches = caches_create(host);
    return neighbours;
}

void neighbours_destroy(Neighbours *neighbours) {
    directory_free(&neighbours->directory);
    forwarding_destroy(neighbours->forwarding);
    caches_destroy(neighbours->caches);
    free(neighbours);
}

static bool is_closed(const Host *host) {
    return host->stopping || host->neighbours->drain.is_on;
}

static void deliver(Host *host, const char *kind, const Mail *mail) {
    Neighbours *neighbours = host->neighbours;
    if (strcmp(kind, MAIL_RESERVE) == 0) {
        reservations_answer(travel_reservations(host->travel), host, mail, is_closed(host));
    } else if (strcmp(kind, MAIL_RESERVED) == 0) {
        travel_hear_answer(host->travel, mail);
    } else if (strcmp(kind, MAIL_UNRESERVE) == 0) {
        reservations_cancel(travel_reservations(host->travel), mail);
    } else if (strcmp(kind, MAIL_COMMAND) == 0) {
        forwarding_hear_command(neighbours->forwarding, mail);
    } else if (strcmp(kind, MAIL_ANSWER) == 0) {
        forwarding_hear_answer(neighbours->forwarding, mail);
    } else if (strcmp(kind, MAIL_CHANGED) == 0) {
        caches_hear(neighbours->caches, mail);
    } else if (strcmp(kind, MAIL_SAY) == 0) {
        chat_announce(host, mail_text(mail, "text"));
    } else if (strcmp(kind, MAIL_STARTED) == 0 && neighbours->directory.own.web_address[0]) {
        host->services.admit_page(host->services.context, mail_text(mail, "webAddress"));
    }
}

void neighbours_hear(Host *host, const WorldMessage *message) {
    if (!residents_hear(host->residents, message)) {
        cJSON *body = cJSON_Parse(message->body);
        deliver(host, message->kind, &(Mail){message->sender, message->thing, body});
        cJSON_Delete(body);
    }
}

void neighbours_note_login(Host *host, uint16_t slot, uint32_t player_id) {
    bool has_come_back = travel_arrive(host->travel, slot, player_id);
    drain_note_arrival(&host->neighbours->drain, slot, has_come_back);
}

uint64_t neighbours_update(Host *host) {
    Neighbours *neighbours = host->neighbours;
    uint64_t travel_us = travel_update(host->travel);
    if (!host_is_shared(host)) {
        return travel_us;
    }
    uint64_t drain_us = drain_update(&neighbours->drain, host);
    uint64_t forwarding_us = forwarding_update(neighbours->forwarding);
    uint64_t caches_us = caches_update(neighbours->caches);
    uint64_t directory_us = directory_update(&neighbours->directory, host, is_closed(host));
    uint64_t next_us = MIN_OF(MIN_OF(travel_us, drain_us), MIN_OF(forwarding_us, caches_us));
    return MIN_OF(next_us, directory_us);
}
