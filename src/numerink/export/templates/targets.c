void ${name}_predict(const uint8_t input[${NAME}_INPUTS], int32_t scores[${NAME}_TARGETS])
{
$steps
}
