#include <leptonica/allheaders.h>
#include <malloc.h>
#include <tesseract/capi.h>
