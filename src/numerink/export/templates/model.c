/* $signature. See $name.h for how to call it.
 *
 * Layers pass bytes to each other. An output is a 32-bit sum: its bias, plus each input times an
 * 8-bit weight. The export proved that no input can make a sum overflow. */
#include "$name.h"

static int32_t dot(const uint8_t *inputs, const int8_t *weights, int32_t count)
{
    int32_t sum = 0;
    for (int32_t i = 0; i < count; i++)
        sum += inputs[i] * weights[i];
    return sum;
}

$functions
/* The last layer, whose sums are the scores. */
static int choose(const uint8_t *in, int32_t inputs, const int8_t *weights, const int32_t *biases,
                  int32_t *scores)
{
    int best = 0;
    for (int i = 0; i < ${NAME}_CLASSES; i++) {
        scores[i] = biases[i] + dot(in, weights + i * inputs, inputs);
        if (scores[i] > scores[best])
            best = i;
    }
    return best;
}

$tables
const char *const ${name}_labels[${NAME}_CLASSES] = {
$labels
};

int ${name}_predict(const uint8_t input[${NAME}_INPUTS], int32_t scores[${NAME}_CLASSES])
{
$steps
}
