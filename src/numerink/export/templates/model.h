/* $signature: a $kind in C99, whose layers use integers only.
 * It needs no heap and no library, and keeps no state, so any thread may call it at any time. */
#ifndef ${NAME}_H
#define ${NAME}_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ${NAME}_INPUTS $inputs

/* The stack that a call takes beside its frames. The constant weights are $weight_bytes bytes. */
#define ${NAME}_WORK_BYTES $work_bytes

$about_input
$about_output
#ifdef __cplusplus
}
#endif

#endif
