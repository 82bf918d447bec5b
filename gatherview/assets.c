#include "gatherview/assets.h"

#include "base/text.h"
#include "gatherview/view_limits.h"
#include "platform/clock.h"
#include "platform/file.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const MODEL_ENDINGS[] = {".glb", ".vrm"};
static const char *const TEXTURE_ENDINGS[] = {".png", ".jpg", ".jpeg", ".webp"};

static bool ends_in(const char *name, const char *const *endings, size_t count) {
    const char *ending = strrchr(name, '.');
    for (size_t index = 0; ending && index < count; index++) {
        if (text_equal_nocase(ending, endings[index])) {
            return true;
        }
    }
    return false;
}

static void name_of(const char *path, char name[VIEW_PATH_SIZE]) {
    const char *slash = strrchr(path, '/');
    text_copy(name, VIEW_PATH_SIZE, slash ? slash + 1 : path);
    if (ends_in(name, MODEL_ENDINGS, COUNT_OF(MODEL_ENDINGS))) {
        *strrchr(name, '.') = '\0';
    }
}

static Asset *add(Assets *assets, const char *path, Asset asset) {
    char name[VIEW_PATH_SIZE];
    name_of(path, name);
    asset.path = memory_copy_text(path);
    asset.name = memory_copy_text(name);
    if (asset.role == ASSET_AVATAR) {
        ARRAY_PUSH(&assets->avatars, (int)assets->list.count);
    }
    ARRAY_PUSH(&assets->list, asset);
    return &assets->list.items[assets->list.count - 1];
}

static bool read_prop(Asset *asset, const void *bytes, size_t size, Error *error) {
    GatherRigError cause;
    asset->role = ASSET_PROP;
    asset->fitting = (GatherRigFitting){.size = sizeof asset->fitting};
    return gatherrig_fitting_read(bytes, size, &asset->fitting, &cause) ||
           error_set(error, "%s", cause.message);
}

// A model is an avatar if it holds a whole humanoid.
static bool read_model(Asset *asset, const Buffer *file, Error *error) {
    GatherRigSkeleton *skeleton = gatherrig_skeleton_read(file->data, file->size, NULL);
    GatherRigSkeletonInfo info = {.size = sizeof info};
    if (skeleton) {
        gatherrig_skeleton_info(skeleton, &info);
    }
    bool has_nodes = info.format == GATHERRIG_FORMAT_VRM0 || info.format == GATHERRIG_FORMAT_VRM1 ||
                     info.format == GATHERRIG_FORMAT_GLTF;
    if (has_nodes && info.missing == GATHER_BONE_NONE) {
        asset->role = ASSET_AVATAR;
        asset->skeleton = skeleton;
        return true;
    }
    gatherrig_skeleton_destroy(skeleton);
    return read_prop(asset, file->data, file->size, error);
}

static bool add_file(Assets *assets, const char *file, const char *path, Error *error) {
    bool is_model = ends_in(path, MODEL_ENDINGS, COUNT_OF(MODEL_ENDINGS));
    if (!is_model && !ends_in(path, TEXTURE_ENDINGS, COUNT_OF(TEXTURE_ENDINGS))) {
        return true;
    }
    if (strlen(path) >= VIEW_PATH_SIZE || !text_is_valid(path, strlen(path))) {
        return error_set(error, "its path is too long, or is not UTF-8");
    }
    Asset asset = {.role = ASSET_OTHER};
    Buffer bytes = {0};
    bool usable = !is_model || (file_read(file, VIEW_ASSET_SIZE_MAX, &bytes, error) &&
                                read_model(&asset, &bytes, error));
    buffer_free(&bytes);
    if (usable) {
        add(assets, path, asset)->file = memory_copy_text(file);
    }
    return usable;
}

