#include "server/os/inputs.h"

#include "base/encoding.h"
#include "base/text.h"
#include "platform/file.h"
#include "server/os/content_folder.h"
#include "server/os/limits.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_error(Report *report, const char *source, const Error *error) {
    report_add(report, REPORT_ERROR, (ReportPlace){.file = source}, "%s", error->message);
}

static void add_problem(void *report, LogLevel level, const LogFields *fields, const char *line) {
    (void)fields;
    report_add(report, level == LOG_LEVEL_ERROR ? REPORT_ERROR : REPORT_WARNING, (ReportPlace){0},
               "%s", line);
}

static void read_config(Inputs *inputs, const char *path) {
    Buffer file = {0};
    Error error;
    if (file_read(path, SETTINGS_FILE_SIZE_MAX, &file, &error)) {
        settings_read_file(&inputs->settings, path, buffer_text(&file), file.size,
                           &(Log){add_problem, &inputs->report});
    } else {
        add_error(&inputs->report, "--config", &error);
    }
    buffer_free(&file);
}

// The password is the file's first line. An `optional` file that has none leaves the setting alone.
static bool read_password(Settings *settings, const char *path, bool optional, Error *error) {
    Buffer file = {0};
    Buffer text = {0};
    bool done = file_read(path, PASSWORD_FILE_SIZE_MAX, &file, error) &&
                encoding_to_utf8(buffer_text(&file), file.size, &text, error);
    size_t length = strcspn(buffer_text(&text), "\n");
    if (done && length > 0) {
        text.data[length] = '\0';
        done = settings_set(settings, "GameServer:sPassword", buffer_text(&text),
                            SETTING_FROM_CREDENTIAL, error);
    } else if (done && !optional) {
        done = error_set(error, "the first line of %s is empty", path);
    }
    buffer_free(&file);
    buffer_free(&text);
    return done;
}

static void read_credential(Inputs *inputs, const char *password_file) {
    const char *credentials = getenv("CREDENTIALS_DIRECTORY");
    char path[PATH_MAX];
    Error error;
    if (password_file) {
        if (!read_password(&inputs->settings, password_file, false, &error)) {
            add_error(&inputs->report, "--password-file", &error);
        }
    } else if (credentials) {
        text_format(path, sizeof path, "%s/password", credentials);
        if (access(path, F_OK) == 0 && !read_password(&inputs->settings, path, true, &error)) {
            add_error(&inputs->report, "the password credential", &error);
        }
    }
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
    *inputs = (Inputs){0};
    settings_init(&inputs->settings);
    if (options->config) {
        read_config(inputs, options->config);
    }
    read_credential(inputs, options->password_file);
    read_command_line(inputs, options);
    inputs->settings_valid = inputs->report.counts[REPORT_ERROR] == 0;

    const char *folder = content_folder ? content_folder : inputs->settings.content_folder;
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
