#include "CVideo.h"

#include <CLoader.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
#include <stdlib.h>
#include <string.h>

#include "tones.h"

#define HAS_CODED_SIDE_DATA (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 0))
#if HAS_CODED_SIDE_DATA
#define SIDE_DATA(each) each(av_packet_side_data_get)
#else
#define SIDE_DATA(each) each(av_stream_get_side_data)
#endif

#define FORMAT_FUNCTIONS(each)                                                                                      \
    each(av_malloc) each(av_free) each(av_log_set_level) each(av_dict_get) each(av_dict_set) each(av_dict_free)     \
    each(av_frame_alloc) each(av_frame_free) each(av_packet_alloc) each(av_packet_free) each(av_packet_unref)       \
    each(avio_alloc_context) each(avio_context_free) each(avformat_alloc_context) each(avformat_open_input)         \
    each(avformat_close_input) each(av_read_frame) each(avcodec_find_decoder) each(avcodec_alloc_context3)          \
    each(avcodec_free_context) each(avcodec_parameters_to_context) each(avcodec_open2) each(avcodec_send_packet)    \
    each(avcodec_receive_frame) SIDE_DATA(each)
#define SCALE_FUNCTIONS(each) \
    each(sws_getContext) each(sws_freeContext) each(sws_getCoefficients) each(sws_setColorspaceDetails) each(sws_scale)

#define DECLARE(name) __typeof__(name) *name;
static struct { FORMAT_FUNCTIONS(DECLARE) SCALE_FUNCTIONS(DECLARE) } av;
#define SYMBOL(name) {#name, &av.name},

static bool silence(void) {
    av.av_log_set_level(AV_LOG_QUIET);
    return true;
}

