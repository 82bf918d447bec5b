// Poses as JSON, in both directions.
#pragma once

#include "gather/events.h"

#include <cjson/cJSON.h>

// The highest sequence that was sent, which the next one follows.
typedef struct {
    bool any;
    uint32_t highest;
} SentSequence;

// RequestBodyPose and RequestHandPose. They go at once and reliably, so that the server meets a
// script's poses in order and counts each one.
void poses_send_body(GatherClient *client, SentSequence *sequence, const cJSON *request);
void poses_send_hands(GatherClient *client, SentSequence *sequence, const cJSON *request);

// Add the fields of NotifyBodyPose and NotifyHandPose.
void poses_add_body(cJSON *json, const GatherClient *client, const GatherEvent *event);
void poses_add_hands(cJSON *json, const GatherClient *client, const GatherEvent *event);
