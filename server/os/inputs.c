#include "server/os/inputs.h"

#include "base/text.h"
#include "base/text_file.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "server/host/scripts.h"
#include "server/host/settings/file.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    SECRET_FILE_SIZE_MAX = 4096
};

// --- The content folder. ---

typedef struct {
    const char *folder;
    Report *report;
    ARRAY(FileImage) files;
    size_t ignored_count; // of those, which have only their path
    size_t total_size;
    bool too_much;
} Reading;

static bool read_regular_file(const char *path, size_t size_max, Buffer *data, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return error_set(error, "it is not a regular file"); // a pipe, say, which would never end
    }
    return file_read(path, size_max, data, error);
}

static bool read_asset(void *context, const char *name, Buffer *data, Error *error) {
    const Reading *reading = context;
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", reading->folder, name);
    return read_regular_file(path, CONTENT_MESH_FILE_SIZE_MAX, data, error);
}

static void add_file(Reading *reading, const char *name, const char *path) {
    Buffer data = {0};
    Error error;
    if (!read_regular_file(path, CONTENT_FILE_SIZE_MAX, &data, &error)) {
        report_add(reading->report, REPORT_ERROR, (ReportPlace){.file = name}, "%s", error.message);
        buffer_free(&data);
        return;
    }
    const void *bytes = data.data ? (void *)data.data : memory_copy_text("");
    ARRAY_PUSH(&reading->files, (FileImage){memory_copy_text(name), bytes, data.size});
    reading->total_size += data.size;
    reading->too_much = reading->files.count - reading->ignored_count > CONTENT_FILES_MAX ||
                        reading->total_size > CONTENT_TOTAL_SIZE_MAX;
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// `prefix` is empty for the top, or the name of a folder in it and a slash.
static bool add_folder(Reading *reading, const char *prefix) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", reading->folder, prefix);
    DIR *folder = opendir(path);
    if (!folder) {
        report_add(reading->report, prefix[0] ? REPORT_WARNING : REPORT_ERROR, (ReportPlace){0},
                   "cannot read the content folder %s: %s", path, strerror(errno));
        return false;
    }
    for (const struct dirent *entry; !reading->too_much && (entry = readdir(folder));) {
        char name[2 * NAME_MAX + 2];
        text_format(name, sizeof name, "%s%s", prefix, entry->d_name);
        text_format(path, sizeof path, "%s/%s", reading->folder, name);
        if (entry->d_name[0] == '.') {
            continue;
        }
        if (prefix[0] == '\0' && is_folder(path)) {
            text_format(name, sizeof name, "%s/", entry->d_name);
            add_folder(reading, name);
        } else if (content_file_use(name) == CONTENT_FILE_READ) {
            add_file(reading, name, path);
        } else if (content_file_use(name) == CONTENT_FILE_IGNORED &&
                   reading->ignored_count < CONTENT_FILES_MAX) {
            ARRAY_PUSH(&reading->files, (FileImage){.path = memory_copy_text(name)});
            reading->ignored_count++;
        }
    }
    closedir(folder);
    return true;
}

// Adds every problem to `report`, and returns NULL if any of them is an error.
static Content *load_content_folder(const char *folder, Report *report) {
    Reading reading = {.folder = folder, .report = report};
    size_t earlier_errors = report->counts[REPORT_ERROR];
    Content *content = NULL;
    bool listed = add_folder(&reading, "");
    if (reading.too_much) {
        report_add(report, REPORT_ERROR, (ReportPlace){.file = folder},
                   "it is past the limit of %d files, or of %d MiB in all", CONTENT_FILES_MAX,
                   CONTENT_TOTAL_SIZE_MAX >> 20);
    } else if (listed) {
        content = content_load_with((FileSet){reading.files.items, reading.files.count},
                                    (ContentAssets){read_asset, &reading}, report);
    }
    if (content && report->counts[REPORT_ERROR] > earlier_errors) {
        content_destroy(content);
        content = NULL;
    }
    for (size_t i = 0; i < reading.files.count; i++) {
        free((void *)reading.files.items[i].path);
        free((void *)reading.files.items[i].data);
    }
    free(reading.files.items);
    return content;
}

// --- The settings. ---

static void add_error(Report *report, const char *source, const Error *error) {
    report_add(report, REPORT_ERROR, (ReportPlace){.file = source}, "%s", error->message);
}

static void add_problem(void *report, LogLevel level, const LogFields *fields, const char *line) {
    (void)fields;
    report_add(report, level == LOG_LEVEL_ERROR ? REPORT_ERROR : REPORT_WARNING, (ReportPlace){0},
               "%s", line);
}

// A pipe would be empty the second time, or never end. A reload must not take that for the removal
// of every setting, or of the password.
static bool read_file(const char *path, size_t size_max, bool again, Buffer *out, Error *error) {
    struct stat status;
    if (again && stat(path, &status) == 0 && S_ISFIFO(status.st_mode)) {
        return error_set(error, "%s is a pipe, which cannot be read again", path);
    }
    return file_read(path, size_max, out, error);
}

static void read_config(Inputs *inputs, const char *path, bool again) {
    Buffer file = {0};
    Error error;
    if (read_file(path, SETTINGS_FILE_SIZE_MAX, again, &file, &error)) {
        settings_read_file(&inputs->settings, path, buffer_text(&file), file.size,
                           &(Log){add_problem, &inputs->report});
    } else {
        add_error(&inputs->report, "--config", &error);
    }
    buffer_free(&file);
}

