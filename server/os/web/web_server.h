// The web port: the page, its assets and players' WebSockets, with or without TLS.
//
// It has a thread of its own, so handshakes, downloads and slow clients cost the loop nothing.
#pragma once

#include "server/host/host.h"
#include "server/os/web/certificate.h"

#include <uv.h>

typedef struct WebServer WebServer;

// It takes the certificate over, even if it fails. With NULL it speaks plain HTTP. Input wakes
// `loop`, whose next turn must call web_server_receive.
WebServer *web_server_open(uv_loop_t *loop, const Settings *settings, const char *data_folder,
                           const Content *content, Certificate *certificate, Error *error);

// Run the loop once more afterwards, which frees it.
void web_server_close(WebServer *server);

// It takes it over, for the connections to come. Those that are open stay so.
void web_server_set_certificate(WebServer *server, Certificate *certificate);

// From now on it serves the files of these spaces.
void web_server_set_content(WebServer *server, const Content *content);

// Lets the page of the world with this web address connect and load assets, from now on.
void web_server_admit_page(WebServer *server, const char *web_address);

Address web_server_address(const WebServer *server);

// Hands the host what has arrived, and who has gone.
void web_server_receive(WebServer *server, Host *host, uint64_t now_us);

// Starts sending all that is queued.
void web_server_send(WebServer *server);

// Whether every WebSocket has ended.
bool web_server_is_quiet(const WebServer *server);
