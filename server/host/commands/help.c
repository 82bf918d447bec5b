// Help, and completion for shells.

#include "base/text.h"
#include "server/game/admin.h"
#include "server/game/content/content.h"
#include "server/host/console/call.h"
#include "server/host/scripts.h"
#include "server/host/settings.h"

#include <string.h>

enum {
    COMPLETIONS_MAX = 1000,
    USAGE_COLUMNS = 29 // as in HELP_TEXT
};

// The list, one command, or one setting. Chat has no columns, and its own length of a line.
static const char HELP_TEXT[] =
    "{#commands}{?$title}{$title}\n{/}"
    "{?$inChat}{usage}: {help}{/}"
    "{!$inChat}  {usage:-29}{?$isLong}\n                               {/} {help:wrap}{/}\n{/}"
    "{?usage}{usage}\n  {help}{/}"
    "{?takes}{name}\n  {help}\n  It takes {takes}. The default is \"{default}\"."
    "{?$needsRestart} A change needs a restart.{/}{/}";

static void describe_command(const Command *command, cJSON *json) {
    json_text(json, "name", command->name);
    json_text(json, "usage", command_synopsis(command).text);
    json_text(json, "help", command->help);
    json_text(json, "role", accounts_role_word(command->least_role));
}

// The server's groups, and then the game's own; NULL past that.
static const CommandGroup *group_at(const Call *call, size_t index) {
    const CommandGroup *group = command_group(index);
    return !group && command_group(index - 1) ? scripts_commands(call->host->scripts) : group;
}

static void list_commands(Call *call) {
    cJSON *array = json_array(call->json, "commands");
    const CommandGroup *group;
    for (size_t i = 0; (group = group_at(call, i)); i++) {
        const char *title = group->title;
        for (const Command *command = group->commands; command < group->commands + group->count;
             command++) {
            if (call->actor.role < command->least_role) {
                continue;
            }
            cJSON *entry = json_object(array, NULL);
            describe_command(command, entry);
            json_text(entry, "$title", title);
            json_bool(entry, "$inChat", call->actor.role != ROLE_OPERATOR);
            json_bool(entry, "$isLong", strlen(command_synopsis(command).text) > USAGE_COLUMNS);
            title = NULL;
        }
    }
}

static void explain_setting(Call *call, const Setting *setting) {
    json_text(call->json, "name", setting->name);
    json_text(call->json, "help", setting->help);
    json_text(call->json, "takes", setting_range(setting).text);
    json_text(call->json, "default", setting->initial);
    json_bool(call->json, "$needsRestart", setting->needs_restart);
}

static bool help(Call *call) {
    const char *topic = argument_word(call);
    if (!topic) {
        list_commands(call);
        return true;
    }
    const Setting *setting = setting_find(topic, &call->error);
    if (setting) {
        explain_setting(call, setting);
        return true;
    }
    const Command *command = strchr(topic, ':')
                                 ? NULL
                                 : command_find(scripts_commands(call->host->scripts), topic,
                                                call->actor.role, &call->error);
    if (command) {
        describe_command(command, call->json);
    }
    return command != NULL;
}

typedef struct {
    Call *call;
    const char *typed;
    cJSON *array;
    size_t count;
} Completion;

static void offer(Completion *completion, const char *word) {
    if (strncasecmp(word, completion->typed, strlen(completion->typed)) == 0 &&
        completion->count++ < COMPLETIONS_MAX) {
        json_text(completion->array, NULL, word);
    }
}

static void offer_commands(Completion *completion) {
    const CommandGroup *group;
    for (size_t i = 0; (group = group_at(completion->call, i)); i++) {
        for (size_t j = 0; j < group->count; j++) {
            CommandText word;
            text_format(word.text, sizeof word.text, "%s%s", completion->typed[0] == '/' ? "/" : "",
                        group->commands[j].name);
            offer(completion, word.text);
        }
    }
}

// Spaces do not count in a name, so leaving them out saves quoting it.
static void offer_players(Completion *completion) {
    const Select *next =
        call_fetch_neighbours(completion->call, completion->typed, false, COMPLETIONS_MAX);
    for (size_t i = 0; next && i < select_row_count(next); i++) {
        char word[NAME_LENGTH_MAX + 1] = "";
        size_t length = 0;
        for (const char *at = ((const AccountRow *)select_row(next, i))->name; *at; at++) {
            if (*at != ' ') {
                word[length++] = *at;
            }
        }
        offer(completion, word);
    }
}

// `parameter` is one choice from a word of a usage.
static void offer_for(Completion *completion, const char *parameter) {
    static const char *const CONTENT_PARAMETERS[CONTENT_TABLE_COUNT] = {
        [CONTENT_SLOTS] = "SLOT",       [CONTENT_SKILLS] = "SKILL",
        [CONTENT_ITEMS] = "ITEM",       [CONTENT_KINDS] = "RESOURCE",
        [CONTENT_SPACES] = "SPACE",     [CONTENT_COSMETICS] = "COSMETIC",
        [CONTENT_STATIONS] = "STATION", [CONTENT_RECIPES] = "RECIPE",
        [CONTENT_STORES] = "STORE"};
    if (strcmp(parameter, "COMMAND") == 0) {
        offer_commands(completion);
    } else if (strcmp(parameter, "NAME") == 0) {
        offer_players(completion);
    } else if (strcmp(parameter, "Section:key") == 0) {
        for (size_t i = 0; i < SETTING_COUNT; i++) {
            offer(completion, SETTINGS[i].name);
        }
    } else if (parameter[0] >= 'a' && parameter[0] <= 'z') {
        offer(completion, parameter);
    }
    const Content *content = admin_content(completion->call->host->game);
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        bool is_wanted = strcmp(parameter, CONTENT_PARAMETERS[table]) == 0;
        for (uint32_t i = 0; is_wanted && i < content_count(content, table); i++) {
            offer(completion, content_id(content, table, i));
        }
    }
}

static bool complete(Call *call) {
    const Word *words = call->words.list.items + 1;
    size_t count = call->words.list.count - 1;
    Completion completion = {call, words[count - 1].text, json_array(call->json, "words"), 0};
    if (count == 1) {
        offer_commands(&completion);
        return true;
    }
    const Command *command =
        command_find(scripts_commands(call->host->scripts), words[0].text, call->actor.role, NULL);
    CommandText choices = command ? command_parameter(command, count - 2) : (CommandText){0};
    for (char *rest = choices.text; rest;) {
        offer_for(&completion, strsep(&rest, "|"));
    }
    return true;
}

static const Command COMMANDS[] = {
    {"Help", "[COMMAND|Section:key]", ROLE_MODERATOR, EFFECT_LOOKS, help,
     .help = "Lists the commands, or explains one command or one setting.", .text = HELP_TEXT},
    {"Complete", "WORDS...", ROLE_OPERATOR, EFFECT_LOOKS, complete,
     .help = "Lists what the last word of a command could become. Shells use it.",
     .text = "{#words}{.}\n{/}"},
};

const CommandGroup HELP_COMMANDS = {"Help", COMMANDS, COUNT_OF(COMMANDS)};
