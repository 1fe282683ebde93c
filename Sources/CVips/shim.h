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

static inline VipsImage *coffer_vips_weigh_bands(VipsImage *in, const double *weights, int count) {
    VipsImage *matrix = vips_image_new_matrix_from_array(count, 1, weights, count);
    VipsImage *out = NULL;
    int failed = !matrix || vips_recomb(in, &out, matrix, NULL);
    if (matrix) g_object_unref(matrix);
    return failed ? NULL : out;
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
