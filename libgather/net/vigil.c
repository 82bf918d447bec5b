#include "libgather/net/vigil.h"

void vigil_hear(Vigil *vigil, uint64_t now_us) {
    *vigil = (Vigil){.heard_us = now_us, .ping_due_us = now_us + VIGIL_SILENCE_US};
}

void vigil_write_ping(Vigil *vigil, uint64_t now_us, uint64_t token, uint8_t ping[PING_SIZE]) {
    // One token serves until it is answered, so that a long round trip counts too.
    if (vigil->token == 0) {
        vigil->token = token;
    }
    vigil->ping_due_us = now_us + VIGIL_PING_US;
    Stream stream = stream_writer(ping, PING_SIZE);
    ping_serialize(&stream, &vigil->token);
}

bool vigil_take_answer(Vigil *vigil, const uint8_t *datagram, size_t size) {
    if (size == 0 || datagram[0] != PING_ANSWER_MARK) {
        return false;
    }
    char text[PING_SIZE];
    PingAnswer answer = {0};
    Stream stream = stream_reader(datagram, size, text, sizeof text);
    ping_answer_serialize(&stream, &answer);
    if (!stream.failed && vigil->token != 0 && answer.token == vigil->token) {
        vigil->token = 0;
        vigil->answers++;
    }
    return true;
}

const char *vigil_verdict(const Vigil *vigil, uint64_t now_us) {
    if (vigil->answers >= VIGIL_ANSWERS) {
        return "The server no longer knows this connection. It has restarted, or your address "
               "has changed.";
    }
    bool has_stopped = vigil->refused && now_us - vigil->heard_us > VIGIL_REFUSAL_US;
    return has_stopped ? "The server has stopped." : NULL;
}
