#include "CZXing.h"

#define ZX_USE_UTF8
#include <ZXing/ReadBarcode.h>

using namespace ZXing;

void coffer_zxing_scan(const unsigned char *pixels, int width, int height, int stride, CofferZXingCallback found,
                       void *context) try {
    DecodeHints hints;
    // Version 1.4 fails an assertion when it meets the same bars at two sizes.
    hints.setTryDownscale(false);
    hints.setReturnCodabarStartEnd(true);
    // Some formats have no check digit, so that only lines that agree tell bars from chance.
    hints.setMinLineCount(4);
    for (const Result &result : ReadBarcodes(ImageView(pixels, width, height, ImageFormat::Lum, stride), hints)) {
        if (!result.isValid()) continue;
        const ByteArray &bytes = result.bytes();
        const std::string format = ToString(result.format()), symbology = result.symbologyIdentifier();
        const bool isOtherEncoding = result.hasECI() && result.text() != std::string(bytes.begin(), bytes.end());
        const bool isSpecial = isOtherEncoding || result.sequenceSize() > 1 || result.readerInit();
        const CofferZXingResult entry = {format.c_str(), symbology.c_str(), bytes.data(), bytes.size(), isSpecial};
        found(&entry, context);
    }
} catch (const std::exception &) {
    // The library throws on some patterns that only look like barcodes. Other views of the picture are still tried.
}
