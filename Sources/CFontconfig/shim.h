#include <fontconfig/fontconfig.h>
#include <stdbool.h>
#include <stddef.h>

// Whether a font of the family is installed, or for an empty name any font.
static inline bool coffer_has_font(const char *family) {
    FcPattern *pattern = FcNameParse((const FcChar8 *)family);
    if (!pattern) return false;
    FcFontSet *fonts = FcFontList(NULL, pattern, NULL);
    FcPatternDestroy(pattern);
    if (!fonts) return false;
    const bool is_found = fonts->nfont > 0;
    FcFontSetDestroy(fonts);
    return is_found;
}
