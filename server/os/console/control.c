#include "server/os/console/control.h"

#include "base/memory.h"
#include "base/text.h"
#include "platform/console_socket.h"
#include "server/host/names.h"

#include <assert.h>
#include <cjson/cJSON.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    // One more ends the oldest, so callers that stall can neither pile up nor lock others out.
    CALLERS_MAX = 256,
    USER_LENGTH_MAX = 32,
    WATCH_INTERVAL_MS = 1000
};

typedef struct {
    uv_pipe_t pipe;
    uv_write_t write;
    Control *control;
    Buffer request;
    Buffer answer; // or the part of it that is being written
    bool is_last_part;
} Caller;

struct Control {
    uv_pipe_t *listener;
    uv_timer_t watch;
    ConsolePort port;
    char *folder;
    Buffer path;
    Caller *callers[CALLERS_MAX]; // oldest first
    size_t caller_count;
    char chunk[4096];
};

static void free_caller(uv_handle_t *handle) {
    Caller *caller = handle->data;
    buffer_free(&caller->request);
    buffer_free(&caller->answer);
    free(caller);
}

static void hang_up(Caller *caller) {
    if (uv_is_closing((uv_handle_t *)&caller->pipe)) {
        return;
    }
    Control *control = caller->control;
    size_t kept = 0;
    for (size_t i = 0; i < control->caller_count; i++) {
        if (control->callers[i] != caller) {
            control->callers[kept++] = control->callers[i];
        }
    }
    control->caller_count = kept;
    console_forget(control->port.host, caller);
    uv_close((uv_handle_t *)&caller->pipe, free_caller);
}

static void on_written(uv_write_t *write, int status) {
    Caller *caller = write->handle->data;
    buffer_clear(&caller->answer);
    if (status != 0 || caller->is_last_part) {
        hang_up(caller);
    }
}

static bool has_written_all(void *context) {
    const Caller *caller = context;
    return caller->answer.size == 0;
}

static void send_answer(void *context, const ConsoleAnswer *answer) {
    Caller *caller = context;
    assert(has_written_all(caller));
    caller->is_last_part = !answer->continues;
    const char *kind = answer->continues ? "part" : answer->ok ? "ok" : "error";
    buffer_printf(&caller->answer, "%s %zu\n%s", kind, strlen(answer->text), answer->text);
    uv_buf_t bytes = {.base = (char *)caller->answer.data, .len = caller->answer.size};
    if (uv_write(&caller->write, (uv_stream_t *)&caller->pipe, &bytes, 1, on_written) != 0) {
        hang_up(caller);
    }
}

static void refuse(Caller *caller, const char *text) {
    send_answer(caller, &(ConsoleAnswer){.ok = false, .text = text});
}

static const char *text_member(const cJSON *request, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(request, key));
}

// The kernel vouches for the uid. The name is the caller's word, and tells apart those who share
// root through sudo.
static Actor identify(Caller *caller, const char *user) {
    struct ucred peer = {.uid = (uid_t)-1};
    socklen_t size = sizeof peer;
    uv_os_fd_t fd;
    if (uv_fileno((uv_handle_t *)&caller->pipe, &fd) == 0) {
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size);
    }
    char name[USER_LENGTH_MAX + 1];
    names_clean_sentence(name, sizeof name, user ? user : "someone");
    Actor actor = {.role = ROLE_OPERATOR};
    text_format(actor.name, sizeof actor.name, "%s (uid %u)", name, peer.uid);
    return actor;
}

static void run_request(Caller *caller) {
    const ConsolePort *port = &caller->control->port;
    cJSON *request = cJSON_Parse(buffer_text(&caller->request));
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(request, "words");
    const char **words = memory_alloc((size_t)cJSON_GetArraySize(list) + 1, sizeof *words);
    size_t count = 0;
    const cJSON *word = cJSON_IsArray(list) ? list->child : NULL;
    for (; word && cJSON_IsString(word); word = word->next) {
        words[count++] = word->valuestring;
    }
    if (count == 0 || word) {
        refuse(caller, "error: a request is one line of JSON, such as {\"words\":[\"/Help\"]}\n");
    } else {
        port->wake(port->context);
        console_run(port->host,
                    &(ConsoleCall){
                        .actor = identify(caller, text_member(request, "user")),
                        .words = words,
                        .word_count = count,
                        .folder = text_member(request, "folder"),
                        .json = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(request, "json")),
                        .answer = send_answer,
                        .is_ready = has_written_all,
                        .caller = caller,
                    });
    }
    free(words);
    cJSON_Delete(request);
}

