#include "tests/server/game/content/worlds.h"

#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

Content *world_try(const char *const *paths_and_texts, Report *report) {
    ARRAY(FileImage) files = {0};
    for (const char *const *pair = paths_and_texts; *pair; pair += 2) {
        char *text = memory_copy_text(pair[1]);
        for (char *quote = text; (quote = strchr(quote, '\''));) {
            *quote = '"';
        }
        ARRAY_PUSH(&files, (FileImage){pair[0], text, strlen(text)});
    }
    Content *content = content_load((FileSet){files.items, files.count}, report);
    for (size_t i = 0; i < files.count; i++) {
        free((void *)files.items[i].data);
    }
    free(files.items);
    return content;
}

static Content *require_loaded(Content *content, Report *report) {
    ck_assert_msg(content, "%s", content ? "" : report->lines[REPORT_ERROR].items[0]);
    report_free(report);
    return content;
}

Content *world_load(const char *const *paths_and_texts) {
    Report report = {0};
    return require_loaded(world_try(paths_and_texts, &report), &report);
}

Content *world_default(void) {
    Report report = {0};
    return require_loaded(content_load(content_default_world(), &report), &report);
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
