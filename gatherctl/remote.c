#include "gatherctl/remote.h"

#include "base/json_print.h"
#include "base/text.h"
#include "platform/console_socket.h"

#include <errno.h>
#include <glob.h>
#include <poll.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

// --- Which server. ---

#define LOCAL_FOLDER "gatherd-data"
#define INSTALLED_FOLDER "/var/lib/gatherd"

// Another user's folder may well have one, and choosing it leads to the advice to use sudo.
static bool may_have_server(const char *folder) {
    int fd = console_socket_connect(folder);
    return fd >= 0 ? close(fd) == 0 : errno == EACCES;
}

static bool choose_among_worlds(Remote *remote, Error *error) {
    glob_t found = {0};
    glob(INSTALLED_FOLDER "-*", GLOB_ONLYDIR, NULL, &found);
    size_t running = 0;
    Error names = {0};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (may_have_server(found.gl_pathv[i])) {
            text_copy(remote->folder, sizeof remote->folder, found.gl_pathv[i]);
            error_set(&names, "%s%s%s", names.message, running++ > 0 ? ", " : "",
                      found.gl_pathv[i] + strlen(INSTALLED_FOLDER "-"));
        }
    }
    globfree(&found);
    return running <= 1 ||
           error_set(error, "there are several worlds (%s); choose one with --world",
                     names.message);
}

bool remote_choose(Remote *remote, const char *data_dir, const char *world, Error *error) {
    const char *given = data_dir ? data_dir : getenv("GATHERD_DATA_DIR");
    if (world || given) {
        return text_format(remote->folder, sizeof remote->folder, "%s%s",
                           world ? INSTALLED_FOLDER "-" : "", world ? world : given) ||
               error_set(error, "the data folder's path is too long");
    }
    bool is_local = may_have_server(LOCAL_FOLDER);
    text_copy(remote->folder, sizeof remote->folder, is_local ? LOCAL_FOLDER : INSTALLED_FOLDER);
    return is_local || may_have_server(INSTALLED_FOLDER) || choose_among_worlds(remote, error);
}

// --- Its replies. ---

// Returns false unless the last frame ends the answer, and is whole.
static bool join_frames(const char *at, const char *end, Reply *reply) {
    for (bool is_part = true; is_part;) {
        const char *space = strchr(at, ' ');
        char *line_end = NULL;
        size_t size = space ? strtoul(space + 1, &line_end, 10) : 0;
        if (!space || *line_end != '\n' || size > (size_t)(end - line_end - 1)) {
            return false;
        }
        is_part = strncmp(at, "part ", strlen("part ")) == 0;
        reply->ok = strncmp(at, "ok ", strlen("ok ")) == 0;
        buffer_append(&reply->text, line_end + 1, size);
        at = line_end + 1 + size;
    }
    return at == end;
}

Reply reply_read(Buffer *received, bool json) {
    Reply reply = {0};
    const char *frames = buffer_text(received);
    bool is_whole = join_frames(frames, frames + strlen(frames), &reply);
    buffer_free(received);
    // The socket refuses some requests before it has read which form is wanted.
    if (is_whole && (!json || buffer_text(&reply.text)[0] == '{')) {
        return reply;
    }
    Reply failure = reply_failure(json, is_whole ? buffer_text(&reply.text)
                                                 : "the server ended the connection before its "
                                                   "answer was whole; the command may have been "
                                                   "carried out");
    buffer_free(&reply.text);
    return failure;
}

Reply reply_failure(bool json, const char *message) {
    Error escaped;
    text_escape(escaped.message, sizeof escaped.message, message);
    Reply reply = {0};
    if (json) {
        cJSON *answer = cJSON_CreateObject();
        cJSON_AddStringToObject(answer, "error", escaped.message);
        json_print_line(answer, &reply.text);
    } else {
        buffer_printf(&reply.text, "error: %s\n", escaped.message);
    }
    return reply;
}

bool reply_print(Reply *reply, bool json) {
    FILE *out = reply->ok || json ? stdout : stderr;
    bool is_written = fputs(buffer_text(&reply->text), out) >= 0 && fflush(out) == 0;
    if (!is_written) {
        fprintf(stderr, "error: cannot write the answer: %s\n", strerror(errno));
    }
    buffer_free(&reply->text);
    return reply->ok && is_written;
}

