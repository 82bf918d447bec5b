#include "tests/server/game/content/worlds.h"

#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

static Content *load(FileSet files, Report *report) {
    if (report) {
        return content_load(files, report);
    }
    Report own = {0};
    Content *content = content_load(files, &own);
    ck_assert_msg(content, "%s", content ? "" : own.lines[REPORT_ERROR].items[0]);
    report_free(&own);
    return content;
}

Content *world_load(Report *report, ...) {
    ARRAY(FileImage) files = {0};
    va_list arguments;
    va_start(arguments, report);
    for (const char *path; (path = va_arg(arguments, const char *));) {
        char *text = memory_copy_text(va_arg(arguments, const char *));
        for (char *quote = text; (quote = strchr(quote, '\''));) {
            *quote = '"';
        }
        ARRAY_PUSH(&files, (FileImage){path, text, strlen(text)});
    }
    va_end(arguments);
    Content *content = load((FileSet){files.items, files.count}, report);
    for (size_t i = 0; i < files.count; i++) {
        free((void *)files.items[i].data);
    }
    free(files.items);
    return content;
}

Content *world_default(void) {
    return load(content_default_world(), NULL);
}

static uint32_t require_id(const Content *content, ContentTable table, const char *id) {
    uint32_t index = content_find(content, table, id);
    ck_assert_msg(index != CONTENT_NONE, "content has no \"%s\"", id);
    return index;
}

const ContentItem *world_item(const Content *content, const char *id) {
    return &content->items.items[require_id(content, CONTENT_ITEMS, id)];
}

const ContentKind *world_kind(const Content *content, const char *id) {
    return &content->kinds.items[require_id(content, CONTENT_KINDS, id)];
}

void world_expect_problem(const Report *report, ReportSeverity severity, const char *text) {
    for (size_t i = 0; i < report->lines[severity].count; i++) {
        if (strstr(report->lines[severity].items[i], text)) {
            return;
        }
    }
    Buffer all = {0};
    report_write_text(report, &all);
    ck_abort_msg("no problem has `%s`:\n%.3000s", text, buffer_text(&all));
}