typedef struct {
    const char *flag;
    const char *setting;
    bool spans_lines;
} SecretFile;

static const SecretFile PASSWORD_FILE = {"--password-file", "GameServer:sPassword", false};
// A line that was passed over might be the one with the sslmode.
static const SecretFile DATABASE_FILE = {"--database-file", "Storage:sDatabase", true};

static bool take_first_line(const char *text, const char *path, Buffer *line, Error *error) {
    buffer_append(line, text, strcspn(text, "\n"));
    return line->size > 0 || text[strspn(text, "\n")] == '\0' ||
           error_set(error, "the password must be on the first line of %s", path);
}

// An empty file leaves the setting alone, which is how a service goes without.
static void read_secret(Inputs *inputs, SecretFile kind, const char *path, bool again) {
    Buffer file = {0};
    Buffer text = {0};
    Buffer secret = {0};
    Error error;
    bool valid = read_file(path, SECRET_FILE_SIZE_MAX, again, &file, &error) &&
                 text_file_decode(buffer_text(&file), file.size, &text, &error);
    if (kind.spans_lines) {
        text_file_join_lines(buffer_text(&text), &secret);
    } else {
        valid = valid && take_first_line(buffer_text(&text), path, &secret, &error);
    }
    if (valid && secret.size > 0) {
        valid = settings_set(&inputs->settings, kind.setting, buffer_text(&secret),
                             SETTING_FROM_CREDENTIAL, &error);
    }
    if (!valid) {
        add_error(&inputs->report, kind.flag, &error);
    }
    buffer_free(&file);
    buffer_free(&text);
    buffer_free(&secret);
}

static void read_command_line(Inputs *inputs, const Options *options) {
    Error error;
    for (size_t i = 0; i < options->assignments.count; i++) {
        if (!settings_assign(&inputs->settings, options->assignments.items[i], &error)) {
            add_error(&inputs->report, "--set", &error);
        }
    }
    if (options->content_folder &&
        !settings_set(&inputs->settings, "Content:sFolder", options->content_folder,
                      SETTING_FROM_COMMAND_LINE, &error)) {
        add_error(&inputs->report, "--content", &error);
    }
}

// Any one of the three settings alone would let in people who were not meant.
static bool read_ticket_keys(Inputs *inputs, const Settings *settings) {
    int given =
        !!settings->ticket_keys[0] + !!settings->ticket_issuer[0] + !!settings->ticket_audience[0];
    Error error = {
        "tickets need all of Access:sTicketKeys, Access:sTicketIssuer and Access:sTicketAudience"};
    inputs->ticket_keys = given == 3 ? ticket_keys_read(settings->ticket_keys, &error) : NULL;
    if (given > 0 && !inputs->ticket_keys) {
        add_error(&inputs->report, "Access:sTicketKeys", &error);
    }
    return given == 0 || inputs->ticket_keys;
}

static bool read_certificate(Inputs *inputs, const Settings *settings) {
    int given = !!settings->web_certificate[0] + !!settings->web_key[0];
    if (given == 0 || settings->web_port == SETTING_OFF) {
        return true;
    }
    Error error = {"TLS needs both Web:sCertificate and Web:sKey"};
    inputs->certificate =
        given == 2 ? certificate_read(settings->web_certificate, settings->web_key, &error) : NULL;
    if (!inputs->certificate) {
        add_error(&inputs->report, "Web:sCertificate", &error);
    }
    return inputs->certificate;
}

bool inputs_load_settings(Inputs *inputs, const Options *options, bool is_reload) {
    *inputs = (Inputs){0};
    settings_init(&inputs->settings);
    if (options->config) {
        read_config(inputs, options->config, is_reload);
    }
    if (options->password_file) {
        read_secret(inputs, PASSWORD_FILE, options->password_file, is_reload);
    }
    if (options->database_file) {
        read_secret(inputs, DATABASE_FILE, options->database_file, is_reload);
    }
    read_command_line(inputs, options);
    return inputs->report.counts[REPORT_ERROR] == 0;
}

bool inputs_load(Inputs *inputs, const Options *options, const Settings *in_force) {
    bool is_reload = in_force != NULL;
    const Settings *paths = is_reload ? in_force : &inputs->settings;
    inputs->settings_valid = inputs_load_settings(inputs, options, is_reload) &&
                             read_ticket_keys(inputs, paths) && read_certificate(inputs, paths);

    const char *folder = paths->content_folder;
    inputs->content = folder[0] != '\0' ? load_content_folder(folder, &inputs->report)
                                        : content_load(content_default_world(), &inputs->report);
    Error error;
    if (inputs->content && !scripts_check(inputs->content, clock_thread_cpu_us, &error)) {
        add_error(&inputs->report, NULL, &error);
        content_destroy(inputs->content);
        inputs->content = NULL;
    }
    return inputs->settings_valid && inputs->content;
}

void inputs_free(Inputs *inputs) {
    ticket_keys_destroy(inputs->ticket_keys);
    certificate_destroy(inputs->certificate);
    if (inputs->content) {
        content_destroy(inputs->content);
    }
    report_free(&inputs->report);
}
