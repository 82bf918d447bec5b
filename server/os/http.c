#include "server/os/http.h"

#include "base/memory.h"
#include "server/os/bind.h"

#include <assert.h>
#include <errno.h>
#include <libwebsockets.h>
#include <stdatomic.h>
#include <sys/queue.h>

enum {
    CONNECTIONS_MAX = 128,
    SPARE_DESCRIPTORS = 16, // the listener, and the library's own
    TIMEOUT_S = 5,          // to send a request, or to read an answer
    LOOP_WAIT_MS = 2000,    // after which the answer is that the loop has stalled
    ANSWERS_PER_TURN = 4,   // so that a flood of requests cannot hold up poses
    PIECE_SIZE = 4000,      // under the 4 KiB that the library passes to a socket at once
    HEADERS_SIZE_MAX = 512
};

#define PLAIN_TEXT "text/plain; charset=utf-8"

typedef enum {
    CLIENT_READING,
    CLIENT_WAITING, // for the loop
    CLIENT_ANSWERED,
    CLIENT_WRITING
} ClientStage;

// One connection, which carries one request; or one stream of a connection that has upgraded to
// HTTP/2, as some clients do unasked.
typedef struct Client {
    TAILQ_ENTRY(Client) entry;
    struct lws *connection;
    ClientStage stage;
    const HttpRoute *route;
    bool is_head;
    HttpStatus status;
    const char *content_type;
    Buffer body;    // after the LWS_PRE bytes that the library needs in front
    size_t written; // of the body
} Client;

struct Http {
    HttpDef def;
    Address address;
    struct lws_context *context;
    struct lws_vhost *vhost;
    uv_thread_t thread;
    atomic_bool closing;
    atomic_bool has_requests; // spares the loop the lock on all its other turns
    uv_async_t wake;

    uv_mutex_t mutex;             // guards the list, each stage, and all of a client that waits
    TAILQ_HEAD(, Client) clients; // the oldest first
    size_t client_count;
};

// --- On the loop. ---

void http_update(Http *http) {
    if (!http->has_requests) {
        return;
    }
    uv_mutex_lock(&http->mutex);
    int answers = 0;
    for (Client *client = TAILQ_FIRST(&http->clients); client && answers < ANSWERS_PER_TURN;
         client = TAILQ_NEXT(client, entry)) {
        if (client->stage == CLIENT_WAITING) {
            client->content_type = client->route->content_type;
            client->status = client->route->answer(http->def.context, &client->body);
            client->stage = CLIENT_ANSWERED;
            answers++;
        }
    }
    http->has_requests = answers == ANSWERS_PER_TURN;
    uv_mutex_unlock(&http->mutex);
    if (http->has_requests) {
        uv_async_send(&http->wake);
    }
    lws_cancel_service(http->context);
}

// --- On the server's own thread: requests. ---

// The mutex is held.
static void answer_plainly(Client *client, HttpStatus status, const char *text) {
    client->status = status;
    client->content_type = PLAIN_TEXT;
    buffer_append_text(&client->body, text);
    client->stage = CLIENT_WRITING;
    lws_callback_on_writable(client->connection);
}

static void handle_request(Http *http, Client *client, const char *path) {
    static const uint8_t FRONT[LWS_PRE] = {0};
    const HttpRoute *routes = http->def.routes;
    size_t index = 0;
    while (index < http->def.route_count && strcmp(routes[index].path, path) != 0) {
        index++;
    }
    buffer_append(&client->body, FRONT, sizeof FRONT);
    client->is_head = lws_hdr_total_length(client->connection, WSI_TOKEN_HEAD_URI) > 0;
    lws_set_timeout(client->connection, PENDING_TIMEOUT_USER_OK, TIMEOUT_S);
    if (!client->is_head && lws_hdr_total_length(client->connection, WSI_TOKEN_GET_URI) == 0) {
        answer_plainly(client, HTTP_METHOD_NOT_ALLOWED, "use GET or HEAD\n");
    } else if (index == http->def.route_count) {
        answer_plainly(client, HTTP_NOT_FOUND, "there are only these:\n");
        for (size_t i = 0; i < http->def.route_count; i++) {
            buffer_printf(&client->body, "%s\n", routes[i].path);
        }
    } else {
        client->route = &routes[index];
        client->stage = CLIENT_WAITING;
        lws_set_timer_usecs(client->connection, (lws_usec_t)LOOP_WAIT_MS * US_PER_MS);
        http->has_requests = true;
        uv_async_send(&http->wake);
    }
}

