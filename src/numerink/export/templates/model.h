/* $signature: a classifier in C99, with integer arithmetic only.
 * It needs no heap and no library, and keeps no state, so any thread may call it at any time. */
#ifndef ${NAME}_H
#define ${NAME}_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ${NAME}_INPUTS $inputs
#define ${NAME}_CLASSES $classes

/* The stack that a call takes beside its frames. The constant weights are $weight_bytes bytes. */
#define ${NAME}_WORK_BYTES $work_bytes

$about_input
/* Fills in a score for each class, and returns the first class with the highest.
 * For probabilities, multiply the scores by $score_unit and take their softmax. */
int ${name}_predict(const uint8_t input[${NAME}_INPUTS], int32_t scores[${NAME}_CLASSES]);

/* Each class's name, in UTF-8. */
extern const char *const ${name}_labels[${NAME}_CLASSES];

#ifdef __cplusplus
}
#endif

#endif
