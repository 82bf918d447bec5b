#include "server/host/worlds/mail.h"

#include "base/json_print.h"
#include "base/text.h"
#include "server/host/console/json.h"
#include "server/host/host_state.h"

#include <assert.h>
#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

bool mail_send(Host *host, const char *recipient, const char *kind, int64_t thing, cJSON *body) {
    assert(host_is_shared(host));
    WorldMessage message = {.thing = thing};
    text_copy(message.recipient, sizeof message.recipient, recipient);
    text_copy(message.sender, sizeof message.sender, host->settings->world_name);
    text_copy(message.kind, sizeof message.kind, kind);
    Buffer text = {0};
    if (body) {
        json_print(body, &text);
    }
    bool fits = text_copy(message.body, sizeof message.body, buffer_text(&text));
    if (fits) {
        worlds_send(&host->journal, &message);
    }
    buffer_free(&text);
    cJSON_Delete(body);
    return fits;
}

const char *mail_text(const Mail *mail, const char *name) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(mail->body, name));
    return text ? text : "";
}

int64_t mail_integer(const Mail *mail, const char *name) {
    double number = cJSON_GetNumberValue(cJSON_GetObjectItem(mail->body, name));
    return fabs(number) < 0x1p53 ? (int64_t)number : 0;
}

bool mail_flag(const Mail *mail, const char *name) {
    return cJSON_IsTrue(cJSON_GetObjectItem(mail->body, name));
}

void mail_add_bytes(cJSON *body, const char *name, const void *bytes, size_t size) {
    char *hex = memory_alloc(2 * size + 1, 1);
    json_text(body, name, sodium_bin2hex(hex, 2 * size + 1, bytes, size));
    free(hex);
}

bool mail_bytes(const Mail *mail, const char *name, void *bytes, size_t size) {
    const char *hex = mail_text(mail, name);
    return strlen(hex) == 2 * size &&
           sodium_hex2bin(bytes, size, hex, 2 * size, NULL, NULL, NULL) == 0;
}
