static int encode(const double *values, uint8_t *input, long line)
{
    for (long i = 0; i < ${NAME}_INPUTS; i++) {
        if (values[i] < 0 || values[i] > 255 || values[i] != (uint8_t)values[i])
            refuse(line, i, "is not a whole number from 0 to 255; give raw pixels");
        input[i] = (uint8_t)values[i];
    }
    return 1;
}
