// The server's figures at one moment, and the summary that two such moments give.
#pragma once

#include "gatherctl/remote.h"
#include "protocol/limits.h"

#define STATUS_REFUSALS_MAX 8
#define STATUS_PANEL_LINES 6

// The members of /Status's answer. Text is safe on a terminal.
typedef struct {
    char name[TITLE_LENGTH_MAX + 1];
    char address[TITLE_LENGTH_MAX + 1];
    char storage_failure[TITLE_LENGTH_MAX + 1]; // or empty
    bool legacy;
    double port, uptime_ms, stops_in_s;
    double players, max_players, gathering;
    double resources, resources_depleted, yields;
    double tick_ms, ticks_late, turn_mean_us, turn_max_us, cpu_ms, resident_bytes, commits;
    double bytes_sent, bytes_received, poses_accepted, poses_delivered;
    double requests_refused, moves_refused, poses_refused;
    struct {
        char word[WORD_LENGTH_MAX + 1]; // empty past the last
        double count;
    } refusals[STATUS_REFUSALS_MAX];
} Status;

// What is missing reads as zero, or as empty.
void status_parse(const cJSON *json, Status *status);

bool status_read(const Remote *remote, Status *status, Error *error);

// Prints why, if it fails.
bool status_read_or_complain(const Remote *remote, Status *status);

void status_write_title(const Status *status, Buffer *out);

// These append `now`, with its rates since `before`: as STATUS_PANEL_LINES lines, or as one.
void status_write_panel(const Status *before, const Status *now, Buffer *out);
void status_write_line(const Status *before, const Status *now, Buffer *out);
