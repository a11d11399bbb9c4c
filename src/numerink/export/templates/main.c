/* $signature: reads one input a line, and prints the answer.
 *
 *     cc -O3 main.c $name.c -o classify
 *     ./classify --scores < test_inputs.txt | diff - test_outputs.txt
 *
 * Commas, semicolons or spaces part the values. Firmware needs only $name.c and $name.h. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "$name.h"

static void refuse(long line, long column, const char *problem)
{
    fprintf(stderr, "line %ld: value %ld %s\n", line, column + 1, problem);
    exit(1);
}

/* Makes the bytes, and returns whether the answer to them can be trusted. */
$encode
$answer
static int ends_value(int c)
{
    return c == EOF || (c != 0 && strchr(",; \t\r\n", c));
}

/* Reads the value that starts with the character *c, and leaves there the one after it. */
static double read_value(int *c, long column, long line)
{
    char text[64], *end;
    size_t length = 0;
    for (; !ends_value(*c) && length < sizeof text - 1; *c = getchar())
        text[length++] = (char)*c;
    text[length] = 0;
    const double value = strtod(text, &end);
    if (end != text + length || !ends_value(*c) || !isfinite(value))
        refuse(line, column, "is not a number; give numbers only, without headings");
    return value;
}

/* Reads up to the end of the line, and returns whether there was an input on it. */
static int read_line(double *values, long line)
{
    long count = 0;
    int c = getchar();
    if (line == 1 && c == 0xEF && getchar() == 0xBB && getchar() == 0xBF) /* A byte order mark. */
        c = getchar();
    while (c != '\n' && c != EOF) {
        if (ends_value(c)) {
            c = getchar();
        } else if (count < ${NAME}_INPUTS) {
            values[count] = read_value(&c, count, line);
            count++;
        } else {
            refuse(line, count, "is one too many; give one input a line, without its label");
        }
    }
    if (count > 0 && count < ${NAME}_INPUTS)
        refuse(line, count, "is missing; give a whole input on each line");
    return count > 0;
}

int main(int argc, char **argv)
{
    const int with_scores = argc == 2 && strcmp(argv[1], "--scores") == 0;
    if (argc > 1 && !with_scores) {
        fprintf(stderr, "usage: %s [--scores] < inputs\n", argv[0]);
        return 2;
    }
    for (long line = 1; !feof(stdin) && !ferror(stdin); line++) {
        static double values[${NAME}_INPUTS];
        uint8_t input[${NAME}_INPUTS];
        int32_t scores[SCORES];
        if (!read_line(values, line))
            continue;
        const int is_trusted = encode(values, input, line);
        answer(input, scores);
        if (!is_trusted)
            putchar('?');
        for (int i = 0; with_scores && i < SCORES; i++)
            printf("%c%" PRId32, i ? ',' : '\t', scores[i]);
        putchar('\n');
        fflush(stdout); /* Another program may be waiting for the answer. */
    }
    if (ferror(stdin))
        perror("standard input");
    return ferror(stdin) != 0;
}
