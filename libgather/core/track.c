#include "libgather/core/track.h"

#include "libgather/core/pose_maths.h"
#include "protocol/pose/delta.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Roots come only while a player moves. A wait of this many intervals was a rest, not a slow
// stride.
#define REST_INTERVALS 3
#define FIRST_STRIDE_MS 100.0

// Poses that are further apart than this are smoothed enough by the blending between them.
#define SMOOTHED_GAP_MAX_MS 80.0

Track *track_create(Root root) {
    Track *track = calloc(1, sizeof *track);
    if (track) {
        track_jump(track, root);
    }
    return track;
}

void track_jump(Track *track, Root root) {
    track->root_times = (Timeline){0};
    track->root = root;
    track->root_time_ms = -INFINITY;
}

// Repeats the old root just ahead of the new one, so that a first step does not take the whole
// rest.
static void end_any_rest(Track *track, double now_ms, double time_ms) {
    Timeline *times = &track->root_times;
    double rest_ms = time_ms - times->times_ms[timeline_newest(times)];
    double stride_ms = MAX_OF(times->interval_ms, FIRST_STRIDE_MS);
    if (times->added > 0 && rest_ms <= stride_ms * REST_INTERVALS) {
        return;
    }
    // A far player's strides look like rests at first. Doubling finds their length in a few steps.
    bool may_be_stride = times->added > 0 && rest_ms < DELAY_MAX_MS;
    stride_ms = may_be_stride ? stride_ms * 2 : FIRST_STRIDE_MS;
    *times = (Timeline){0};
    track->roots[timeline_add(times, now_ms, time_ms - stride_ms)] = track->root;
}

bool track_add_root(Track *track, double now_ms, double time_ms, Root root) {
    if (time_ms < track->root_time_ms) {
        return false;
    }
    track->root_time_ms = time_ms;
    if (position_equal(root.position, track->root.position) && root.yaw == track->root.yaw) {
        return true;
    }
    end_any_rest(track, now_ms, time_ms);
    Timeline *times = &track->root_times;
    bool same_moment = time_ms == times->times_ms[timeline_newest(times)];
    track->roots[same_moment ? timeline_newest(times) : timeline_add(times, now_ms, time_ms)] =
        root;
    track->root = root;
    return true;
}

void track_drop(Track *track, TrackContent content) {
    if (track->content == content) {
        track->content = TRACK_NOTHING;
    }
}

TrackContent track_content(Track *track, double now_ms) {
    const Timeline *times = &track->pose_times;
    double stale_ms = MAX_OF(POSE_STALE_MIN_MS, MIN_OF(3 * times->interval_ms, POSE_STALE_MAX_MS));
    if (now_ms - times->arrived_ms > stale_ms) {
        track->content = TRACK_NOTHING;
    }
    return track->content;
}

// A limb that moves slowly, or hovers between two steps of its level, would be seen to jump from
// one to the other. When a channel takes a single step the truth has only just crossed the half-way
// mark, so it is shown there first. It never leaves the range that rounds to what was sent.
static void smooth_steps(PoseFrame *frame, const PoseFrame *shown) {
    int step = pose_level_step(frame->level);
    unsigned count = MIN_OF(pose_channel_count(frame), pose_channel_count(shown));
    for (unsigned i = 0; i < count; i++) {
        int change = frame->channels[i] - shown->channels[i];
        if (abs(change) <= step + step / 2) {
            int lag = MAX_OF(MIN_OF(change / 2, step / 2), -step / 2);
            frame->channels[i] = (int16_t)(frame->channels[i] - lag);
        }
    }
}

void track_add_pose(Track *track, double now_ms, double time_ms, const PoseFrame *frame) {
    TrackContent content = frame->shape.kind == POSE_KIND_BODY ? TRACK_BODIES : TRACK_HANDS;
    Timeline *times = &track->pose_times;
    if (track_content(track, now_ms) != content) {
        track->content = content;
        *times = (Timeline){0};
    }
    track->stats.frames++;
    PoseFrame pose;
    pose_frame_copy(&pose, frame);
    const PoseFrame *last = &track->poses[timeline_newest(times)];
    double gap_ms = time_ms - times->times_ms[timeline_newest(times)];
    bool follows = times->added > 0 && gap_ms > 0;
    if (follows && gap_ms <= SMOOTHED_GAP_MAX_MS) {
        smooth_steps(&pose, last);
    }
    bool is_same = follows && pose_frames_match(&pose, last, 0);
    // A pose at rest comes seldom. The delay must not grow to suit that, or the first movement
    // would be shown late, and spread over the whole wait.
    if (follows && track->is_at_rest) {
        timeline_hold(times, now_ms, is_same ? time_ms : time_ms - times->interval_ms);
        if (is_same) {
            return;
        }
    }
    track->is_at_rest = is_same;
    pose_frame_copy(&track->poses[timeline_add(times, now_ms, time_ms)], &pose);
}

// A root is not extrapolated: everyone who stopped would overshoot, and slide back.
void track_play_root(Track *track, double now_ms, GatherPresence *presence) {
    Root from = track->root;
    Root to = track->root;
    TimelineCursor cursor = {0};
    if (track->root_times.added > 0) {
        cursor = timeline_play(&track->root_times, now_ms, 0);
        from = track->roots[cursor.from];
        to = track->roots[cursor.to];
        presence->delay_ms = (float)track->root_times.delay_ms;
    }
    bool moving = cursor.span_ms > 0 && cursor.fraction < 1;
    for (int axis = 0; axis < 3; axis++) {
        double step_mm = (double)to.position.mm[axis] - from.position.mm[axis];
        presence->position[axis] = (from.position.mm[axis] + step_mm * cursor.fraction) / 1000;
        presence->velocity[axis] = moving ? (float)(step_mm / cursor.span_ms) : 0;
    }
    long turn = lround((int16_t)(to.yaw - from.yaw) * cursor.fraction);
    presence->yaw = (float)yaw_to_radians((uint16_t)(from.yaw + turn));
}

void track_play_body(Track *track, double now_ms, GatherBodyPose *body) {
    TimelineCursor cursor = timeline_play(&track->pose_times, now_ms, EXTRAPOLATION_MAX_MS);
    pose_frame_to_body(&track->poses[cursor.to], body);
    if (cursor.span_ms > 0) {
        GatherBodyPose from;
        pose_frame_to_body(&track->poses[cursor.from], &from);
        pose_maths_blend_bodies(&from, body, (float)cursor.fraction);
    }
}

void track_play_hands(Track *track, double now_ms, GatherHandPose *hands) {
    TimelineCursor cursor = timeline_play(&track->pose_times, now_ms, EXTRAPOLATION_MAX_MS);
    pose_frame_to_hands(&track->poses[cursor.to], hands);
    if (cursor.span_ms > 0) {
        GatherHandPose from;
        pose_frame_to_hands(&track->poses[cursor.from], &from);
        pose_maths_blend_hands(&from, hands, (float)cursor.fraction);
    }
}
