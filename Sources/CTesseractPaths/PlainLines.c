// Tesseract keeps each line of a page as a PNG in memory, and decodes it again at once. Leptonica reads back its own
// uncompressed form just as well. Nothing else in the worker calls this function.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <leptonica/allheaders.h>

__attribute__((used, visibility("default"))) l_ok pixWriteMem(l_uint8 **data, size_t *size, PIX *pix, l_int32 format) {
    __typeof__(pixWriteMem) *write = dlsym(RTLD_NEXT, "pixWriteMem");
    return write(data, size, pix, format == IFF_PNG ? IFF_SPIX : format);
}
