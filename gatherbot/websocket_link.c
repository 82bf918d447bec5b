#include "gatherbot/websocket_link.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "libgather/unstable.h"
#include "platform/clock.h"

#include <assert.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <wslay/wslay.h>

#define SCHEME "ws://"

enum {
    READ_SIZE = 64 * 1024, // in one poll, so that a flood cannot hold up the other bots
    RESPONSE_SIZE_MAX = 8192,
    CLOSE_CODE_PRIVATE = 4000,
    WRITE_RETRY_US = 5000
};

// wslay does the framing, and leaves the socket and the HTTP request to us. libwebsockets would
// want an event loop for each bot.
typedef struct {
    char *authority; // HOST:PORT
    char *path;
    int socket;                       // -1 between connections
    wslay_event_context_ptr protocol; // NULL until the server has agreed to the upgrade
    GatherClient *client;             // the one being serviced
    Buffer output;
    Buffer input;
    size_t input_read;
    uint64_t bytes_received;
    Error failure; // empty unless the connection could not be started
} WebSocketLink;

// --- wslay's callbacks. ---

static ssize_t read_input(wslay_event_context_ptr protocol, uint8_t *data, size_t size, int flags,
                          void *context) {
    (void)flags;
    WebSocketLink *link = context;
    size = MIN_OF(size, link->input.size - link->input_read);
    if (size == 0) {
        wslay_event_set_error(protocol, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(data, link->input.data + link->input_read, size);
    link->input_read += size;
    return (ssize_t)size;
}

static ssize_t write_output(wslay_event_context_ptr protocol, const uint8_t *data, size_t size,
                            int flags, void *context) {
    (void)protocol;
    (void)flags;
    WebSocketLink *link = context;
    buffer_append(&link->output, data, size);
    return (ssize_t)size;
}

static int make_mask(wslay_event_context_ptr protocol, uint8_t *mask, size_t size, void *context) {
    (void)protocol;
    (void)context;
    randombytes_buf(mask, size);
    return 0;
}

static void handle_message(wslay_event_context_ptr protocol,
                           const struct wslay_event_on_msg_recv_arg *message, void *context) {
    (void)protocol;
    const WebSocketLink *link = context;
    if (message->opcode == WSLAY_BINARY_FRAME && message->msg_length > 1) {
        uint8_t packet[SERVER_PACKET_SIZE_MAX];
        size_t size = message->msg_length - 1;
        client_link_received(
            link->client, message->msg[0] == CHANNEL_RELIABLE ? ROUTE_RELIABLE : ROUTE_UNRELIABLE,
            memcpy(packet, message->msg + 1, size), size);
    }
}

// --- The socket. ---

// A failure shows at the next read.
static void flush(WebSocketLink *link) {
    if (link->protocol) {
        wslay_event_send(link->protocol);
    }
    if (link->output.size > 0) {
        ssize_t sent = send(link->socket, link->output.data, link->output.size, MSG_NOSIGNAL);
        buffer_consume(&link->output, (size_t)MAX_OF(sent, 0));
    }
}

static void link_drop(void *context) {
    WebSocketLink *link = context;
    if (link->socket >= 0) {
        close(link->socket);
    }
    wslay_event_context_free(link->protocol);
    link->socket = -1;
    link->protocol = NULL;
    buffer_clear(&link->output);
    buffer_clear(&link->input);
}

// A hostname is taken for its IPv4 address if it has one, as the server takes its own.
static bool open_socket(WebSocketLink *link, Error *error) {
    bool is_ipv6 = link->authority[0] == '[';
    const char *start = link->authority + is_ipv6;
    size_t length = strcspn(start, is_ipv6 ? "]" : ":");
    const char *colon = strchr(start + length, ':');
    char hostname[NI_MAXHOST];
    text_format(hostname, sizeof hostname, "%.*s", (int)length, start);
    int64_t port = 80;
    if (colon && !number_parse_integer(colon + 1, 1, UINT16_MAX, &port)) {
        return error_set(error, "The port of %s must be from 1 to 65535.", link->authority);
    }
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    struct addrinfo *found;
    int status = getaddrinfo(hostname, colon ? colon + 1 : "80", &hints, &found);
    if (status != 0) {
        return error_set(error, "Cannot find %s: %s.", hostname, gai_strerror(status));
    }
    const struct addrinfo *best = found;
    while (best->ai_family != AF_INET && best->ai_next) {
        best = best->ai_next;
    }
    link->socket = socket(best->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool has_begun =
        link->socket >= 0 &&
        setsockopt(link->socket, IPPROTO_TCP, TCP_NODELAY, &(int){true}, sizeof(int)) == 0 &&
        (connect(link->socket, best->ai_addr, best->ai_addrlen) == 0 || errno == EINPROGRESS);
    int cause = errno;
    freeaddrinfo(found);
    return has_begun || error_set(error, "Cannot reach %s: %s.", link->authority, strerror(cause));
}

static bool read_address(WebSocketLink *link, const char *address, Error *error) {
    if (strncmp(address, SCHEME, strlen(SCHEME)) != 0) {
        return error_set(error, "%s needs TLS, which gatherbot does not have.", address);
    }
    free(link->authority);
    free(link->path);
    link->authority = memory_copy_text(address + strlen(SCHEME));
    char *path = link->authority + strcspn(link->authority, "/");
    link->path = memory_copy_text(strlen(path) > 1 ? path : "/ws");
    *path = '\0';
    return true;
}

static void link_connect(void *context, const char *address) {
    WebSocketLink *link = context;
    link_drop(link);
    if (!read_address(link, address, &link->failure) || !open_socket(link, &link->failure)) {
        return;
    }
    uint8_t nonce[16];
    randombytes_buf(nonce, sizeof nonce);
    char key[sodium_base64_ENCODED_LEN(sizeof nonce, sodium_base64_VARIANT_ORIGINAL)];
    sodium_bin2base64(key, sizeof key, nonce, sizeof nonce, sodium_base64_VARIANT_ORIGINAL);
    buffer_printf(&link->output,
                  "GET %s HTTP/1.1\r\nHost: %s\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                  "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Protocol: gather\r\n"
                  "Sec-WebSocket-Key: %s\r\n\r\n",
                  link->path, link->authority, key);
    flush(link);
}

// Only its status is read: the handshake that follows proves who the server is.
static void read_response(WebSocketLink *link) {
    static const char AGREED[] = "HTTP/1.1 101 ";
    static const struct wslay_event_callbacks CALLBACKS = {.recv_callback = read_input,
                                                           .send_callback = write_output,
                                                           .genmask_callback = make_mask,
                                                           .on_msg_recv_callback = handle_message};
    const char *response = buffer_text(&link->input);
    const char *end = strstr(response, "\r\n\r\n");
    if (end && strncmp(response, AGREED, strlen(AGREED)) == 0) {
        buffer_consume(&link->input, (size_t)(end - response) + strlen("\r\n\r\n"));
        memory_require(wslay_event_context_client_init(&link->protocol, &CALLBACKS, link) == 0);
        wslay_event_config_set_max_recv_msg_length(link->protocol, 1 + SERVER_PACKET_SIZE_MAX);
        client_link_connected(link->client);
    } else if (end || link->input.size > RESPONSE_SIZE_MAX) {
        error_set(&link->failure, "There is no WebSocket at %s%s: %.*s", link->authority,
                  link->path, (int)strcspn(response, "\r"), response);
    }
}

// Returns false once the connection is over.
static bool read_socket(WebSocketLink *link) {
    uint8_t data[READ_SIZE];
    ssize_t size = recv(link->socket, data, sizeof data, 0);
    if (size < 0 && errno == EAGAIN) {
        return true;
    }
    if (size <= 0) {
        if (!link->protocol) {
            error_set(&link->failure, "Cannot reach %s: %s.", link->authority,
                      size < 0 ? strerror(errno) : "it hung up, as a port with TLS would");
        }
        return false;
    }
    link->bytes_received += (uint64_t)size;
    buffer_append(&link->input, data, (size_t)size);
    if (!link->protocol) {
        read_response(link);
    }
    if (!link->protocol) {
        return true;
    }
    link->input_read = 0;
    int status = wslay_event_recv(link->protocol);
    buffer_clear(&link->input);
    return status == 0 && wslay_event_want_read(link->protocol);
}

// --- The link. ---

static void link_service(void *context, GatherClient *client) {
    WebSocketLink *link = context;
    link->client = client;
    bool is_over = link->socket >= 0 && !link->failure.message[0] && !read_socket(link);
    flush(link);
    if (link->failure.message[0]) {
        link_drop(link);
        client_link_failed(client, "address", link->failure.message);
        link->failure.message[0] = '\0';
    } else if (is_over) {
        uint32_t code = wslay_event_get_status_code_received(link->protocol);
        link_drop(link);
        client_link_closed(client, code > CLOSE_CODE_PRIVATE ? code - CLOSE_CODE_PRIVATE : 0);
    }
}

static bool link_send(void *context, ClientRoute route, const uint8_t *packet, size_t size) {
    WebSocketLink *link = context;
    // A datagram that would have to wait is better lost.
    if (!link->protocol || (route != ROUTE_RELIABLE && link->output.size > 0)) {
        return true;
    }
    uint8_t message[1 + CLIENT_PACKET_SIZE_MAX];
    assert(size <= CLIENT_PACKET_SIZE_MAX);
    message[0] = route == ROUTE_RELIABLE ? CHANNEL_RELIABLE : CHANNEL_UNRELIABLE;
    memcpy(message + 1, packet, size);
    wslay_event_queue_msg(link->protocol,
                          &(struct wslay_event_msg){WSLAY_BINARY_FRAME, message, 1 + size});
    flush(link);
    return true;
}

static void link_disconnect(void *context) {
    WebSocketLink *link = context;
    if (link->protocol) {
        wslay_event_queue_close(link->protocol, WSLAY_CODE_NORMAL_CLOSURE, NULL, 0);
        flush(link);
    }
}

static uint64_t link_now_us(void *context) {
    (void)context;
    return clock_monotonic_us();
}

static size_t link_backlog(void *context) {
    const WebSocketLink *link = context;
    return link->output.size;
}

static uint64_t link_bytes_received(void *context) {
    const WebSocketLink *link = context;
    return link->bytes_received;
}

// Its owner waits only for input.
static uint64_t link_deadline_us(void *context) {
    const WebSocketLink *link = context;
    bool has_work = link->output.size > 0 || link->failure.message[0];
    return has_work ? clock_monotonic_us() + WRITE_RETRY_US : NEVER_US;
}

static uint32_t link_sockets(void *context, intptr_t sockets[GATHER_SOCKETS_MAX]) {
    const WebSocketLink *link = context;
    sockets[0] = link->socket;
    return link->socket >= 0;
}

static void link_destroy(void *context) {
    WebSocketLink *link = context;
    link_drop(link);
    buffer_free(&link->output);
    buffer_free(&link->input);
    free(link->authority);
    free(link->path);
    free(link);
}

GatherResult websocket_or_udp_create(const GatherClientDef *def, GatherClient **client) {
    if (strncmp(def->server, SCHEME, strlen(SCHEME)) != 0) {
        return gather_create(def, client);
    }
    *client = NULL;
    if (sodium_init() < 0) {
        return GATHER_ERROR_SYSTEM;
    }
    WebSocketLink *own = memory_alloc(1, sizeof *own);
    own->socket = -1;
    ClientLink link = {
        own,          link_now_us,  link_connect, link_disconnect,     link_drop,
        link_send,    link_service, link_backlog, link_bytes_received, link_deadline_us,
        link_sockets, link_destroy};
    uint8_t seed[ENTROPY_SEED_SIZE];
    randombytes_buf(seed, sizeof seed);
    GatherResult result = client_create(def, &link, seed, client);
    sodium_memzero(seed, sizeof seed);
    if (result != GATHER_OK) {
        link_destroy(own);
    }
    return result;
}
