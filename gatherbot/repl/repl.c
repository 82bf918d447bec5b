#include "gatherbot/repl/repl.h"

#include "gatherbot/key_file.h"
#include "gatherbot/process.h"
#include "gatherbot/repl/print.h"
#include "gatherbot/repl/requests.h"
#include "gatherbot/websocket_link.h"
#include "platform/lines.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LINE_LENGTH_MAX = 1 << 20,
    LINES_PER_POLL_MAX = 64, // so that answers are read while a long script is sent
    LINGER_EXTENSIONS_MAX = 3,
    FACE_EVERY_US = 33000
};

typedef struct {
    Script script;
    KeyFile keys;
    Lines input;
    bool has_lines;        // the last turn stopped at its limit
    uint64_t linger_us;    // how long to wait for answers, after the input and after each answer
    uint64_t leave_us;     // NEVER_US until the input ends
    uint64_t leave_max_us; // answers put off leaving no further than this
    int status;
} Repl;

static bool is_about_poses(const GatherEvent *event) {
    return event->type == GATHER_EVENT_BODY_POSE || event->type == GATHER_EVENT_HAND_POSE ||
           event->type == GATHER_EVENT_PLAYER_MOVED;
}

static void handle_event(Repl *repl, const GatherEvent *event) {
    GatherClient *client = repl->script.client;
    Error error;
    if (event->type == GATHER_EVENT_JOINED && !key_file_pin(&repl->keys, client, &error)) {
        process_complain("the server's key was not pinned: %s", error.message);
    }
    bool has_ended = event->type == GATHER_EVENT_DISCONNECTED;
    if (has_ended && event->retry_ms > 0 && strcmp(event->reason, "transfer") == 0) {
        return; // `transfer` was printed, and the player has not left the game
    }
    if (has_ended && event->retry_ms == 0) {
        if (strcmp(event->reason, "serverKey") == 0) {
            process_complain("if the server's key was changed on purpose, delete its line in "
                             "%s.pins",
                             repl->keys.path);
        }
        repl->status = EXIT_FAILURE;
    }
    if (repl->leave_us != NEVER_US && !is_about_poses(event)) {
        uint64_t later_us = gather_now_us(client) + repl->linger_us;
        repl->leave_us = MIN_OF(later_us, repl->leave_max_us);
    }
    print_event(client, event);
}

static bool takes_input(const Repl *repl) {
    const GatherClient *client = repl->script.client;
    return gather_session(client)->state == GATHER_STATE_SYNCED && repl->leave_us == NEVER_US &&
           gather_now_us(client) >= repl->script.resume_us && !client_is_busy(client);
}

static void take_lines(Repl *repl) {
    for (int taken = 0; taken < LINES_PER_POLL_MAX && takes_input(repl); taken++) {
        const char *line;
        Error error;
        LinesResult result = lines_next(&repl->input, &line, &error);
        repl->has_lines = result == LINES_LINE || result == LINES_BAD;
        if (result == LINES_BAD ||
            (result == LINES_LINE && !requests_run(&repl->script, line, &error))) {
            print_input_error(repl->input.number, error.message);
        } else if (result == LINES_END) {
            repl->leave_us = gather_now_us(repl->script.client) + repl->linger_us;
            repl->leave_max_us = repl->leave_us + LINGER_EXTENSIONS_MAX * repl->linger_us;
        } else if (result == LINES_WAITING) {
            return;
        }
    }
}

static int timeout_ms(const Repl *repl) {
    const GatherClient *client = repl->script.client;
    uint64_t now_us = gather_now_us(client);
    uint64_t due_us = now_us + gather_timeout_ms(client) * US_PER_MS;
    if (repl->has_lines && takes_input(repl)) {
        return 0;
    }
    uint64_t speech_us = speech_due_us(repl->script.speech);
    due_us = MIN_OF(due_us, MAX_OF(speech_us, now_us));
    if (repl->script.face.size > 0) {
        due_us = MIN_OF(due_us, now_us + FACE_EVERY_US);
    }
    if (repl->script.resume_us > now_us) {
        due_us = MIN_OF(due_us, repl->script.resume_us);
    }
    if (repl->leave_us > now_us) {
        due_us = MIN_OF(due_us, repl->leave_us);
    }
    return (int)((due_us - now_us + US_PER_MS - 1) / US_PER_MS);
}

