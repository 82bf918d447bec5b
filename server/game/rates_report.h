// `gatherd --rates`: what an hour of gathering gives, for each resource, tool and level.
#pragma once

#include "base/buffer.h"
#include "server/game/content/content.h"

void rates_report_write_text(const Content *content, uint32_t tick_ms, Buffer *out);
void rates_report_write_json(const Content *content, uint32_t tick_ms, Buffer *out);
