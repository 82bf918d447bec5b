// Reading and changing settings.

#include "base/text.h"
#include "server/host/console/call.h"
#include "server/host/console/state.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#define VALUE_TEXT "{name} = {$value} ({source})\n"

static void settings_changed(Host *host) {
    host_apply_settings(host);
    host->services.settings_changed(host->services.context);
}

static void describe(Call *call, const Setting *setting, cJSON *json) {
    const Settings *settings = call->host->settings;
    SettingText value = setting_shown(setting, settings);
    const char *source = setting_source_word(settings->sources[setting_index(setting)]);
    bool is_literal = setting->type <= SETTING_PORT_OR_OFF && strcmp(value.text, "off") != 0;
    json_text(json, "name", setting->name);
    if (is_literal) {
        memory_require(cJSON_AddRawToObject(json, "value", value.text));
    } else {
        json_text(json, "value", value.text);
    }
    json_text(json, "source", source);
    json_bool(json, "needsRestart", setting->needs_restart);
    json_text(json, "$value", value.text[0] ? value.text : "\"\"");
}

static const Setting *take_setting(Call *call) {
    return setting_find(argument_word(call), &call->error);
}

static bool get(Call *call) {
    const Setting *setting = take_setting(call);
    if (setting) {
        describe(call, setting, call->json);
    }
    return setting != NULL;
}

static bool list(Call *call) {
    cJSON *array = json_array(call->json, "settings");
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        describe(call, setting, json_object(array, NULL));
    }
    return true;
}

static bool change(Call *call, const Setting *setting, const char *value) {
    Host *host = call->host;
    if (!overrides_set(&host->console->overrides, setting, value, &call->error)) {
        return false;
    }
    settings_changed(host);
    describe(call, setting, call->json);
    return true;
}

// Hashing is slow by design, so another thread does it.
typedef struct {
    Call *call;
    const Setting *setting;
    SettingText value;
    SettingText base; // the value that it will hide
    uint8_t salts[2][PASSWORD_SALT_SIZE];
    PasswordHash hashes[2];
} SecretChange;

static void hash_secret(void *request) {
    SecretChange *secret = request;
    secret->hashes[0] = password_hash(secret->value.text, secret->salts[0]);
    secret->hashes[1] = password_hash(secret->base.text, secret->salts[1]);
}

static void store_secret(void *request) {
    SecretChange *secret = request;
    Call *call = secret->call;
    overrides_set_secret(&call->host->console->overrides, secret->setting, secret->hashes[0],
                         secret->hashes[1]);
    settings_changed(call->host);
    describe(call, secret->setting, call->json);
    sodium_memzero(secret, sizeof *secret);
    call_finish(call, true);
}

// Several words are one value. But whoever knows the settings file may type its `=`, or add a note,
// and nobody could see that a secret had taken those in.
static bool check_value_words(Call *call, const Setting *setting) {
    const Word *words = call->words.list.items + call->next_word;
    size_t count = call->words.list.count - call->next_word;
    if (count > 1 && strcmp(words[0].text, "=") == 0) {
        return call_fail(call, "leave out the = after %s", setting->name);
    }
    for (size_t i = 1; i < count && setting->secret; i++) {
        if (words[0].quoted || strspn(words[i].text, ";#") > 0) {
            return call_fail(call,
                             "%s has what looks like a comment; put the value alone in quotes",
                             setting->name);
        }
    }
    return true;
}

// The call finishes once the value is hashed.
static bool change_secret(Call *call, const Setting *setting, const char *value) {
    Host *host = call->host;
    Settings changed = *host->settings;
    if (!setting_parse(setting, value, SETTING_FROM_STORE, &changed, &call->error)) {
        return false;
    }
    text_format(call->audited, sizeof call->audited, "%s %s", setting->name,
                setting_shown(setting, &changed).text);
    SecretChange *secret = memory_alloc(1, sizeof *secret);
    *secret = (SecretChange){call, setting, setting_text(setting, &changed),
                             .base = setting_text(setting, &host->console->overrides.base)};
    entropy_draw(&host->entropy, secret->salts, sizeof secret->salts);
    call->work = secret;
    call->free_work = free;
    call_defer(call);
    host->services.run_job(host->services.context, hash_secret, store_secret, secret);
    return true;
}

static bool set(Call *call) {
    const Setting *setting = take_setting(call);
    if (!setting || !check_value_words(call, setting)) {
        return false;
    }
    if (setting->secret && !setting->needs_restart) {
        return change_secret(call, setting, argument_rest(call));
    }
    if (!change(call, setting, argument_rest(call))) {
        return false;
    }
    text_format(call->audited, sizeof call->audited, "%s %s", setting->name,
                setting_shown(setting, call->host->settings).text);
    return true;
}

static bool unset(Call *call) {
    const Setting *setting = take_setting(call);
    if (!setting || !overrides_unset(&call->host->console->overrides, setting, &call->error)) {
        return false;
    }
    settings_changed(call->host);
    describe(call, setting, call->json);
    return true;
}

static bool toggle_legacy_hand_pose(Call *call) {
    bool on = !call->host->settings->relay.use_legacy_hand_pose;
    json_bool(call->json, "bUseLegacyHandPose", on);
    return change(call, setting_find("Gameplay:bUseLegacyHandPose", NULL), on ? "true" : "false");
}

static const Command COMMANDS[] = {
    {"Settings", "", ROLE_ADMIN, EFFECT_READS, list,
     .help = "Lists every setting, with its value and where that came from.",
     .text = "{#settings}" VALUE_TEXT "{/}"},
    {"Get", "Section:key", ROLE_ADMIN, EFFECT_READS, get,
     .help = "Gives the value in force, and where it came from.", .text = VALUE_TEXT},
    {"Set", "Section:key VALUE...", ROLE_ADMIN, EFFECT_CHANGES, set,
     .help = "Changes a setting now, and stores it so that it outlasts a restart.",
     .text = VALUE_TEXT},
    {"Unset", "Section:key", ROLE_ADMIN, EFFECT_CHANGES, unset,
     .help = "Forgets the stored value, and returns to the file's or the command line's.",
     .text = VALUE_TEXT},
    {"ToggleLegacyHandPose", "", ROLE_ADMIN, EFFECT_CHANGES, toggle_legacy_hand_pose,
     .help = "Stops relaying bodies for everyone, or starts again. It is stored, as by /Set.",
     .text = VALUE_TEXT},
};

const CommandGroup SETTINGS_COMMANDS = {"Settings", COMMANDS, COUNT_OF(COMMANDS)};
