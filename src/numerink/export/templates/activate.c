/* A sum as a level from 0 to 255, which is also its ReLU. Halves are rounded upwards. */
static uint8_t activate(int32_t sum, uint16_t divisor)
{
    if (sum <= 0)
        return 0;
    const uint32_t level = ((uint32_t)sum + divisor / 2u) / divisor;
    return (uint8_t)(level < 255 ? level : 255);
}
