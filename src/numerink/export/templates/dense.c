/* A hidden layer in which every output sees every input. Its weights are [output][input]. */
static void dense(const uint8_t *in, int32_t inputs, const int8_t *weights, const int32_t *biases,
                  const uint16_t *divisors, uint8_t *out, int32_t outputs)
{
    for (int32_t i = 0; i < outputs; i++) {
        const int32_t sum = dot(in, weights + i * inputs, inputs);
        out[i] = activate(read_i32(biases + i) + sum, read_u16(divisors + i));
    }
}
