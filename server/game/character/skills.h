// Experience and levels. A skill that a character has not trained is at the level that content's
// table of skills starts it at, so no skill can be missed.
#pragma once

#include "server/game/character/character.h"
#include "server/game/content/content.h"

// The skill must be one that content has, or that the character has trained.
TrainedSkill skills_get(const Game *game, const Character *character, uint32_t skill);

// By a skill's index in the content.
uint32_t skills_level(const Game *game, const Character *character, uint32_t skill_index);

bool skills_meets(const Game *game, const Character *character, ContentRequirement requirement);

// Says which level `what` takes.
Ruling skills_refuse(const Game *game, Refusal refusal, ContentRequirement requirement,
                     const char *what);

void skills_set(Game *game, Character *character, uint32_t skill, uint32_t xp_tenths);

// Also sends `xpGained`, and `levelGained` to everyone in range.
void skills_gain(Game *game, Character *character, uint32_t skill, uint32_t xp_tenths);

void skills_send_all(Game *game, const Character *character);
