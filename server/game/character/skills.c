#include "server/game/character/skills.h"

#include "server/game/content/odds.h"
#include "server/game/state.h"
#include "server/game/tell.h"

static TrainedSkill *find(const Character *character, uint32_t skill) {
    for (size_t i = 0; i < character->skills.count; i++) {
        if (character->skills.items[i].skill == skill) {
            return &character->skills.items[i];
        }
    }
    return NULL;
}

TrainedSkill skills_get(const Game *game, const Character *character, uint32_t skill) {
    const TrainedSkill *trained = find(character, skill);
    if (trained) {
        return *trained;
    }
    uint32_t level = catalog_skill(&game->catalog, skill)->start_level;
    return (TrainedSkill){skill, odds_xp_tenths_at(level), level};
}

uint32_t skills_level(const Game *game, const Character *character, uint32_t skill_index) {
    uint32_t skill = catalog_number(&game->catalog, CONTENT_SKILLS, skill_index);
    return skills_get(game, character, skill).level;
}

bool skills_meets(const Game *game, const Character *character, ContentRequirement requirement) {
    return skills_level(game, character, requirement.skill) >= requirement.level;
}

Ruling skills_refuse(const Game *game, Refusal refusal, ContentRequirement requirement,
                     const char *what) {
    return ruling_saying(refusal, "%s needs level %u in %s.", what, requirement.level,
                         game->content->skills.items[requirement.skill].id);
}

static void send_skill(Game *game, const Character *character, TrainedSkill state) {
    Message message = {MESSAGE_SKILL_UPDATED,
                       .skill_updated = {state.skill, state.level, state.xp_tenths}};
    tell_player(game, character, &message, character->last_change);
}

void skills_set(Game *game, Character *character, uint32_t skill, uint32_t xp_tenths) {
    TrainedSkill state = {skill, xp_tenths, odds_level_at(xp_tenths)};
    TrainedSkill *trained = find(character, skill);
    if (trained) {
        *trained = state;
    } else {
        ARRAY_PUSH(&character->skills, state);
    }
    SkillRow row = {.player_id = character->player_id, .xp_tenths = xp_tenths};
    catalog_copy_id(&game->catalog, CONTENT_SKILLS, skill, row.skill);
    character_write(game, character, &SKILLS_TABLE, &row, true);
    send_skill(game, character, state);
}

void skills_gain(Game *game, Character *character, uint32_t skill, uint32_t xp_tenths) {
    TrainedSkill before = skills_get(game, character, skill);
    uint32_t gained = MIN_OF(xp_tenths, XP_TENTHS_MAX - before.xp_tenths);
    if (gained == 0) {
        return;
    }
    skills_set(game, character, skill, before.xp_tenths + gained);
    Message message = {MESSAGE_XP_GAINED, .xp_gained = {skill, gained}};
    tell_player(game, character, &message, character->last_change);

    uint32_t level = skills_get(game, character, skill).level;
    if (level > before.level) {
        message =
            (Message){MESSAGE_LEVEL_GAINED, .level_gained = {character->player_id, skill, level}};
        tell_around(game, character, &message, character->last_change);
    }
}

void skills_send_all(Game *game, const Character *character) {
    for (uint32_t index = 0; index < game->content->skills.count; index++) {
        uint32_t skill = catalog_number(&game->catalog, CONTENT_SKILLS, index);
        send_skill(game, character, skills_get(game, character, skill));
    }
}
