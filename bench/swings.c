// Measures the swing recogniser: strokes that it finds, and other motion that it takes for one.
// docs/gameplay.md has the figures.
#include "tests/swings/trials.h"

#include <stdio.h>
#include <string.h>

enum {
    FIRST_SEED = 1000, // the thresholds were chosen on the seeds before it
    STROKES_OF_A_KIND = 1000
};

static void print_score(const char *name, SwingScore score) {
    printf("%-46s %7d %10d %7d %12d %10d\n", name, score.strokes, score.recognised, score.seconds,
           score.struck_ahead, score.struck_any);
}

int main(int argc, char **argv) {
    bool left = argc > 1 && strcmp(argv[1], "--left") == 0;
    int first = left ? 2 : 1;
    if (argc > first && argv[first][0] == '-') {
        fputs("Usage: swings [--left] [CLIP.bvh...]\n", stderr);
        return 2;
    }
    printf("%-46s %7s %10s %7s %12s %10s\n", "motion", "strokes", "recognised", "other s",
           "struck ahead", "struck any");
    for (StrokeKind kind = 0; kind < STROKE_KIND_COUNT; kind++) {
        SwingScore score = {0};
        for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + STROKES_OF_A_KIND; seed++) {
            score_made_stroke(kind, seed, &score);
        }
        print_score(stroke_kind_name(kind), score);
    }
    SwingScore total = {0};
    for (int i = first; i < argc; i++) {
        SwingScore score = {0};
        Error error;
        if (!score_clip(argv[i], left ? GATHER_HAND_LEFT : GATHER_HAND_RIGHT, &score, &error)) {
            fprintf(stderr, "%s: %s\n", argv[i], error.message);
            return 1;
        }
        print_score(basename(argv[i]), score);
        total = (SwingScore){total.strokes + score.strokes, total.recognised + score.recognised,
                             total.seconds + score.seconds, total.struck_ahead + score.struck_ahead,
                             total.struck_any + score.struck_any};
    }
    print_score("all clips", total);
    return 0;
}
