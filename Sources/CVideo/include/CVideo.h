// Reads a video from memory through FFmpeg's libraries, which are loaded on first use: linking them would slow the
// start of every worker.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct coffer_video coffer_video;

// A file from which `gap_length` bytes at `gap_start` were left out.
typedef struct {
    const uint8_t *bytes;
    int64_t count, gap_start, gap_length;
} coffer_video_source;

typedef struct {
    // As it is shown: turned, and with square pixels. Both are 0 if there is no picture.
    int64_t width, height;
    // 0 if it is not known.
    int64_t milliseconds;
} coffer_video_shape;

bool coffer_video_load_libraries(void);

// NULL if it is not MP4, QuickTime, Matroska or AVI. The libraries must be loaded, and the bytes must outlive the result.
coffer_video *coffer_video_open(coffer_video_source source);
void coffer_video_close(coffer_video *video);

coffer_video_shape coffer_video_measure(const coffer_video *video);

// The container's value for a key, or NULL.
const char *coffer_video_tag(const coffer_video *video, const char *key);

// Draws an early frame upright, as 8-bit RGB with no padding. It can be called once.
bool coffer_video_draw(coffer_video *video, int64_t most_pixels, int width, int height, uint8_t *rgb);
