#define SCORES ${NAME}_TARGETS

static void answer(const uint8_t *input, int32_t *scores)
{
    static const double units[] = ${NAME}_UNITS, offsets[] = ${NAME}_OFFSETS;
    static const int decimals[] = {$decimals};
    ${name}_predict(input, scores);
    for (int i = 0; i < SCORES; i++)
        printf("%s%.*f", i ? "," : "", decimals[i], scores[i] * units[i] + offsets[i]);
}
