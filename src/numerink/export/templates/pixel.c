static uint8_t to_byte(double value, long column, long line)
{
    if (value < 0 || value > 255 || value != (uint8_t)value)
        refuse(line, column, "is not a whole number from 0 to 255; give raw pixels");
    return (uint8_t)value;
}
