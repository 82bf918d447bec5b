#include "gatherctl/completion.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHOICES_SHOWN_MAX = 48
};

// None, unless all of them are text that could have been typed.
static int count_words(const cJSON *words) {
    int count = 0;
    for (const cJSON *word = words ? words->child : NULL; word; word = word->next, count++) {
        if (!cJSON_IsString(word) || !text_is_plain(word->valuestring)) {
            return 0;
        }
    }
    return count;
}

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
        buffer_printf(out, "%s%s", count++ > 0 ? "  " : "", word->valuestring);
    }
    buffer_append_text(out, cJSON_GetArraySize(words) > count ? "  ..." : "");
}

Completion completion_choose(const cJSON *answer, const char *last) {
    Completion completion = {.characters_replaced = mbstowcs(NULL, last, 0)};
    const cJSON *words = cJSON_GetObjectItem(answer, "words");
    int count = count_words(words);
    if (count == 1) {
        buffer_printf(&completion.replacement, "%s ", words->child->valuestring);
    } else if (count > 1 && shared_length(words) > strlen(last)) {
        buffer_append(&completion.replacement, words->child->valuestring, shared_length(words));
    } else if (count > 1) {
        list_choices(words, &completion.choices);
    }
    return completion;
}

Completion completion_find(const Remote *remote, const char *typed) {
    const char *space = strrchr(typed, ' ');
    const char *last = space ? space + 1 : typed;
    Buffer line = {0};
    buffer_printf(&line, "/Complete %s%s", typed, last[0] ? "" : "''");
    cJSON *answer = remote_query(remote, &(const char *){buffer_text(&line)}, 1, NULL);
    buffer_free(&line);
    Completion completion = completion_choose(answer, last);
    cJSON_Delete(answer);
    return completion;
}

void completion_free(Completion *completion) {
    buffer_free(&completion->replacement);
    buffer_free(&completion->choices);
}
