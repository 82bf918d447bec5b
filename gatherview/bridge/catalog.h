// The catalog section of an update: the world's content, and the files that show it.
#pragma once

#include "gatherview/view.h"

void catalog_section_add(cJSON *update, const View *view);
