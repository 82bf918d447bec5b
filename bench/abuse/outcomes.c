#include "bench/abuse/outcomes.h"

#include "base/text.h"
#include "platform/lines.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void count_reason(Reasons *reasons, const char *reason) {
    char word[sizeof reasons->rows[0].word];
    text_escape(word, sizeof word, reason);
    size_t row = 0;
    while (row < reasons->count && strcmp(reasons->rows[row].word, word) != 0) {
        row++;
    }
    if (row < COUNT_OF(reasons->rows)) {
        reasons->count = MAX_OF(reasons->count, row + 1);
        text_copy(reasons->rows[row].word, sizeof word, word);
        reasons->rows[row].count++;
    }
}

void outcomes_count(Outcomes *outcomes, const GatherEvent *event) {
    if (event->type == GATHER_EVENT_JOINED) {
        outcomes->joins++;
    } else if (event->type == GATHER_EVENT_DISCONNECTED) {
        count_reason(&outcomes->disconnects, event->reason);
    } else if (event->type == GATHER_EVENT_REFUSED) {
        count_reason(&outcomes->refusals, event->reason);
    } else if (event->type == GATHER_EVENT_PLACED && strcmp(event->reason, "correction") == 0) {
        outcomes->corrections++;
    }
}

static void add_reasons(cJSON *report, const char *name, const Reasons *reasons) {
    cJSON *counts = cJSON_AddObjectToObject(report, name);
    for (size_t row = 0; row < reasons->count; row++) {
        cJSON_AddNumberToObject(counts, reasons->rows[row].word, (double)reasons->rows[row].count);
    }
}

void outcomes_print_json(const Outcomes *outcomes, const char *scenario, uint32_t bots,
                         double seconds) {
    cJSON *report = cJSON_CreateObject();
    cJSON_AddStringToObject(report, "scenario", scenario);
    cJSON_AddNumberToObject(report, "bots", bots);
    cJSON_AddNumberToObject(report, "seconds", seconds);
    cJSON_AddNumberToObject(report, "connections", (double)outcomes->connections);
    cJSON_AddNumberToObject(report, "joins", (double)outcomes->joins);
    cJSON_AddNumberToObject(report, "packetsSent", (double)outcomes->packets_sent);
    cJSON_AddNumberToObject(report, "corrections", (double)outcomes->corrections);
    add_reasons(report, "disconnects", &outcomes->disconnects);
    add_reasons(report, "refusals", &outcomes->refusals);
    lines_print_json(report);
}

static void print_reasons(const char *title, const Reasons *reasons) {
    printf("%-13s%s", title, reasons->count == 0 ? " none" : "");
    for (size_t row = 0; row < reasons->count; row++) {
        printf("%s %" PRIu64 " %s", row > 0 ? "," : "", reasons->rows[row].count,
               reasons->rows[row].word);
    }
    putchar('\n');
}

void outcomes_print_text(const Outcomes *outcomes, const char *scenario, uint32_t bots,
                         double seconds) {
    printf("%s: %" PRIu32 " bots for %.1f s\n", scenario, bots, seconds);
    printf("connections   %" PRIu64 ", of which %" PRIu64 " joined\n", outcomes->connections,
           outcomes->joins);
    printf("packets sent  %" PRIu64 "\n", outcomes->packets_sent);
    printf("corrections   %" PRIu64 "\n", outcomes->corrections);
    print_reasons("disconnects", &outcomes->disconnects);
    print_reasons("refusals", &outcomes->refusals);
}
