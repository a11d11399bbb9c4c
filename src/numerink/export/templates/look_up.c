/* A sigmoid or tanh, as a table of its value at each of a layer's 256 levels. */
static void look_up(const uint8_t *curve, uint8_t *values, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        values[i] = read_u8(curve + values[i]);
}
