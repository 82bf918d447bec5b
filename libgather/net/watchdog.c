#include "libgather/net/watchdog.h"

void watchdog_hear(ServerWatchdog *watchdog, uint64_t now_us) {
    *watchdog = (ServerWatchdog){.heard_us = now_us, .ping_due_us = now_us + WATCHDOG_SILENCE_US};
}

void watchdog_hear_lane(ServerWatchdog *watchdog, uint64_t now_us) {
    watchdog->heard_us = now_us;
    watchdog->refused = false;
}

void watchdog_write_ping(ServerWatchdog *watchdog, uint64_t now_us, uint64_t token,
                         uint8_t ping[PING_SIZE]) {
    // One token serves until it is answered, so that a long round trip counts too.
    if (watchdog->token == 0) {
        watchdog->token = token;
    }
    watchdog->ping_due_us = now_us + WATCHDOG_PING_US;
    Stream stream = stream_writer(ping, PING_SIZE);
    ping_serialize(&stream, &watchdog->token);
}

bool watchdog_handle_answer(ServerWatchdog *watchdog, const uint8_t *datagram, size_t size) {
    if (size == 0 || datagram[0] != PING_ANSWER_MARK) {
        return false;
    }
    char text[PING_SIZE];
    PingAnswer answer = {0};
    Stream stream = stream_reader(datagram, size, text, sizeof text);
    ping_answer_serialize(&stream, &answer);
    if (!stream.failed && watchdog->token != 0 && answer.token == watchdog->token) {
        watchdog->token = 0;
        watchdog->answers++;
    }
    return true;
}

const char *watchdog_failure(const ServerWatchdog *watchdog, uint64_t now_us) {
    if (watchdog->answers >= WATCHDOG_ANSWERS) {
        return "The server no longer knows this connection. It has restarted, or your address "
               "has changed.";
    }
    bool has_stopped = watchdog->refused && now_us - watchdog->heard_us > WATCHDOG_REFUSAL_US;
    return has_stopped ? "The server has stopped." : NULL;
}
