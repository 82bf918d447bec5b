#include "gatherctl/remote.h"

#include "base/json_print.h"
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
