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
    BODY_WAIT_S = 4,        // in all; the library would wait TIMEOUT_S for each piece
    LOOP_WAIT_MS = 2000,    // after which the answer is that the loop has stalled
    ANSWERS_PER_TURN = 4,   // so that a flood of requests cannot hold up poses
    PIECE_SIZE = 4000,      // under the 4 KiB that the library passes to a socket at once
    HEADERS_SIZE_MAX = 512,
    REQUEST_HEADERS_SIZE_MAX = 8192,
    HANDLER_WAIT_S = 60,             // after which the connection is closed with no answer
    SLOWEST_BYTES_PER_S = 256 * 1024 // at which a long answer may be read
};

#define JSON "application/json"
#define PLAIN_TEXT "text/plain; charset=utf-8"

typedef enum {
    CLIENT_READING, // the headers
    CLIENT_READING_BODY,
    CLIENT_WAITING, // for the loop
    CLIENT_HANDLED, // until http_respond
    CLIENT_ANSWERED,
    CLIENT_WRITING
} ClientStage;

// One connection, which carries one request; or one stream of a connection that has upgraded to
// HTTP/2, as some clients do unasked.
struct HttpClient {
    TAILQ_ENTRY(HttpClient) entry;
    Http *http;
    struct lws *connection; // NULL once it has closed, if the handler still has the client
    ClientStage stage;
    const HttpRoute *route; // NULL if it is for the handler
    bool is_head;

    HttpMethod method;
    Buffer path, query, authorization, idempotency_key, content;
    bool has_idempotency_key;

    HttpStatus status;
    const char *content_type;
    const char *header_name;
    const char *header_value;
    Buffer body;    // after the LWS_PRE bytes that the library needs in front
    size_t written; // of the body
};

struct Http {
    HttpDef def;
    Address address;
    struct lws_context *context;
    struct lws_vhost *vhost;
    uv_thread_t thread;
    atomic_bool closing;
    atomic_bool has_requests; // spares the loop the lock on all its other turns
    uv_async_t wake;

    uv_mutex_t mutex; // guards the lists, each stage, and all of a client that waits
    TAILQ_HEAD(, HttpClient) clients; // the oldest first
    size_t client_count;
    TAILQ_HEAD(, HttpClient) orphans; // that closed while the handler had them
};

static void free_client(HttpClient *client) {
    Buffer *const buffers[] = {&client->path,    &client->query, &client->authorization,
                               &client->content, &client->body,  &client->idempotency_key};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_free(buffers[i]);
    }
    free(client);
}

// --- On the loop. ---

static void run_handler(const Http *http, HttpClient *client) {
    HttpRequest request = {.method = client->method,
                           .path = buffer_text(&client->path),
                           .query = buffer_text(&client->query),
                           .authorization = buffer_text(&client->authorization),
                           .idempotency_key = client->has_idempotency_key
                                                  ? buffer_text(&client->idempotency_key)
                                                  : NULL,
                           .body = buffer_text(&client->content),
                           .body_size = client->content.size};
    http->def.handle(http->def.context, &request, client);
}

void http_update(Http *http) {
    if (!http->has_requests) {
        return;
    }
    HttpClient *for_handler[ANSWERS_PER_TURN];
    size_t handled = 0;
    uv_mutex_lock(&http->mutex);
    int answers = 0;
    for (HttpClient *client = TAILQ_FIRST(&http->clients); client && answers < ANSWERS_PER_TURN;
         client = TAILQ_NEXT(client, entry)) {
        if (client->stage != CLIENT_WAITING) {
            continue;
        }
        answers++;
        if (client->route) {
            client->content_type = client->route->content_type;
            client->status = client->route->answer(http->def.context, &client->body);
            client->stage = CLIENT_ANSWERED;
        } else {
            client->stage = CLIENT_HANDLED;
            for_handler[handled++] = client;
        }
    }
    http->has_requests = answers == ANSWERS_PER_TURN;
    uv_mutex_unlock(&http->mutex);
    for (size_t i = 0; i < handled; i++) {
        run_handler(http, for_handler[i]);
    }
    if (http->has_requests) {
        uv_async_send(&http->wake);
    }
    lws_cancel_service(http->context);
}

