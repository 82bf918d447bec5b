// The WebSocket transport: the queues between the loop, which runs the host, and the web thread,
// which has the sockets.
//
// TCP loses nothing, so on a slow path poses would pile up and arrive ever later. A socket is
// therefore written to only when it has nearly drained. Until then its datagrams wait here, and
// those that grow old are dropped, as UDP would have dropped them.
#pragma once

#include "server/host/host.h"

#include <libwebsockets.h>

typedef struct WebSockets WebSockets;
typedef struct WebSocket WebSocket;

WebSockets *websockets_create(void);

// Every socket must have been released, and the web thread must have ended.
void websockets_destroy(WebSockets *all);

// Those that are open, or whose end the host has yet to hear of. Any thread may ask.
size_t websockets_count(const WebSockets *all);

// --- On the loop. ---

// Hands the host who has come, what they sent and who has gone.
void websockets_receive(WebSockets *all, Host *host, uint64_t now_us);

// Whether the web thread should be woken, to call websockets_start_writing.
bool websockets_have_output(WebSockets *all);

// --- On the web thread. ---

// Whether the loop should be woken.
bool websockets_have_input(WebSockets *all);

void websockets_start_writing(WebSockets *all);

// `address` is the player's own, which is not the connection's if they are behind a proxy.
WebSocket *websocket_open(WebSockets *all, struct lws *connection, Address address);

// Takes the library's events. Returns false to close the connection.
bool websocket_handle(WebSocket *socket, enum lws_callback_reasons event, const void *input,
                      size_t size);

bool websocket_is_closing(const WebSocket *socket);

// The connection is over. The loop frees the socket, once it has told the host.
void websocket_release(WebSocket *socket);
