#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// BT.2408 puts the white of paper at 203 nits.
static const float paper_nits = 203;

// The perceptual quantiser of BT.2100, to nits.
static inline float pq_nits(float signal) {
    const float power = powf(signal, 1 / 78.84375f);
    return 10000 * powf(fmaxf(power - 0.8359375f, 0) / (18.8515625f - 18.6875f * power), 1 / 0.1593017578f);
}

// Hybrid log-gamma, to the scene's light from 0 to 1.
static inline float hlg_light(float signal) {
    return signal <= 0.5f ? signal * signal / 3 : (expf((signal - 0.55991073f) / 0.17883277f) + 0.28466892f) / 12;
}

// Brings one BT.2100 pixel into sRGB. Shadows and mid-tones keep their light, and highlights roll off in their own hue.
static inline void tone_map(const uint16_t *signal, bool is_hlg, uint8_t *srgb) {
    static const float to_709[3][3] = {
        {1.6605f, -0.5876f, -0.0728f}, {-0.1246f, 1.1329f, -0.0083f}, {-0.0182f, -0.1006f, 1.1187f}};
    float wide[3], light[3], peak = 0;
    for (int i = 0; i < 3; i++) wide[i] = is_hlg ? hlg_light(signal[i] / 65535.f) : pq_nits(signal[i] / 65535.f);
    // HLG is shown as on a display of 1,000 nits.
    const float gain = is_hlg ? 1000 * powf(0.2627f * wide[0] + 0.6780f * wide[1] + 0.0593f * wide[2], 0.2f) : 1;
    for (int i = 0; i < 3; i++) {
        const float mixed = to_709[i][0] * wide[0] + to_709[i][1] * wide[1] + to_709[i][2] * wide[2];
        light[i] = fmaxf(mixed * gain / paper_nits, 0);
        peak = fmaxf(peak, light[i]);
    }
    const float roll_off = peak > 0.5f ? (1 - 0.25f / peak) / peak : 1;
    for (int i = 0; i < 3; i++) {
        const float value = fminf(light[i] * roll_off, 1);
        srgb[i] = (uint8_t)lrintf(255 * (value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f));
    }
}
