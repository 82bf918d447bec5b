#include "server/os/web/web_server.h"

#include "base/memory.h"
#include "base/text.h"
#include "platform/clock.h"
#include "server/host/access/proxies.h"
#include "server/os/bind.h"
#include "server/os/web/assets.h"
#include "server/os/web/requests.h"
#include "server/os/web/web_limits.h"
#include "server/os/web/websockets.h"

#include <netinet/tcp.h>
#include <stdatomic.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct WebClient {
    TAILQ_ENTRY(WebClient) entry;
    WebRequest request;
    Download download;
    Upload upload;
    Address player;    // once it may become a WebSocket
    WebSocket *socket; // once it has
} WebClient;

struct WebServer {
    Settings settings; // as at the start, for the thread
    Address address;
    WebSockets *sockets;
    struct lws_context *context;
    struct lws_vhost *vhost;
    uv_thread_t thread;
    uv_async_t wake;
    atomic_bool closing;
    WorldPages pages;
    _Atomic(Certificate *) next_certificate; // these two are on their way to the thread
    _Atomic(SpaceFiles *) next_space_files;

    // The thread's own.
    Certificate *certificate;
    SpaceFiles *space_files;
    Listing listing;
    TAILQ_HEAD(, WebClient) clients; // the oldest first
    size_t descriptors_max;
    unsigned idle_rounds; // of the library, since its last event
};

// --- On the web thread: making room. ---

static void forget_client(WebServer *server, WebClient *client) {
    lws_set_opaque_user_data(client->request.connection, NULL);
    TAILQ_REMOVE(&server->clients, client, entry);
    download_end(&client->download);
    upload_end(&client->upload);
    if (client->socket) {
        websocket_release(client->socket);
    }
    free(client);
}

static void drop_client(WebServer *server, WebClient *client) {
    struct lws *connection = client->request.connection;
    forget_client(server, client);
    lws_set_timeout(connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
}

// The host limits players. Of the other connections the oldest gives way, so that holding them open
// keeps nobody out, and an address that has too many displaces only its own.
static bool make_room(WebServer *server, Address from) {
    WebClient *oldest = NULL;
    WebClient *oldest_own = NULL;
    size_t players = 0;
    size_t unsettled = 0;
    size_t own = 0;
    for (WebClient *client = TAILQ_FIRST(&server->clients); client;
         client = TAILQ_NEXT(client, entry)) {
        if (client->socket && !websocket_is_closing(client->socket)) {
            players++;
            continue;
        }
        oldest = unsettled++ == 0 ? client : oldest;
        if (address_same_subscriber(client->request.from, from)) {
            oldest_own = own++ == 0 ? client : oldest_own;
        }
    }
    WebClient *displaced = oldest;
    if (own >= UNSETTLED_PER_ADDRESS && !proxies_include(server->settings.web_proxies, from)) {
        displaced = oldest_own;
    } else if (unsettled < UNSETTLED_MAX && players + 2 * unsettled < server->descriptors_max) {
        return true; // a download takes two descriptors
    }
    if (displaced) {
        drop_client(server, displaced);
    }
    return displaced != NULL;
}

static void accept_client(WebServer *server, int listener) {
    Address from;
    int socket = bind_accept(listener, &from);
    if (socket < 0) {
        return;
    }
    if (!make_room(server, from)) {
        close(socket);
        return;
    }
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){true}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){SOCKET_UNSENT_SIZE_MAX}, sizeof(int));
    struct lws *connection = lws_adopt_socket_vhost(server->vhost, socket);
    if (connection) {
        WebClient *client = memory_alloc(1, sizeof *client);
        client->request = (WebRequest){
            connection, &server->settings, &server->listing, &server->pages, from, NULL};
        TAILQ_INSERT_TAIL(&server->clients, client, entry);
        lws_set_opaque_user_data(connection, client);
        lws_set_timer_usecs(connection, REQUEST_WAIT_S * LWS_US_PER_SEC);
    }
}

// --- On the web thread: the library's events. ---

static bool answer(WebServer *server, WebClient *client, const char *path) {
    SpaceFiles *next = atomic_exchange(&server->next_space_files, NULL);
    if (next) {
        space_files_destroy(server->space_files);
        server->space_files = next;
    }
    client->request.space_files = server->space_files;
    return request_answer(&client->request, path, &client->download, &client->upload);
}

static int choose_certificate(SSL *connection, void *context) {
    WebServer *server = context;
    Certificate *next = atomic_exchange(&server->next_certificate, NULL);
    if (next) {
        certificate_destroy(server->certificate);
        server->certificate = next;
    }
    return certificate_present(server->certificate, connection);
}