void http_respond(HttpClient *client, const HttpResponse *response) {
    Http *http = client->http;
    uv_mutex_lock(&http->mutex);
    assert(client->stage == CLIENT_HANDLED);
    if (client->connection) {
        client->status = response->status;
        client->content_type = JSON;
        client->header_name = response->header.name;
        client->header_value = response->header.value;
        buffer_append_text(&client->body, response->json);
        client->stage = CLIENT_ANSWERED;
    } else {
        TAILQ_REMOVE(&http->orphans, client, entry);
        free_client(client);
    }
    uv_mutex_unlock(&http->mutex);
    lws_cancel_service(http->context);
}

// --- On the server's own thread: requests. The mutex is held. ---

static void start_writing(HttpClient *client) {
    client->stage = CLIENT_WRITING;
    lws_set_timeout(client->connection, PENDING_TIMEOUT_USER_OK,
                    TIMEOUT_S + (int)(client->body.size / SLOWEST_BYTES_PER_S));
    lws_callback_on_writable(client->connection);
}

static void refuse(HttpClient *client, HttpStatus status, const char *code, const char *text) {
    client->status = status;
    if (client->http->def.handle) {
        client->content_type = JSON;
        buffer_printf(&client->body, "{\"error\":\"%s\",\"code\":\"%s\"}\n", text, code);
    } else {
        client->content_type = PLAIN_TEXT;
        buffer_printf(&client->body, "%s\n", text);
    }
    start_writing(client);
}

static void wait_for_loop(HttpClient *client) {
    client->stage = CLIENT_WAITING;
    lws_set_timeout(client->connection, PENDING_TIMEOUT_USER_OK, HANDLER_WAIT_S);
    lws_set_timer_usecs(client->connection, (lws_usec_t)LOOP_WAIT_MS * US_PER_MS);
    client->http->has_requests = true;
    uv_async_send(&client->http->wake);
}

static bool has_header(const HttpClient *client, enum lws_token_indexes token) {
    return lws_hdr_total_length(client->connection, token) > 0;
}

// The library hands out repeated headers, and the parts of a query, as fragments.
static void copy_header(const HttpClient *client, enum lws_token_indexes token, Buffer *out) {
    char text[REQUEST_HEADERS_SIZE_MAX + 1];
    for (int i = 0; lws_hdr_copy_fragment(client->connection, text, sizeof text, token, i) >= 0;
         i++) {
        buffer_printf(out, "%s%s", i > 0 ? "&" : "", text);
    }
}

static void copy_request(HttpClient *client, const char *path) {
    static const char KEY[] = "idempotency-key:";
    char key[REQUEST_HEADERS_SIZE_MAX + 1];
    buffer_append_text(&client->path, path);
    copy_header(client, WSI_TOKEN_HTTP_URI_ARGS, &client->query);
    copy_header(client, WSI_TOKEN_HTTP_AUTHORIZATION, &client->authorization);
    client->has_idempotency_key =
        lws_hdr_custom_copy(client->connection, key, sizeof key, KEY, sizeof KEY - 1) >= 0;
    buffer_append_text(&client->idempotency_key, client->has_idempotency_key ? key : "");
}

// A body is read to its end even if it is to be refused. To close with some of it unread would
// reset the connection, and the client might never see why.
static void start_body(HttpClient *client) {
    char length[32];
    if (has_header(client, WSI_TOKEN_HTTP_TRANSFER_ENCODING) ||
        lws_hdr_copy(client->connection, length, sizeof length, WSI_TOKEN_HTTP_CONTENT_LENGTH) <=
            0) {
        refuse(client, HTTP_LENGTH_REQUIRED, "lengthRequired",
               "send the body with a Content-Length, and not in chunks");
    } else if (strcmp(length, "0") == 0) {
        wait_for_loop(client);
    } else {
        client->stage = CLIENT_READING_BODY;
        lws_set_timer_usecs(client->connection, (lws_usec_t)BODY_WAIT_S * US_PER_S);
    }
}

