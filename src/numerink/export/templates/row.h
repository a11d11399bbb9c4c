/* The input has a byte for each column: (value - low) * gain, rounded and kept within 0 to 255.
 * main.c shows it done. These are the lows and the gains, for a caller's own tables. */
#define ${NAME}_LOWS { \
$lows \
}
#define ${NAME}_GAINS { \
$gains \
}
