// Console lines, into a whole server with a player online.
#include "server/host/console/command.h"
#include "server/host/settings.h"
#include "tests/fuzz/small_world.h"
#include "tests/fuzz/visit.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINES_MAX = 32
};

static void check_text(void *caller, const ConsoleAnswer *answer) {
    (void)caller;
    fuzz_require_printable(answer->text);
}

static void check_json(void *caller, const ConsoleAnswer *answer) {
    check_text(caller, answer);
    cJSON *json = cJSON_Parse(answer->text);
    FUZZ_REQUIRE(cJSON_IsObject(json));
    cJSON_Delete(json);
}

// The first byte of a line says who types it, and whether they ask for JSON.
static void type(Sim *sim, const SimPlayer *player, FuzzBytes line) {
    uint8_t first = fuzz_take_byte(&line);
    bool json = first & 1;
    Role role = ROLE_OPERATOR - (first >> 1) % (ROLE_OPERATOR + 1);
    char *text = fuzz_copy_text(line);
    console_run(sim->host,
                &(ConsoleCall){.actor = {role, role == ROLE_OPERATOR ? 0 : player->id, "Bystander"},
                               .line = text,
                               .json = json,
                               .answer = json ? check_json : check_text});
    free(text);
    sim->server_due_us = sim->network.now_us;
    sim_run(sim, 10 * US_PER_MS);
}

static int run(const uint8_t *data, size_t size) {
    Sim *sim = small_world_start();
    SimPlayer *player = visit_add_bystander(sim);
    FuzzBytes input = {data, size};
    FuzzBytes line;
    for (int i = 0; i < LINES_MAX && sim->host && fuzz_next_piece(&input, &line); i++) {
        type(sim, player, line);
    }
    // Whatever the commands stored must load again.
    if (sim->host) {
        sim_crash_server(sim, true);
    }
    sim_start_server(sim);
    FUZZ_REQUIRE(memory_store_refusals(sim->disk.store) == 0);
    small_world_end(sim);
    return 0;
}

static const char *example_of(const char *parameter) {
    static const char *const EXAMPLES[][2] = {
        {"NAME", "Bystander"},
        {"NEW_NAME", "\"Ann B\""},
        {"ITEM", "bait"},
        {"SKILL", "fishing"},
        {"SPACE", "hut"},
        {"COSMETIC", "crown"},
        {"RESOURCE", "tree"},
        {"DURATION", "2h"},
        {"ADDRESS", "192.0.2.0/24"},
        {"Section", "fViewRange"},
        {"COMMAND", "give"},
        {"player", "admin"},
        {"confirm", "confirm"},
        {"WORDS", "/Give By"},
        {"KEY", "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"}};
    for (size_t i = 0; i < COUNT_OF(EXAMPLES); i++) {
        if (strncmp(parameter, EXAMPLES[i][0], strlen(EXAMPLES[i][0])) == 0) {
            return EXAMPLES[i][1];
        }
    }
    return "2";
}

static void append_example(Buffer *seed, const Command *command, Role role, bool json) {
    buffer_append(seed, &(uint8_t){(uint8_t)((ROLE_OPERATOR - role) << 1 | json)}, 1);
    buffer_printf(seed, "/%s", command->name);
    for (size_t i = 0; command_parameter(command, i).text[0]; i++) {
        buffer_printf(seed, " %s", example_of(command_parameter(command, i).text));
    }
    buffer_append_text(seed, FUZZ_MARK);
}

static void sow_group(FuzzCorpus *corpus, const CommandGroup *group, Role role) {
    Buffer *seed = fuzz_new_seed(corpus);
    for (size_t i = 0; i < group->count; i++) {
        append_example(seed, &group->commands[i], role, false);
        append_example(seed, &group->commands[i], role, true);
    }
}

static void sow(FuzzCorpus *corpus) {
    for (size_t i = 0; command_group(i); i++) {
        const CommandGroup *group = command_group(i);
        sow_group(corpus, group, ROLE_OPERATOR);
        sow_group(corpus, group, ROLE_ADMIN);
        for (size_t j = 0; j < group->count; j++) {
            fuzz_add_word(corpus, group->commands[j].name);
        }
    }
    buffer_append_text(fuzz_new_seed(corpus), "\x01/Backup \x7f");
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        fuzz_add_word(corpus, setting_key(&SETTINGS[i]));
    }
    fuzz_add_words(corpus, "Bystander #1 nan inf -1 1e9 1e308 2147483647 4294967296 99999999999d "
                           "9223372036854775807 cancel forever \x1b[2J \xE2\x80\xAE %s%n \\\" ''");
}

const FuzzTarget FUZZ_CONSOLE = {"console", run, sow};
