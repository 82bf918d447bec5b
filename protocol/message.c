#include "protocol/message.h"

#include "protocol/messages/specs.h"

#include <assert.h>

static const MessageSpec *find_spec(uint32_t type) {
    static const MessageGroup *const GROUPS[] = {&SESSION_MESSAGES,  &PLAYERS_MESSAGES,
                                                 &SCENERY_MESSAGES,  &BELONGINGS_MESSAGES,
                                                 &REQUESTS_MESSAGES, &CATALOG_MESSAGES};
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        uint32_t index = type - GROUPS[i]->specs[0].type;
        if (index < GROUPS[i]->count) {
            assert(GROUPS[i]->specs[index].type == type);
            return &GROUPS[i]->specs[index];
        }
    }
    return NULL;
}

MessageReadResult message_read(const Record *record, MessageSender sender, Message *message,
                               MessageText *text) {
    const MessageSpec *spec = find_spec(record->type);
    if (!spec || spec->sender != sender) {
        return MESSAGE_READ_UNKNOWN;
    }
    // A serializer looks at each field before it fills it, so start from zeros.
    static const Message EMPTY;
    *message = EMPTY;
    message->type = spec->type;
    Stream body = stream_reader(record->body, record->size, text->text, sizeof text->text);
    if (spec->serialize) {
        spec->serialize(&body, message);
    }
    text->passed_max = body.passed_max;
    return body.failed ? MESSAGE_READ_MALFORMED : MESSAGE_READ_OK;
}

void message_write(Stream *packet, const Message *message) {
    const MessageSpec *spec = find_spec(message->type);
    assert(spec);
    uint8_t bytes[RECORD_SIZE_MAX - RECORD_HEADER_SIZE_MAX];
    Stream body = stream_writer(bytes, sizeof bytes);
    if (spec->serialize) {
        Message copy = *message;
        spec->serialize(&body, &copy);
    }
    stream_require(packet, !body.failed);
    record_write(packet, &(Record){message->type, bytes, body.at});
}

const char *message_name(uint32_t type) {
    const MessageSpec *spec = find_spec(type);
    return spec ? spec->name : NULL;
}
