// What JavaScript calls, besides the functions of the libraries that build.mk exports as they are.
#pragma once

#include "gathervoice/gathervoice.h"
#include "javascript/wasm/js.h"

// `options` has the members of Options in src/options.ts. NULL if they will not do.
GatherClient *JS_EXPORT(link_create_client)(JsValue options, const uint8_t *secret_key,
                                            const uint8_t *pins, uint32_t pin_count,
                                            const uint8_t *seed);

// Polls, and gives the events as an array of {type, value, requestId}.
JsValue JS_EXPORT(events_poll)(GatherClient *client);

// Sends the request of that name. Gives a GatherResult, or else text that says what is wrong.
JsValue JS_EXPORT(requests_send)(GatherClient *client, const char *name, JsValue fields,
                                 uint32_t request_id);

// A part of the present state, by its name in src/world.ts.
JsValue JS_EXPORT(state_read)(const GatherClient *client, const char *name);
JsValue JS_EXPORT(state_read_player)(const GatherClient *client, uint32_t player_id);
JsValue JS_EXPORT(state_read_resource)(const GatherClient *client, uint32_t resource_id);
JsValue JS_EXPORT(state_read_entry)(const GatherClient *client, GatherTable table, const char *id);
JsValue JS_EXPORT(state_read_ids)(const GatherClient *client, GatherTable table);
GatherState JS_EXPORT(state_of_connection)(const GatherClient *client);

// NULL if a number is out of its range.
GatherVoice *JS_EXPORT(voice_create)(GatherClient *client, uint32_t rate_hz, uint32_t bits_per_s,
                                     uint32_t voices_max);
JsValue JS_EXPORT(voice_read_speakers)(const GatherVoice *voice);
JsValue JS_EXPORT(voice_read_stats)(const GatherVoice *voice);
