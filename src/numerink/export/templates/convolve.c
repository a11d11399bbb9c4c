/* Pictures are [row][column][channel], and a convolution's weights are one such per output. */
struct geometry {
    struct { int32_t rows, columns, channels; } in, out;
    struct { int32_t rows, columns; } window, padding, pool;
};

static int32_t lesser(int32_t a, int32_t b) { return a < b ? a : b; }
static int32_t greater(int32_t a, int32_t b) { return a > b ? a : b; }

/* One output's window, with its corner at (top, left). What lies off the picture counts as 0. */
static int32_t window_sum(const uint8_t *in, const struct geometry *g, const int8_t *weights,
                          int32_t top, int32_t left)
{
    const int32_t channels = g->in.channels;
    const int32_t first = greater(left, 0), bottom = lesser(top + g->window.rows, g->in.rows);
    const int32_t count = (lesser(left + g->window.columns, g->in.columns) - first) * channels;
    int32_t sum = 0;
    for (int32_t row = greater(top, 0); row < bottom; row++)
        sum += dot(in + (row * g->in.columns + first) * channels,
                   weights + ((row - top) * g->window.columns + first - left) * channels, count);
    return sum;
}

/* The largest of the sums that are pooled into the output at (row, column). */
static int32_t pooled_sum(const uint8_t *in, const struct geometry *g, const int8_t *weights,
                          int32_t row, int32_t column)
{
    const int32_t top = row * g->pool.rows - g->padding.rows;
    const int32_t left = column * g->pool.columns - g->padding.columns;
    int32_t best = INT32_MIN;
    for (int32_t down = 0; down < g->pool.rows; down++)
        for (int32_t across = 0; across < g->pool.columns; across++)
            best = greater(best, window_sum(in, g, weights, top + down, left + across));
    return best;
}

/* Convolution, max pooling and ReLU at once, so that only the pooled picture needs memory. */
static void convolve(const uint8_t *in, const struct geometry *g, const int8_t *weights,
                     const int32_t *biases, const uint16_t *divisors, uint8_t *out)
{
    const int32_t each = g->window.rows * g->window.columns * g->in.channels;
    for (int32_t row = 0; row < g->out.rows; row++)
        for (int32_t column = 0; column < g->out.columns; column++)
            for (int32_t i = 0; i < g->out.channels; i++) {
                const int32_t sum = pooled_sum(in, g, weights + i * each, row, column);
                *out++ = activate(read_i32(biases + i) + sum, read_u16(divisors + i));
            }
}
