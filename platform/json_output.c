#include "platform/json_output.h"

#include "base/json_print.h"

#include <stdio.h>

void json_output(cJSON *json) {
    Buffer line = {0};
    json_print_line(json, &line);
    fputs(buffer_text(&line), stdout);
    buffer_free(&line);
}
