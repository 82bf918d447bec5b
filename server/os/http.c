#include "server/os/http.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/host/metrics.h"
#include "server/os/limits.h"
#include "server/os/net/bind.h"

#include <libwebsockets.h>
#include <stdatomic.h>

#define HEADERS_SIZE_MAX 512

typedef enum {
    PAGE_NONE,
    PAGE_METRICS,
    PAGE_HEALTH
} Page;

typedef struct {
    unsigned status;
    const char *type;
    Buffer body; // after the LWS_PRE bytes that the library needs in front
} Response;

struct Http {
    Address address;
    struct lws_context *context;
    uv_thread_t thread;
    atomic_bool closing;
    uv_async_t wake;

    uv_mutex_t mutex; // guards the rest
    uv_cond_t written;
    Page wanted;
    Response *response;
};

static void answer_plainly(Response *response, unsigned status, const char *text) {
    response->status = status;
    buffer_append_text(&response->body, text);
}

static void ask_loop(Http *http, Page page, Response *response) {
    uv_mutex_lock(&http->mutex);
    http->wanted = page;
    http->response = response;
    uv_async_send(&http->wake);
    for (int status = 0; http->wanted != PAGE_NONE && status == 0 && !http->closing;) {
        status =
            uv_cond_timedwait(&http->written, &http->mutex, HTTP_LOOP_WAIT_MS * US_PER_MS * 1000);
    }
    if (http->wanted != PAGE_NONE) {
        answer_plainly(response, HTTP_STATUS_SERVICE_UNAVAILABLE, "the loop does not answer\n");
    }
    http->wanted = PAGE_NONE;
    uv_mutex_unlock(&http->mutex);
}

void http_update(Http *http, const Host *host) {
    uv_mutex_lock(&http->mutex);
    Response *response = http->response;
    if (http->wanted == PAGE_METRICS) {
        response->type = "text/plain; version=0.0.4; charset=utf-8";
        metrics_write(host, &response->body);
    } else if (http->wanted == PAGE_HEALTH && !metrics_health(host, &response->body)) {
        response->status = HTTP_STATUS_SERVICE_UNAVAILABLE;
    }
    http->wanted = PAGE_NONE;
    uv_cond_signal(&http->written);
    uv_mutex_unlock(&http->mutex);
}

static bool send_headers(struct lws *client, const Response *response) {
    uint8_t headers[LWS_PRE + HEADERS_SIZE_MAX];
    uint8_t *at = headers + LWS_PRE;
    uint8_t *end = headers + sizeof headers;
    return lws_add_http_common_headers(client, response->status, response->type,
                                       response->body.size - LWS_PRE, &at, end) == 0 &&
           lws_finalize_write_http_header(client, headers + LWS_PRE, &at, end) == 0;
}

// The library keeps whatever the socket does not take at once.
static bool send_body(struct lws *client, const Response *response) {
    return lws_write(client, response->body.data + LWS_PRE, response->body.size - LWS_PRE,
                     LWS_WRITE_HTTP_FINAL) >= 0;
}

// Returns whether the connection may carry another request.
static bool respond(Http *http, struct lws *client, const char *path) {
    static const uint8_t FRONT[LWS_PRE] = {0};
    Response response = {.status = HTTP_STATUS_OK, .type = "text/plain; charset=utf-8"};
    buffer_append(&response.body, FRONT, sizeof FRONT);
    bool is_head = lws_hdr_total_length(client, WSI_TOKEN_HEAD_URI) > 0;
    bool is_read = is_head || lws_hdr_total_length(client, WSI_TOKEN_GET_URI) > 0;
    if (!is_read) {
        answer_plainly(&response, HTTP_STATUS_METHOD_NOT_ALLOWED, "use GET or HEAD\n");
    } else if (strcmp(path, "/metrics") == 0) {
        ask_loop(http, PAGE_METRICS, &response);
    } else if (strcmp(path, "/healthz") == 0) {
        ask_loop(http, PAGE_HEALTH, &response);
    } else {
        answer_plainly(&response, HTTP_STATUS_NOT_FOUND, "there are /metrics and /healthz\n");
    }
    bool sent = send_headers(client, &response) && (is_head || send_body(client, &response));
    buffer_free(&response.body);
    return sent && is_read && lws_http_transaction_completed(client) == 0;
}

static int on_event(struct lws *client, enum lws_callback_reasons reason, void *user, void *input,
                    size_t size) {
    if (reason == LWS_CALLBACK_HTTP) {
        return respond(lws_context_user(lws_get_context(client)), client, input) ? 0 : -1;
    }
    if (reason == LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION) {
        return -1; // a WebSocket would stay open for ever
    }
    return lws_callback_http_dummy(client, reason, user, input, size);
}

static void run(void *argument) {
    Http *http = argument;
    for (int status = 0; status >= 0 && !http->closing;) {
        status = lws_service(http->context, 0);
    }
}

static struct lws_context *create_context(Http *http) {
    static const struct lws_protocols PROTOCOLS[] = {{.name = "http", .callback = on_event}, {0}};
    Address ip = http->address;
    ip.port = 0;
    AddressText interface = address_text(ip);
    lws_set_log_level(0, NULL); // it would write to standard error itself, and might block
    return lws_create_context(&(struct lws_context_creation_info){
        .iface = address_is_any(ip) ? NULL : interface.text,
        .port = http->address.port,
        .protocols = PROTOCOLS,
        .options = LWS_SERVER_OPTION_DISABLE_IPV6 | LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND,
        .fd_limit_per_thread = HTTP_DESCRIPTORS_MAX,
        .timeout_secs = HTTP_TIMEOUT_S,
        .timeout_secs_ah_idle = HTTP_TIMEOUT_S,
        .keepalive_timeout = HTTP_TIMEOUT_S,
        .uid = (uid_t)-1,
        .gid = (gid_t)-1,
        .user = http,
    });
}

// The library does not say why it cannot listen, so we try first.
static bool choose_address(const Settings *settings, Address *address, Error *error) {
    if (!bind_resolve(settings->metrics_bind_address, (uint16_t)settings->metrics_port, "Metrics",
                      address, error)) {
        return false;
    }
    int trial = bind_socket(SOCK_STREAM, address, "Metrics", error);
    return trial >= 0 && close(trial) == 0;
}

Http *http_open(uv_loop_t *loop, const Settings *settings, Error *error) {
    Address address;
    if (!choose_address(settings, &address, error)) {
        return NULL;
    }
    Http *http = memory_alloc(1, sizeof *http);
    http->address = address;
    http->context = create_context(http);
    if (!http->context) {
        error_set(error, "cannot serve metrics on %s; set Metrics:uPort to another port",
                  address_text(address).text);
        free(http);
        return NULL;
    }
    uv_async_init(loop, &http->wake, NULL);
    http->wake.data = http;
    memory_require(uv_mutex_init(&http->mutex) == 0 && uv_cond_init(&http->written) == 0 &&
                   uv_thread_create(&http->thread, run, http) == 0);
    return http;
}

static void on_closed(uv_handle_t *wake) {
    free(wake->data);
}

void http_close(Http *http) {
    uv_mutex_lock(&http->mutex);
    http->closing = true;
    uv_cond_signal(&http->written);
    uv_mutex_unlock(&http->mutex);
    lws_cancel_service(http->context);
    uv_thread_join(&http->thread);

    lws_context_destroy(http->context);
    uv_cond_destroy(&http->written);
    uv_mutex_destroy(&http->mutex);
    uv_close((uv_handle_t *)&http->wake, on_closed);
}

Address http_address(const Http *http) {
    return http->address;
}
