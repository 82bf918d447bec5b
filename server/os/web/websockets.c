#include "server/os/web/websockets.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "platform/clock.h"
#include "server/os/web/web_limits.h"

#include <assert.h>
#include <stdatomic.h>
#include <sys/queue.h>
#include <uv.h>

// RFC 6455, sections 5.2 and 7.4.2.
enum {
    FRAME_BINARY = 0x82,
    FRAME_CLOSE = 0x88,
    FRAME_PING = 0x89,
    FRAME_LENGTH_FOLLOWS = 126,
    CLOSE_CODE_PRIVATE = 4000
};

struct WebSocket {
    WebSockets *all;
    atomic_size_t reliable_backlog;
    atomic_uint round_trip_ms;
    Address address;

    // The loop's own.
    bool is_known; // to the host
    uint16_t slot;

    // The web thread's own.
    struct lws *connection;
    Buffer message;          // as much of it as has come
    size_t reliable_written; // bytes of the backlog that the library may still hold
    uint64_t ping_us;        // when the ping that has no answer yet was sent; or else 0
    int pings_missed;
    bool is_paused;
    bool is_closing;
    bool has_sent_close;

    // Under the mutex.
    TAILQ_ENTRY(WebSocket) input_entry, output_entry;
    bool has_input, has_output; // whether it is in those lists
    Buffer inbox;               // messages, each after its size as a uint16_t
    Buffer reliable, datagrams; // frames
    uint64_t datagrams_since_us;
    bool must_close; // once its queues are empty
    bool is_released;
    DisconnectReason reason;
};

struct WebSockets {
    atomic_size_t count;
    uint64_t now_us; // the loop's
    Buffer reading;  // the loop's
    Buffer writing;  // the web thread's

    uv_mutex_t mutex;
    TAILQ_HEAD(, WebSocket) with_input, with_output;
    size_t input_count;
};

// --- With the mutex held. ---

static void note_input(WebSocket *socket) {
    if (!socket->has_input) {
        socket->has_input = true;
        socket->all->input_count++;
        TAILQ_INSERT_TAIL(&socket->all->with_input, socket, input_entry);
    }
}

static void note_output(WebSocket *socket) {
    if (!socket->has_output && !socket->is_released) {
        socket->has_output = true;
        TAILQ_INSERT_TAIL(&socket->all->with_output, socket, output_entry);
    }
}

// The first reason stands.
static void note_ending(WebSocket *socket, DisconnectReason reason) {
    if (!socket->must_close) {
        socket->must_close = true;
        socket->reason = reason;
    }
}

// The library makes a system call for each message that it frames. Framed here, a burst takes one.
static void append_frame(Buffer *frames, Channel channel, const uint8_t *data, size_t size) {
    size_t length = 1 + size;
    assert(length <= UINT16_MAX);
    if (length < FRAME_LENGTH_FOLLOWS) {
        uint8_t head[] = {FRAME_BINARY, (uint8_t)length, (uint8_t)channel};
        buffer_append(frames, head, sizeof head);
    } else {
        uint8_t head[] = {FRAME_BINARY, FRAME_LENGTH_FOLLOWS, (uint8_t)(length >> 8),
                          (uint8_t)length, (uint8_t)channel};
        buffer_append(frames, head, sizeof head);
    }
    buffer_append(frames, data, size);
}

static void queue_datagram(WebSocket *socket, const uint8_t *data, size_t size) {
    uint64_t now_us = socket->all->now_us;
    if (socket->datagrams.size == 0 || socket->datagrams.size > WEBSOCKET_DATAGRAMS_SIZE_MAX ||
        now_us - socket->datagrams_since_us > WEBSOCKET_DATAGRAM_WAIT_MS * US_PER_MS) {
        buffer_clear(&socket->datagrams);
        socket->datagrams_since_us = now_us;
    }
    append_frame(&socket->datagrams, CHANNEL_UNRELIABLE, data, size);
}

// --- On the loop. ---

