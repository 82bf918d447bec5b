#include "server/host/worlds/drain.h"

#include "base/text.h"
#include "server/host/host_state.h"

void drain_start(Drain *drain, const char *world, uint64_t now_us) {
    *drain = (Drain){.is_on = true,
                     .under_way = drain->under_way,
                     .retry_us = now_us + DRAIN_RETRY_S * US_PER_S,
                     .is_busy = true};
    text_copy(drain->world, sizeof drain->world, world);
}

void drain_note_arrival(Drain *drain, uint16_t slot, bool has_come_back) {
    if (has_come_back) {
        slot_set_add(&drain->tried, slot);
        error_set(&drain->failure, "They could not enter the other world, and came back.");
        drain->moved -= drain->moved > 0;
    } else {
        slot_set_remove(&drain->tried, slot);
        drain->is_busy = drain->is_on;
    }
}

static void on_journey_done(void *caller, const TravelOutcome *outcome) {
    Drain *drain = caller;
    drain->under_way--;
    drain->moved += outcome->world != NULL;
    if (outcome->refusal) {
        error_set(&drain->failure, "%s", outcome->message);
    }
}

static void send_away(Drain *drain, Host *host, uint32_t player_id) {
    JourneyDef def = {player_id, drain->world[0] ? AIM_NAMED : AIM_AWAY, .done = on_journey_done,
                      .caller = drain};
    text_copy(def.place.world, sizeof def.place.world,
              drain->world[0] ? drain->world : settings_place_name(host->settings));
    drain->under_way++;
    travel_start(host->travel, &def);
}

uint64_t drain_update(Drain *drain, Host *host) {
    if (!drain->is_on) {
        return NEVER_US;
    }
    if (host->now_us >= drain->retry_us) {
        drain->tried = (SlotSet){0};
        drain->retry_us = host->now_us + DRAIN_RETRY_S * US_PER_S;
        drain->is_busy = true;
    }
    for (uint16_t slot = 0;
         drain->is_busy && slot < PEERS_MAX && drain->under_way < DRAIN_JOURNEYS_MAX; slot++) {
        if (connections_playing(&host->connections, slot) && !slot_set_has(&drain->tried, slot)) {
            slot_set_add(&drain->tried, slot);
            send_away(drain, host, players_id_at(host->players, slot));
        }
    }
    bool is_over = drain->is_busy && drain->under_way == 0 &&
                   !reservations_have_returns(travel_reservations(host->travel));
    drain->is_busy &= !is_over;
    return is_over ? host->now_us : drain->retry_us; // a command may be waiting for that
}