bool reply_complain(bool json, const char *message) {
    Reply reply = reply_failure(json, message);
    return reply_print(&reply, json);
}

cJSON *reply_take_json(Reply *reply, Error *error) {
    cJSON *answer = cJSON_Parse(buffer_text(&reply->text));
    buffer_free(&reply->text);
    if (reply->ok && answer) {
        return answer;
    }
    const char *message = cJSON_GetStringValue(cJSON_GetObjectItem(answer, "error"));
    error_set(error, "%s", message ? message : "the server's answer is not JSON");
    cJSON_Delete(answer);
    return NULL;
}

// --- A command, there and back. ---

enum {
    SLOW_ANSWER_MS = 3000
};

static const char *user_name(void) {
    const char *behind_sudo = getenv("SUDO_USER");
    const struct passwd *user = getpwuid(getuid());
    return behind_sudo ? behind_sudo : user ? user->pw_name : "someone";
}

static void write_request(const Remote *remote, const char *const *words, size_t count,
                          Buffer *out) {
    cJSON *request = cJSON_CreateObject();
    char *folder = getcwd(NULL, 0);
    cJSON_AddItemToObject(request, "words", cJSON_CreateStringArray(words, (int)count));
    cJSON_AddBoolToObject(request, "json", remote->json);
    cJSON_AddStringToObject(request, "user", user_name());
    if (folder) {
        cJSON_AddStringToObject(request, "folder", folder);
    }
    free(folder);
    json_print_line(request, out);
}

static bool explain_unreachable(const char *folder, int cause, Error *error) {
    if (cause == EACCES || cause == EPERM) {
        return error_set(error, "%s belongs to another user; try sudo", folder);
    }
    if (cause == ENOENT || cause == ECONNREFUSED) {
        return error_set(error,
                         "no server is running in %s; start one, or name its folder with "
                         "--data-dir",
                         folder);
    }
    return error_set(error, "cannot reach a server in %s: %s", folder, strerror(cause));
}

// A server that refuses a request early still answers it, so a failure here is left to the reading.
static void send_all(int fd, const Buffer *request) {
    for (size_t at = 0; at < request->size;) {
        ssize_t size = send(fd, request->data + at, request->size - at, MSG_NOSIGNAL);
        if (size < 0 && errno != EINTR) {
            return;
        }
        at += (size_t)MAX_OF(size, 0);
    }
}

static bool receive_all(const Remote *remote, int fd, Buffer *out, Error *error) {
    int timeout_ms = isatty(STDERR_FILENO) ? SLOW_ANSWER_MS : -1;
    for (;;) {
        struct pollfd fds[] = {{fd, POLLIN, 0}, {remote->cancel_fd, POLLIN, 0}};
        if (poll(fds, COUNT_OF(fds), timeout_ms) == 0) {
            fputs("Waiting for the server...\n", stderr);
            timeout_ms = -1;
        }
        if (fds[0].revents) {
            char bytes[65536];
            ssize_t size = read(fd, bytes, sizeof bytes);
            if (size <= 0) {
                return true;
            }
            buffer_append(out, bytes, (size_t)size);
        } else if (fds[1].revents) {
            return error_set(error, "stopped waiting; the command may still be carried out");
        }
    }
}

Reply remote_run(const Remote *remote, const char *const *words, size_t count) {
    Error error;
    int fd = console_socket_connect(remote->folder);
    if (fd < 0) {
        explain_unreachable(remote->folder, errno, &error);
        return reply_failure(remote->json, error.message);
    }
    Buffer request = {0};
    write_request(remote, words, count, &request);
    send_all(fd, &request);
    buffer_free(&request);

    Buffer received = {0};
    Reply reply = receive_all(remote, fd, &received, &error)
                      ? reply_read(&received, remote->json)
                      : reply_failure(remote->json, error.message);
    buffer_free(&received);
    close(fd);
    return reply;
}

cJSON *remote_query(const Remote *remote, const char *const *words, size_t count, Error *error) {
    Remote for_json = *remote;
    for_json.json = true;
    Reply reply = remote_run(&for_json, words, count);
    return reply_take_json(&reply, error);
}