static void wait_for_work(Repl *repl) {
    intptr_t sockets[GATHER_SOCKETS_MAX];
    uint32_t socket_count = gather_sockets(repl->script.client, sockets);
    struct pollfd waits[1 + GATHER_SOCKETS_MAX] = {
        {.fd = takes_input(repl) && !repl->has_lines ? STDIN_FILENO : -1, .events = POLLIN}};
    for (uint32_t i = 0; i < socket_count; i++) {
        waits[1 + i] = (struct pollfd){.fd = (int)sockets[i], .events = POLLIN};
    }
    if (poll(waits, 1 + socket_count, timeout_ms(repl)) > 0 && waits[0].revents != 0) {
        lines_read(&repl->input, STDIN_FILENO);
    }
}

// Lingering begins when the last word has been spoken.
static void speak_and_hear(Repl *repl) {
    Script *script = &repl->script;
    if (repl->leave_us != NEVER_US && speech_is_speaking(script->speech)) {
        repl->leave_us = gather_now_us(script->client) + MAX_OF(repl->linger_us, US_PER_S / 10);
        repl->leave_max_us = repl->leave_us + LINGER_EXTENSIONS_MAX * repl->linger_us;
    }
    speech_update(script->speech);
    if (script->face.size > 0) {
        gather_send_face(script->client, &script->face);
    }
}

static void run(Repl *repl) {
    GatherClient *client = repl->script.client;
    while (gather_session(client)->state != GATHER_STATE_CLOSED) {
        wait_for_work(repl);
        bool was_leaving = gather_session(client)->state == GATHER_STATE_LEAVING;
        gather_poll(client);
        // Nobody else has left, although the library says so when a connection ends.
        bool has_left = was_leaving && gather_session(client)->state == GATHER_STATE_CLOSED;
        for (uint32_t i = 0; !has_left && i < gather_event_count(client); i++) {
            handle_event(repl, gather_event(client, i));
        }
        take_lines(repl);
        speak_and_hear(repl);
        if (fflush(stdout) != 0 || process_is_interrupted() ||
            gather_now_us(client) >= repl->leave_us) {
            gather_leave(client);
        }
    }
}

static bool read_flags(char *const *words, GatherClientDef *def, const char **key_path,
                       const char **record_path, double *linger_s, Error *error) {
    double height_m = 0;
    bool reconnects = false;
    const Flag flags[] = {
        {"--name", .text = &def->name},
        {"--key", .text = key_path},
        {"--invite", .text = &def->invite},
        {"--ticket", .text = &def->ticket},
        {"--avatar", .text = &def->avatar},
        {"--height", .real = &height_m, .min = 0.5, .max = 2.5},
        {"--left-handed", .on = &def->left_handed},
        {"--reconnect", .on = &reconnects},
        {"--record", .text = record_path},
        {"--linger", .real = linger_s, .min = 0, .max = 3600},
    };
    if (!process_read_flags(flags, COUNT_OF(flags), words, def, error)) {
        return false;
    }
    if (def->ticket && !def->ticket[0]) { // as from a shell variable that was never set
        return error_set(error, "--ticket is empty");
    }
    def->height_m = (float)height_m;
    def->flags |= reconnects ? 0 : GATHER_NO_RECONNECT;
    return (def->name && *key_path) || error_set(error, "--name NAME and --key FILE are needed");
}

int repl_main(char *const *words) {
    GatherClientDef def = {.size = sizeof def, .pose_mode = GATHER_POSES_ANNOUNCE};
    const char *key_path = NULL;
    const char *record_path = NULL;
    double linger_s = 0.5;
    Error error;
    if (!read_flags(words, &def, &key_path, &record_path, &linger_s, &error)) {
        return process_refuse_call(error.message);
    }
    Repl repl = {.input.length_max = LINE_LENGTH_MAX,
                 .linger_us = (uint64_t)(linger_s * US_PER_S),
                 .leave_us = NEVER_US};
    if (!key_file_open(&repl.keys, key_path, def.server, &error)) {
        process_complain("%s", error.message);
        return EXIT_FAILURE;
    }
    key_file_apply(&repl.keys, &def);
    GatherResult result = websocket_or_udp_create(&def, &repl.script.client);
    if (result != GATHER_OK) {
        process_complain("cannot start: %s", gather_result_text(result));
        return EXIT_FAILURE;
    }
    repl.script.speech = speech_create(repl.script.client, record_path, &error);
    if (repl.script.speech) {
        process_catch_interrupts();
        run(&repl);
    }
    if (!repl.script.speech || !speech_destroy(repl.script.speech, &error)) {
        process_complain("%s", error.message);
        repl.status = EXIT_FAILURE;
    }
    gather_destroy(repl.script.client);
    lines_free(&repl.input);
    return repl.status;
}
