// Faces as JSON, in both directions.
#pragma once

#include "base/error.h"
#include "gather/face.h"

#include <cjson/cJSON.h>

// The request `setFace`. A failure leaves `face` as it was.
bool faces_read(const cJSON *request, GatherFace *face, Error *error);

// The request `getFace`.
bool faces_print(GatherClient *client, const cJSON *request, Error *error);
