// Makes JavaScript's objects of libgather's structs and of the protocol's messages. Content is
// named by its id there, never by its number.
#pragma once

#include "javascript/wasm/js.h"
#include "javascript/wasm/shapes.h"
#include "protocol/message.h"

// Null for NULL.
JsValue values_of_struct(const GatherClient *client, ShapeId shape, const void *data);

JsValue values_of_message(const GatherClient *client, Message *message);

// Null for the number 0.
JsValue values_of_catalog_number(const GatherClient *client, GatherTable table, uint32_t number);
