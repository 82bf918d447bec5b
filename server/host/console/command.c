#include "server/host/console/command.h"

#include "base/buffer.h"
#include "base/did_you_mean.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

const CommandGroup *command_group(size_t index) {
    static const CommandGroup *const GROUPS[] = {
        &SERVER_COMMANDS,  &SETTINGS_COMMANDS,  &PLAYER_COMMANDS,     &CHARACTER_COMMANDS,
        &WORLD_COMMANDS,   &OBJECT_COMMANDS,    &MODERATION_COMMANDS, &VOICE_COMMANDS,
        &REPORT_COMMANDS,  &ADMISSION_COMMANDS, &ACCOUNT_COMMANDS,    &RECORD_COMMANDS,
        &BACKEND_COMMANDS, &TRAVEL_COMMANDS,    &HELP_COMMANDS};
    return index < COUNT_OF(GROUPS) ? GROUPS[index] : NULL;
}

const Command *command_at(size_t index) {
    const CommandGroup *group;
    for (size_t i = 0; (group = command_group(i)); i++) {
        if (index < group->count) {
            return &group->commands[index];
        }
        index -= group->count;
    }
    return NULL;
}

static const Command *extra_or_own(const CommandGroup *extra, size_t index) {
    size_t count = extra ? extra->count : 0;
    return index < count ? &extra->commands[index] : command_at(index - count);
}

const Command *command_find(const CommandGroup *extra, const char *name, Role role, Error *error) {
    name += name[0] == '/' ? 1 : 0;
    DidYouMean typo = {.typed = name};
    const char *longer = NULL;
    const Command *command;
    for (size_t i = 0; (command = extra_or_own(extra, i)); i++) {
        if (text_equal_nocase(name, command->name)) {
            return command;
        }
        if (role >= command->least_role) {
            did_you_mean_offer(&typo, command->name);
            bool starts_so = name[0] && strncasecmp(command->name, name, strlen(name)) == 0;
            longer = !longer && starts_so ? command->name : longer;
        }
    }
    const char *meant = longer ? longer : typo.best;
    if (meant) {
        error_set(error, "there is no command /%.64s; did you mean /%s?", name, meant);
    } else {
        error_set(error, "there is no command /%.64s; /Help lists them", name);
    }
    return NULL;
}

CommandText command_synopsis(const Command *command) {
    CommandText out;
    text_format(out.text, sizeof out.text, "/%s%s%s", command->name, command->usage[0] ? " " : "",
                command->usage);
    return out;
}

static const char *usage_from(const Command *command, size_t index) {
    const char *at = command->usage;
    for (size_t i = 0; i < index; i++) {
        at += strcspn(at, " ");
        at += strspn(at, " ");
    }
    return at;
}

CommandText command_parameter(const Command *command, size_t index) {
    const char *word = usage_from(command, index);
    word += strspn(word, "[");
    CommandText out;
    text_format(out.text, sizeof out.text, "%.*s", (int)strcspn(word, "]. "), word);
    return out;
}

bool command_takes(const Command *command, size_t argument_count) {
    char first_left_out = usage_from(command, argument_count)[0];
    bool has_enough = first_left_out == '\0' || first_left_out == '[';
    bool has_room = argument_count == 0 || usage_from(command, argument_count - 1)[0] != '\0' ||
                    strstr(command->usage, "...");
    return has_enough && has_room;
}

// --- A line's words. ---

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
