#include "client/ctl/remote.h"

#include "base/memory.h"
#include "base/text.h"
#include "platform/console_socket.h"

#include <errno.h>
#include <poll.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    SLOW_ANSWER_MS = 3000
};

void remote_append_json(Buffer *out, cJSON *json) {
    char *text = cJSON_PrintUnformatted(json);
    memory_require(text);
    buffer_printf(out, "%s\n", text);
    cJSON_free(text);
    cJSON_Delete(json);
}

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
    remote_append_json(out, request);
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

static bool take_heading(Reply *reply, Error *error) {
    const char *text = buffer_text(&reply->text);
    const char *space = strchr(text, ' ');
    char *end = NULL;
    size_t size = space ? strtoul(space + 1, &end, 10) : 0;
    if (!space || *end != '\n' || strlen(end + 1) != size) {
        return error_set(error, "the server ended the connection before its answer was whole; the "
                                "command may have been carried out");
    }
    reply->ok = strncmp(text, "ok ", strlen("ok ")) == 0;
    buffer_consume(&reply->text, (size_t)(end + 1 - text));
    return true;
}

Reply remote_run(const Remote *remote, const char *const *words, size_t count) {
    Error error;
    int fd = console_socket_connect(remote->folder);
    if (fd < 0) {
        explain_unreachable(remote->folder, errno, &error);
        return remote_failure(remote->json, error.message);
    }
    Buffer request = {0};
    write_request(remote, words, count, &request);
    send_all(fd, &request);
    buffer_free(&request);

    Reply reply = {0};
    if (!receive_all(remote, fd, &reply.text, &error) || !take_heading(&reply, &error)) {
        buffer_free(&reply.text);
        reply = remote_failure(remote->json, error.message);
    } else if (remote->json && buffer_text(&reply.text)[0] != '{') {
        // The socket refused the request before it had read which form was wanted.
        Reply plain = reply;
        reply = remote_failure(true, buffer_text(&plain.text));
        buffer_free(&plain.text);
    }
    close(fd);
    return reply;
}

bool remote_print(const Remote *remote, Reply *reply) {
    FILE *out = reply->ok || remote->json ? stdout : stderr;
    bool is_written = fputs(buffer_text(&reply->text), out) >= 0 && fflush(out) == 0;
    if (!is_written) {
        fprintf(stderr, "error: cannot write the answer: %s\n", strerror(errno));
    }
    buffer_free(&reply->text);
    return reply->ok && is_written;
}

cJSON *remote_query(const Remote *remote, const char *const *words, size_t count, Error *error) {
    Remote for_json = *remote;
    for_json.json = true;
    Reply reply = remote_run(&for_json, words, count);
    cJSON *answer = cJSON_Parse(buffer_text(&reply.text));
    buffer_free(&reply.text);
    if (reply.ok && answer) {
        return answer;
    }
    const char *message = cJSON_GetStringValue(cJSON_GetObjectItem(answer, "error"));
    error_set(error, "%s", message ? message : "the server's answer is not JSON");
    cJSON_Delete(answer);
    return NULL;
}

Reply remote_failure(bool json, const char *message) {
    Error escaped;
    text_escape(escaped.message, sizeof escaped.message, message);
    Reply reply = {0};
    if (json) {
        cJSON *answer = cJSON_CreateObject();
        cJSON_AddStringToObject(answer, "error", escaped.message);
        remote_append_json(&reply.text, answer);
    } else {
        buffer_printf(&reply.text, "error: %s\n", escaped.message);
    }
    return reply;
}
