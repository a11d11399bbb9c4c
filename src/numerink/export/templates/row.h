/* The input has a byte for each column: (value - low) * gain, rounded and kept within 0 to 255. */
#define ${NAME}_LOWS { \
$lows \
}
#define ${NAME}_GAINS { \
$gains \
}

/* Makes the input from a row in its own units. Returns 0 if a value is no number, or lies so far
 * beyond its column's range that the answer must not be trusted. Only this uses floating point. */
static inline int ${name}_encode(const double row[${NAME}_INPUTS], uint8_t input[${NAME}_INPUTS])
{
    static const double lows[] = ${NAME}_LOWS, gains[] = ${NAME}_GAINS;
    int is_within = 1;
    for (int32_t i = 0; i < ${NAME}_INPUTS; i++) {
        const double level = (row[i] - lows[i]) * gains[i] + 0.5;
        is_within &= level >= -$margin && level <= 256 + $margin;
        is_within &= gains[i] != 0 || (float)row[i] == (float)lows[i]; /* It never varied. */
        input[i] = level >= 255 ? 255 : level > 0 ? (uint8_t)level : 0;
    }
    return is_within;
}
