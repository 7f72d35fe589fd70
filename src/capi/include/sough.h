/* Sough: a noise synthesizer, and the noise fields under it. This file is generated from src/capi.
 *
 * A call that can fail returns a SoughStatus, and sough_last_error() then says why. A null pointer is
 * an error, not a crash, unless its description allows it. Text is UTF-8 and ends with a zero.
 *
 * One thread at a time may use an engine. A call marked "real-time safe" does not allocate, lock or
 * wait. Call any of the others once before the first of them. */

#ifndef SOUGH_H
#define SOUGH_H

#include <stddef.h>
#include <stdint.h>

/**
 * What became of a call.
 */
typedef enum SoughStatus {
  /**
   * It worked.
   */
  SOUGH_STATUS_OK = 0,
  /**
   * A pointer is null, text is not UTF-8, or a number is out of range.
   */
  SOUGH_STATUS_INVALID_ARGUMENT = 1,
  /**
   * No preset or parameter has this name.
   */
  SOUGH_STATUS_NOT_FOUND = 2,
  /**
   * A preset's text or a typed value cannot be read.
   */
  SOUGH_STATUS_INVALID_TEXT = 3,
  /**
   * A fault in Sough. Free the engine.
   */
  SOUGH_STATUS_INTERNAL_ERROR = 4,
} SoughStatus;

/**
 * What lies at the lattice points.
 */
typedef enum SoughKind {
  SOUGH_KIND_VALUE,
  SOUGH_KIND_GRADIENT,
  SOUGH_KIND_PERLIN,
  SOUGH_KIND_SIMPLEX,
  SOUGH_KIND_OPENSIMPLEX,
  SOUGH_KIND_WORLEY,
  SOUGH_KIND_WORLEY2,
  SOUGH_KIND_WORLEY_EDGE,
  SOUGH_KIND_WHITE,
} SoughKind;

/**
 * The blend between the lattice points of value, gradient and Perlin noise.
 */
typedef enum SoughCurve {
  SOUGH_CURVE_HOLD,
  SOUGH_CURVE_LINEAR,
  SOUGH_CURVE_CUBIC,
  SOUGH_CURVE_QUINTIC,
} SoughCurve;

/**
 * How each octave is folded.
 */
typedef enum SoughFractal {
  SOUGH_FRACTAL_FBM,
  SOUGH_FRACTAL_RIDGED,
  SOUGH_FRACTAL_BILLOW,
} SoughFractal;

/**
 * Plays a preset or a scene in stereo.
 */
typedef struct SoughEngine SoughEngine;

/**
 * A field of noise from -1 to 1, as `sough field` takes it. Positions are in cells.
 */
typedef struct SoughNoise {
  /**
   * Different seeds give unrelated fields.
   */
  uint64_t seed;
  /**
   * A SoughKind.
   */
  uint32_t kind;
  /**
   * A SoughCurve.
   */
  uint32_t curve;
  /**
   * A SoughFractal.
   */
  uint32_t fractal;
  /**
   * From 1 to 16. A fraction fades the last one in.
   */
  float octaves;
  /**
   * Each octave's frequency over that of the one before, from 1 to 4.
   */
  float lacunarity;
  /**
   * Each octave's amplitude over that of the one before, from 0 to 2.
   */
  float roughness;
  /**
   * The farthest that a second field moves each coordinate, up to 1000 cells.
   */
  float warp;
} SoughNoise;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, such as "0.1.0".
 */
const char *sough_version(void);

/**
 * The name of a factory preset, or null for an `index` past the last. It is never freed.
 */
const char *sough_factory_name(size_t index);

/**
 * Makes an engine from a factory preset or scene, such as "rain", and stores it in `*engine`.
 *
 * The same `seed`, up to 999999, gives the same sound. 0 takes the preset's own, or else a new one.
 */
enum SoughStatus sough_engine_from_factory(const char *name,
                                           float sample_rate,
                                           uint32_t seed,
                                           struct SoughEngine **engine);

/**
 * Like `sough_engine_from_factory`, from the text of a preset or a scene.
 */
enum SoughStatus sough_engine_from_text(const char *preset,
                                        float sample_rate,
                                        uint32_t seed,
                                        struct SoughEngine **engine);

/**
 * Frees an engine. Null is allowed.
 */
void sough_engine_free(struct SoughEngine *engine);

/**
 * Finds a parameter by its key, such as "layer1.cutoff", or a macro by the sound's name for it, and
 * stores its number for `sough_engine_set` in `*parameter`.
 */
