// The bodies of /metrics and /healthz. The set of series is fixed: no label holds a user's text.
#pragma once

#include "base/buffer.h"

typedef struct Host Host;

// Appends Prometheus's text format, version 0.0.4.
void metrics_write(const Host *host, Buffer *out);

// Appends one line, "ok" or what is wrong, and returns whether all is well.
bool metrics_health(const Host *host, Buffer *out);
