static uint8_t to_byte(double value, long column, long line)
{
    static const double lows[] = ${NAME}_LOWS, gains[] = ${NAME}_GAINS;
    const double level = (value - lows[column]) * gains[column] + 0.5;
    (void)line; /* Any number will do: one beyond its column's range counts as the nearer end. */
    return level >= 255 ? 255 : level > 0 ? (uint8_t)level : 0;
}