static void send_packet(void *handle, Channel channel, const uint8_t *data, size_t size) {
    WebSocket *socket = handle;
    uv_mutex_lock(&socket->all->mutex);
    if (channel == CHANNEL_RELIABLE) {
        size_t before = socket->reliable.size;
        append_frame(&socket->reliable, channel, data, size);
        socket->reliable_backlog += socket->reliable.size - before;
    } else {
        queue_datagram(socket, data, size);
    }
    note_output(socket);
    uv_mutex_unlock(&socket->all->mutex);
}

static void close_socket(void *handle, DisconnectReason reason) {
    WebSocket *socket = handle;
    socket->slot = NO_SLOT;
    uv_mutex_lock(&socket->all->mutex);
    note_ending(socket, reason);
    note_output(socket);
    uv_mutex_unlock(&socket->all->mutex);
}

static TransportStatus status_of(void *handle) {
    const WebSocket *socket = handle;
    return (TransportStatus){socket->reliable_backlog, socket->round_trip_ms};
}

static const Transport TRANSPORT = {send_packet, NULL, close_socket, status_of};

static void free_socket(WebSocket *socket) {
    socket->all->count--;
    buffer_free(&socket->message);
    buffer_free(&socket->inbox);
    buffer_free(&socket->reliable);
    buffer_free(&socket->datagrams);
    free(socket);
}

static void deliver(WebSocket *socket, Host *host, const Buffer *messages) {
    if (!socket->is_known) {
        socket->is_known = true;
        socket->slot =
            host_connected(host, &(TransportPeer){.transport = &TRANSPORT,
                                                  .handle = socket,
                                                  .address = socket->address,
                                                  .may_be_proxied = true,
                                                  .unreliable_size_max = UNRELIABLE_SIZE_MAX});
    }
    for (size_t at = 0; at < messages->size && socket->slot != NO_SLOT;) {
        uint16_t size;
        memcpy(&size, messages->data + at, sizeof size);
        uint8_t *message = messages->data + at + sizeof size;
        host_received(host, socket->slot, message[0], message + 1, size - 1U);
        at += sizeof size + size;
    }
}

// Those that get more input meanwhile wait for the next turn.
void websockets_receive(WebSockets *all, Host *host, uint64_t now_us) {
    all->now_us = now_us;
    uv_mutex_lock(&all->mutex);
    for (size_t left = all->input_count; left > 0; left--) {
        WebSocket *socket = TAILQ_FIRST(&all->with_input);
        TAILQ_REMOVE(&all->with_input, socket, input_entry);
        all->input_count--;
        socket->has_input = false;
        if (socket->inbox.size >= WEBSOCKET_INBOX_SIZE_MAX) {
            note_output(socket); // which resumes reading
        }
        buffer_clear(&all->reading);
        buffer_append(&all->reading, buffer_text(&socket->inbox), socket->inbox.size);
        buffer_clear(&socket->inbox);
        bool is_released = socket->is_released;
        uv_mutex_unlock(&all->mutex);

        deliver(socket, host, &all->reading);
        if (is_released) {
            if (socket->slot != NO_SLOT) {
                host_disconnected(host, socket->slot, socket->reason);
            }
            free_socket(socket);
        }
        uv_mutex_lock(&all->mutex);
    }
    uv_mutex_unlock(&all->mutex);
}

bool websockets_have_output(WebSockets *all) {
    uv_mutex_lock(&all->mutex);
    bool have_output = !TAILQ_EMPTY(&all->with_output);
    uv_mutex_unlock(&all->mutex);
    return have_output;
}

size_t websockets_count(const WebSockets *all) {
    return all->count;
}

// --- On the web thread. ---

bool websockets_have_input(WebSockets *all) {
    uv_mutex_lock(&all->mutex);
    bool have_input = all->input_count > 0;
    uv_mutex_unlock(&all->mutex);
    return have_input;
}

