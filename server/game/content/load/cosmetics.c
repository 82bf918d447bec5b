// The entries of cosmetics.json.
#include "base/text.h"
#include "server/game/content/load/readers.h"

static const char *const SLOTS[] = {"Head",  "Chest",       "Arms", "Legs", "Feet",
                                    "Hands", "Accessories", "Hair", "Face"};

static const char *read_slot(const Entry *entry) {
    const char *slot = entry_id(entry, "slot");
    if (!slot) {
        return "";
    }
    Buffer choices = {0};
    for (size_t i = 0; i < COUNT_OF(SLOTS); i++) {
        if (text_equal_nocase(slot, SLOTS[i])) {
            buffer_free(&choices);
            return SLOTS[i];
        }
        buffer_printf(&choices, "%s%s", i > 0 ? ", " : "", SLOTS[i]);
    }
    entry_error(entry, "slot", "\"%s\" is not one of %s", slot, buffer_text(&choices));
    buffer_free(&choices);
    return "";
}

void cosmetics_read(Loader *loader, Entry *entry) {
    ContentCosmetic cosmetic = {.id = loader_claim_id(loader, entry, CONTENT_COSMETICS)};
    if (!cosmetic.id) {
        return;
    }
    cosmetic.name = loader_name(loader, entry, cosmetic.id);
    cosmetic.slot = read_slot(entry);
    cosmetic.model = loader_text(loader, entry, "modelPath", PATH_LENGTH_MAX);
    entry_flag(entry, "free", &cosmetic.free_for_all);
    ARRAY_PUSH(&loader->content->cosmetics, cosmetic);
    loader_index_last(loader, CONTENT_COSMETICS);
}
