#define SCORES ${NAME}_CLASSES

static void answer(const uint8_t *input, int32_t *scores)
{
    fputs(${name}_labels[${name}_predict(input, scores)], stdout);
}