static void start_writing_answers(Http *http) {
    for (Client *client = TAILQ_FIRST(&http->clients); client; client = TAILQ_NEXT(client, entry)) {
        if (client->stage == CLIENT_ANSWERED) {
            client->stage = CLIENT_WRITING;
            lws_callback_on_writable(client->connection);
        }
    }
}

static bool write_headers(const Client *client) {
    struct lws *connection = client->connection;
    uint8_t headers[LWS_PRE + HEADERS_SIZE_MAX];
    uint8_t *at = headers + LWS_PRE;
    uint8_t *end = headers + sizeof headers;
    bool is_stream = lws_get_network_wsi(connection) != connection;
    return lws_add_http_common_headers(connection, client->status, client->content_type,
                                       client->body.size - LWS_PRE, &at, end) == 0 &&
           (is_stream ||
            lws_add_http_header_by_token(connection, WSI_TOKEN_CONNECTION, (const uint8_t *)"close",
                                         sizeof "close" - 1, &at, end) == 0) &&
           lws_finalize_write_http_header(connection, headers + LWS_PRE, &at, end) == 0;
}

// Writes the next piece of the answer. Returns false once it is all out, or has failed.
static bool write_piece(Client *client) {
    if (client->written == 0 && (!write_headers(client) || client->is_head)) {
        return false;
    }
    uint8_t *piece = client->body.data + LWS_PRE + client->written;
    size_t left = client->body.size - LWS_PRE - client->written;
    size_t size = MIN_OF(left, (size_t)PIECE_SIZE);
    client->written += size;
    return lws_write(client->connection, piece, size,
                     size < left ? LWS_WRITE_HTTP : LWS_WRITE_HTTP_FINAL) >= 0 &&
           size < left && lws_callback_on_writable(client->connection) >= 0;
}

// --- On the server's own thread: connections. ---

static Client *add_client(Http *http, struct lws *connection) {
    Client *client = memory_alloc(1, sizeof *client);
    client->connection = connection;
    lws_set_opaque_user_data(connection, client);
    uv_mutex_lock(&http->mutex);
    TAILQ_INSERT_TAIL(&http->clients, client, entry);
    http->client_count++;
    uv_mutex_unlock(&http->mutex);
    return client;
}

static void forget_client(Http *http, Client *client) {
    lws_set_opaque_user_data(client->connection, NULL);
    uv_mutex_lock(&http->mutex);
    TAILQ_REMOVE(&http->clients, client, entry);
    http->client_count--;
    uv_mutex_unlock(&http->mutex);
    buffer_free(&client->body);
    free(client);
}

// One whose request is whole gives way only if all the others are so too.
static void close_oldest(Http *http) {
    uv_mutex_lock(&http->mutex);
    Client *oldest = TAILQ_FIRST(&http->clients);
    for (Client *client = oldest; client; client = TAILQ_NEXT(client, entry)) {
        if (client->stage == CLIENT_READING) {
            oldest = client;
            break;
        }
    }
    uv_mutex_unlock(&http->mutex);
    if (oldest) {
        struct lws *connection = oldest->connection;
        forget_client(http, oldest);
        lws_set_timeout(connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
    }
}

// The library's own listener stops accepting when it is full. This takes one connection for each
// poll, so whatever a client has sent is read long before it has become the oldest.
static void accept_client(Http *http, int listener) {
    int socket = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0) {
        if (errno == EMFILE) {
            close_oldest(http);
        }
        return;
    }
    while (http->client_count >= CONNECTIONS_MAX) {
        close_oldest(http);
    }
    struct lws *connection = lws_adopt_socket_vhost(http->vhost, socket);
    if (connection) {
        add_client(http, connection);
    }
}

