// The tables that give content its numbers. Numbers start at 1, and only grow across a reload.
#pragma once

#include "protocol/messages/fields.h"

typedef struct {
    uint32_t slot;
    const char *id;
} SlotDefinedMessage;

typedef struct {
    uint32_t skill;
    const char *id;
} SkillDefinedMessage;

typedef struct {
    uint32_t space;
    const char *id;
    const char *name;
    Position min;
    Position max;
} SpaceDefinedMessage;

typedef struct {
    uint32_t item;
    const char *id;
    const char *name;
    const char *type; // as content has it: weapon, tool, resource...
    const char *weapon_type;
    const char *tool_category; // hatchet, pickaxe...; empty if it is no tool
    uint32_t slot;             // 0 if it cannot be equipped
    bool two_handed;
    uint32_t stack_max;
    const char *model;
    const char *equipped_model;
    const char *icon;
} ItemDefinedMessage;

// A kind of resource.
typedef struct {
    uint32_t kind;
    const char *id;
    const char *name;
    const char *type; // as content has it: tree, ore, fishing_spot...
    uint32_t skill;
    uint32_t level;
    const char *tool; // a category, an item's id, or empty
    bool accepts_swings;
    const char *model;
    const char *depleted_model;
    float scale;
    float depleted_scale;
} KindDefinedMessage;

typedef struct {
    uint32_t cosmetic;
    const char *id;
    const char *name;
    const char *slot;
    const char *model;
    bool free_for_all;
} CosmeticDefinedMessage;
