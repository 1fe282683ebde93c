// Tesseract opens an OpenMP region for each step of its network. Even with a limit of one thread, libgomp sets up a
// team and calls the kernel every time. There is a worker on each core already, so regions simply run where they are.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>

#define EXPORTED __attribute__((used, visibility("default")))

typedef struct {
    unsigned done, count;
} Sections;

/// The innermost region of sections that began here. Sections that began in libgomp are left to it.
static _Thread_local Sections *current;

static void run(void (*body)(void *), void *data, Sections *sections) {
    Sections *outer = current;
    current = sections;
    body(data);
    current = outer;
}

EXPORTED void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags) {
    run(body, data, NULL);
}

EXPORTED void GOMP_parallel_sections(void (*body)(void *), void *data, unsigned threads, unsigned count, unsigned flags) {
    run(body, data, &(Sections){.count = count});
}

/// Sections count from 1, and 0 means that none is left.
EXPORTED unsigned GOMP_sections_next(void) {
    if (current == NULL) return ((unsigned (*)(void))dlsym(RTLD_NEXT, "GOMP_sections_next"))();
    return current->done < current->count ? ++current->done : 0;
}

EXPORTED void GOMP_sections_end_nowait(void) {
    if (current == NULL) ((void (*)(void))dlsym(RTLD_NEXT, "GOMP_sections_end_nowait"))();
}
