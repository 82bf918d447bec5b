// Content for tests.
#pragma once

#include "server/game/content/content.h"

// Each argument is a path followed by its JSON, in which ' stands for ":
//
//     WORLD("items.json", "[{'id':'logs'}]", "resources.json", "[...]")
//
// WORLD fails the test on an error. WORLD_TRY returns NULL, and leaves the problems in `report`.
#define WORLD(...) world_load(NULL, __VA_ARGS__, NULL)
#define WORLD_TRY(report, ...) world_load(report, __VA_ARGS__, NULL)

Content *world_load(Report *report, ...) __attribute__((sentinel));

// The world that is built in.
Content *world_default(void);

// These fail the test if there is no such id.
const ContentItem *world_item(const Content *content, const char *id);
const ContentKind *world_kind(const Content *content, const char *id);

// Fails the test unless a problem of this severity has `text` in its line.
void world_expect_problem(const Report *report, ReportSeverity severity, const char *text);
