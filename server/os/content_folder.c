#include "server/os/content_folder.h"

#include "base/text.h"
#include "platform/file.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *folder;
    Report *report;
    ARRAY(FileImage) files;
    size_t ignored_count; // of those, which have only their path
    size_t total_size;
    bool too_much;
} Reading;

static void add_file(Reading *reading, const char *name, const char *path) {
    struct stat status;
    Buffer data = {0};
    Error error = {"it is not a regular file"}; // a pipe, say, whose reading would never end
    if ((stat(path, &status) == 0 && !S_ISREG(status.st_mode)) ||
        !file_read(path, CONTENT_FILE_SIZE_MAX, &data, &error)) {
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

Content *content_folder_load(const char *folder, Report *report) {
    Reading reading = {.folder = folder, .report = report};
    size_t earlier_errors = report->counts[REPORT_ERROR];
    Content *content = NULL;
    bool listed = add_folder(&reading, "");
    if (reading.too_much) {
        report_add(report, REPORT_ERROR, (ReportPlace){.file = folder},
                   "it is past the limit of %d files, or of %d MiB in all", CONTENT_FILES_MAX,
                   CONTENT_TOTAL_SIZE_MAX >> 20);
    } else if (listed) {
        content = content_load((FileSet){reading.files.items, reading.files.count}, report);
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
