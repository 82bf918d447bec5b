// What an operator may change about the relay while it runs. Each member is a setting, with its row
// in server/host/settings.c.
#pragma once

#include "base/common.h"

typedef struct {
    bool use_legacy_hand_pose;
    float view_range_m;
    uint32_t client_budget_kbit_per_s;
    uint32_t total_budget_kbit_per_s; // 0 for no cap

    uint32_t voices_max; // that one listener is sent
    float whisper_range_m;
    float talk_range_m;
    float shout_range_m;
    float face_range_m;
} RelayRules;
