// The calls of gather/social.h.
#include "base/text.h"
#include "libgather/core/state.h"

#include <inttypes.h>

GatherResult gather_send_message(GatherClient *client, int64_t to, const char *topic,
                                 const char *json, bool reliably) {
    if (to < GATHER_TO_NEAR || to > UINT32_MAX || !topic || !*topic) {
        return client_reject_request(client);
    }
    char id[WORD_LENGTH_MAX + 1];
    text_format(id, sizeof id, "%" PRId64, to);
    const char *whom = to == GATHER_TO_SERVER ? "server" : to == GATHER_TO_NEAR ? "near" : id;
    Message message = {MESSAGE_GAME_MESSAGE, .game_message = {topic, json, whom, reliably}};
    // One with an id is owed an answer, so it must not be lost on its way to the server.
    if (!reliably && client->next_request_id == 0) {
        uint8_t bytes[UNRELIABLE_MESSAGE_SIZE_MAX];
        Stream record = stream_writer(bytes, sizeof bytes);
        message_write(&record, &message);
        if (!record.failed) {
            return client_send_records(client, false, bytes, record.at);
        }
    }
    return client_send_message(client, &message);
}

GatherResult gather_travel_with(GatherClient *client, uint32_t player_id) {
    return client_send_message(client, &(Message){MESSAGE_TRAVEL_WITH, .travel_with = {player_id}});
}

GatherResult gather_block(GatherClient *client, uint32_t player_id) {
    return client_send_message(client, &(Message){MESSAGE_BLOCK, .block = {player_id}});
}

GatherResult gather_unblock(GatherClient *client, uint32_t player_id) {
    return client_send_message(client, &(Message){MESSAGE_UNBLOCK, .block = {player_id}});
}

GatherResult gather_report(GatherClient *client, uint32_t player_id, const char *reason) {
    return client_send_message(client, &(Message){MESSAGE_REPORT, .report = {player_id, reason}});
}