static void start_closing(WebSocket *socket) {
    if (!socket->is_closing) {
        socket->is_closing = true;
        lws_set_timer_usecs(socket->connection, WEBSOCKET_CLOSING_S * LWS_US_PER_SEC);
    }
}

void websockets_start_writing(WebSockets *all) {
    uv_mutex_lock(&all->mutex);
    for (WebSocket *socket; (socket = TAILQ_FIRST(&all->with_output));) {
        TAILQ_REMOVE(&all->with_output, socket, output_entry);
        socket->has_output = false;
        if (socket->is_paused && socket->inbox.size < WEBSOCKET_INBOX_SIZE_MAX) {
            socket->is_paused = false;
            lws_rx_flow_control(socket->connection, LWS_RXFLOW_REASON_APPLIES_ENABLE |
                                                        LWS_RXFLOW_REASON_USER_BOOL |
                                                        LWS_RXFLOW_REASON_FLAG_PROCESS_NOW);
        }
        if (socket->must_close) {
            start_closing(socket);
        }
        lws_callback_on_writable(socket->connection);
    }
    uv_mutex_unlock(&all->mutex);
}

WebSocket *websocket_open(WebSockets *all, struct lws *connection, Address address) {
    WebSocket *socket = memory_alloc(1, sizeof *socket);
    socket->all = all;
    socket->address = address;
    socket->connection = connection;
    all->count++;
    lws_set_timer_usecs(connection, WEBSOCKET_PING_S * LWS_US_PER_SEC);
    uv_mutex_lock(&all->mutex);
    note_input(socket);
    uv_mutex_unlock(&all->mutex);
    return socket;
}

static void end(WebSocket *socket, DisconnectReason reason) {
    uv_mutex_lock(&socket->all->mutex);
    note_ending(socket, reason);
    uv_mutex_unlock(&socket->all->mutex);
    start_closing(socket);
    lws_callback_on_writable(socket->connection);
}

static void read_piece(WebSocket *socket, const void *piece, size_t size) {
    Buffer *message = &socket->message;
    if (socket->is_closing) {
        return;
    }
    size_t known_size = message->size + size + lws_remaining_packet_payload(socket->connection);
    if (!lws_frame_is_binary(socket->connection) || known_size > 1 + CLIENT_PACKET_SIZE_MAX) {
        end(socket, DISCONNECT_PROTOCOL);
        return;
    }
    buffer_append(message, size > 0 ? piece : "", size);
    if (!lws_is_final_fragment(socket->connection)) {
        return;
    }
    if (message->size < 2 || message->data[0] >= CHANNEL_COUNT) {
        end(socket, DISCONNECT_PROTOCOL);
        return;
    }
    uv_mutex_lock(&socket->all->mutex);
    buffer_append(&socket->inbox, &(uint16_t){(uint16_t)message->size}, sizeof(uint16_t));
    buffer_append(&socket->inbox, message->data, message->size);
    bool is_full = socket->inbox.size >= WEBSOCKET_INBOX_SIZE_MAX;
    note_input(socket);
    uv_mutex_unlock(&socket->all->mutex);
    buffer_clear(message);
    if (is_full && !socket->is_paused) {
        socket->is_paused = true;
        lws_rx_flow_control(socket->connection, false);
    }
}

static void move_frames(Buffer *to, Buffer *from) {
    buffer_append(to, buffer_text(from), from->size);
    (from->size > WRITE_SIZE_MAX ? buffer_free : buffer_clear)(from);
}

// The library would hang up as soon as it had sent its own. With the client still sending, that
// resets the connection, and the reason may be lost.
static void append_close(Buffer *out, DisconnectReason reason) {
    unsigned code = CLOSE_CODE_PRIVATE + reason;
    uint8_t frame[] = {FRAME_CLOSE, 2, (uint8_t)(code >> 8), (uint8_t)code};
    buffer_append(out, frame, sizeof frame);
}

