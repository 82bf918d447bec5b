// Moves the player at this end: the way that keys or a stick point, or to something that was
// clicked, which it then uses. It keeps its own pace, however slowly a tab draws.
#pragma once

#include "gather/gather.h"

typedef enum {
    ERRAND_NONE,
    ERRAND_WALK,
    ERRAND_GATHER,
    ERRAND_PICK_UP,
    ERRAND_DOOR,
    ERRAND_BANK
} PilotTask;

typedef struct {
    double position[3];
    float yaw;
    float velocity[3];
    bool keeps_yaw; // in a headset, where only the player turns
    double heading[3];
    PilotTask errand;
    uint32_t target_id;
    double goal[3];
    double reach_m; // it stops this far from the goal
} Pilot;

// Where the server has put the player. It ends any errand.
void pilot_place(Pilot *pilot, const double position[3], float yaw);

// A direction on the ground, whose length, up to 1, is the share of full speed.
void pilot_steer(Pilot *pilot, double x, double z);

void pilot_walk_to(Pilot *pilot, double x, double z);

// Each returns false if there is no such thing in range.
bool pilot_gather(Pilot *pilot, const GatherClient *client, uint32_t resource_id);
bool pilot_pick_up(Pilot *pilot, const GatherClient *client, uint32_t ground_item_id);
bool pilot_use_fixture(Pilot *pilot, const GatherClient *client, uint32_t fixture_id);

// Takes a step and tells the server. Returns the errand that the step finished, if any.
PilotTask pilot_step(Pilot *pilot, GatherClient *client, double elapsed_s);
