#include "server/host/voice.h"

#include "base/map.h"
#include "base/text.h"
#include "server/host/access.h"
#include "server/host/host_state.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

struct VoiceSeats {
    ARRAY(VoiceRole) roles;
    Map roles_by_player;
    SlotSet muted;
    SlotSet told; // of something other than the default, which a client assumes
    uint64_t review_us;
};

VoiceSeats *voice_create(void) {
    return memory_alloc(1, sizeof(VoiceSeats));
}

void voice_destroy(VoiceSeats *seats) {
    free(seats->roles.items);
    map_free(&seats->roles_by_player);
    free(seats);
}

bool voice_party_is_valid(const char *party) {
    char printable[VOICE_PARTY_LENGTH_MAX + 1];
    text_escape(printable, sizeof printable, party);
    return strcmp(printable, party) == 0;
}

const VoiceRole *voice_role_at(const Host *host, size_t index) {
    return index < host->voice->roles.count ? &host->voice->roles.items[index] : NULL;
}

static VoiceRole role_of(const VoiceSeats *seats, uint32_t player_id) {
    size_t index;
    return map_get(&seats->roles_by_player, &player_id, sizeof player_id, &index)
               ? seats->roles.items[index]
               : (VoiceRole){.player_id = player_id};
}

static void put_role(VoiceSeats *seats, VoiceRole role) {
    size_t index;
    if (map_get(&seats->roles_by_player, &role.player_id, sizeof role.player_id, &index)) {
        const VoiceRole *moved = &seats->roles.items[--seats->roles.count];
        map_put(&seats->roles_by_player, &moved->player_id, sizeof moved->player_id, index);
        seats->roles.items[index] = *moved;
        map_remove(&seats->roles_by_player, &role.player_id, sizeof role.player_id);
    }
    if (role.is_on_stage || role.party[0]) {
        map_put(&seats->roles_by_player, &role.player_id, sizeof role.player_id,
                seats->roles.count);
        ARRAY_PUSH(&seats->roles, role);
    }
}

void voice_set_stage(Host *host, uint32_t player_id, bool is_on_stage) {
    VoiceRole role = role_of(host->voice, player_id);
    role.is_on_stage = is_on_stage;
    put_role(host->voice, role);
    voice_refresh(host, player_id);
}

void voice_set_party(Host *host, uint32_t player_id, const char *party) {
    assert(voice_party_is_valid(party));
    VoiceRole role = role_of(host->voice, player_id);
    text_copy(role.party, sizeof role.party, party);
    put_role(host->voice, role);
    voice_refresh(host, player_id);
}

static uint64_t party_number(const char *party) {
    uint8_t hash[crypto_generichash_BYTES_MIN];
    crypto_generichash(hash, sizeof hash, (const uint8_t *)party, strlen(party), NULL, 0);
    uint64_t number;
    memcpy(&number, hash, sizeof number);
    return party[0] ? number | 1 : 0;
}

static bool is_muted(Host *host, uint32_t player_id) {
    return bans_of_player(access_bans(host->access), BAN_CHAT, player_id, host->unix_s) != NULL;
}

void voice_refresh(Host *host, uint32_t player_id) {
    OnlinePlayer player;
    if (!players_find(host->players, player_id, &player)) {
        return;
    }
    VoiceSeats *seats = host->voice;
    VoiceRole role = role_of(seats, player_id);
    VoiceSeat seat = {is_muted(host, player_id), role.is_on_stage, party_number(role.party)};
    relay_seat_voice(host->relay, player.slot, seat);
    (seat.is_muted ? slot_set_add : slot_set_remove)(&seats->muted, player.slot);

    bool is_special = seat.is_muted || seat.is_on_stage || seat.party != 0;
    if (is_special || slot_set_has(&seats->told, player.slot)) {
        Message state = {MESSAGE_VOICE_STATE,
                         .voice_state = {seat.is_muted, seat.is_on_stage, role.party}};
        players_send(host->players, player.slot, &state);
    }
    (is_special ? slot_set_add : slot_set_remove)(&seats->told, player.slot);
}

// A mute ends by the wall clock, which may step, so no deadline is worked out from it.
uint64_t voice_update(Host *host) {
    VoiceSeats *seats = host->voice;
    if (host->now_us >= seats->review_us) {
        seats->review_us = host->now_us + US_PER_S;
        for (uint16_t slot = 0; slot_set_next(&seats->muted, &slot); slot++) {
            OnlinePlayer player;
            if (!players_at(host->players, slot, &player)) {
                slot_set_remove(&seats->muted, slot);
            } else if (!is_muted(host, player.player_id)) {
                voice_refresh(host, player.player_id);
            }
        }
    }
    return slot_set_is_empty(&seats->muted) ? NEVER_US : seats->review_us;
}
