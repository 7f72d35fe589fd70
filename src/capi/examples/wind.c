/* Writes a second of wind from one hour in, as raw stereo floats, and prints a height of terrain.
 *
 * With the header and the library beside it:
 *
 *     cc wind.c libsough_capi.a -lm -lpthread -ldl -o wind && ./wind wind.f32
 */

#include <stdio.h>
#include <stdlib.h>

#include "sough.h"

enum { RATE = 48000, FRAMES = 480 };

static void check(SoughStatus status) {
    if (status != SOUGH_STATUS_OK) {
        fprintf(stderr, "error: %s\n", sough_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (file == NULL) {
        fputs("error: name a file that can be written\n", stderr);
        return EXIT_FAILURE;
    }

    SoughEngine *engine;
    uint32_t strength;
    check(sough_engine_from_factory("wind", RATE, 7, &engine));
    check(sough_engine_find(engine, "macro1", &strength));
    check(sough_engine_set(engine, strength, 0.8f));
    check(sough_engine_seek(engine, 3600 * (uint64_t)RATE));
    for (int block = 0; block < RATE / FRAMES; block++) {
        /* An audio callback would do just this. */
        float samples[2 * FRAMES];
        check(sough_engine_render_interleaved(engine, samples, FRAMES));
        fwrite(samples, sizeof samples, 1, file);
    }
    sough_engine_free(engine);

    SoughNoise hills = sough_noise_new(SOUGH_KIND_SIMPLEX, 7);
    hills.octaves = 5;
    const double point[] = {12.5, -3.25};
    float height;
    check(sough_noise_at(&hills, 2, point, &height));
    printf("%.9g\n", height);
    return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
