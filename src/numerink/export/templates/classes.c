const char *const ${name}_labels[${NAME}_CLASSES] = {
$labels
};

int ${name}_predict(const uint8_t input[${NAME}_INPUTS], int32_t scores[${NAME}_CLASSES])
{
$steps

    int best = 0;
    for (int i = 1; i < ${NAME}_CLASSES; i++)
        if (scores[i] > scores[best])
            best = i;
    return best;
}
