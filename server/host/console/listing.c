#include "server/host/console/listing.h"

#include "base/json_print.h"
#include "server/host/console/call.h"
#include "server/host/console/json.h"

void listing_start(Call *call, const ListingKind *kind, const void *rows, size_t count) {
    call->state = CALL_LISTING;
    call->listing = (Listing){.kind = kind};
    buffer_append_text(&call->listing.json, "[");
    if (count > 0) {
        buffer_append(&call->listing.rows, rows, count * kind->row_size);
    } else {
        call_say(call, "%s", kind->if_none);
    }
}

void listing_continue(Call *call) {
    Listing *listing = &call->listing;
    const ListingKind *kind = listing->kind;
    for (size_t i = 0; i < CONSOLE_ROWS_PER_SLICE && listing->rows.size > 0; i++) {
        listing->rows.size -= kind->row_size;
        cJSON *json = cJSON_CreateObject();
        kind->add(call, listing->rows.data + listing->rows.size, json);
        json_print(json, &listing->json);
        buffer_append_text(&listing->json, listing->rows.size > 0 ? "," : "");
        cJSON_Delete(json);
    }
    if (listing->rows.size == 0) {
        buffer_append_text(&listing->json, "]");
        memory_require(cJSON_AddRawToObject(call->json, kind->key, buffer_text(&listing->json)));
        listing_free(listing);
        kind->then(call);
    }
}

void listing_free(Listing *listing) {
    buffer_free(&listing->rows);
    buffer_free(&listing->json);
    *listing = (Listing){0};
}
