#include "gatherctl/ping.h"

#include "base/json_print.h"
#include "base/number.h"
#include "base/text.h"
#include "platform/clock.h"
#include "protocol/greeting.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    TRIES = 3,
    TRY_MS = 1000
};

typedef struct {
    PingAnswer answer;
    char text[PING_SIZE]; // its strings
    double round_trip_ms;
} Pong;

// Returns a connected socket, or -1.
static int connect_to(const char *server, Error *error) {
    char host[NI_MAXHOST];
    const char *colon = strchr(server, ':');
    int64_t port = PROTOCOL_DEFAULT_PORT;
    text_format(host, sizeof host, "%.*s", (int)strcspn(server, ":"), server);
    if (colon && !number_parse_integer(colon + 1, 1, UINT16_MAX, &port)) {
        error_set(error, "expected an IPv4 address or a host name, and a port from 1 to 65535");
        return -1;
    }
    struct addrinfo *found;
    int status = getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found);
    if (status != 0) {
        error_set(error, "found no IPv4 address: %s", gai_strerror(status));
        return -1;
    }
    struct sockaddr_in address;
    memcpy(&address, found->ai_addr, sizeof address);
    address.sin_port = htons((uint16_t)port);
    freeaddrinfo(found);

    int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && connect(fd, (const struct sockaddr *)&address, sizeof address) == 0) {
        return fd;
    }
    error_set(error, "%s", strerror(errno));
    if (fd >= 0) {
        close(fd);
    }
    return -1;
}

// The token is the time of asking, so a late answer to an earlier try is still timed rightly.
static bool ask(int fd, Pong *pong, Error *error) {
    uint64_t first_us = clock_monotonic_us();
    for (int try = 0; try < TRIES; try++) {
        uint8_t datagram[PING_SIZE];
        uint64_t token = clock_monotonic_us();
        Stream question = stream_writer(datagram, sizeof datagram);
        ping_serialize(&question, &token);
        ssize_t size = send(fd, datagram, question.at, 0);
        if (size >= 0 && poll(&(struct pollfd){fd, POLLIN, 0}, 1, TRY_MS) == 0) {
            continue;
        }
        size = size < 0 ? size : recv(fd, datagram, sizeof datagram, MSG_DONTWAIT);
        if (size < 0) {
            return error_set(error, "%s",
                             errno == ECONNREFUSED ? "nothing is listening there"
                                                   : strerror(errno));
        }
        Stream answer = stream_reader(datagram, (size_t)size, pong->text, sizeof pong->text);
        ping_answer_serialize(&answer, &pong->answer);
        if (answer.failed || pong->answer.token < first_us || pong->answer.token > token) {
            return error_set(error, "what answers there is not gatherd");
        }
        pong->round_trip_ms = (double)(clock_monotonic_us() - pong->answer.token) / US_PER_MS;
        return true;
    }
    return error_set(error,
                     "no answer in %d seconds; check the server's GameServer:sBindAddress, "
                     "and that its firewall lets UDP in",
                     TRIES * TRY_MS / 1000);
}

// Any server can be pinged, so its text is not trusted on a terminal.
static void add_escaped(cJSON *json, const char *key, const char *text) {
    char escaped[4 * PING_SIZE];
    text_escape(escaped, sizeof escaped, text);
    cJSON_AddStringToObject(json, key, escaped);
}

static void write_json(const Pong *pong, Buffer *out) {
    const PingAnswer *answer = &pong->answer;
    cJSON *json = cJSON_CreateObject();
    add_escaped(json, "name", answer->server_name);
    add_escaped(json, "version", answer->release);
    cJSON_AddNumberToObject(json, "players", answer->players);
    cJSON_AddNumberToObject(json, "maxPlayers", answer->players_max);
    cJSON_AddBoolToObject(json, "needsPassword", answer->needs_password);
    cJSON_AddNumberToObject(json, "protocolMin", answer->version_min);
    cJSON_AddNumberToObject(json, "protocolMax", answer->version_max);
    cJSON_AddNumberToObject(json, "pingMs", pong->round_trip_ms);
    json_print_line(json, out);
}

static void write_text(const Pong *pong, Buffer *out) {
    const PingAnswer *answer = &pong->answer;
    char line[2 * PING_SIZE];
    char escaped[4 * sizeof line];
    text_format(line, sizeof line, "%s: gatherd %s, %u of %u players%s, %.1f ms",
                answer->server_name, answer->release, answer->players, answer->players_max,
                answer->needs_password ? ", needs a password" : "", pong->round_trip_ms);
    text_escape(escaped, sizeof escaped, line);
    buffer_printf(out, "%s\n", escaped);
}

Reply ping_run(const char *server, bool json) {
    Error error;
    Pong pong = {0};
    int fd = connect_to(server, &error);
    Reply reply = {.ok = fd >= 0 && ask(fd, &pong, &error)};
    if (fd >= 0) {
        close(fd);
    }
    if (!reply.ok) {
        error_set(&error, "%s: %s", server, error.message);
        return reply_failure(json, error.message);
    }
    (json ? write_json : write_text)(&pong, &reply.text);
    return reply;
}
