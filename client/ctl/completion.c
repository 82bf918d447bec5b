#include "client/ctl/completion.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHOICES_SHOWN_MAX = 48
};

// The length that all the words share, case aside, in whole characters.
static size_t shared_length(const cJSON *words) {
    const char *first = words->child->valuestring;
    size_t shared = strlen(first);
    for (const cJSON *word = words->child; word; word = word->next) {
        size_t same = 0;
        while (same < shared && text_lower(word->valuestring[same]) == text_lower(first[same])) {
            same++;
        }
        shared = same;
    }
    while (!text_is_valid(first, shared)) {
        shared--;
    }
    return shared;
}

static void list_choices(const cJSON *words, Buffer *out) {
    int count = 0;
    for (const cJSON *word = words->child; word && count < CHOICES_SHOWN_MAX; word = word->next) {
        char shown[256];
        text_escape(shown, sizeof shown, word->valuestring);
        buffer_printf(out, "%s%s", count++ > 0 ? "  " : "", shown);
    }
    buffer_append_text(out, cJSON_GetArraySize(words) > count ? "  ..." : "");
}

Completion completion_find(const Remote *remote, const char *typed) {
    const char *space = strrchr(typed, ' ');
    const char *last = space ? space + 1 : typed;
    Buffer line = {0};
    buffer_printf(&line, "/Complete %s%s", typed, last[0] ? "" : "''");
    cJSON *answer = remote_query(remote, &(const char *){buffer_text(&line)}, 1, NULL);
    buffer_free(&line);

    Completion completion = {.characters_replaced = mbstowcs(NULL, last, 0)};
    const cJSON *words = cJSON_GetObjectItem(answer, "words");
    int count = cJSON_GetArraySize(words);
    if (count == 1) {
        buffer_printf(&completion.replacement, "%s ", words->child->valuestring);
    } else if (count > 1 && shared_length(words) > strlen(last)) {
        buffer_append(&completion.replacement, words->child->valuestring, shared_length(words));
    } else if (count > 1) {
        list_choices(words, &completion.choices);
    }
    cJSON_Delete(answer);
    return completion;
}

void completion_free(Completion *completion) {
    buffer_free(&completion->replacement);
    buffer_free(&completion->choices);
}
