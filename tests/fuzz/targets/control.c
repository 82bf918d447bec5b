// What a caller writes to the console's socket, which is made in a scratch folder for each input.
#include "server/os/console/control.h"
#include "platform/console_socket.h"
#include "tests/fuzz/small_world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    REQUEST_SIZE_MAX = 100000, // over the server's limit, and within a socket's buffer
    TURNS = 4
};

static void wake(void *context) {
    Sim *sim = context;
    sim->server_due_us = sim->network.now_us;
}

// The parts of a long answer may be all that has come so far.
static void require_framed(const char *answer) {
    fuzz_require_printable(answer);
    for (bool is_part = true; is_part && *answer;) {
        const char *text = strchr(answer, '\n');
        is_part = strncmp(answer, "part ", 5) == 0;
        FUZZ_REQUIRE(text && (is_part || strncmp(answer, "ok ", 3) == 0 ||
                              strncmp(answer, "error ", 6) == 0));
        size_t size = strtoul(strchr(answer, ' '), NULL, 10);
        FUZZ_REQUIRE(is_part ? size <= strlen(text + 1) : size == strlen(text + 1));
        answer = text + 1 + size;
    }
}

static void call(Sim *sim, uv_loop_t *loop, const char *folder, FuzzBytes request) {
    int fd = console_socket_connect(folder);
    FUZZ_REQUIRE(fd >= 0 && write(fd, request.data, request.size) == (ssize_t)request.size);
    for (int turn = 0; turn < TURNS; turn++) {
        uv_run(loop, UV_RUN_NOWAIT);
        // The socket must close before the host does.
        sim->quit_asked = false;
        sim_run(sim, 2 * US_PER_MS);
    }
    Buffer answer = {0};
    char chunk[4096];
    for (ssize_t size; (size = recv(fd, chunk, sizeof chunk, MSG_DONTWAIT)) > 0;) {
        buffer_append(&answer, chunk, (size_t)size);
    }
    if (answer.size > 0) {
        require_framed(buffer_text(&answer));
    }
    buffer_free(&answer);
    close(fd);
}

static int run(const uint8_t *data, size_t size) {
    char folder[] = P_tmpdir "/gatherd-fuzz-XXXXXX";
    uv_loop_t loop;
    FUZZ_REQUIRE(mkdtemp(folder) && uv_loop_init(&loop) == 0);
    Sim *sim = small_world_start();
    Control *control = control_open(&(ConsolePort){&loop, sim->host, wake, sim}, folder, NULL);
    FUZZ_REQUIRE(control);
    call(sim, &loop, folder, (FuzzBytes){data, MIN_OF(size, REQUEST_SIZE_MAX)});
    control_close(control);
    uv_run(&loop, UV_RUN_DEFAULT);
    FUZZ_REQUIRE(uv_loop_close(&loop) == 0 && rmdir(folder) == 0);
    small_world_end(sim);
    return 0;
}

static void sow(FuzzCorpus *corpus) {
    fuzz_append_json(fuzz_new_seed(corpus), "{'words':['/Say hello']}\n");
    fuzz_append_json(fuzz_new_seed(corpus),
                     "{'words':['/Backup','a.db'],'json':true,'folder':'/srv','user':'bo'}\n");
    fuzz_append_json(fuzz_new_seed(corpus), "{'words':['/Complete','/Set',''],'user':'bo'}\n");
    fuzz_add_words(corpus, "Status Audit Help Set Get Spawn Allow \\u0000 \\u001b \\ud800");
}

const FuzzTarget FUZZ_CONTROL = {"control", run, sow};
