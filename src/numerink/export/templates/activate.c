/* ReLU, and back to a byte. The division rounds to the nearest whole number, and halves upwards. */
static uint8_t activate(int32_t sum, uint16_t divisor)
{
    if (sum <= 0)
        return 0;
    const uint32_t level = ((uint32_t)sum + divisor / 2u) / divisor;
    return (uint8_t)(level < 255 ? level : 255);
}
