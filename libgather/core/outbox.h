// Seals and sends. It also keeps what is sent again and again: the move that the server has not
// acknowledged, receiver reports, clock pings and lane probes. A zeroed Outbox has none waiting.
#pragma once

#include "gather/client.h"
#include "protocol/message.h"
#include "protocol/pose/request.h"

typedef enum {
    MOVE_SETTLED, // acknowledged, or sent reliably
    MOVE_NEW,
    MOVE_SENT
} MoveState;

typedef struct {
    MoveMessage move;
    MoveState move_state;
    uint64_t move_sent_us;
    uint64_t pose_sent_us;
    PoseReport report; // the last that was sent
    uint64_t report_sent_us;
} Outbox;

// Replaces the move that waits. It goes with the next pose, or at a poll.
void outbox_move(Outbox *outbox, Root root);
void outbox_acknowledge_move(Outbox *outbox, uint16_t sequence);

// The server has put the player somewhere, so the move that waits is void.
void outbox_place(Outbox *outbox, uint16_t placement);

// Sends the move that waits, if there is one, reliably.
void outbox_settle_move(GatherClient *client);

// Each sends at once, behind the move that waits. They return false, having sent nothing, if the
// wire cannot hold what they are given.
bool outbox_send_records(GatherClient *client, bool reliably, const uint8_t *records, size_t size);
bool outbox_send_message(GatherClient *client, const Message *message);
void outbox_send_pose(GatherClient *client, bool reliably, const PoseRequest *request);

void outbox_send_due(GatherClient *client);
uint64_t outbox_due_us(const GatherClient *client);
