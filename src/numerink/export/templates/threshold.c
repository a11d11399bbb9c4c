/* This network knows only paper and ink, and no grey. */
static void threshold(const uint8_t *in, uint8_t *out)
{
    for (int32_t i = 0; i < ${NAME}_INPUTS; i++)
        out[i] = in[i] > 127 ? 255 : 0;
}
