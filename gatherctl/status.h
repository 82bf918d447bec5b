// The JSON of /Status, and the summary that two of them give.
#pragma once

#include "gatherctl/remote.h"
#include "protocol/limits.h"

#define STATUS_PANEL_LINES 6

typedef struct {
    char text[TITLE_LENGTH_MAX + 1];
} StatusText;

// For the caller to delete; or NULL.
cJSON *status_read(const Remote *remote, Error *error);

// A member that is missing reads as zero, or as empty. Text is safe on a terminal.
double status_figure(const cJSON *status, const char *key);
StatusText status_text(const cJSON *status, const char *key);

void status_write_title(const cJSON *status, Buffer *out);

// These append `now`, with its rates since `before`: as STATUS_PANEL_LINES lines, or as one.
void status_write_panel(const cJSON *before, const cJSON *now, Buffer *out);
void status_write_line(const cJSON *before, const cJSON *now, Buffer *out);
