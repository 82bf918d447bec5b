#include "gatherview/web/web.h"

#include "gatherview/bridge/commands.h"
#include "gatherview/bridge/update.h"
#include "gatherview/web/guard.h"
#include "gatherview/web/pages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define HEADER_SIZE 256
#define SPARE_DESCRIPTORS 4 // the listener and the library's own

struct Web {
    View *view;
    struct lws_context *context;
    struct lws_vhost *host;
    lws_sorted_usec_list_t timer;
    Buffer update;
};

// libwebsockets allocates one for each connection, zeroed.
typedef struct {
    Buffer bytes; // the body of an answer, or a command that is still arriving
    Tab tab;
} Connection;

// A header that is too long reads as one that no check allows.
static const char *header(struct lws *socket, enum lws_token_indexes token,
                          char value[HEADER_SIZE]) {
    return lws_hdr_copy(socket, value, HEADER_SIZE, token) < 0 ? "?" : value;
}

static bool is_allowed(const Web *web, struct lws *socket) {
    char host_room[HEADER_SIZE] = "";
    char origin_room[HEADER_SIZE] = "";
    const char *host = header(socket, WSI_TOKEN_HOST, host_room);
    return guard_allows_host(host, web->view->options->open_to_network) &&
           guard_allows_origin(header(socket, WSI_TOKEN_ORIGIN, origin_room), host);
}

static int close_socket(struct lws *socket, enum lws_close_status status, const char *why) {
    lws_close_reason(socket, status, (unsigned char *)why, strlen(why));
    return -1;
}

static int on_request(Web *web, struct lws *socket, Connection *connection, const char *path) {
    if (!is_allowed(web, socket)) {
        return pages_refuse(socket, HTTP_STATUS_FORBIDDEN,
                            "Open the address that gatherview printed.\n", &connection->bytes);
    }
    return pages_answer(socket, path, &web->view->assets, &connection->bytes);
}

static int on_upgrade(const Web *web, struct lws *socket, const char *protocol) {
    if (is_allowed(web, socket) && strcmp(protocol, "websocket") == 0) {
        return 0;
    }
    lws_return_http_status(socket, HTTP_STATUS_FORBIDDEN, NULL);
    return -1;
}

static int on_receive(Web *web, struct lws *socket, Connection *connection, const void *data,
                      size_t size) {
    Buffer *command = &connection->bytes;
    if (size > VIEW_COMMAND_SIZE_MAX - command->size) {
        return close_socket(socket, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE, "The command is too long.");
    }
    buffer_append(command, data, size);
    if (lws_is_final_fragment(socket) && lws_remaining_packet_payload(socket) == 0) {
        commands_run(web->view, &connection->tab, buffer_text(command), command->size);
        buffer_clear(command);
        if (connection->tab.asking) {
            lws_callback_on_writable(socket);
        }
    }
    return 0;
}

// libwebsockets keeps what the socket will not take, and calls again only once that has gone.
static int on_writable(Web *web, struct lws *socket, Tab *tab) {
    if (!tab->asking) {
        return 0;
    }
    view_step(web->view);
    buffer_clear(&web->update);
    buffer_append(&web->update, (uint8_t[LWS_PRE]){0}, LWS_PRE);
    update_write(web->view, tab, &web->update);
    int written =
        lws_write(socket, web->update.data + LWS_PRE, web->update.size - LWS_PRE, LWS_WRITE_BINARY);
    return written < 0 ? -1 : 0;
}

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *user, void *data,
                    size_t size) {
    Web *web = lws_context_user(lws_get_context(socket));
    Connection *connection = user;
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return on_request(web, socket, connection, data);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return connection ? pages_write_body(socket, &connection->bytes) : 0;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return on_upgrade(web, socket, data);
    case LWS_CALLBACK_ESTABLISHED:
        return view_add_tab(web->view, &connection->tab)
                   ? 0
                   : close_socket(socket, LWS_CLOSE_STATUS_POLICY_VIOLATION,
                                  "Too many tabs show this page. Close one.");
    case LWS_CALLBACK_RECEIVE:
        return on_receive(web, socket, connection, data, size);
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return on_writable(web, socket, &connection->tab);
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
        if (connection) {
            view_remove_tab(web->view, &connection->tab);
            tab_free(&connection->tab);
            buffer_free(&connection->bytes);
            *connection = (Connection){0};
        }
        return 0;
    default:
        return lws_callback_http_dummy(socket, reason, user, data, size);
    }
}

static const struct lws_protocols PROTOCOLS[] = {
    {.name = "gatherview", .callback = on_event, .per_session_data_size = sizeof(Connection)},
    {0},
};

static void on_timer(lws_sorted_usec_list_t *timer) {
    Web *web = lws_container_of(timer, Web, timer);
    view_step(web->view);
    lws_sul_schedule(web->context, 0, timer, on_timer, VIEW_STEP_US);
}

static struct lws_vhost *listen_on(Web *web, struct lws_context_creation_info *info, int port) {
    info->port = port;
    errno = 0;
    return lws_create_vhost(web->context, info);
}

Web *web_open(View *view, Error *error) {
    const ViewOptions *options = view->options;
    Web *web = memory_alloc(1, sizeof *web);
    web->view = view;
    struct lws_context_creation_info info = {
        .iface = options->bind,
        .protocols = PROTOCOLS,
        .user = web,
        .gid = -1,
        .uid = -1,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_DISABLE_IPV6 |
                   LWS_SERVER_OPTION_VALIDATE_UTF8 | LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND,
        .fd_limit_per_thread = VIEW_CONNECTIONS_MAX + SPARE_DESCRIPTORS,
        .max_http_header_data = VIEW_HEADERS_SIZE_MAX,
        .timeout_secs = VIEW_IDLE_S,
        .timeout_secs_ah_idle = VIEW_IDLE_S,
    };
    lws_set_log_level(0, NULL);
    web->context = lws_create_context(&info);
    if (web->context) {
        web->host = listen_on(web, &info, options->port);
        if (!web->host && !options->port_given) {
            web->host = listen_on(web, &info, 0);
        }
    }
    if (!web->host) {
        error_set(error, "cannot listen on %s:%d (%s); choose another --port, or 0 for any",
                  options->bind, options->port, strerror(errno ? errno : EADDRNOTAVAIL));
        web_close(web);
        return NULL;
    }
    on_timer(&web->timer);
    return web;
}

void web_close(Web *web) {
    lws_sul_cancel(&web->timer);
    lws_context_destroy(web->context);
    buffer_free(&web->update);
    free(web);
}

int web_port(const Web *web) {
    return lws_get_vhost_listen_port(web->host);
}

void web_serve(Web *web) {
    lws_service(web->context, 0);
}
