#include "platform/console_socket.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

// Linux gives the file the socket's own mode, so it is never open to others, even briefly.
static bool listen_at(int fd, const struct sockaddr_un *address) {
    return (unlink(address->sun_path) == 0 || errno == ENOENT) &&
           fchmod(fd, S_IRUSR | S_IWUSR) == 0 &&
           bind(fd, (const struct sockaddr *)address, sizeof *address) == 0 &&
           listen(fd, SOMAXCONN) == 0;
}

static bool connect_to(int fd, const struct sockaddr_un *address) {
    return connect(fd, (const struct sockaddr *)address, sizeof *address) == 0;
}

static int open_socket(const char *folder, bool (*attach)(int, const struct sockaddr_un *)) {
    int folder_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder_fd < 0) {
        return -1;
    }
    // An address holds 107 bytes. A longer path is reached through the folder's descriptor.
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    char *path = address.sun_path;
    if (!text_format(path, sizeof address.sun_path, "%s/" CONSOLE_SOCKET_NAME, folder)) {
        text_format(path, sizeof address.sun_path, "/proc/self/fd/%d/" CONSOLE_SOCKET_NAME,
                    folder_fd);
    }
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_attached = fd >= 0 && attach(fd, &address);
    int cause = errno;
    if (fd >= 0 && !is_attached) {
        close(fd);
    }
    close(folder_fd);
    errno = cause;
    return is_attached ? fd : -1;
}

int console_socket_listen(const char *folder) {
    return open_socket(folder, listen_at);
}

int console_socket_connect(const char *folder) {
    return open_socket(folder, connect_to);
}
