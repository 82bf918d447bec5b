// Callbacks bound to anchors by name.
#include "libgatherrig/avatar.h"
#include "libgatherrig/fail.h"

static Binding *find_binding(GatherRigAvatar *avatar, const char *name,
                             GatherRigAnchorCallback *callback, void *user) {
    for (size_t i = 0; i < avatar->bindings.count && callback; i++) {
        Binding *binding = &avatar->bindings.items[i];
        if (binding->callback == callback && binding->user == user &&
            strcmp(binding->name, name) == 0) {
            return binding;
        }
    }
    return NULL;
}

// While callbacks run, the bindings must keep their places.
static void remove_unbound(GatherRigAvatar *avatar) {
    if (avatar->publishing > 0) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < avatar->bindings.count; i++) {
        if (avatar->bindings.items[i].callback) {
            avatar->bindings.items[kept++] = avatar->bindings.items[i];
        }
    }
    avatar->bindings.count = kept;
}

bool gatherrig_anchor_bind(GatherRigAvatar *avatar, const char *name,
                           GatherRigAnchorCallback *callback, void *user, GatherRigError *error) {
    Binding binding = {.callback = callback, .user = user};
    if (!rig_copy_name(binding.name, name, "the anchor's name", error)) {
        return false;
    }
    if (!callback) {
        return rig_fail(error, "the callback is NULL");
    }
    if (find_binding(avatar, name, callback, user)) {
        return true;
    }
    if (avatar->bindings.count == RIG_BINDINGS_MAX) {
        return rig_fail(error, "an avatar can have at most %d bindings", RIG_BINDINGS_MAX);
    }
    if (!ARRAY_TRY_RESERVE(&avatar->bindings, avatar->bindings.count + 1)) {
        return rig_fail_memory(error);
    }
    avatar->bindings.items[avatar->bindings.count++] = binding;
    return true;
}

bool gatherrig_anchor_unbind(GatherRigAvatar *avatar, const char *name,
                             GatherRigAnchorCallback *callback, void *user) {
    Binding *binding = find_binding(avatar, name, callback, user);
    if (binding) {
        binding->callback = NULL;
        remove_unbound(avatar);
    }
    return binding != NULL;
}

void gatherrig_anchor_publish(GatherRigAvatar *avatar, const double origin[3]) {
    avatar->publishing++;
    size_t count = avatar->bindings.count;
    for (size_t i = 0; i < count; i++) {
        // A copy, since a callback that binds may move the array.
        Binding binding = avatar->bindings.items[i];
        if (binding.callback) {
            float matrix[16];
            bool found = gatherrig_anchor_matrix(avatar, binding.name, origin, matrix);
            binding.callback(binding.user, binding.name, found ? matrix : NULL);
        }
    }
    avatar->publishing--;
    remove_unbound(avatar);
}
