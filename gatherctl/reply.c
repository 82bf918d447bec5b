#include "gatherctl/reply.h"

#include "base/json_print.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool take_heading(Reply *reply) {
    const char *text = buffer_text(&reply->text);
    const char *space = strchr(text, ' ');
    char *end = NULL;
    size_t size = space ? strtoul(space + 1, &end, 10) : 0;
    if (!space || *end != '\n' || strlen(end + 1) != size) {
        return false;
    }
    reply->ok = strncmp(text, "ok ", strlen("ok ")) == 0;
    buffer_consume(&reply->text, (size_t)(end + 1 - text));
    return true;
}

Reply reply_read(Buffer *received, bool json) {
    Reply reply = {.text = *received};
    *received = (Buffer){0};
    bool is_whole = take_heading(&reply);
    // The socket refuses some requests before it has read which form is wanted.
    if (is_whole && (!json || buffer_text(&reply.text)[0] == '{')) {
        return reply;
    }
    Reply failure = reply_failure(json, is_whole ? buffer_text(&reply.text)
                                                 : "the server ended the connection before its "
                                                   "answer was whole; the command may have been "
                                                   "carried out");
    buffer_free(&reply.text);
    return failure;
}

Reply reply_failure(bool json, const char *message) {
    Error escaped;
    text_escape(escaped.message, sizeof escaped.message, message);
    Reply reply = {0};
    if (json) {
        cJSON *answer = cJSON_CreateObject();
        cJSON_AddStringToObject(answer, "error", escaped.message);
        json_print_line(answer, &reply.text);
    } else {
        buffer_printf(&reply.text, "error: %s\n", escaped.message);
    }
    return reply;
}

bool reply_print(Reply *reply, bool json) {
    FILE *out = reply->ok || json ? stdout : stderr;
    bool is_written = fputs(buffer_text(&reply->text), out) >= 0 && fflush(out) == 0;
    if (!is_written) {
        fprintf(stderr, "error: cannot write the answer: %s\n", strerror(errno));
    }
    buffer_free(&reply->text);
    return reply->ok && is_written;
}

cJSON *reply_take_json(Reply *reply, Error *error) {
    cJSON *answer = cJSON_Parse(buffer_text(&reply->text));
    buffer_free(&reply->text);
    if (reply->ok && answer) {
        return answer;
    }
    const char *message = cJSON_GetStringValue(cJSON_GetObjectItem(answer, "error"));
    error_set(error, "%s", message ? message : "the server's answer is not JSON");
    cJSON_Delete(answer);
    return NULL;
}
