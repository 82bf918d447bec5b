#include "server/os/inputs.h"

#include "base/text_file.h"
#include "platform/file.h"
#include "server/host/settings/file.h"
#include "server/os/content_folder.h"
#include "server/os/limits.h"

#include <string.h>
#include <sys/stat.h>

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

// The password is the file's first line. An empty one leaves the setting alone, which is how a
// service goes without.
static void read_password(Inputs *inputs, const char *path, bool again) {
    Buffer file = {0};
    Buffer text = {0};
    Error error;
    bool valid = read_file(path, PASSWORD_FILE_SIZE_MAX, again, &file, &error) &&
                 text_file_decode(buffer_text(&file), file.size, &text, &error);
    size_t length = strcspn(buffer_text(&text), "\n");
    if (valid && length > 0) {
        text.data[length] = '\0';
        valid = settings_set(&inputs->settings, "GameServer:sPassword", buffer_text(&text),
                             SETTING_FROM_CREDENTIAL, &error);
    } else if (valid && text.size > strspn(buffer_text(&text), "\n")) {
        valid = error_set(&error, "the password must be on the first line of %s", path);
    }
    if (!valid) {
        add_error(&inputs->report, "--password-file", &error);
    }
    buffer_free(&file);
    buffer_free(&text);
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

bool inputs_load(Inputs *inputs, const Options *options, const char *content_folder) {
    bool is_reload = content_folder != NULL;
    *inputs = (Inputs){0};
    settings_init(&inputs->settings);
    if (options->config) {
        read_config(inputs, options->config, is_reload);
    }
    if (options->password_file) {
        read_password(inputs, options->password_file, is_reload);
    }
    read_command_line(inputs, options);
    inputs->settings_valid = inputs->report.counts[REPORT_ERROR] == 0;

    const char *folder = is_reload ? content_folder : inputs->settings.content_folder;
    inputs->content = folder[0] != '\0' ? content_folder_load(folder, &inputs->report)
                                        : content_load(content_default_world(), &inputs->report);
    return inputs->settings_valid && inputs->content;
}

void inputs_free(Inputs *inputs) {
    if (inputs->content) {
        content_destroy(inputs->content);
    }
    report_free(&inputs->report);
}
