// libvips takes options as variadic arguments, which Swift cannot pass. Each call that returns an image returns a
// new reference, or NULL on failure.
#include <vips/vips.h>

#define COFFER_VIPS_RESULT(call) \
    VipsImage *out = NULL;       \
    return (call) ? NULL : out

static inline VipsImage *coffer_vips_open(const void *bytes, size_t count, const char *options) {
    return vips_image_new_from_buffer(bytes, count, options, "access", VIPS_ACCESS_SEQUENTIAL, NULL);
}

static inline VipsImage *coffer_vips_open_within(const void *bytes, size_t count, const char *options, int side,
                                                 gboolean to_srgb) {
    COFFER_VIPS_RESULT(vips_thumbnail_buffer((void *)bytes, count, &out, side, "height", side, "size", VIPS_SIZE_DOWN,
                                             "option_string", options, to_srgb ? "export_profile" : NULL, "srgb",
                                             NULL));
}

static inline VipsImage *coffer_vips_shrink_within(VipsImage *in, int side) {
    COFFER_VIPS_RESULT(vips_thumbnail_image(in, &out, side, "height", side, "size", VIPS_SIZE_DOWN, NULL));
}

static inline VipsImage *coffer_vips_srgb_within(VipsImage *in, int side) {
    COFFER_VIPS_RESULT(
        vips_thumbnail_image(in, &out, side, "height", side, "size", VIPS_SIZE_DOWN, "export_profile", "srgb", NULL));
}

/// An image of 8-bit pixels in memory with the metadata of another, for the caller to fill. Without its vector unit,
/// libvips is several times slower at the two jobs below than a plain loop.
static inline VipsImage *coffer_vips_blank_like(VipsImage *in, int width, int height, int bands) {
    if (in->BandFmt != VIPS_FORMAT_UCHAR || vips_image_wio_input(in)) return NULL;
    VipsImage *out = vips_image_new_memory();
    if (vips_image_pipelinev(out, VIPS_DEMAND_STYLE_ANY, in, NULL) == 0) {
        out->Xsize = width, out->Ysize = height, out->Bands = bands;
        if (vips_image_write_prepare(out) == 0) return out;
    }
    g_object_unref(out);
    return NULL;
}

static inline __attribute__((always_inline)) void coffer_halve_line(const VipsPel *upper, const VipsPel *lower,
                                                                    VipsPel *to, int width, int bands) {
    for (int x = 0; x < width; x++, upper += 2 * bands, lower += 2 * bands)
        for (int band = 0; band < bands; band++)
            *to++ = (upper[band] + upper[bands + band] + lower[band] + lower[bands + band] + 2) / 4;
}

/// Makes one pixel of every four.
static inline VipsImage *coffer_vips_halve(VipsImage *in) {
    VipsImage *out = coffer_vips_blank_like(in, in->Xsize / 2, in->Ysize / 2, in->Bands);
    for (int y = 0; out && y < out->Ysize; y++) {
        const VipsPel *upper = VIPS_IMAGE_ADDR(in, 0, 2 * y), *lower = VIPS_IMAGE_ADDR(in, 0, 2 * y + 1);
        // With a constant, the compiler unrolls the usual case.
        if (in->Bands == 3) coffer_halve_line(upper, lower, VIPS_IMAGE_ADDR(out, 0, y), out->Xsize, 3);
        else coffer_halve_line(upper, lower, VIPS_IMAGE_ADDR(out, 0, y), out->Xsize, in->Bands);
    }
    return out;
}

/// For three bands.
static inline VipsImage *coffer_vips_grey(VipsImage *in) {
    VipsImage *out = in->Bands == 3 ? coffer_vips_blank_like(in, in->Xsize, in->Ysize, 1) : NULL;
    if (out == NULL) return NULL;
    const VipsPel *from = VIPS_IMAGE_ADDR(in, 0, 0);
    VipsPel *to = VIPS_IMAGE_ADDR(out, 0, 0);
    for (size_t left = VIPS_IMAGE_N_PELS(in); left > 0; left--, from += 3)
        *to++ = (300 * from[0] + 590 * from[1] + 111 * from[2]) / 1000;
    return out;
}

static inline VipsImage *coffer_vips_resize(VipsImage *in, double across, double down) {
    COFFER_VIPS_RESULT(vips_resize(in, &out, across, "vscale", down, NULL));
}

static inline VipsImage *coffer_vips_flatten(VipsImage *in, double level) {
    VipsArrayDouble *background = vips_array_double_new(&level, 1);
    VipsImage *out = NULL;
    int failed = vips_flatten(in, &out, "background", background, NULL);
    vips_area_unref(VIPS_AREA(background));
    return failed ? NULL : out;
}

static inline VipsImage *coffer_vips_colourspace(VipsImage *in, VipsInterpretation space) {
    COFFER_VIPS_RESULT(vips_colourspace(in, &out, space, NULL));
}

// One line of Pango markup, white on black. `font` ends in a size in pixels.
static inline VipsImage *coffer_vips_text(const char *markup, const char *font) {
    COFFER_VIPS_RESULT(vips_text(&out, markup, "font", font, "dpi", 72, NULL));
}

static inline VipsImage *coffer_vips_interpret(VipsImage *in, VipsInterpretation space) {
    COFFER_VIPS_RESULT(vips_copy(in, &out, "interpretation", space, NULL));
}

static inline VipsImage *coffer_vips_bands(VipsImage *in, int first, int count) {
    COFFER_VIPS_RESULT(vips_extract_band(in, &out, first, "n", count, NULL));
}

static inline VipsImage *coffer_vips_bytes(VipsImage *in) { COFFER_VIPS_RESULT(vips_cast_uchar(in, &out, NULL)); }

static inline VipsImage *coffer_vips_with_resolution(VipsImage *in, double across, double down) {
    COFFER_VIPS_RESULT(vips_copy(in, &out, "xres", across, "yres", down, NULL));
}

// `format` is a suffix with options, such as ".jpg[Q=80]". The caller frees the result with g_free.
static inline void *coffer_vips_encode(VipsImage *in, const char *format, size_t *count) {
    void *bytes = NULL;
    return vips_image_write_to_buffer(in, format, &bytes, count, NULL) ? NULL : bytes;
}