static void lend_chunk(uv_handle_t *handle, size_t suggested_size, uv_buf_t *chunk) {
    (void)suggested_size;
    Control *control = ((Caller *)handle->data)->control;
    *chunk = uv_buf_init(control->chunk, sizeof control->chunk);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *chunk) {
    Caller *caller = stream->data;
    if (size < 0) {
        hang_up(caller);
        return;
    }
    buffer_append(&caller->request, chunk->base, (size_t)size);
    if (memchr(chunk->base, '\n', (size_t)size)) {
        uv_read_stop(stream);
        run_request(caller);
    } else if (caller->request.size > CONSOLE_REQUEST_SIZE_MAX) {
        uv_read_stop(stream);
        char text[64];
        text_format(text, sizeof text, "error: a command has at most %d bytes\n",
                    CONSOLE_LINE_LENGTH_MAX);
        refuse(caller, text);
    }
}

static void on_connection(uv_stream_t *listener, int status) {
    Control *control = listener->data;
    if (status != 0) {
        return;
    }
    if (control->caller_count == CALLERS_MAX) {
        hang_up(control->callers[0]);
    }
    Caller *caller = memory_alloc(1, sizeof *caller);
    control->callers[control->caller_count++] = caller;
    uv_pipe_init(listener->loop, &caller->pipe, false);
    caller->pipe.data = caller;
    caller->control = control;
    uv_stream_t *stream = (uv_stream_t *)&caller->pipe;
    if (uv_accept(listener, stream) != 0 || uv_read_start(stream, lend_chunk, on_read) != 0) {
        hang_up(caller);
    }
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static bool start_listening(Control *control, Error *error) {
    int fd = console_socket_listen(control->folder);
    if (fd < 0) {
        return error_set(error,
                         "cannot make the console's socket in %s: %s; the data folder must be "
                         "writable, and on a file system that can hold a socket",
                         control->folder, strerror(errno));
    }
    if (control->listener) {
        uv_close((uv_handle_t *)control->listener, free_handle);
    }
    control->listener = memory_alloc(1, sizeof *control->listener);
    uv_pipe_init(control->port.loop, control->listener, false);
    control->listener->data = control;
    int status = uv_pipe_open(control->listener, fd);
    if (status == 0) {
        status = uv_listen((uv_stream_t *)control->listener, SOMAXCONN, on_connection);
    }
    return status == 0 || error_set(error, "cannot listen on %s: %s", buffer_text(&control->path),
                                    uv_strerror(status));
}

// Without its file the socket cannot be reached, and only a restart would bring the console back.
static void replace_if_deleted(uv_timer_t *watch) {
    Control *control = watch->data;
    if (access(buffer_text(&control->path), F_OK) != 0 && errno == ENOENT) {
        start_listening(control, NULL);
    }
}

Control *control_open(const ConsolePort *port, const char *data_folder, Error *error) {
    Control *control = memory_alloc(1, sizeof *control);
    control->port = *port;
    control->folder = memory_copy_text(data_folder);
    buffer_printf(&control->path, "%s/" CONSOLE_SOCKET_NAME, data_folder);
    uv_timer_init(port->loop, &control->watch);
    control->watch.data = control;
    uv_timer_start(&control->watch, replace_if_deleted, WATCH_INTERVAL_MS, WATCH_INTERVAL_MS);
    if (!start_listening(control, error)) {
        control_close(control);
        return NULL;
    }
    return control;
}

static void free_control(uv_handle_t *watch) {
    Control *control = watch->data;
    buffer_free(&control->path);
    free(control->folder);
    free(control);
}

void control_close(Control *control) {
    while (control->caller_count > 0) {
        hang_up(control->callers[0]);
    }
    if (control->listener) {
        unlink(buffer_text(&control->path));
        uv_close((uv_handle_t *)control->listener, free_handle);
    }
    uv_close((uv_handle_t *)&control->watch, free_control);
}
