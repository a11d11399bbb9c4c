static int encode(const double *values, uint8_t *input, long line)
{
    (void)line;
    return ${name}_encode(values, input);
}
