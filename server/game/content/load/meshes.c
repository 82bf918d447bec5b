#include "server/game/content/load/meshes.h"

#include <stdlib.h>
#include <string.h>

// --- Reading. ---

// A mesh's own file, and those that it keeps its buffers in.
typedef struct {
    Loader *loader;
    const char *path;
    ARRAY(Buffer) files;
    Error error; // why one could not be read
} MeshFiles;

// Content may come from a stranger, and must not read the operator's other files. `plain` gets the
// path as a browser would ask for it: with a slash in front, and without "." and "..".
static bool stays_in_folder(const char *path, Buffer *plain) {
    for (const char *part = path; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        if (length > 2 || strspn(part, ".") != length) {
            buffer_printf(plain, "/%.*s", (int)length, part);
        } else if (length == 2 && plain->size == 0) {
            return false;
        } else if (length == 2) {
            plain->size = (size_t)(strrchr(buffer_text(plain), '/') - buffer_text(plain));
            plain->data[plain->size] = '\0';
        }
        part += length;
    }
    return path[0] != '/' && !strchr(path, '\\');
}

// The URI is relative to the mesh's file, and exporters write a space in it as %20.
static Buffer path_of_uri(const char *path_of_mesh, const char *uri) {
    const char *slash = strrchr(path_of_mesh, '/');
    Buffer path = {0};
    buffer_append(&path, path_of_mesh,
                  slash && *uri != '/' ? (size_t)(slash + 1 - path_of_mesh) : 0);
    buffer_append_unescaped(&path, uri);
    return path;
}

static void publish(Loader *loader, const char *path) {
    Buffer plain = {0};
    if (stays_in_folder(path, &plain) && plain.size > 0) {
        ARRAY_PUSH(&loader->content->space_files, loader_keep(loader, buffer_text(&plain) + 1));
    }
    buffer_free(&plain);
}

// The file, and those that hold its buffers and textures.
static void publish_gltf(Loader *loader, const char *path, const Gltf *gltf) {
    static const char *const LISTS[] = {"buffers", "images"};
    publish(loader, path);
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        const cJSON *list = gltf_get(gltf->json, LISTS[i]);
        for (const cJSON *part = list ? list->child : NULL; part; part = part->next) {
            const char *uri = gltf_text(part, "uri");
            if (*uri && strncmp(uri, "data:", strlen("data:")) != 0) {
                Buffer named = path_of_uri(path, uri);
                publish(loader, buffer_text(&named));
                buffer_free(&named);
            }
        }
    }
}

static bool is_in_folder(const char *path) {
    Buffer plain = {0};
    bool is_inside = stays_in_folder(path, &plain);
    buffer_free(&plain);
    return is_inside;
}

static const void *read_file(MeshFiles *files, const char *path, size_t *size) {
    Loader *loader = files->loader;
    if (!is_in_folder(path)) {
        error_set(&files->error, "\"%s\" must be a path inside the content folder, written with /",
                  path);
        return NULL;
    }
    ARRAY_PUSH(&files->files, (Buffer){0});
    Buffer *file = &files->files.items[files->files.count - 1];
    if (!loader->assets.read(loader->assets.context, path, file, &files->error)) {
        return NULL;
    }
    loader->mesh_bytes += file->size;
    if (loader->mesh_bytes > CONTENT_MESH_TOTAL_SIZE_MAX) {
        error_set(&files->error, "the meshes' files pass the limit of %d MiB in all",
                  CONTENT_MESH_TOTAL_SIZE_MAX >> 20);
        return NULL;
    }
    *size = file->size;
    return buffer_text(file);
}

static const void *read_buffer(void *user, const char *uri, size_t *size) {
    MeshFiles *files = user;
    Buffer path = path_of_uri(files->path, uri);
    const void *bytes = read_file(files, buffer_text(&path), size);
    buffer_free(&path);
    return bytes;
}

static bool read_triangles(Loader *loader, const char *path, GltfTriangles *triangles,
                           Error *error) {
    MeshFiles files = {.loader = loader, .path = path};
    size_t size = 0;
    const void *bytes = read_file(&files, path, &size);
    bool read = bytes && (gltf_is_one(bytes, size) ||
                          error_set(error, "it is not glTF; export it as .glb or .gltf"));
    if (read) {
        Gltf gltf;
        read = gltf_open(&gltf, bytes, size, read_buffer, &files, error) &&
               gltf_read_triangles(&gltf, triangles, error);
        if (read) {
            publish_gltf(loader, path, &gltf);
        }
        gltf_close(&gltf);
    }
    if (!read && *files.error.message) {
        *error = files.error;
    }
    for (size_t i = 0; i < files.files.count; i++) {
        buffer_free(&files.files.items[i]);
    }
    free(files.files.items);
    return read;
}

static const CollisionMesh *any_mesh(const Content *content) {
    for (size_t i = 0; i < content->meshes.count; i++) {
        if (content->meshes.items[i]) {
            return content->meshes.items[i];
        }
    }
    return NULL;
}

