static uint8_t to_byte(double value, long column, long line)
{
    static const double lows[] = ${NAME}_LOWS, gains[] = ${NAME}_GAINS;
    const double level = (value - lows[column]) * gains[column] + 0.5;
    (void)line;
    /* A byte holds only the nearer end of the column's range, so the answer may be far off. */
    is_doubtful |= level < -$margin || level > 256 + $margin;
    return level >= 255 ? 255 : level > 0 ? (uint8_t)level : 0;
}
