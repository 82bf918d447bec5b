#include "gatherview/identity.h"

#include "base/text.h"
#include "gatherview/view_limits.h"
#include "platform/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static bool make_state_folder(char folder[PATH_MAX], Error *error) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && *state == '/') {
        text_format(folder, PATH_MAX, "%s/gatherview", state);
    } else if (home && *home) {
        text_format(folder, PATH_MAX, "%s/.local/state/gatherview", home);
    } else {
        return error_set(error, "HOME is not set");
    }
    return file_make_folder(folder, 0700, error);
}

static void name_key(Identity *identity, const char *folder, const char *name) {
    text_format(identity->path, PATH_MAX, "%s/named-%s.key", folder, name);
    for (char *letter = identity->path + strlen(folder) + 1; *letter; letter++) {
        *letter = *letter == '/' ? '-' : text_lower(*letter);
    }
}

static bool claim_key(Identity *identity, const char *folder, Error *error) {
    for (int number = 1; number <= VIEW_VISITORS_MAX; number++) {
        text_format(identity->path, PATH_MAX, "%s/visitor-%d.lock", folder, number);
        int fd = open(identity->path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
        if (fd < 0) {
            return error_set(error, "%s: %s", identity->path, strerror(errno));
        }
        if (flock(fd, LOCK_EX | LOCK_NB) == 0) {
            identity->lock_fd = fd;
            return text_format(identity->path, PATH_MAX, "%s/visitor-%d.key", folder, number);
        }
        close(fd);
    }
    return error_set(error, "%d others are running", VIEW_VISITORS_MAX);
}

static bool choose_key(Identity *identity, const char *name, Error *error) {
    char folder[PATH_MAX];
    if (!make_state_folder(folder, error)) {
        return false;
    }
    if (name) {
        name_key(identity, folder, name);
    }
    return name || claim_key(identity, folder, error);
}

static bool is_on_this_machine(const char *server) {
    size_t length = strcspn(server, ":");
    return (length == strlen("127.0.0.1") && strncmp(server, "127.0.0.1", length) == 0) ||
           (length == strlen("localhost") && strncmp(server, "localhost", length) == 0);
}

static bool open_key(Identity *identity, const ViewOptions *options, const Log *log, Error *error) {
    if (options->key || choose_key(identity, options->name, error)) {
        // Worlds come and go on a developer's own port, each with a new key.
        identity->pins = options->key || !is_on_this_machine(options->server);
        const char *path = options->key ? options->key : identity->path;
        return key_file_open(&identity->key, path, options->server, error);
    }
    log_line(log, LOG_LEVEL_WARNING, "this player will not be kept (%s); give --key FILE",
             error->message);
    identity->key.server = options->server;
    return gather_make_key(identity->key.secret_key) == GATHER_OK ||
           error_set(error, "cannot make a key");
}

bool identity_open(Identity *identity, const ViewOptions *options, const Log *log, Error *error) {
    if (!open_key(identity, options, log, error)) {
        return false;
    }
    uint8_t public_key[GATHER_KEY_SIZE];
    gather_public_key(identity->key.secret_key, public_key);
    text_format(identity->default_name, sizeof identity->default_name, "Visitor %d",
                public_key[0] << 8 | public_key[1]);
    return true;
}

void identity_close(Identity *identity) {
    if (identity->lock_fd > 0) {
        close(identity->lock_fd);
    }
}

void identity_apply(const Identity *identity, GatherClientDef *def) {
    key_file_apply(&identity->key, def);
    if (!identity->pins) {
        def->pin_count = 0;
    }
    if (!def->name) {
        def->name = identity->default_name;
    }
}

bool identity_pin(Identity *identity, const GatherClient *client, Error *error) {
    return !identity->pins || key_file_pin(&identity->key, client, error);
}
