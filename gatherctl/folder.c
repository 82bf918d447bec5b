#include "gatherctl/folder.h"

#include "base/text.h"
#include "platform/console_socket.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LOCAL_FOLDER "gatherd-data"
#define INSTALLED_FOLDER "/var/lib/gatherd"

// Another user's folder may well have one, and choosing it leads to the advice to use sudo.
static bool may_have_server(const char *folder) {
    int fd = console_socket_connect(folder);
    return fd >= 0 ? close(fd) == 0 : errno == EACCES;
}

static bool choose_among_worlds(Folder *folder, Error *error) {
    glob_t found = {0};
    glob(INSTALLED_FOLDER "-*", GLOB_ONLYDIR, NULL, &found);
    size_t running = 0;
    Error names = {0};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (may_have_server(found.gl_pathv[i])) {
            text_copy(folder->path, sizeof folder->path, found.gl_pathv[i]);
            error_set(&names, "%s%s%s", names.message, running++ > 0 ? ", " : "",
                      found.gl_pathv[i] + strlen(INSTALLED_FOLDER "-"));
        }
    }
    globfree(&found);
    return running <= 1 ||
           error_set(error, "there are several worlds (%s); choose one with --world",
                     names.message);
}

bool folder_choose(const char *data_dir, const char *world, Folder *folder, Error *error) {
    const char *given = data_dir ? data_dir : getenv("GATHERD_DATA_DIR");
    if (world || given) {
        return text_format(folder->path, sizeof folder->path, "%s%s",
                           world ? INSTALLED_FOLDER "-" : "", world ? world : given) ||
               error_set(error, "the data folder's path is too long");
    }
    bool is_local = may_have_server(LOCAL_FOLDER);
    text_copy(folder->path, sizeof folder->path, is_local ? LOCAL_FOLDER : INSTALLED_FOLDER);
    return is_local || may_have_server(INSTALLED_FOLDER) || choose_among_worlds(folder, error);
}
