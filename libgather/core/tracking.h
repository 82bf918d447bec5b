// Decides which of the player's own poses are sent. gather/tracking.h has the rules.
#pragma once

#include "base/rate.h"
#include "gather/client.h"

// What the server has been told over this connection.
typedef struct {
    uint32_t body_sequence;
    uint32_t hands_sequence;
    Rate body_rate;
    Rate hands_rate;
    uint64_t body_sent_us;
    bool drawn;
    bool head_active;
    bool hands_active;
} TrackingSent;

typedef struct {
    bool drawn;
    bool menu_open;
    uint64_t menu_closed_us;
    TrackingSent sent;
} Tracking;

// For each new connection.
void tracking_start(GatherClient *client);

// Adds the sender's status line to the events, if it has ever sent a pose.
void tracking_report_status(GatherClient *client);