static CollisionMesh *load_mesh(Loader *loader, const char *path, Error *error) {
    GltfTriangles triangles = {0};
    CollisionMesh *mesh = NULL;
    if (read_triangles(loader, path, &triangles, error)) {
        loader->mesh_triangles += triangles.count;
        if (loader->mesh_triangles <= CONTENT_MESH_TRIANGLES_MAX) {
            mesh = mesh_create(triangles.items, triangles.count, any_mesh(loader->content), error);
        } else {
            error_set(error, "the meshes pass the limit of %d triangles in all",
                      CONTENT_MESH_TRIANGLES_MAX);
        }
    }
    free(triangles.items);
    return mesh;
}

// NULL after an error, which only the first space to name the file gets.
static const CollisionMesh *find_mesh(Loader *loader, const Entry *entry, const char *path) {
    Content *content = loader->content;
    size_t index;
    if (map_get_text(&loader->meshes_by_path, path, &index)) {
        return content->meshes.items[index];
    }
    if (!loader_has_room(entry, content->meshes.count, CONTENT_MESHES_MAX, "collision meshes")) {
        return NULL;
    }
    Error error = {0};
    CollisionMesh *mesh = load_mesh(loader, path, &error);
    if (!mesh) {
        entry_error(entry, "collisionMesh", "cannot use \"%s\": %s", path, error.message);
    }
    map_put_text(&loader->meshes_by_path, path, content->meshes.count);
    ARRAY_PUSH(&content->meshes, mesh);
    return mesh;
}

// A scene need not be in the content folder, nor be glTF: a game's own client may have it.
static void publish_scene(Loader *loader, const Entry *entry, const char *path) {
    const Content *content = loader->content;
    for (size_t i = 0; i < content->spaces.count; i++) {
        if (strcmp(content->spaces.items[i].scene, path) == 0) {
            return;
        }
    }
    Buffer file = {0};
    Error error;
    if (is_in_folder(path) && loader->assets.read(loader->assets.context, path, &file, &error) &&
        gltf_is_one(file.data, file.size)) {
        Gltf gltf;
        if (gltf_open(&gltf, file.data, file.size, NULL, NULL, &error)) {
            publish_gltf(loader, path, &gltf);
        } else {
            entry_warn(entry, "scene", "cannot be drawn by the page: %s", error.message);
        }
        gltf_close(&gltf);
    }
    buffer_free(&file);
}

void meshes_read(Loader *loader, const Entry *entry, ContentSpace *space) {
    space->scene = loader_text(loader, entry, "scene", PATH_LENGTH_MAX);
    space->collision_mesh = loader_text(loader, entry, "collisionMesh", PATH_LENGTH_MAX);
    space->collider.jump_m = JUMP_HEIGHT_DEFAULT_M;
    entry_float(entry, "jumpHeight", 1, CONTENT_JUMP_HEIGHT_MAX_M, &space->collider.jump_m);
    entry_flag(entry, "hollowSolids", &space->collider.has_hollow_solids);
    if (*space->scene) {
        publish_scene(loader, entry, space->scene);
    }
    if (*space->collision_mesh) {
        space->collider.mesh = find_mesh(loader, entry, space->collision_mesh);
    }
}

// --- What stands among them. ---

void meshes_check_arrival(const Entry *entry, const char *field, const ContentSpace *space,
                          Position *position) {
    if (!space->collider.mesh) {
        return;
    }
    uint32_t work = 0;
    PlaceKind kind = collision_classify(&space->collider, *position, &work);
    if (kind == PLACE_ENCLOSED) {
        entry_error(entry, field,
                    "is inside a solid of \"%s\". Move it; or, if that is a room whose triangles "
                    "face outwards, give the space \"hollowSolids\": true",
                    space->collision_mesh);
    } else if (kind == PLACE_NO_FLOOR) {
        if (collision_lift(&space->collider, position) &&
            content_box_contains(space->bounds, *position)) {
            entry_warn(entry, field, "is under the ground, so it is moved up to y = %.3f",
                       position->mm[1] / 1000.0);
        } else {
            entry_error(entry, field,
                        "has no floor under it in \"%s\". The mesh needs the ground as well as "
                        "the walls, in metres and with Y up",
                        space->collision_mesh);
        }
    }
}

void meshes_check_reach(const Loader *loader, const Entry *entry, const ContentSpace *space,
                        Position position) {
    static const double SHARES_OF_REACH[] = {0.25, 0.5, 0.85};
    enum {
        BEARINGS = 8,
        SEARCH_HEIGHT_MM = 1000
    };
    if (!space->collider.mesh) {
        return;
    }
    double reach_m = loader->content->reach_m;
    for (size_t i = 0; i < BEARINGS * COUNT_OF(SHARES_OF_REACH); i++) {
        double radius_mm = 1000 * reach_m * SHARES_OF_REACH[i / BEARINGS];
        double bearing = 2 * M_PI * (double)i / BEARINGS;
        Position stand = position;
        stand.mm[0] += (int32_t)(radius_mm * sin(bearing));
        stand.mm[1] += SEARCH_HEIGHT_MM;
        stand.mm[2] += (int32_t)(radius_mm * cos(bearing));
        if (collision_drop(&space->collider, &stand) &&
            position_distance_m(stand, position) <= reach_m &&
            collision_reach(&space->collider, stand, position) == REACH_CLEAR) {
            return;
        }
    }
    entry_warn(entry, "position",
               "seems out of reach from every floor of \"%s\": is it under the ground, or in the "
               "air?",
               space->collision_mesh);
}
