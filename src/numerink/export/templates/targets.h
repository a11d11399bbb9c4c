#define ${NAME}_TARGETS $outputs

/* Fills in a score for each target, whose estimate is then score * unit + offset. */
void ${name}_predict(const uint8_t input[${NAME}_INPUTS], int32_t scores[${NAME}_TARGETS]);

/* The units and the offsets, for a caller's own tables. main.c shows them used. */
#define ${NAME}_UNITS { \
$units \
}
#define ${NAME}_OFFSETS { \
$offsets \
}
