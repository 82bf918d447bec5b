// Words an answer's JSON for people, by a template in the manner of Mustache.
//
//   {name}             the member; {a.b} goes into an object. An array gives its items, with spaces
//   {name:UNIT}        date (from Unix seconds), s or ms (as "3h 20m"), MB (from bytes), percent
//   {name:8}           right-aligned in 8 columns; -8 aligns it left. It may follow a unit
//   {name:wrap}        broken into lines that all start in this column
//   {?name}...{/}      only if the member is there, and is not null, false, 0 or empty
//   {!name}...{/}      only otherwise
//   {#name}...{/}      once for each item, whose members the names then mean. Inside it, {.} is the
//                      item, {@} is its key, and what follows {,} is left out after the last
//
// Control characters in a value are spelt out, so only the template can start a line. A tag that
// names no member is copied as it stands, where a test will see it.
#pragma once

#include "base/buffer.h"

#include <cjson/cJSON.h>

void template_render(const char *template, const cJSON *json, Buffer *out);