static bool add_entry(Assets *assets, const FTSENT *entry, const char *path, Error *error) {
    switch (entry->fts_info) {
    case FTS_F:
        return add_file(assets, entry->fts_path, path, error);
    case FTS_SL:
    case FTS_SLNONE:
        return error_set(error, "links are not followed");
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        return error_set(error, "%s", strerror(entry->fts_errno));
    default:
        return true;
    }
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void add_tree(Assets *assets, FTS *tree, size_t root_length, const Log *log) {
    for (FTSENT *entry = fts_read(tree); entry; entry = fts_read(tree)) {
        const char *path = entry->fts_path + root_length;
        path += strspn(path, "/");
        Error error;
        if (assets->list.count == VIEW_ASSETS_MAX) {
            log_line(log, LOG_LEVEL_WARNING, "only the first %d assets are used", VIEW_ASSETS_MAX);
            return;
        }
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if (!add_entry(assets, entry, path, &error)) {
            log_line(log, LOG_LEVEL_WARNING, "leaving out %s: %s", entry->fts_path, error.message);
        }
    }
}

bool assets_scan(Assets *assets, const char *folder, const Log *log, Error *error) {
    struct stat status;
    if (stat(folder, &status) == 0 && !S_ISDIR(status.st_mode)) {
        return error_set(error, "--assets takes a folder, and %s is a file", folder);
    }
    char *roots[] = {realpath(folder, NULL), NULL};
    FTS *tree = roots[0] ? fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, by_name) : NULL;
    if (!tree) {
        error_set(error, "cannot read the assets in %s: %s", folder, strerror(errno));
        free(roots[0]);
        return false;
    }
    add_tree(assets, tree, strlen(roots[0]), log);
    fts_close(tree);
    free(roots[0]);
    if (assets->list.count == 0) {
        log_line(log, LOG_LEVEL_WARNING, "%s holds no .vrm or .glb file that can be used", folder);
    }
    return true;
}

void assets_free(Assets *assets) {
    for (size_t index = 0; index < assets->list.count; index++) {
        Asset *asset = &assets->list.items[index];
        free(asset->path);
        free(asset->name);
        free(asset->file);
        buffer_free(&asset->bytes);
        gatherrig_skeleton_destroy(asset->skeleton);
    }
    free(assets->list.items);
    free(assets->avatars.items);
}

const Asset *assets_at(const Assets *assets, int index) {
    return index >= 0 && (size_t)index < assets->list.count ? &assets->list.items[index] : NULL;
}

const Asset *assets_by_path(const Assets *assets, const char *path) {
    for (size_t index = assets->list.count; index-- > 0;) {
        if (strcmp(assets->list.items[index].path, path) == 0) {
            return &assets->list.items[index];
        }
    }
    return NULL;
}

static size_t common_ending(const char *a, const char *b) {
    size_t a_length = strlen(a);
    size_t b_length = strlen(b);
    size_t length = 0;
    while (length < MIN_OF(a_length, b_length) &&
           a[a_length - 1 - length] == b[b_length - 1 - length]) {
        length++;
    }
    return length;
}

int assets_find(const Assets *assets, AssetRole role, const char *wanted) {
    char name[VIEW_PATH_SIZE];
    name_of(wanted, name);
    int best = ASSET_NONE;
    size_t best_score = 0;
    for (size_t index = 0; index < assets->list.count; index++) {
        const Asset *asset = &assets->list.items[index];
        if (asset->role != role || !text_equal_nocase(asset->name, name)) {
            continue;
        }
        size_t score = asset->file ? 1 + common_ending(asset->path, wanted) : SIZE_MAX;
        if (score > best_score) {
            best = (int)index;
            best_score = score;
        }
    }
    return best;
}

void assets_retire_avatar(Assets *assets, int index) {
    for (size_t place = 0; place < assets->avatars.count; place++) {
        if (assets->avatars.items[place] == index) {
            assets->avatars.items[place] = assets->avatars.items[--assets->avatars.count];
            assets->list.items[index].role = ASSET_OTHER;
            return;
        }
    }
}

int assets_put_fitted(Assets *assets, const char *name, const void *bytes, size_t size,
                      Error *error) {
    char path[VIEW_PATH_SIZE];
    Asset fitted = {0};
    if (!*name || strchr(name, '/') || !text_format(path, sizeof path, "fitted/%s.glb", name)) {
        error_set(error, "\"%s\" will not do as the name of a file", name);
        return ASSET_NONE;
    }
    if (!read_prop(&fitted, bytes, size, error)) {
        return ASSET_NONE;
    }
    const Asset *earlier = assets_by_path(assets, path);
    bool is_new = !earlier || earlier->file;
    if (is_new && assets->fitted_count == VIEW_FITTED_MAX) {
        error_set(error, "%d items have been fitted; restart gatherview to fit more",
                  VIEW_FITTED_MAX);
        return ASSET_NONE;
    }
    assets->fitted_count += is_new;
    const Asset *place = is_new ? add(assets, path, fitted) : earlier;
    int index = (int)(place - assets->list.items);
    Asset *asset = &assets->list.items[index];
    asset->fitting = fitted.fitting;
    // From the clock, since a page that outlives a restart remembers what it has loaded.
    asset->revision = MAX_OF(asset->revision + 1, (uint32_t)clock_unix_s());
    buffer_clear(&asset->bytes);
    buffer_append(&asset->bytes, bytes, size);
    return index;
}
