#include "CLoader.h"

#include <pthread.h>
#include <string.h>

static bool load(const coffer_library *library) {
    void *handle = dlopen(library->file, library->mode);
    if (!handle) return false;
    for (const coffer_symbol *symbol = library->symbols; symbol->name; symbol++) {
        void *function = dlsym(handle, symbol->name);
        if (!function) return false;
        memcpy(symbol->pointer, &function, sizeof function);
    }
    return !library->prepare || library->prepare();
}

bool coffer_load(coffer_library *library) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!library->was_tried) library->is_loaded = load(library);
    library->was_tried = true;
    pthread_mutex_unlock(&lock);
    return library->is_loaded;
}
