// zxing-cpp has no C interface before version 2.2.
#ifndef COFFER_ZXING_H
#define COFFER_ZXING_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One barcode. Its pointers last until the callback returns.
typedef struct {
    /// The library's name for the format, such as "QRCode".
    const char *_Nonnull format;
    /// The identifier of ISO/IEC 15424, such as "]C1", which tells variants of a format apart.
    const char *_Nonnull symbology;
    const unsigned char *_Nullable bytes;
    size_t count;
    /// Whether it says that the bytes are something other than UTF-8, a part of a longer message, or for the scanner.
    bool is_special;
} CofferZXingResult;

typedef void (*CofferZXingCallback)(const CofferZXingResult *_Nonnull result, void *_Nonnull context);

/// Reports each dark-on-light barcode in rows of grey bytes.
void coffer_zxing_scan(const unsigned char *_Nonnull pixels, int width, int height, int stride,
                       CofferZXingCallback _Nonnull found, void *_Nonnull context);

#ifdef __cplusplus
}
#endif

#endif
