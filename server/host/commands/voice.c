// Voice: the stage, and parties.

#include "server/host/voice.h"
#include "server/host/console/call.h"
#include "server/host/host_state.h"

static bool stage(Call *call) {
    voice_set_stage(call->host, call->player_id, true);
    json_bool(call->json, "onStage", true);
    return true;
}

static bool unstage(Call *call) {
    voice_set_stage(call->host, call->player_id, false);
    json_bool(call->json, "onStage", false);
    return true;
}

static bool party(Call *call) {
    const char *name = argument_word(call);
    if (!name[0] || !voice_party_is_valid(name)) {
        return call_fail(call, "PARTY is printable text of 1 to %d bytes", VOICE_PARTY_LENGTH_MAX);
    }
    voice_set_party(call->host, call->player_id, name);
    json_text(call->json, "party", name);
    return true;
}

static bool unparty(Call *call) {
    voice_set_party(call->host, call->player_id, "");
    json_text(call->json, "party", "");
    return true;
}

static bool list_voices(Call *call) {
    const Host *host = call->host;
    cJSON *array = json_array(call->json, "players");
    size_t count = 0;
    for (const VoiceRole *role; (role = voice_role_at(host, count)); count++) {
        if (count < CONSOLE_ROWS_MAX) {
            cJSON *entry = json_object(array, NULL);
            json_integer(entry, "playerId", role->player_id);
            json_text(entry, "name", fetch_name(&call->fetch, role->player_id));
            json_bool(entry, "onStage", role->is_on_stage);
            json_text(entry, "party", role->party);
        }
    }
    call_add_total(call, count);
    VoiceCounters frames = relay_voice_counters(host->relay);
    json_integer(call->json, "framesAccepted", (int64_t)frames.accepted);
    json_integer(call->json, "framesDelivered", (int64_t)frames.delivered);
    json_integer(call->json, "framesRefused", (int64_t)frames.refused);
    return true;
}

static const Command COMMANDS[] = {
    {"Stage", "NAME", ROLE_MODERATOR, EFFECT_ACTS, stage,
     .help = "Lets everyone hear a player, wherever they are.", .text = "{$player} is on stage."},
    {"Unstage", "NAME", ROLE_MODERATOR, EFFECT_ACTS, unstage,
     .help = "Takes a player off the stage.", .text = "{$player} is off the stage."},
    {"Party", "NAME PARTY", ROLE_ADMIN, EFFECT_ACTS, party,
     .help = "Puts a player in a voice channel, whose members hear each other anywhere.",
     .text = "{$player} is in the party {party}."},
    {"Unparty", "NAME", ROLE_ADMIN, EFFECT_ACTS, unparty,
     .help = "Takes a player out of their party.", .text = "{$player} is in no party."},
    {"Voice", "", ROLE_MODERATOR, EFFECT_READS, list_voices,
     .help = "Lists who is on stage or in a party, and counts voice frames.",
     .text = "{#players}{name}{?onStage}, on stage{/}{?party}, in {party}{/}\n{/}"
             "{!players}Nobody is on stage or in a party.\n{/}{?$shown}" TOTAL_TEXT "\n{/}"
             "Frames: {framesAccepted} accepted, {framesDelivered} delivered, "
             "{framesRefused} refused."},
};

const CommandGroup VOICE_COMMANDS = {"Voice", COMMANDS, COUNT_OF(COMMANDS)};
