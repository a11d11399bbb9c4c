/* $signature. See $name.h for how to call it.
 *
 * Layers pass bytes to each other. An output is a 32-bit sum: its bias, plus each input times an
 * 8-bit weight. The export proved that no input can make a sum overflow. */
#include "$name.h"

/* An AVR would copy plain constants into its little RAM, and reads flash by other instructions. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#if $table_bytes > $most_avr_bytes
#error "an AVR's pointers reach only 64 KB of flash; export a smaller network"
#endif
#define IN_FLASH PROGMEM
#define read_u8(address) pgm_read_byte(address)
#define read_i8(address) ((int8_t)pgm_read_byte(address))
#define read_u16(address) pgm_read_word(address)
#define read_i32(address) ((int32_t)pgm_read_dword(address))
#else
#define IN_FLASH
#define read_u8(address) (*(address))
#define read_i8(address) (*(address))
#define read_u16(address) (*(address))
#define read_i32(address) (*(address))
#endif

static int32_t dot(const uint8_t *inputs, const int8_t *weights, int32_t count)
{
    int32_t sum = 0;
    for (int32_t i = 0; i < count; i++)
        sum += inputs[i] * read_i8(weights + i);
    return sum;
}

$functions
/* The last layer, whose sums are the scores. */
static void score(const uint8_t *in, int32_t inputs, const int8_t *weights, const int32_t *biases,
                  int32_t *scores, int32_t outputs)
{
    for (int32_t i = 0; i < outputs; i++)
        scores[i] = read_i32(biases + i) + dot(in, weights + i * inputs, inputs);
}

$tables
$predict
