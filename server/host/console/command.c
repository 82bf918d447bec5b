#include "server/host/console/command.h"

#include "base/nearest.h"
#include "base/text.h"

#include <string.h>

const CommandGroup *command_group(size_t index) {
    static const CommandGroup *const GROUPS[] = {
        &SERVER_COMMANDS, &SETTINGS_COMMANDS,   &PLAYER_COMMANDS,    &CHARACTER_COMMANDS,
        &WORLD_COMMANDS,  &MODERATION_COMMANDS, &ADMISSION_COMMANDS, &ACCOUNT_COMMANDS,
        &RECORD_COMMANDS, &HELP_COMMANDS};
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

const Command *command_find(const char *name, Role role, Error *error) {
    name += name[0] == '/' ? 1 : 0;
    Nearest nearest = {.typed = name};
    const char *longer = NULL;
    const Command *command;
    for (size_t i = 0; (command = command_at(i)); i++) {
        if (text_equal_nocase(name, command->name)) {
            return command;
        }
        if (role >= command->least_role) {
            nearest_offer(&nearest, command->name);
            bool starts_so = name[0] && strncasecmp(command->name, name, strlen(name)) == 0;
            longer = !longer && starts_so ? command->name : longer;
        }
    }
    const char *meant = longer ? longer : nearest.best;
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