static void end_body(HttpClient *client, bool is_whole) {
    static_assert(HTTP_BODY_SIZE_MAX == 16384 && BODY_WAIT_S == 4, "the refusals state these");
    if (client->content.size > HTTP_BODY_SIZE_MAX) {
        refuse(client, HTTP_CONTENT_TOO_LARGE, "tooLarge", "a body has at most 16,384 bytes");
    } else if (!is_whole) {
        refuse(client, HTTP_REQUEST_TIMEOUT, "tooSlow", "the body did not arrive within 4 s");
    } else {
        wait_for_loop(client);
    }
}

static void handle_request(Http *http, HttpClient *client, const char *path) {
    static const uint8_t FRONT[LWS_PRE] = {0};
    const HttpDef *def = &http->def;
    buffer_append(&client->body, FRONT, sizeof FRONT);
    client->is_head = has_header(client, WSI_TOKEN_HEAD_URI);
    client->method = client->is_head || has_header(client, WSI_TOKEN_GET_URI) ? HTTP_GET
                     : has_header(client, WSI_TOKEN_POST_URI)                 ? HTTP_POST
                                                                              : HTTP_OTHER_METHOD;
    for (size_t i = 0; i < def->route_count; i++) {
        client->route = strcmp(def->routes[i].path, path) == 0 ? &def->routes[i] : client->route;
    }
    if (!client->route && def->handle) {
        copy_request(client, path);
        (client->method == HTTP_POST ? start_body : wait_for_loop)(client);
    } else if (client->method != HTTP_GET) {
        refuse(client, HTTP_METHOD_NOT_ALLOWED, "method", "use GET or HEAD");
    } else if (!client->route) {
        refuse(client, HTTP_NOT_FOUND, "notFound", "there are only these:");
        for (size_t i = 0; i < def->route_count; i++) {
            buffer_printf(&client->body, "%s\n", def->routes[i].path);
        }
    } else {
        wait_for_loop(client);
    }
}

static void start_writing_answers(Http *http) {
    for (HttpClient *client = TAILQ_FIRST(&http->clients); client;
         client = TAILQ_NEXT(client, entry)) {
        if (client->stage == CLIENT_ANSWERED) {
            start_writing(client);
        }
    }
}

static bool write_headers(const HttpClient *client) {
    struct lws *connection = client->connection;
    uint8_t headers[LWS_PRE + HEADERS_SIZE_MAX];
    uint8_t *at = headers + LWS_PRE;
    uint8_t *end = headers + sizeof headers;
    bool is_stream = lws_get_network_wsi(connection) != connection;
    return lws_add_http_common_headers(connection, client->status, client->content_type,
                                       client->body.size - LWS_PRE, &at, end) == 0 &&
           (!client->header_name ||
            lws_add_http_header_by_name(connection, (const uint8_t *)client->header_name,
                                        (const uint8_t *)client->header_value,
                                        (int)strlen(client->header_value), &at, end) == 0) &&
           (is_stream ||
            lws_add_http_header_by_token(connection, WSI_TOKEN_CONNECTION, (const uint8_t *)"close",
                                         sizeof "close" - 1, &at, end) == 0) &&
           lws_finalize_write_http_header(connection, headers + LWS_PRE, &at, end) == 0;
}

