// A setting's value, to and from the text that a person writes.
#pragma once

#include "server/host/settings/table.h"

typedef struct {
    char text[PATH_LENGTH_MAX + 1];
} SettingText;

// A refused value changes nothing. The error never repeats a secret.
bool setting_parse(const Setting *setting, const char *text, SettingSource source,
                   Settings *settings, Error *error);

// As setting_parse takes it, secret or not.
SettingText setting_text(const Setting *setting, const Settings *settings);

// For logs and answers: a secret shows only whether it is set.
SettingText setting_shown(const Setting *setting, const Settings *settings);

// The values that it takes, such as "1 to 4000".
SettingText setting_range(const Setting *setting);

bool setting_equal(const Setting *setting, const Settings *a, const Settings *b);

// Copies its value and its source.
void setting_copy(const Setting *setting, Settings *to, const Settings *from);

// "default", "file" and so on.
const char *setting_source_word(SettingSource source);