// Returns false to close the connection.
static bool handle_http_event(WebServer *server, WebClient *client, enum lws_callback_reasons event,
                              void *input, size_t size) {
    switch (event) {
    case LWS_CALLBACK_HTTP:
        return client->download.left == 0 && client->upload.size == 0 &&
               answer(server, client, input);
    case LWS_CALLBACK_HTTP_BODY:
        return request_take_body(&client->request, &client->upload, input, size);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return download_continue(&client->download, client->request.connection);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        if (strcasecmp(input, "websocket") == 0) {
            return request_may_upgrade(&client->request, &client->player);
        }
        *(char *)input = '\0'; // the library carries on in HTTP/1.1 if it finds no upgrade named
        return true;
    case LWS_CALLBACK_ESTABLISHED:
        client->socket =
            websocket_open(server->sockets, client->request.connection, client->player);
        return true;
    case LWS_CALLBACK_TIMER:
        return false;
    default:
        return true;
    }
}

static int on_event(struct lws *connection, enum lws_callback_reasons event, void *user,
                    void *input, size_t size) {
    WebServer *server = lws_context_user(lws_get_context(connection));
    server->idle_rounds = 0;
    switch (event) {
    case LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS:
        SSL_CTX_set_min_proto_version(user, TLS1_2_VERSION);
        SSL_CTX_set_cert_cb(user, choose_certificate, server);
        return 0;
    case LWS_CALLBACK_RAW_RX_FILE:
        accept_client(server, lws_get_socket_fd(connection));
        return 0;
    case LWS_CALLBACK_EVENT_WAIT_CANCELLED:
        websockets_start_writing(server->sockets);
        return 0;
    default:
        break;
    }
    WebClient *client = lws_get_opaque_user_data(connection);
    if (!client) {
        return 0;
    }
    if (event == LWS_CALLBACK_WSI_DESTROY) {
        forget_client(server, client);
        // The library runs timers just before it sleeps, and one of them may have ended a player.
        uv_async_send(&server->wake);
        return 0;
    }
    bool stays = client->socket ? websocket_handle(client->socket, event, input, size)
                                : handle_http_event(server, client, event, input, size);
    return stays ? 0 : -1;
}

// Each round of the library polls every socket, so with many the rounds are made few and full.
static uint64_t rest_us(WebServer *server, uint64_t round_us) {
    uint64_t pace_us =
        MIN_OF(websockets_count(server->sockets) * ROUND_US_PER_SOCKET, ROUND_US_MAX);
    // The library polls for input during a download, but does not read it. A client that sent more
    // and then stalled would make it spin.
    if (++server->idle_rounds > IDLE_ROUNDS_MAX) {
        return MAX_OF(pace_us, IDLE_REST_MS * US_PER_MS);
    }
    return pace_us - MIN_OF(pace_us, round_us);
}

static void run(void *argument) {
    WebServer *server = argument;
    for (uint64_t start_us = clock_monotonic_us();
         !server->closing && lws_service(server->context, 0) >= 0;
         start_us = clock_monotonic_us()) {
        if (websockets_have_input(server->sockets)) {
            uv_async_send(&server->wake);
        }
        unsigned rest_ms = (unsigned)(rest_us(server, clock_monotonic_us() - start_us) / US_PER_MS);
        if (rest_ms > 0) {
            uv_sleep(rest_ms);
        }
        websockets_start_writing(server->sockets); // or it would take a round to hear of it
    }
}

// --- On the loop. ---

// Returns how many the port may use. The usual soft limit, 1,024, would not hold a full world.
static size_t claim_descriptors(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit wanted = {MIN_OF(limit.rlim_max, DESCRIPTORS_WANTED), limit.rlim_max};
    if (wanted.rlim_cur > limit.rlim_cur && setrlimit(RLIMIT_NOFILE, &wanted) == 0) {
        limit = wanted;
    }
    return limit.rlim_cur - MIN_OF(limit.rlim_cur / 2, DESCRIPTORS_KEPT);
}