bool coffer_video_load_libraries(void) {
    static const coffer_symbol format_symbols[] = {FORMAT_FUNCTIONS(SYMBOL){NULL}};
    static const coffer_symbol scale_symbols[] = {SCALE_FUNCTIONS(SYMBOL){NULL}};
    // The versions are those of the headers, whose layouts this file relies on.
    static coffer_library format = {
        "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), RTLD_LAZY | RTLD_LOCAL, format_symbols, silence};
    static coffer_library scale = {
        "libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR), RTLD_LAZY | RTLD_LOCAL, scale_symbols};
    return coffer_load(&format) && coffer_load(&scale);
}

struct coffer_video {
    coffer_video_source source;
    int64_t position;
    bool met_gap;
    AVIOContext *input;
    AVFormatContext *format;
    AVStream *stream;
    // How the stored picture is shown: its axes are swapped first, and then reversed.
    bool swaps, reverses_x, reverses_y;
};

static int on_read(void *state, uint8_t *buffer, int wanted) {
    coffer_video *self = state;
    const coffer_video_source *source = &self->source;
    const bool is_early = self->position < source->gap_start;
    const int64_t offset = is_early ? self->position : self->position - source->gap_length;
    if (!is_early && offset < source->gap_start) {
        self->met_gap = true;
        return AVERROR_EOF;
    }
    const int64_t count = FFMIN(wanted, (is_early ? source->gap_start : source->count) - offset);
    if (count <= 0) return AVERROR_EOF;
    memcpy(buffer, source->bytes + offset, (size_t)count);
    self->position += count;
    return (int)count;
}

static int64_t on_seek(void *state, int64_t offset, int origin) {
    coffer_video *self = state;
    if (origin & AVSEEK_SIZE) return self->source.count + self->source.gap_length;
    if ((origin & ~AVSEEK_FORCE) != SEEK_SET || offset < 0) return AVERROR(EINVAL);
    return self->position = offset;
}

static const int32_t *display_matrix(const AVStream *stream) {
#if HAS_CODED_SIDE_DATA
    const AVPacketSideData *found = av.av_packet_side_data_get(
        stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const size_t size = found ? found->size : 0;
    const uint8_t *data = found ? found->data : NULL;
#else
    size_t size = 0;
    const uint8_t *data = av.av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
#endif
    return size >= 9 * sizeof(int32_t) ? (const int32_t *)data : NULL;
}

// Takes the first moving picture. Later ones are depth maps and the like.
static void choose_stream(coffer_video *self) {
    for (unsigned i = 0; i < self->format->nb_streams; i++) {
        AVStream *stream = self->format->streams[i];
        const bool is_cover = stream->disposition & AV_DISPOSITION_ATTACHED_PIC;
        if (!self->stream && stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover) self->stream = stream;
        else stream->discard = AVDISCARD_ALL;
    }
    // A stored (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
    const int32_t *m = self->stream ? display_matrix(self->stream) : NULL;
    if (!m) return;
    self->swaps = llabs(m[1]) > llabs(m[0]);
    self->reverses_x = m[self->swaps ? 3 : 0] < 0;
    self->reverses_y = m[self->swaps ? 1 : 4] < 0;
}

coffer_video *coffer_video_open(coffer_video_source source) {
    enum { buffer_size = 1 << 16 };
    coffer_video *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->source = source;
    if (source.gap_length == 0 || source.gap_start > source.count) self->source.gap_start = source.count;
    uint8_t *buffer = av.av_malloc(buffer_size);
    if (buffer) self->input = av.avio_alloc_context(buffer, buffer_size, 0, self, on_read, NULL, on_seek);
    if (!self->input) av.av_free(buffer);
    else if ((self->format = av.avformat_alloc_context())) {
        self->format->pb = self->input;
        AVDictionary *options = NULL;
        // No playlist is followed, and no other file is opened.
        const bool is_confined = av.av_dict_set(&options, "format_whitelist", "mov,matroska,avi", 0) >= 0 &&
                                 av.av_dict_set(&options, "protocol_whitelist", "none", 0) >= 0;
        av.av_dict_set(&options, "export_xmp", "1", 0);
        const bool is_open = is_confined && av.avformat_open_input(&self->format, "", NULL, &options) >= 0;
        av.av_dict_free(&options);
        if (is_open) {
            choose_stream(self);
            return self;
        }
    }
    coffer_video_close(self);
    return NULL;
}

void coffer_video_close(coffer_video *self) {
    av.avformat_close_input(&self->format);
    if (self->input) av.av_free(self->input->buffer);
    av.avio_context_free(&self->input);
    free(self);
}

coffer_video_shape coffer_video_measure(const coffer_video *self) {
    double seconds = self->format->duration > 0 ? (double)self->format->duration / AV_TIME_BASE : 0;
    for (unsigned i = 0; self->format->duration <= 0 && i < self->format->nb_streams; i++) {
        const AVStream *stream = self->format->streams[i];
        if (stream->duration > 0) seconds = fmax(seconds, (double)stream->duration * av_q2d(stream->time_base));
    }
    // A file in fragments has part of its length in the gap.
    coffer_video_shape shape = {0, 0, seconds > 0 && seconds < 1e9 && !self->met_gap ? llround(seconds * 1000) : 0};
    if (!self->stream) return shape;
    const AVCodecParameters *picture = self->stream->codecpar;
    const double aspect = av_q2d(self->stream->sample_aspect_ratio);
    const int64_t width = llround(picture->width * (aspect >= 0.2 && aspect <= 5 ? aspect : 1));
    shape.width = self->swaps ? picture->height : width;
    shape.height = self->swaps ? width : picture->height;
    return shape;
}

const char *coffer_video_tag(const coffer_video *self, const char *key) {
    const AVDictionaryEntry *entry = av.av_dict_get(self->format->metadata, key, NULL, 0);
    return entry ? entry->value : NULL;
}

static bool next_frame(coffer_video *self, AVCodecContext *decoder, AVPacket *packet, AVFrame *frame) {
    for (int tries = 0; tries < 1000; tries++) {
        const int status = av.avcodec_receive_frame(decoder, frame);
        if (status >= 0 || status == AVERROR_EOF) return status >= 0;
        const bool has_more = av.av_read_frame(self->format, packet) >= 0;
        if (!has_more || packet->stream_index == self->stream->index) {
            av.avcodec_send_packet(decoder, has_more ? packet : NULL);
        }
        av.av_packet_unref(packet);
    }
    return false;
}

static bool paint(const coffer_video *self, const AVFrame *frame, int width, int height, uint8_t *rgb) {
    const int across = self->swaps ? height : width, down = self->swaps ? width : height;
    struct SwsContext *scaler = av.sws_getContext(frame->width, frame->height, frame->format, across, down,
                                                  AV_PIX_FMT_RGB48, SWS_BICUBIC | SWS_FULL_CHR_H_INT, NULL, NULL, NULL);
    // swscale writes whole vectors, and so past the end of a row.
    const size_t stride = FFALIGN((size_t)across * 6 + 64, 64);
    uint8_t *scaled = scaler ? av.av_malloc(stride * (size_t)down) : NULL;
    bool is_done = false;
    if (scaled) {
        const int usual = frame->height >= 720 ? SWS_CS_ITU709 : SWS_CS_ITU601;
        const int *matrix = av.sws_getCoefficients(frame->colorspace == AVCOL_SPC_UNSPECIFIED ? usual : (int)frame->colorspace);
        av.sws_setColorspaceDetails(scaler, matrix, frame->color_range == AVCOL_RANGE_JPEG, matrix, 1, 0, 1 << 16, 1 << 16);
        is_done = av.sws_scale(scaler, (const uint8_t *const *)frame->data, frame->linesize, 0, frame->height,
                               (uint8_t *[4]){scaled}, (int[4]){(int)stride}) == down;
    }
    const bool is_hlg = frame->color_trc == AVCOL_TRC_ARIB_STD_B67;
    for (int y = 0; is_done && y < height; y++) {
        for (int x = 0; x < width; x++, rgb += 3) {
            const size_t u = self->reverses_x ? width - 1 - x : x, v = self->reverses_y ? height - 1 - y : y;
            const uint16_t *pixel = (const uint16_t *)(scaled + (self->swaps ? u : v) * stride) + (self->swaps ? v : u) * 3;
            if (is_hlg || frame->color_trc == AVCOL_TRC_SMPTE2084) tone_map(pixel, is_hlg, rgb);
            else for (int i = 0; i < 3; i++) rgb[i] = pixel[i] >> 8;
        }
    }
    av.av_free(scaled);
    av.sws_freeContext(scaler);
    return is_done;
}

static bool is_dark(const uint8_t *rgb, size_t count) {
    size_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += rgb[i];
    return sum < count * 12;
}

bool coffer_video_draw(coffer_video *self, int64_t most_pixels, int width, int height, uint8_t *rgb) {
    const AVCodec *codec = self->stream ? av.avcodec_find_decoder(self->stream->codecpar->codec_id) : NULL;
    AVCodecContext *decoder = codec ? av.avcodec_alloc_context3(codec) : NULL;
    AVPacket *packet = av.av_packet_alloc();
    AVFrame *frame = av.av_frame_alloc();
    bool is_drawn = false;
    if (decoder && packet && frame && av.avcodec_parameters_to_context(decoder, self->stream->codecpar) >= 0) {
        decoder->thread_count = 1;
        decoder->max_pixels = most_pixels;
        const bool is_open = av.avcodec_open2(decoder, codec, NULL) >= 0;
        // A film that fades in is looked at again every 15 frames.
        for (int number = 0; is_open && number <= 60 && next_frame(self, decoder, packet, frame); number++) {
            if (number % 15 != 0 || !paint(self, frame, width, height, rgb)) continue;
            is_drawn = true;
            if (!is_dark(rgb, (size_t)width * (size_t)height * 3)) break;
        }
    }
    av.av_frame_free(&frame);
    av.av_packet_free(&packet);
    av.avcodec_free_context(&decoder);
    return is_drawn;
}
