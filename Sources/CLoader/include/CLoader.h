// Loads a system library on first use, so that a program starts quickly, and runs where the library is not installed.
#ifndef COFFER_LOADER_H
#define COFFER_LOADER_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    // The address of the function pointer to fill.
    void *pointer;
} coffer_symbol;

typedef struct {
    const char *file;
    // As for dlopen.
    int mode;
    // Ends with a NULL name.
    const coffer_symbol *symbols;
    // If there is one, it runs once the symbols are found, and must load no other library through `coffer_load`.
    bool (*prepare)(void);
    bool was_tried, is_loaded;
} coffer_library;

// Whether the library's functions can be called. Only the first call tries, and any thread may make it.
bool coffer_load(coffer_library *library);

#endif