// The library takes the listener over.
static void start_library(WebServer *server, int listener) {
    static const struct lws_protocols PROTOCOLS[] = {{.name = "gather",
                                                      .callback = on_event,
                                                      .rx_buffer_size = CLIENT_PACKET_SIZE_MAX,
                                                      .tx_packet_size = WRITE_SIZE_MAX},
                                                     {0}};
    static const lws_retry_bo_t NO_PINGS = {0}; // websockets.c sends its own, and times them
    uint64_t tls = LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT | LWS_SERVER_OPTION_CREATE_VHOST_SSL_CTX;
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = PROTOCOLS,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | (server->certificate ? tls : 0),
        .alpn = "http/1.1",
        .retry_and_idle_policy = &NO_PINGS,
        .max_http_header_data = REQUEST_HEADERS_SIZE_MAX,
        .timeout_secs = REQUEST_WAIT_S,
        .uid = (uid_t)-1,
        .gid = (gid_t)-1,
        .user = server,
    };
    lws_set_log_level(0, NULL); // it would write to standard error itself, and might block
    server->context = lws_create_context(&info);
    server->vhost = server->context ? lws_create_vhost(server->context, &info) : NULL;
    memory_require(server->vhost &&
                   lws_adopt_descriptor_vhost(server->vhost, LWS_ADOPT_RAW_FILE_DESC,
                                              (lws_sock_file_fd_type){.filefd = listener},
                                              PROTOCOLS[0].name, NULL));
}

static int open_listener(const Settings *settings, const char *data_folder, Address *address,
                         Error *error) {
    const char *secrets[] = {data_folder, settings->web_key, settings->ticket_keys};
    bool is_sound = (!settings->web_assets[0] || assets_check_folder(settings->web_assets, secrets,
                                                                     COUNT_OF(secrets), error)) &&
                    bind_resolve(SOCK_STREAM, settings->web_bind_address,
                                 (uint16_t)settings->web_port, "Web", address, error);
    return is_sound ? bind_socket(SOCK_STREAM, address, "Web", error) : -1;
}

WebServer *web_server_open(uv_loop_t *loop, const Settings *settings, const char *data_folder,
                           const Content *content, Certificate *certificate, Error *error) {
    Address address;
    int listener = open_listener(settings, data_folder, &address, error);
    if (listener < 0) {
        certificate_destroy(certificate);
        return NULL;
    }
    WebServer *server = memory_alloc(1, sizeof *server);
    server->settings = *settings;
    server->address = address;
    server->sockets = websockets_create();
    server->certificate = certificate;
    server->space_files = space_files_create(content);
    server->descriptors_max = claim_descriptors();
    TAILQ_INIT(&server->clients);
    uv_async_init(loop, &server->wake, NULL);
    server->wake.data = server;
    start_library(server, listener);
    memory_require(uv_thread_create(&server->thread, run, server) == 0);
    return server;
}

static void on_closed(uv_handle_t *wake) {
    free(wake->data);
}

void web_server_close(WebServer *server) {
    server->closing = true;
    lws_cancel_service(server->context);
    uv_thread_join(&server->thread);
    for (WebClient *client = TAILQ_FIRST(&server->clients), *next; client; client = next) {
        next = TAILQ_NEXT(client, entry);
        forget_client(server, client);
    }
    lws_context_destroy(server->context);
    websockets_destroy(server->sockets);
    listing_free(&server->listing);
    certificate_destroy(server->certificate);
    certificate_destroy(server->next_certificate);
    space_files_destroy(server->space_files);
    space_files_destroy(server->next_space_files);
    uv_close((uv_handle_t *)&server->wake, on_closed);
}

void web_server_set_certificate(WebServer *server, Certificate *certificate) {
    certificate_destroy(atomic_exchange(&server->next_certificate, certificate));
}

void web_server_set_content(WebServer *server, const Content *content) {
    space_files_destroy(atomic_exchange(&server->next_space_files, space_files_create(content)));
}

void web_server_admit_page(WebServer *server, const char *web_address) {
    WorldPages *pages = &server->pages;
    size_t count = atomic_load(&pages->count);
    bool is_new = web_address[0] && count < WORLD_PAGES_MAX;
    for (size_t i = 0; is_new && i < count; i++) {
        is_new = strcmp(pages->addresses[i], web_address) != 0;
    }
    if (is_new) {
        text_copy(pages->addresses[count], sizeof pages->addresses[count], web_address);
        atomic_store(&pages->count, count + 1);
    }
}

Address web_server_address(const WebServer *server) {
    return server->address;
}

void web_server_receive(WebServer *server, Host *host, uint64_t now_us) {
    websockets_receive(server->sockets, host, now_us);
}

void web_server_send(WebServer *server) {
    if (websockets_have_output(server->sockets)) {
        lws_cancel_service(server->context);
    }
}

bool web_server_is_quiet(const WebServer *server) {
    return websockets_count(server->sockets) == 0;
}
