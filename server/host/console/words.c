#include "server/host/console/words.h"

#include "base/buffer.h"

#include <stdlib.h>
#include <string.h>

static const char BLANKS[] = " \t\r\n";

// Returns the length with both quotes, or 0 if no quoted word starts here.
static size_t read_quoted(const char *start, Buffer *text) {
    char quote = start[0];
    if (quote != '"' && quote != '\'') {
        return 0;
    }
    for (const char *at = start + 1; *at; at++) {
        if (*at == quote && (at[1] == '\0' || strchr(BLANKS, at[1]))) {
            return (size_t)(at + 1 - start);
        }
        if (quote == '"' && *at == '\\' && (at[1] == '"' || at[1] == '\\')) {
            at++;
        }
        buffer_append(text, at, 1);
    }
    buffer_clear(text);
    return 0;
}

Words words_split(const char *line) {
    Words words = {.line = memory_copy_text(line)};
    size_t end = strlen(line);
    while (end > 0 && strchr(BLANKS, line[end - 1])) {
        words.line[--end] = '\0';
    }
    Buffer text = {0};
    for (size_t at = strspn(words.line, BLANKS); at < end; at += strspn(words.line + at, BLANKS)) {
        buffer_clear(&text);
        size_t length = read_quoted(words.line + at, &text);
        bool quoted = length > 0;
        if (!quoted) {
            length = strcspn(words.line + at, BLANKS);
            buffer_append(&text, words.line + at, length);
        }
        ARRAY_PUSH(&words.list, (Word){memory_copy_text(buffer_text(&text)), at, quoted});
        at += length;
    }
    buffer_free(&text);
    return words;
}

Words words_adopt(const char *const *words, size_t count) {
    if (count == 1) {
        return words_split(words[0]);
    }
    Words adopted = {.split_by_shell = true};
    Buffer line = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(&line, i > 0 ? " " : "");
        ARRAY_PUSH(&adopted.list, (Word){memory_copy_text(words[i]), line.size, false});
        buffer_append_text(&line, words[i]);
    }
    adopted.line = memory_copy_text(buffer_text(&line));
    buffer_free(&line);
    return adopted;
}

void words_free(Words *words) {
    for (size_t i = 0; i < words->list.count; i++) {
        free(words->list.items[i].text);
    }
    free(words->list.items);
    free(words->line);
}

const char *words_from(const Words *words, size_t index) {
    if (index >= words->list.count) {
        return "";
    }
    const Word *word = &words->list.items[index];
    return index + 1 == words->list.count ? word->text : words->line + word->offset;
}
