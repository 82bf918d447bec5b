#include "gatherview/view.h"

#include "base/text.h"
#include "platform/clock.h"

#include <math.h>
#include <string.h>

bool view_open(View *view, const ViewOptions *options, const Log *log, Error *error) {
    view->options = options;
    view->log = log;
    view->hands.size = sizeof view->hands;
    view->figure = gatherrig_skeleton_standard(NULL);
    memory_require(view->figure);
    return (!options->assets || assets_scan(&view->assets, options->assets, log, error)) &&
           identity_open(&view->identity, options, log, error) && view_join(view, error);
}

void view_close(View *view) {
    gather_destroy(view->client);
    crowd_free(&view->crowd);
    gatherrig_skeleton_destroy(view->figure);
    casting_free(&view->casting);
    assets_free(&view->assets);
    identity_close(&view->identity);
}

bool view_join(View *view, Error *error) {
    GatherClientDef def = {
        .size = sizeof def,
        .name = view->options->name,
        .password = view->options->password,
        .invite = view->options->invite,
        .avatar = view->options->avatar,
    };
    identity_apply(&view->identity, &def);
    GatherClient *client = NULL;
    GatherResult result = gather_create(&def, &client);
    if (result != GATHER_OK) {
        return error_set(error, "cannot join %s: %s", def.server, gather_result_text(result));
    }
    gather_destroy(view->client);
    view->client = client;
    gather_show_tracking(client, !view->tracking_hidden);
    view->rejoin_us = 0;
    view_mark_stale(view, SECTION_ALL);
    return true;
}

void view_mark_stale(View *view, uint32_t sections) {
    for (size_t index = 0; index < view->tab_count; index++) {
        view->tabs[index]->stale |= sections;
    }
}

void view_recast(View *view) {
    casting_update(&view->casting, &view->assets, view->client);
    view_mark_stale(view, SECTION_CATALOG);
}

static void on_joined(View *view, const GatherEvent *event) {
    const GatherSession *session = gather_session(view->client);
    view->parting_reason[0] = view->parting_text[0] = '\0';
    log_line(view->log, LOG_LEVEL_INFO, "joined %s as %s", session->server_name, event->text);
    gather_set_drawn(view->client, view->hands.drawn);
    Error error;
    if (!identity_pin(&view->identity, view->client, &error)) {
        log_line(view->log, LOG_LEVEL_WARNING, "%s", error.message);
    }
}

// libgather reconnects only to a server that it has been on. This one may just not be up yet.
static bool is_worth_waiting_for(const char *reason) {
    return strcmp(reason, "unreachable") == 0 || strcmp(reason, "closed") == 0 ||
           strcmp(reason, "timeout") == 0;
}

static void on_disconnected(View *view, const GatherEvent *event) {
    if (event->retry_ms == 0 && is_worth_waiting_for(event->reason)) {
        view->rejoin_us = clock_monotonic_us() + VIEW_REJOIN_MS * US_PER_MS;
    }
    if (strcmp(view->parting_reason, event->reason) != 0) {
        log_line(view->log, LOG_LEVEL_WARNING, "not connected%s: %s",
                 event->retry_ms || view->rejoin_us ? ", and trying again" : "", event->text);
    }
    if (strcmp(event->reason, "serverKey") == 0 && view->identity.pins) {
        log_line(view->log, LOG_LEVEL_WARNING,
                 "if that key was changed on purpose, delete its line in %s.pins and start again",
                 view->identity.key.path);
    }
    text_copy(view->parting_reason, sizeof view->parting_reason, event->reason);
    text_copy(view->parting_text, sizeof view->parting_text, event->text);
}

static void handle(View *view, const GatherEvent *event) {
    if (event->type == GATHER_EVENT_JOINED) {
        on_joined(view, event);
    } else if (event->type == GATHER_EVENT_DISCONNECTED) {
        on_disconnected(view, event);
    } else if (event->type == GATHER_EVENT_CATALOG) {
        view_recast(view);
    } else if (event->type == GATHER_EVENT_PLACED) {
        pilot_place(&view->pilot, event->position, event->yaw);
    } else if (event->type == GATHER_EVENT_STATUS && view->options->verbose) {
        log_line(view->log, LOG_LEVEL_INFO, "%s", event->text);
    }
    crowd_notice(&view->crowd, event);
    for (size_t index = 0; index < view->tab_count; index++) {
        tab_handle_event(view->tabs[index], view->client, event);
    }
}

static void follow_with_origin(View *view) {
    for (int axis = 0; axis < 3; axis++) {
        double place = view->pilot.position[axis];
        if (fabs(place - view->origin[axis]) > VIEW_ORIGIN_RANGE_M) {
            view->origin[axis] = round(place / VIEW_ORIGIN_RANGE_M) * VIEW_ORIGIN_RANGE_M;
            view_mark_stale(view, SECTION_ALL);
        }
    }
}

static void review_tracking(View *view, uint64_t now_us) {
    bool menu_open = false;
    for (size_t index = 0; index < view->tab_count; index++) {
        menu_open |= view->tabs[index]->menu_open;
    }
    gather_set_menu_open(view->client, menu_open);
    if (now_us - view->tracked_us > VIEW_TRACKING_STALE_MS * US_PER_MS) {
        view->hands.head_active = view->hands.hands_active = false;
    }
    view->pilot.keeps_yaw = view->hands.head_active;
}

void view_step(View *view) {
    if (view->rejoin_us && view->stepped_us >= view->rejoin_us) {
        view_join(view, NULL);
    }
    gather_poll(view->client);
    for (uint32_t index = 0; index < gather_event_count(view->client); index++) {
        handle(view, gather_event(view->client, index));
    }
    uint64_t now_us = clock_monotonic_us();
    double elapsed_s = (double)(now_us - view->stepped_us) / (double)US_PER_S;
    view->stepped_us = now_us;
    review_tracking(view, now_us);
    if (pilot_step(&view->pilot, view->client, elapsed_s) == ERRAND_BANK) {
        for (size_t index = 0; index < view->tab_count; index++) {
            tab_add_news(view->tabs[index], "bankReached");
        }
    }
    follow_with_origin(view);
}

bool view_add_tab(View *view, Tab *tab) {
    if (view->tab_count == VIEW_TABS_MAX) {
        return false;
    }
    tab->stale = SECTION_ALL;
    view->tabs[view->tab_count++] = tab;
    return true;
}

void view_remove_tab(View *view, Tab *tab) {
    for (size_t index = 0; index < view->tab_count; index++) {
        if (view->tabs[index] == tab) {
            view->tabs[index] = view->tabs[--view->tab_count];
            // A key that was down in that tab will never be reported up.
            pilot_steer(&view->pilot, 0, 0);
            return;
        }
    }
}
