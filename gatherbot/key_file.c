#include "gatherbot/key_file.h"

#include "base/text.h"
#include "base/text_file.h"
#include "platform/file.h"
#include "protocol/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sodium.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FILE_SIZE_MAX = 1 << 20,
    HEX_LENGTH = 2 * GATHER_KEY_SIZE,
    SERVER_NAME_SIZE = 300
};

static const char SPACE[] = " \t\n";

static bool is_missing(const char *path) {
    return access(path, F_OK) != 0 && errno == ENOENT;
}

// Keeps two programs from each making the key, or from losing each other's pins. The lock is on
// the folder, since the files are replaced whole. Where there is none to be had, they go without.
static int lock_folder(const char *folder) {
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0) {
        flock(lock, LOCK_EX);
    }
    return lock;
}

static void unlock_folder(int lock) {
    if (lock >= 0) {
        close(lock);
    }
}

static const char *folder_of(const KeyFile *file, char copy[PATH_MAX]) {
    text_copy(copy, PATH_MAX, file->path);
    return dirname(copy);
}

static bool read_text(const char *path, Buffer *text, Error *error) {
    Buffer bytes = {0};
    bool done = file_read(path, FILE_SIZE_MAX, &bytes, error) &&
                (text_file_decode(buffer_text(&bytes), bytes.size, text, error) ||
                 error_set(error, "%s: %s", path, error->message));
    buffer_free(&bytes);
    return done;
}

// The key must be the last word of its line.
static bool parse_key(const char *text, uint8_t key[GATHER_KEY_SIZE]) {
    const char *end;
    size_t size;
    return sodium_hex2bin(key, GATHER_KEY_SIZE, text, strcspn(text, SPACE), NULL, &size, &end) ==
               0 &&
           size == GATHER_KEY_SIZE && strchr("\n", end[strspn(end, " \t")]);
}

static bool make_key(KeyFile *file, Error *error) {
    // Writing replaces the path, which must not befall /dev/null or a pipe.
    struct stat status;
    if (stat(file->path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return error_set(error, "%s holds no key, and is not a file that could keep one",
                         file->path);
    }
    GatherResult result = gather_make_key(file->secret_key);
    if (result != GATHER_OK) {
        return error_set(error, "cannot make a key: %s", gather_result_text(result));
    }
    char line[HEX_LENGTH + 1];
    sodium_bin2hex(line, sizeof line, file->secret_key, GATHER_KEY_SIZE);
    line[HEX_LENGTH] = '\n';
    return file_write(file->path, line, sizeof line, 0600, error);
}

static bool read_key(KeyFile *file, Error *error) {
    Buffer text = {0};
    bool done = is_missing(file->path) || read_text(file->path, &text, error);
    const char *hex = buffer_text(&text) + strspn(buffer_text(&text), SPACE);
    if (done && *hex == '\0') {
        // An empty file, as mktemp leaves, holds no key to lose.
        done = make_key(file, error);
    } else if (done && !parse_key(hex, file->secret_key)) {
        done = error_set(error, "%s is not a key: it should hold %d hexadecimal digits", file->path,
                         HEX_LENGTH);
    }
    buffer_free(&text);
    return done;
}

// One server has one name here, however its address was typed.
static void name_server(const char *server, char name[SERVER_NAME_SIZE]) {
    if (strchr(server, ':')) {
        text_copy(name, SERVER_NAME_SIZE, server);
    } else {
        text_format(name, SERVER_NAME_SIZE, "%s:%d", server, PROTOCOL_DEFAULT_PORT);
    }
    for (char *letter = name; *letter; letter++) {
        *letter = text_lower(*letter);
    }
}

static bool read_pins(const KeyFile *file, char path[PATH_MAX], Buffer *text, Error *error) {
    if (!text_format(path, PATH_MAX, "%s.pins", file->path)) {
        return error_set(error, "the key's path is too long");
    }
    return is_missing(path) || read_text(path, text, error);
}

static bool find_pin(KeyFile *file, const char *path, const char *lines, Error *error) {
    char name[SERVER_NAME_SIZE];
    name_server(file->server, name);
    for (const char *line = lines; *line; line += strcspn(line, "\n")) {
        line += strspn(line, SPACE);
        size_t length = strcspn(line, SPACE);
        if (length == strlen(name) && strncmp(line, name, length) == 0) {
            file->has_pin = parse_key(line + length + strspn(line + length, " \t"), file->pin);
            return file->has_pin || error_set(error,
                                              "%s: the line for %s should end in %d "
                                              "hexadecimal digits",
                                              path, name, HEX_LENGTH);
        }
    }
    return true;
}

bool key_file_open(KeyFile *file, const char *path, const char *server, Error *error) {
    *file = (KeyFile){.path = path, .server = server};
    char copy[PATH_MAX];
    const char *folder = folder_of(file, copy);
    if (is_missing(folder) && !file_make_folder(folder, 0700, error)) {
        return false;
    }
    int lock = lock_folder(folder);
    char pins_path[PATH_MAX];
    Buffer pins = {0};
    bool done = read_key(file, error) && read_pins(file, pins_path, &pins, error) &&
                find_pin(file, pins_path, buffer_text(&pins), error);
    unlock_folder(lock);
    buffer_free(&pins);
    return done;
}

void key_file_apply(const KeyFile *file, GatherClientDef *def) {
    def->server = file->server;
    def->secret_key = file->secret_key;
    def->pins = file->pin;
    def->pin_count = file->has_pin;
}

bool key_file_pin(KeyFile *file, const GatherClient *client, Error *error) {
    if (file->has_pin) {
        return true;
    }
    memcpy(file->pin, gather_session(client)->server_key, GATHER_KEY_SIZE);
    file->has_pin = true;

    char copy[PATH_MAX];
    int lock = lock_folder(folder_of(file, copy));
    char path[PATH_MAX];
    Buffer pins = {0};
    bool done = read_pins(file, path, &pins, error);
    if (done) {
        char name[SERVER_NAME_SIZE];
        name_server(file->server, name);
        char hex[HEX_LENGTH + 1];
        sodium_bin2hex(hex, sizeof hex, file->pin, GATHER_KEY_SIZE);
        bool line_is_open = pins.size > 0 && pins.data[pins.size - 1] != '\n';
        buffer_printf(&pins, "%s%s %s\n", line_is_open ? "\n" : "", name, hex);
        done = file_write(path, pins.data, pins.size, 0600, error);
    }
    unlock_folder(lock);
    buffer_free(&pins);
    return done;
}
