// Makes a client on the WebSocket and the clock of src/link.ts. Each client has an instance of the
// module to itself, so the link needs no context.
#include "javascript/wasm/exports.h"
#include "libgather/unstable.h"

uint64_t JS_IMPORT(link_now_us)(void *context);
void JS_IMPORT(link_connect)(void *context, const char *address);
void JS_IMPORT(link_disconnect)(void *context);
void JS_IMPORT(link_drop)(void *context);
bool JS_IMPORT(link_send)(void *context, ClientRoute route, const uint8_t *packet, size_t size);
void JS_IMPORT(link_service)(void *context, GatherClient *client);
size_t JS_IMPORT(link_backlog)(void *context);

static const ClientLink LINK = {.now_us = link_now_us,
                                .connect = link_connect,
                                .disconnect = link_disconnect,
                                .drop = link_drop,
                                .send = link_send,
                                .service = link_service,
                                .backlog = link_backlog};

GatherClient *link_create_client(JsValue options, const uint8_t *secret_key, const uint8_t *pins,
                                 uint32_t pin_count, const uint8_t *seed) {
    JsValue height = js_member(options, "height");
    bool reconnects = js_to_bool(js_member(options, "reconnect")) != 0;
    GatherClientDef def = {.size = sizeof def,
                           .server = js_to_text(js_member(options, "server")),
                           .name = js_to_text(js_member(options, "name")),
                           .secret_key = secret_key,
                           .pins = pins,
                           .pin_count = pin_count,
                           .password = js_to_text(js_member(options, "password")),
                           .invite = js_to_text(js_member(options, "invite")),
                           .ticket = js_to_text(js_member(options, "ticket")),
                           .avatar = js_to_text(js_member(options, "avatar")),
                           .height_m = height ? (float)js_to_number(height) : 0,
                           .left_handed = js_to_bool(js_member(options, "leftHanded")) == 1,
                           .flags = GATHER_NO_LANE | (reconnects ? 0 : GATHER_NO_RECONNECT)};
    GatherClient *client;
    client_create(&def, &LINK, seed, &client);
    return client;
}