// Returns false to close the connection.
static bool handle_client_event(Http *http, Client *client, enum lws_callback_reasons reason,
                                const void *input) {
    uv_mutex_lock(&http->mutex);
    ClientStage stage = client->stage;
    if (reason == LWS_CALLBACK_HTTP && stage == CLIENT_READING) {
        handle_request(http, client, input);
    } else if (reason == LWS_CALLBACK_TIMER && stage == CLIENT_WAITING) {
        answer_plainly(client, HTTP_UNAVAILABLE, "the loop does not answer\n");
    }
    uv_mutex_unlock(&http->mutex);
    return reason != LWS_CALLBACK_HTTP_WRITEABLE || stage != CLIENT_WRITING || write_piece(client);
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user,
                    void *input, size_t size) {
    (void)user;
    (void)size;
    Http *http = lws_context_user(lws_get_context(connection));
    Client *client = lws_get_opaque_user_data(connection);
    assert(!client || client->connection == connection);
    switch (reason) {
    case LWS_CALLBACK_RAW_RX_FILE:
        accept_client(http, lws_get_socket_fd(connection));
        return 0;
    case LWS_CALLBACK_HTTP:
        client = client ? client : add_client(http, connection);
        return handle_client_event(http, client, reason, input) ? 0 : -1;
    case LWS_CALLBACK_TIMER:
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return client && handle_client_event(http, client, reason, input) ? 0 : -1;
    case LWS_CALLBACK_EVENT_WAIT_CANCELLED:
        uv_mutex_lock(&http->mutex);
        start_writing_answers(http);
        uv_mutex_unlock(&http->mutex);
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        if (client) {
            forget_client(http, client);
        }
        return 0;
    case LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION:
        return -1; // a WebSocket would stay open for ever
    default:
        return 0;
    }
}

static void run(void *argument) {
    Http *http = argument;
    for (int status = 0; status >= 0 && !http->closing;) {
        status = lws_service(http->context, 0);
    }
}

// --- Opening and closing. ---

// The library takes the listener over.
static void start_library(Http *http, int listener) {
    static const struct lws_protocols PROTOCOLS[] = {{.name = "http", .callback = on_event}, {0}};
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = PROTOCOLS,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .fd_limit_per_thread = CONNECTIONS_MAX + SPARE_DESCRIPTORS,
        .timeout_secs = TIMEOUT_S,
        .timeout_secs_ah_idle = TIMEOUT_S,
        .keepalive_timeout = TIMEOUT_S,
        .uid = (uid_t)-1,
        .gid = (gid_t)-1,
        .user = http,
    };
    lws_set_log_level(0, NULL); // it would write to standard error itself, and might block
    http->context = lws_create_context(&info);
    http->vhost = http->context ? lws_create_vhost(http->context, &info) : NULL;
    memory_require(http->vhost &&
                   lws_adopt_descriptor_vhost(http->vhost, LWS_ADOPT_RAW_FILE_DESC,
                                              (lws_sock_file_fd_type){.filefd = listener},
                                              PROTOCOLS[0].name, NULL));
}

Http *http_open(uv_loop_t *loop, const HttpDef *def, Error *error) {
    Address address;
    if (!bind_resolve(SOCK_STREAM, def->bind_address, def->port, def->section, &address, error)) {
        return NULL;
    }
    int listener = bind_socket(SOCK_STREAM, &address, def->section, error);
    if (listener < 0) {
        return NULL;
    }
    Http *http = memory_alloc(1, sizeof *http);
    http->def = *def;
    http->address = address;
    TAILQ_INIT(&http->clients);
    uv_async_init(loop, &http->wake, NULL);
    http->wake.data = http;
    memory_require(uv_mutex_init(&http->mutex) == 0);
    start_library(http, listener);
    memory_require(uv_thread_create(&http->thread, run, http) == 0);
    return http;
}

static void on_closed(uv_handle_t *wake) {
    free(wake->data);
}

void http_close(Http *http) {
    http->closing = true;
    lws_cancel_service(http->context);
    uv_thread_join(&http->thread);
    lws_context_destroy(http->context);
    uv_mutex_destroy(&http->mutex);
    uv_close((uv_handle_t *)&http->wake, on_closed);
}

Address http_address(const Http *http) {
    return http->address;
}
