#include "server/host/settings/overrides.h"

#include "base/text.h"

#include <assert.h>
#include <string.h>

#define SECRET_WINS "%s has changed since /Set stored one, so the stored one is forgotten"

typedef struct {
    char name[ID_LENGTH_MAX + 1];
    char value[sizeof(SettingText)];
    // "=" and what --set gave at the time, or the hash of the secret that it hid; or else empty.
    char command_line[sizeof "=" + sizeof(SettingText)];
} OverrideRow;

static const Column COLUMNS[] = {COLUMN(OverrideRow, name, COLUMN_TEXT),
                                 COLUMN(OverrideRow, value, COLUMN_TEXT),
                                 COLUMN(OverrideRow, command_line, COLUMN_TEXT)};
static const Table TABLE = {"settings", sizeof(OverrideRow), COLUMNS, COUNT_OF(COLUMNS), 1};

static OverrideRow row_of(const Overrides *overrides, const Setting *setting) {
    OverrideRow row = {0};
    text_copy(row.name, sizeof row.name, setting->name);
    text_copy(row.value, sizeof row.value, setting_text(setting, overrides->in_force).text);
    if (overrides->base.sources[setting_index(setting)] == SETTING_FROM_COMMAND_LINE) {
        text_format(row.command_line, sizeof row.command_line, "=%s",
                    setting_text(setting, &overrides->base).text);
    }
    return row;
}

static bool check_live(const Setting *setting, Error *error) {
    return !setting->needs_restart ||
           error_set(error, "%s needs a restart: change it in the settings file, or with --set",
                     setting->name);
}

static void forget(Overrides *overrides, const Setting *setting) {
    if (overrides->stored[setting_index(setting)]) {
        OverrideRow row = {0};
        text_copy(row.name, sizeof row.name, setting->name);
        journal_delete(overrides->journal, &TABLE, &row, 1);
        overrides->stored[setting_index(setting)] = false;
    }
    setting_copy(setting, overrides->in_force, &overrides->base);
}

typedef struct {
    Overrides *overrides;
    Entropy *entropy;
    const Log *log;
} Loading;

// A secret that is gone from the file never wins: a slip there must not open the server.
static bool load_secret(const Loading *loading, const Setting *setting, const OverrideRow *row,
                        Error *error) {
    Overrides *overrides = loading->overrides;
    SettingText base = setting_text(setting, &overrides->base);
    bool has_changed =
        row->command_line[0]
            ? *base.text && !password_has_hash(base.text, row->command_line + 1)
            : overrides->base.sources[setting_index(setting)] == SETTING_FROM_COMMAND_LINE;
    if (*base.text && has_changed) {
        log_line(loading->log, LOG_LEVEL_INFO, SECRET_WINS, setting->name);
        forget(overrides, setting);
        return true;
    }
    if (!setting_parse(setting, row->value, SETTING_FROM_STORE, overrides->in_force, error)) {
        return false;
    }
    // Schema 3 did not record what a secret hid, unless that came from --set.
    if (!row->command_line[0]) {
        uint8_t salt[PASSWORD_SALT_SIZE];
        entropy_draw(loading->entropy, salt, sizeof salt);
        OverrideRow known = *row;
        text_format(known.command_line, sizeof known.command_line, "=%s",
                    password_hash(base.text, salt).text);
        journal_put(overrides->journal, &TABLE, &known);
    }
    return true;
}

static bool load_row(void *context, const void *stored, Error *error) {
    const Loading *loading = context;
    Overrides *overrides = loading->overrides;
    const OverrideRow *row = stored;
    const Setting *setting = setting_find(row->name, error);
    if (!setting || !check_live(setting, error)) {
        return false;
    }
    overrides->stored[setting_index(setting)] = true;
    if (setting->secret) {
        return load_secret(loading, setting, row, error);
    }
    OverrideRow now = row_of(overrides, setting);
    bool has_newer_flag = now.command_line[0] && strcmp(now.command_line, row->command_line) != 0;
    return has_newer_flag ||
           setting_parse(setting, row->value, SETTING_FROM_STORE, overrides->in_force, error);
}

void overrides_load(Overrides *overrides, Settings *in_force, Journal *journal, RowSource stored,
                    Entropy *entropy, const Log *log) {
    *overrides = (Overrides){.in_force = in_force, .base = *in_force, .journal = journal};
    stored.read(stored.source, &TABLE, load_row, &(Loading){overrides, entropy, log});
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        if (!setting_equal(setting, in_force, &overrides->base)) {
            log_line(log, LOG_LEVEL_INFO,
                     "%s is \"%s\", as stored by /Set; /Unset returns to \"%s\"", setting->name,
                     setting_shown(setting, in_force).text,
                     setting_shown(setting, &overrides->base).text);
        }
    }
}

bool overrides_set(Overrides *overrides, const Setting *setting, const char *value, Error *error) {
    assert(!setting->secret || setting->needs_restart);
    if (!check_live(setting, error) ||
        !setting_parse(setting, value, SETTING_FROM_STORE, overrides->in_force, error)) {
        return false;
    }
    OverrideRow row = row_of(overrides, setting);
    journal_put(overrides->journal, &TABLE, &row);
    overrides->stored[setting_index(setting)] = true;
    return true;
}

void overrides_set_secret(Overrides *overrides, const Setting *setting, PasswordHash value,
                          PasswordHash base) {
    OverrideRow row = {0};
    text_copy(row.name, sizeof row.name, setting->name);
    text_copy(row.value, sizeof row.value, value.text);
    text_format(row.command_line, sizeof row.command_line, "=%s", base.text);
    setting_parse(setting, value.text, SETTING_FROM_STORE, overrides->in_force, NULL);
    journal_put(overrides->journal, &TABLE, &row);
    overrides->stored[setting_index(setting)] = true;
}

bool overrides_unset(Overrides *overrides, const Setting *setting, Error *error) {
    if (!check_live(setting, error)) {
        return false;
    }
    forget(overrides, setting);
    return true;
}

void overrides_rebase(Overrides *overrides, const Settings *base, Buffer *notes) {
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        bool has_changed = !setting_equal(setting, base, &overrides->base);
        if (setting->needs_restart) {
            if (has_changed) {
                buffer_printf(notes, "%s has changed, and needs a restart\n", setting->name);
            }
            continue;
        }
        setting_copy(setting, &overrides->base, base);
        if (overrides->in_force->sources[setting_index(setting)] != SETTING_FROM_STORE) {
            setting_copy(setting, overrides->in_force, base);
        } else if (has_changed && setting->secret && *setting_text(setting, base).text) {
            buffer_printf(notes, SECRET_WINS "\n", setting->name);
            forget(overrides, setting);
        } else if (has_changed) {
            buffer_printf(notes, "%s has changed, but a stored value hides it until /Unset\n",
                          setting->name);
        }
    }
}
