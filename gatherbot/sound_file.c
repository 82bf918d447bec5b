#include "gatherbot/sound_file.h"

#include <errno.h>
#include <sndfile.h>
#include <speex/speex_resampler.h>
#include <string.h>
#include <sys/stat.h>

enum {
    BLOCK_SAMPLES = 4096,
    FILE_RATE_MIN_HZ = 4000,
    FILE_RATE_MAX_HZ = 384000
};

// Returns how many samples it wrote. A file that was cut short simply ends.
static uint32_t read_mono(SNDFILE *file, int channels, float block[BLOCK_SAMPLES]) {
    sf_count_t count = sf_readf_float(file, block, BLOCK_SAMPLES / channels);
    for (sf_count_t i = 0; i < count; i++) {
        float sum = 0;
        for (int channel = 0; channel < channels; channel++) {
            sum += block[i * channels + channel];
        }
        block[i] = sum / (float)channels;
    }
    return (uint32_t)count;
}

static bool append(Sound *sound, SNDFILE *file, const SF_INFO *info) {
    SpeexResamplerState *resampler = speex_resampler_init(1, info->samplerate, SOUND_RATE_HZ,
                                                          SPEEX_RESAMPLER_QUALITY_DESKTOP, NULL);
    memory_require(resampler != NULL);
    size_t count_max = (size_t)SOUND_LENGTH_MAX_S * SOUND_RATE_HZ;
    float block[BLOCK_SAMPLES];
    uint32_t taken;
    while (sound->count <= count_max && (taken = read_mono(file, info->channels, block)) > 0) {
        uint32_t made = taken * SOUND_RATE_HZ / info->samplerate + 2;
        ARRAY_RESERVE(sound, sound->count + made);
        speex_resampler_process_float(resampler, 0, block, &taken, sound->items + sound->count,
                                      &made);
        sound->count += made;
    }
    speex_resampler_destroy(resampler);
    return sound->count <= count_max;
}

bool sound_file_append(Sound *sound, const char *path, Error *error) {
    // A pipe, or the "-" that libsndfile takes for standard input, would stall the player.
    struct stat status;
    if (stat(path, &status) != 0) {
        return error_set(error, "cannot read %s: %s", path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return error_set(error, "%s is not a plain file", path);
    }
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    if (!file) {
        return error_set(error, "cannot read %s as a WAV file: %s", path, sf_strerror(NULL));
    }
    size_t before = sound->count;
    bool is_read = false;
    if (info.samplerate < FILE_RATE_MIN_HZ || info.samplerate > FILE_RATE_MAX_HZ) {
        error_set(error, "%s has a rate of %d Hz, which is not from %d to %d", path,
                  info.samplerate, FILE_RATE_MIN_HZ, FILE_RATE_MAX_HZ);
    } else if (!append(sound, file, &info)) {
        error_set(error, "with %s there would be over %d s to speak", path, SOUND_LENGTH_MAX_S);
    } else {
        is_read = sound->count > before || error_set(error, "%s holds no samples", path);
    }
    sound->count = is_read ? sound->count : before;
    sf_close(file);
    return is_read;
}
