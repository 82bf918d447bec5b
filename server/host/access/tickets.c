#include "server/host/access/tickets.h"

#include "base/text.h"
#include "protocol/json.h"
#include "server/host/dates.h"

#include <assert.h>
#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    TICKET_ARRIVING,
    TICKET_CHECKING,
    TICKET_ABANDONED, // while it was being checked
    TICKET_READY
} TicketStage;

struct Ticket {
    TicketStage stage;
    bool *has_news;
    Buffer text;
    cJSON *claims; // NULL unless its signature is good
    Error failure;
};

Ticket *ticket_create(bool *has_news) {
    Ticket *ticket = memory_alloc(1, sizeof *ticket);
    ticket->has_news = has_news;
    return ticket;
}

void ticket_release(Ticket *ticket) {
    if (ticket && ticket->stage == TICKET_CHECKING) {
        ticket->stage = TICKET_ABANDONED;
    } else if (ticket) {
        buffer_free(&ticket->text);
        cJSON_Delete(ticket->claims);
        free(ticket);
    }
}

void ticket_append(Ticket *ticket, const void *part, size_t size) {
    if (ticket->text.size <= TICKET_LENGTH_MAX) { // one part more shows that it is too long
        buffer_append(&ticket->text, part, size);
    }
}

static void on_verified(void *request, const char *claims, const char *failure) {
    Ticket *ticket = request;
    if (ticket->stage == TICKET_ABANDONED) {
        ticket_release(ticket);
        return;
    }
    // cJSON alone would cut a subject short at a \u0000, which would make it another's.
    if (!failure && json_check(claims) == JSON_VALID) {
        ticket->claims = cJSON_Parse(claims);
    }
    error_set(&ticket->failure, "%s", failure ? failure : "its claims are not JSON");
    ticket->stage = TICKET_READY;
    *ticket->has_news = true;
}

bool ticket_is_ready(Ticket *ticket, const Services *services) {
    if (ticket->stage == TICKET_ARRIVING && ticket->text.size > TICKET_LENGTH_MAX) {
        error_set(&ticket->failure, "it is over %d bytes", TICKET_LENGTH_MAX);
        ticket->stage = TICKET_READY;
    } else if (ticket->stage == TICKET_ARRIVING) {
        ticket->stage = TICKET_CHECKING;
        services->verify_ticket(services->context, buffer_text(&ticket->text), on_verified, ticket);
    }
    return ticket->stage == TICKET_READY;
}

// --- The claims (RFC 7519). ---

static const cJSON *claim(const cJSON *claims, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(claims, name);
}

static bool is_text(const cJSON *json, const char *text) {
    return cJSON_IsString(json) && strcmp(json->valuestring, text) == 0;
}

static bool names_audience(const cJSON *audience, const char *ours) {
    for (const cJSON *each = cJSON_IsArray(audience) ? audience->child : NULL; each;
         each = each->next) {
        if (is_text(each, ours)) {
            return true;
        }
    }
    return is_text(audience, ours);
}

static DateText date_of(const cJSON *time) {
    return date_text((int64_t)fmin(fmax(time->valuedouble, 0), (double)FOREVER_S));
}

static bool check_claims(const cJSON *claims, const Settings *settings, int64_t unix_s,
                         Error *why) {
    const cJSON *subject = claim(claims, "sub");
    const cJSON *expiry = claim(claims, "exp");
    const cJSON *start = claim(claims, "nbf");
    if (!is_text(claim(claims, "iss"), settings->ticket_issuer)) {
        return error_set(why, "its issuer (iss) is not %.300s", settings->ticket_issuer);
    }
    if (!names_audience(claim(claims, "aud"), settings->ticket_audience)) {
        return error_set(why, "its audience (aud) is not %.300s", settings->ticket_audience);
    }
    if (!cJSON_IsString(subject) || !ticket_subject_is_valid(subject->valuestring)) {
        return error_set(why, "its subject (sub) is not a string of 1 to %d bytes",
                         SUBJECT_LENGTH_MAX);
    }
    // An expiry in milliseconds, which is a common slip, would make a ticket last for ever.
    if (!cJSON_IsNumber(expiry) || expiry->valuedouble > (double)FOREVER_S) {
        return error_set(why, "it has no expiry (exp) in seconds");
    }
    if (start && !cJSON_IsNumber(start)) {
        return error_set(why, "its start (nbf) is not a number");
    }
    return !start || start->valuedouble <= (double)(unix_s + TICKET_CLOCK_SKEW_S) ||
           error_set(why, "it starts at %s, and the server's time is %s", date_of(start).text,
                     date_text(unix_s).text);
}

DisconnectReason ticket_judge(const Ticket *ticket, const Settings *settings, int64_t unix_s,
                              char subject[SUBJECT_LENGTH_MAX + 1], Error *why) {
    assert(ticket->stage == TICKET_READY);
    Error cause = ticket->failure;
    if (!ticket->claims || !check_claims(ticket->claims, settings, unix_s, &cause)) {
        error_set(why, "Your login ticket is not valid: %s.", cause.message);
        return DISCONNECT_TICKET;
    }
    const cJSON *expiry = claim(ticket->claims, "exp");
    if (expiry->valuedouble <= (double)unix_s) {
        error_set(why, "Your login ticket expired at %s, and the server's time is %s.",
                  date_of(expiry).text, date_text(unix_s).text);
        return DISCONNECT_TICKET_EXPIRED;
    }
    text_copy(subject, SUBJECT_LENGTH_MAX + 1, claim(ticket->claims, "sub")->valuestring);
    return DISCONNECT_NONE;
}

bool ticket_subject_is_valid(const char *subject) {
    return subject[0] && strlen(subject) <= SUBJECT_LENGTH_MAX && text_is_plain(subject);
}

void ticket_account_key(const Settings *settings, const char *subject,
                        uint8_t key[ACCOUNT_KEY_SIZE]) {
    Buffer text = {0};
    buffer_printf(&text, "gatherd ticket%c%s%c%s", 0, settings->ticket_issuer, 0, subject);
    crypto_hash_sha256(key, text.data, text.size);
    buffer_free(&text);
}