// Writes the next piece of the answer. Returns false once it is all out, or has failed.
static bool write_piece(HttpClient *client) {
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

static HttpClient *add_client(Http *http, struct lws *connection) {
    HttpClient *client = memory_alloc(1, sizeof *client);
    client->http = http;
    client->connection = connection;
    lws_set_opaque_user_data(connection, client);
    uv_mutex_lock(&http->mutex);
    TAILQ_INSERT_TAIL(&http->clients, client, entry);
    http->client_count++;
    uv_mutex_unlock(&http->mutex);
    return client;
}

static void forget_client(Http *http, HttpClient *client) {
    lws_set_opaque_user_data(client->connection, NULL);
    uv_mutex_lock(&http->mutex);
    TAILQ_REMOVE(&http->clients, client, entry);
    http->client_count--;
    if (client->stage == CLIENT_HANDLED) {
        client->connection = NULL;
        TAILQ_INSERT_TAIL(&http->orphans, client, entry);
    } else {
        free_client(client);
    }
    uv_mutex_unlock(&http->mutex);
}

// One whose request is whole gives way only if all the others are so too.
static void close_oldest(Http *http) {
    uv_mutex_lock(&http->mutex);
    HttpClient *oldest = TAILQ_FIRST(&http->clients);
    for (HttpClient *client = oldest; client; client = TAILQ_NEXT(client, entry)) {
        if (client->stage <= CLIENT_READING_BODY) {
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
static bool handle_client_event(Http *http, HttpClient *client, enum lws_callback_reasons reason,
                                const void *input, size_t size) {
    uv_mutex_lock(&http->mutex);
    ClientStage stage = client->stage;
    if (reason == LWS_CALLBACK_HTTP && stage == CLIENT_READING) {
        handle_request(http, client, input);
    } else if (stage == CLIENT_READING_BODY && reason == LWS_CALLBACK_HTTP_BODY) {
        size_t room = HTTP_BODY_SIZE_MAX + 1 - client->content.size; // one more shows the excess
        buffer_append(&client->content, input, MIN_OF(size, room));
    } else if (stage == CLIENT_READING_BODY && reason != LWS_CALLBACK_HTTP_WRITEABLE) {
        end_body(client, reason == LWS_CALLBACK_HTTP_BODY_COMPLETION);
    } else if (reason == LWS_CALLBACK_TIMER && stage == CLIENT_WAITING) {
        refuse(client, HTTP_UNAVAILABLE, "unavailable", "the loop does not answer");
    }
    uv_mutex_unlock(&http->mutex);
    return reason != LWS_CALLBACK_HTTP_WRITEABLE || stage != CLIENT_WRITING || write_piece(client);
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user,
                    void *input, size_t size) {
    (void)user;
    Http *http = lws_context_user(lws_get_context(connection));
    HttpClient *client = lws_get_opaque_user_data(connection);
    assert(!client || client->connection == connection);
    switch (reason) {
    case LWS_CALLBACK_RAW_RX_FILE:
        accept_client(http, lws_get_socket_fd(connection));
        return 0;
    case LWS_CALLBACK_HTTP:
        client = client ? client : add_client(http, connection);
        return handle_client_event(http, client, reason, input, size) ? 0 : -1;
    case LWS_CALLBACK_HTTP_BODY:
    case LWS_CALLBACK_HTTP_BODY_COMPLETION:
    case LWS_CALLBACK_TIMER:
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return client && handle_client_event(http, client, reason, input, size) ? 0 : -1;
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
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        // Over HTTP/2 the library drops headers that it does not know, such as Idempotency-Key. It
        // can only hang up on an upgrade, but carries on in HTTP/1.1 if it finds none named.
        if (http->def.handle && strcasecmp(input, "h2c") == 0) {
            *(char *)input = '\0';
        }
        return 0;
    case LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION:
        return -1; // a WebSocket would stay open for ever
    default:
        return 0;
    }
}

// A short answer, such as that to /Quit, is worth the moment that it takes to write.
static bool may_close(Http *http) {
    bool is_quiet = true;
    uv_mutex_lock(&http->mutex);
    for (HttpClient *client = TAILQ_FIRST(&http->clients); client;
         client = TAILQ_NEXT(client, entry)) {
        is_quiet &= client->stage < CLIENT_ANSWERED || client->written > 0 || client->is_head;
    }
    uv_mutex_unlock(&http->mutex);
    return is_quiet;
}

static void run(void *argument) {
    Http *http = argument;
    for (int status = 0; status >= 0 && !(http->closing && may_close(http));) {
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
        .max_http_header_data = REQUEST_HEADERS_SIZE_MAX,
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
    TAILQ_INIT(&http->orphans);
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
    for (HttpClient *orphan = TAILQ_FIRST(&http->orphans), *next; orphan; orphan = next) {
        next = TAILQ_NEXT(orphan, entry);
        free_client(orphan);
    }
    uv_mutex_destroy(&http->mutex);
    uv_close((uv_handle_t *)&http->wake, on_closed);
}

Address http_address(const Http *http) {
    return http->address;
}