// The library calls for this only once it holds nothing of the last write.
static bool write_queues(WebSocket *socket) {
    static const uint8_t FRONT[LWS_PRE] = {0};
    if (socket->has_sent_close) {
        return true;
    }
    Buffer *out = &socket->all->writing;
    buffer_clear(out);
    buffer_append(out, FRONT, sizeof FRONT);
    if (socket->pings_missed > 0 && socket->ping_us == 0) {
        socket->ping_us = clock_monotonic_us();
        buffer_append(out, (uint8_t[]){FRAME_PING, sizeof socket->ping_us}, 2);
        buffer_append(out, &socket->ping_us, sizeof socket->ping_us);
    }
    uv_mutex_lock(&socket->all->mutex);
    socket->reliable_backlog -= socket->reliable_written;
    socket->reliable_written = socket->reliable.size;
    move_frames(out, &socket->reliable);
    move_frames(out, &socket->datagrams);
    if (socket->must_close) {
        append_close(out, socket->reason);
        socket->has_sent_close = true;
    }
    uv_mutex_unlock(&socket->all->mutex);

    if (socket->reliable_written > 0) {
        lws_callback_on_writable(socket->connection); // to learn that it has gone
    }
    size_t size = out->size - LWS_PRE;
    return size == 0 ||
           lws_write(socket->connection, out->data + LWS_PRE, size, LWS_WRITE_RAW) >= 0;
}

// It counts pings and not seconds, so a stall of our own costs a client only one.
static void handle_timer(WebSocket *socket) {
    if (socket->is_closing || socket->pings_missed++ == WEBSOCKET_PINGS_MISSED_MAX) {
        end(socket, DISCONNECT_TIMEOUT);
        lws_set_timeout(socket->connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    } else {
        lws_set_timer_usecs(socket->connection, WEBSOCKET_PING_S * LWS_US_PER_SEC);
        lws_callback_on_writable(socket->connection);
    }
}

// Only an echo counts, so one that sends but never reads is silent.
static void read_pong(WebSocket *socket, const void *echo, size_t size) {
    if (socket->ping_us != 0 && size == sizeof socket->ping_us &&
        memcmp(echo, &socket->ping_us, size) == 0) {
        socket->round_trip_ms = (unsigned)((clock_monotonic_us() - socket->ping_us) / US_PER_MS);
        socket->ping_us = 0;
        socket->pings_missed = 0;
    }
}

bool websocket_handle(WebSocket *socket, enum lws_callback_reasons event, const void *input,
                      size_t size) {
    switch (event) {
    case LWS_CALLBACK_RECEIVE:
        read_piece(socket, input, size);
        return true;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return write_queues(socket);
    case LWS_CALLBACK_TIMER:
        handle_timer(socket);
        return true;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        return !socket->has_sent_close; // then this is its answer
    case LWS_CALLBACK_RECEIVE_PONG:
        read_pong(socket, input, size);
        return true;
    default:
        return true;
    }
}

bool websocket_is_closing(const WebSocket *socket) {
    return socket->is_closing;
}

void websocket_release(WebSocket *socket) {
    WebSockets *all = socket->all;
    uv_mutex_lock(&all->mutex);
    socket->is_released = true;
    if (socket->has_output) {
        TAILQ_REMOVE(&all->with_output, socket, output_entry);
    }
    note_input(socket);
    uv_mutex_unlock(&all->mutex);
}

// --- Before and after the web thread. ---

WebSockets *websockets_create(void) {
    WebSockets *all = memory_alloc(1, sizeof *all);
    memory_require(uv_mutex_init(&all->mutex) == 0);
    TAILQ_INIT(&all->with_input);
    TAILQ_INIT(&all->with_output);
    return all;
}

void websockets_destroy(WebSockets *all) {
    for (WebSocket *socket = TAILQ_FIRST(&all->with_input), *next; socket; socket = next) {
        next = TAILQ_NEXT(socket, input_entry);
        free_socket(socket);
    }
    assert(all->count == 0);
    buffer_free(&all->reading);
    buffer_free(&all->writing);
    uv_mutex_destroy(&all->mutex);
    free(all);
}
