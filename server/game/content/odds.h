// The arithmetic of gathering and crafting. The game rolls with it, and `gatherd --rates` predicts
// with it.
//
// `tool` is the one in use, or NULL at a kind that needs none. `level` is in the kind's skill.
#pragma once

#include "base/random.h"
#include "server/game/content/content.h"

#define ODDS_OUT_OF 256

// What one roll gave: nothing, or a main yield followed by any rare ones.
typedef struct {
    const ContentYield *yields[CONTENT_YIELDS_MAX];
    uint32_t count;
} Haul;

// The least experience of a level from 1 to the content's highest.
uint32_t odds_xp_tenths_at(const Content *content, uint32_t level);
uint32_t odds_level_at(const Content *content, uint32_t xp_tenths);

// The chance of success, out of ODDS_OUT_OF.
uint32_t odds_success(ContentRate rate, const ContentTool *tool, uint32_t level,
                      uint32_t level_max);

Haul odds_roll(const ContentKind *kind, const ContentTool *tool, uint32_t level, Random *random);

// The chance that one odds_roll gives each of the kind's yields.
void odds_chances(const ContentKind *kind, const ContentTool *tool, uint32_t level,
                  double chances[CONTENT_YIELDS_MAX]);

// The ticks until the next roll, at least 1. Some tools are now and then quicker.
uint32_t odds_roll_ticks(const ContentKind *kind, const ContentTool *tool, Random *random);
double odds_mean_roll_ticks(const ContentKind *kind, const ContentTool *tool);

// Whether a success depletes a resource by chance. One with a timer never does.
bool odds_depletes(const ContentKind *kind, Random *random);

// The ticks until a fishing spot next moves.
uint32_t odds_spot_ticks(const Content *content, Random *random);

// Anywhere in the box.
Position odds_position_in(ContentBox box, Random *random);

// The distance from a place to the nearest resource, or `limit_m` if that is less.
typedef double Clearance(const void *context, Position position, double limit_m);

// A place in its waters where a fishing spot lies on nothing else. Where they are too full for
// that, it is the roomiest that was tried.
Position odds_spot_position(ContentBox waters, Random *random, Clearance *clearance,
                            const void *context);

// The chance that a making succeeds. It rises evenly from the recipe's rate, at the recipe's level,
// to 1 at `sure_level`, unless that is 0.
double odds_making(const ContentRecipe *recipe, uint32_t sure_level, uint32_t level);

// How many times its outputs a success gives: once, and again for each bonus level reached.
uint32_t odds_output_times(const ContentRecipe *recipe, uint32_t level);