enum SoughStatus sough_engine_find(struct SoughEngine *engine,
                                   const char *key,
                                   uint32_t *parameter);

/**
 * Glides a parameter to `value`, in its own unit, or to the nearest one that it takes. Real-time safe.
 */
enum SoughStatus sough_engine_set(struct SoughEngine *engine,
                                  uint32_t parameter,
                                  float value);

/**
 * Sets a parameter to typed text, such as "1.2k", "250 ms" or "band".
 */
enum SoughStatus sough_engine_set_text(struct SoughEngine *engine,
                                       const char *key,
                                       const char *value);

/**
 * Starts a note on a MIDI key, with a velocity from 0 to 1. A velocity of 0 ends it. Real-time safe.
 */
enum SoughStatus sough_engine_note_on(struct SoughEngine *engine,
                                      uint8_t key,
                                      float velocity);

/**
 * Releases a note. Real-time safe.
 */
enum SoughStatus sough_engine_note_off(struct SoughEngine *engine, uint8_t key);

/**
 * Triggers the part of a scene that has this name, with a velocity from 0 to 1. A velocity of 0 releases
 * it. The part must be one that waits for keys. Real-time safe.
 */
enum SoughStatus sough_engine_trigger(struct SoughEngine *engine,
                                      const char *part,
                                      float velocity);

/**
 * Plays one MIDI 1.0 message of `length` bytes, which may be SysEx. Real-time safe.
 */
enum SoughStatus sough_engine_midi(struct SoughEngine *engine,
                                   const uint8_t *message,
                                   size_t length);

/**
 * Ends every note and goes to `frame` of the sound, forward or back. It takes as long as the filters
 * and the reverb need to settle, or for a few presets as long as rendering up to there.
 */
enum SoughStatus sough_engine_seek(struct SoughEngine *engine,
                                   uint64_t frame);

/**
 * Writes the next `frames` samples into each of two separate arrays. Real-time safe.
 */
enum SoughStatus sough_engine_render(struct SoughEngine *engine,
                                     float *left,
                                     float *right,
                                     size_t frames);

/**
 * Like `sough_engine_render`, with the arrays holding the input of an effect. Real-time safe.
 */
enum SoughStatus sough_engine_process(struct SoughEngine *engine,
                                      float *left,
                                      float *right,
                                      size_t frames);

/**
 * Writes the next `frames` pairs of a left and a right sample. Real-time safe.
 */
enum SoughStatus sough_engine_render_interleaved(struct SoughEngine *engine,
                                                 float *samples,
                                                 size_t frames);

/**
 * One quintic octave of a SoughKind, with no warp.
 */
struct SoughNoise sough_noise_new(uint32_t kind, uint64_t seed);

/**
 * Stores the noise at a `point` of 1, 2 or 3 coordinates in `*value`. Real-time safe.
 */
enum SoughStatus sough_noise_at(const struct SoughNoise *noise,
                                size_t dimensions,
                                const double *point,
                                float *value);

/**
 * Sets each of `count` values to the noise at `origin` plus an offset, many times faster than
 * `sough_noise_at` does. Keep the offsets small: the origin costs no precision. `ys` and `zs` may be
 * null where there is no such dimension, and `values` must overlap none of them. Real-time safe.
 */
enum SoughStatus sough_noise_fill(const struct SoughNoise *noise,
                                  size_t dimensions,
                                  const double *origin,
                                  const float *xs,
                                  const float *ys,
                                  const float *zs,
                                  float *values,
                                  size_t count);

/**
 * Fills `values` with the noise at `origin + step * (x, y, z)`, for `size` points along each axis.
 * X runs fastest, then y. The three arrays hold one number for each dimension. The values are those of
 * `sough_noise_fill`, with no offsets to store, and value and Perlin noise come faster. Real-time safe.
 */
enum SoughStatus sough_noise_grid(const struct SoughNoise *noise,
                                  size_t dimensions,
                                  const double *origin,
                                  const float *step,
                                  const size_t *size,
                                  float *values);

/**
 * Like `sough_noise_at`, for noise that repeats after `size` cells along each axis, where 0 means
 * never. Real-time safe.
 */
enum SoughStatus sough_tile_at(const struct SoughNoise *noise,
                               size_t dimensions,
                               const double *size,
                               const double *point,
                               float *value);

/**
 * Why this thread's last failed call failed. The text lasts until the next one fails.
 */
const char *sough_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SOUGH_H */
