#include "server/host/settings.h"

#include "base/memory.h"
#include "server/host/settings/value.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void settings_init(Settings *settings) {
    *settings = (Settings){0};
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        bool fits = setting_parse(setting, setting->initial, SETTING_FROM_DEFAULT, settings, NULL);
        assert(fits);
        (void)fits;
    }
}

bool settings_assign(Settings *settings, const char *assignment, Error *error) {
    size_t name_length = strcspn(assignment, "=");
    char *name = memory_copy_text(assignment);
    name[name_length] = '\0';
    const Setting *setting = setting_find(name, error);
    free(name);
    if (!setting) {
        return false;
    }
    if (assignment[name_length] != '=') {
        return error_set(error, "%s needs a value, as in %s=%s", setting->name, setting->name,
                         setting->initial);
    }
    return setting_parse(setting, assignment + name_length + 1, SETTING_FROM_COMMAND_LINE, settings,
                         error);
}

bool settings_set(Settings *settings, const char *name, const char *value, SettingSource source,
                  Error *error) {
    const Setting *setting = setting_find(name, error);
    return setting && setting_parse(setting, value, source, settings, error);
}
