// What players do with shared objects and to each other, and the check that messages get through.
#include "tests/soak/soak.h"

#include <math.h>

#define ROLL_CALL_US (30 * US_PER_S) // a client may still be stalled

static const GatherObject *any_object(Soak *soak, const GatherClient *client) {
    const GatherPlayer *self = gather_self(client);
    const GatherObject *chosen = NULL;
    for (uint32_t i = 0; i < gather_object_count(client); i++) {
        const GatherObject *object = gather_object_at(client, i);
        const double *at = object->position;
        if (object->owner_id == self->id) {
            return object;
        }
        if (hypot(at[0] - self->position[0], at[2] - self->position[2]) < 5 &&
            (!chosen || soak_below(soak, 2))) {
            chosen = object;
        }
    }
    return chosen;
}

void soak_handle_object(Soak *soak, GatherClient *client) {
    const GatherObject *object = any_object(soak, client);
    if (!object) {
        return;
    }
    uint32_t drawn = soak_below(soak, 10);
    if (drawn == 0) {
        gather_release_object(client, object->id);
    } else if (object->owner_id != gather_self(client)->id || drawn == 1) {
        gather_grab_object(client, object->id, soak_below(soak, GATHER_HAND_COUNT), NULL);
    } else if (drawn == 2) {
        gather_throw_object(client, object->id);
    } else if (drawn == 3) {
        gather_offer_object(client, object->id, 1 + soak_below(soak, soak->account_count));
    } else {
        const double *own = gather_self(client)->position;
        double away_m = drawn == 4 ? 40 : 3;
        double to[3] = {own[0] + away_m * (random_unit(&soak->random) - 0.5), 1, own[2]};
        gather_move_object(client, object->id, to, (float[]){0, 0.6F, 0, 0.8F});
    }
}

// The topic names the sender and the way, and the data rises, for the witness to check.
static void send_numbered(Soak *soak, GatherClient *client, int64_t to, bool reliably) {
    Line topic = facts_line("%s %u", reliably ? "reliable" : "unreliable", gather_self(client)->id);
    gather_send_message(client, to, topic.text, facts_line("%u", ++soak->messages_sent).text,
                        reliably);
}

void soak_socialise(Soak *soak, GatherClient *client) {
    uint32_t other = 1 + soak_below(soak, soak->account_count);
    uint32_t drawn = soak_below(soak, 10);
    if (drawn == 0) {
        gather_block(client, other);
    } else if (drawn < 3) {
        gather_unblock(client, other);
    } else if (drawn == 3) {
        gather_report(client, other, "rude");
    } else {
        send_numbered(soak, client, drawn % 2 ? GATHER_TO_NEAR : (int64_t)other,
                      soak_below(soak, 2));
    }
}

static GatherClient *in_world(const SoakClient *client) {
    return client->player && gather_session(client->player->client)->state == GATHER_STATE_SYNCED
               ? client->player->client
               : NULL;
}

static bool sees(const SoakClient *client, uint32_t player_id) {
    return in_world(client) && gather_player(in_world(client), player_id);
}

static bool has_heard(const Soak *soak, const SoakClient *client, uint32_t player_id) {
    return witness_last_message(&client->witness, player_id) == soak->messages_sent;
}

void soak_call_roll(Soak *soak) {
    const SoakClient *caller = &soak->clients[soak_below(soak, soak->client_count)];
    if (!in_world(caller)) {
        return;
    }
    uint32_t caller_id = gather_self(in_world(caller))->id;
    bool saw[SOAK_CLIENTS_MAX];
    for (unsigned i = 0; i < soak->client_count; i++) {
        saw[i] = sees(&soak->clients[i], caller_id);
    }
    send_numbered(soak, in_world(caller), GATHER_TO_NEAR, true);
    uint64_t limit_us = soak->sim->network.now_us + ROLL_CALL_US;
    for (unsigned i = 0; i < soak->client_count; i++) {
        const SoakClient *client = &soak->clients[i];
        // A command that waited for the disk may still come between them.
        while (client != caller && saw[i] && sees(client, caller_id) &&
               !has_heard(soak, client, caller_id)) {
            if (soak->sim->network.now_us > limit_us) {
                trace_fail(&soak->trace, "message: client %u never heard player %u", i, caller_id);
            }
            sim_run(soak->sim, 50 * US_PER_MS);
        }
    }
    for (unsigned i = 0; i < soak->client_count; i++) {
        const SoakClient *client = &soak->clients[i];
        if (!saw[i] && !sees(client, caller_id) && has_heard(soak, client, caller_id)) {
            trace_fail(&soak->trace, "message: client %u heard player %u, unseen", i, caller_id);
        }
    }
}
