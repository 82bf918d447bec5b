// Puts records into packets, and chooses their path. It also keeps what is sent again and again:
// the move that the server has not acknowledged, reports and acknowledgements, clock pings and lane
// probes.
#pragma once

#include "libgather/core/connection.h"
#include "protocol/pose/block.h"
#include "protocol/pose/request.h"

enum {
    BATCH_SIZE_MAX = UNRELIABLE_SIZE_MAX // with its tag, so that it fits one datagram
};

typedef enum {
    MOVE_SETTLED, // acknowledged, or sent reliably
    MOVE_NEW,
    MOVE_SENT
} MoveState;

// The lane is probed all the time, and used while echoes keep coming.
typedef struct {
    uint64_t token; // from the last echo, for the next probe
    uint64_t probe_due_us;
    uint64_t open_until_us;
    uint32_t probes;
} Lane;

typedef struct {
    ClientConnection *connection;
    Lane lane;
    MoveMessage move;
    MoveState move_state;
    uint64_t move_sent_us;
    uint64_t pose_sent_us;
    PoseReport report; // the last that was sent
    uint64_t report_sent_us;
    PoseAck ack;
    bool is_ack_new;
    uint64_t ack_sent_us;
    Stream batch; // reliable records that wait to share a packet; its size is 0 outside a batch
} ClientOutbox;

// For each connection, once it is joined. A lane that was not agreed is never probed, and so never
// opens.
void client_outbox_start(ClientOutbox *outbox, ClientConnection *connection, bool has_lane);

void client_outbox_receive_echo(ClientOutbox *outbox, uint64_t token);
Path client_outbox_path(const ClientOutbox *outbox, uint64_t now_us);

// It goes with the next datagram, or soon in one of its own.
void client_outbox_acknowledge_blocks(ClientOutbox *outbox, PoseAck ack);

// Replaces the move that waits. It goes with the next pose, or at a poll.
void client_outbox_move(ClientOutbox *outbox, Root root);
void client_outbox_acknowledge_move(ClientOutbox *outbox, uint16_t sequence);

// The server has put the player somewhere, so the move that waits is void.
void client_outbox_place(ClientOutbox *outbox, uint16_t placement);

// Sends the move that waits, if there is one, reliably.
void client_outbox_settle_move(ClientOutbox *outbox);

// Reliable records gather in `room` until the batch ends, or until they fill it.
void client_outbox_begin_batch(ClientOutbox *outbox, uint8_t room[BATCH_SIZE_MAX]);
void client_outbox_end_batch(ClientOutbox *outbox);

// Outside a batch each sends at once, behind the move that waits. They return false, having sent
// nothing, if the wire cannot hold what they are given.
bool client_outbox_send_records(ClientOutbox *outbox, bool reliably, const uint8_t *records,
                                size_t size);
bool client_outbox_send_message(ClientOutbox *outbox, const Message *message);
void client_outbox_send_pose(ClientOutbox *outbox, bool reliably, const PoseRequest *request);

void client_outbox_send_due(ClientOutbox *outbox);
uint64_t client_outbox_due_us(const ClientOutbox *outbox);
