#include "server/os/game_folder.h"

#include "base/text.h"
#include "base/text_file.h"
#include "platform/file.h"
#include "server/tester/tester.h"

#include <dirent.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const FileSet embedded_template;

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int is_lua(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    return is_visible(entry) && extension && text_equal_nocase(extension, ".lua");
}

static void free_entries(struct dirent **entries, int count) {
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free(entries);
}

bool game_folder_create(const char *folder, Error *error) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, NULL); // a new repository has its .git
    free_entries(entries, count);
    if (count > 0) {
        return error_set(error, "%s is not empty; name a new folder", folder);
    }
    for (size_t i = 0; i < embedded_template.count; i++) {
        const FileImage *file = &embedded_template.files[i];
        char path[PATH_MAX];
        char parent[PATH_MAX];
        if (!text_format(path, sizeof path, "%s/%s", folder, file->path)) {
            return error_set(error, "the folder's name is too long");
        }
        text_copy(parent, sizeof parent, path);
        if (!file_make_folder(dirname(parent), 0777, error) ||
            (access(path, F_OK) != 0 && !file_write(path, file->data, file->size, 0644, error))) {
            return false;
        }
    }
    return true;
}

static Content *load_content(void *options) {
    Inputs inputs;
    inputs_load(&inputs, options, NULL);
    Content *content = inputs.content;
    inputs.content = NULL;
    inputs_free(&inputs);
    return content;
}

static void run_file(Tester *tester, const char *name) {
    char shown[NAME_MAX + sizeof "tests/"];
    char path[PATH_MAX];
    text_format(shown, sizeof shown, "tests/%s", name);
    text_format(path, sizeof path, "%s/%s", tester->settings->content_folder, shown);
    Buffer file = {0};
    Buffer text = {0};
    Error error;
    if (file_read(path, CONTENT_SCRIPTS_SIZE_MAX, &file, &error) &&
        text_file_decode(buffer_text(&file), file.size, &text, &error)) {
        tester_run_file(tester, shown, buffer_text(&text));
    } else {
        buffer_printf(&tester->report, "FAILED %s: %s\n", shown, error.message);
        tester->failed++;
    }
    buffer_free(&file);
    buffer_free(&text);
}

bool game_folder_test(const Options *options, Buffer *out) {
    Inputs inputs;
    if (!inputs_load(&inputs, options, NULL)) {
        report_write_text(&inputs.report, out);
        inputs_free(&inputs);
        return false;
    }
    Tester tester = {&inputs.settings, load_content, .context = (void *)options};
    char folder[PATH_MAX];
    text_format(folder, sizeof folder, "%s/tests", inputs.settings.content_folder);
    struct dirent **entries = NULL;
    int count =
        inputs.settings.content_folder[0] ? scandir(folder, &entries, is_lua, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        run_file(&tester, entries[i]->d_name);
    }
    free_entries(entries, count);
    buffer_append_text(out, buffer_text(&tester.report));
    if (count > 0) {
        buffer_printf(out, "%zu passed, %zu failed\n", tester.passed, tester.failed);
    } else {
        buffer_append_text(out,
                           "There are no tests: --content must name a folder with tests/*.lua.\n");
    }
    buffer_free(&tester.report);
    inputs_free(&inputs);
    return count > 0 && tester.failed == 0;
}
