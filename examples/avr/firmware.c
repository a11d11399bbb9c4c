/* Scores the exported test pictures on an AVR, and measures the RAM that it takes.
 * It prints to the serial port, at 9,600 baud. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include <stdlib.h>

#include "model.h"

#if defined MODEL_LOWS || defined MODEL_TARGETS
#error "this example takes a classifier for pictures; main.c shows the other kinds"
#endif

#define BAUD 9600
#define UNTOUCHED 0xC5

static const uint8_t pictures[][MODEL_INPUTS] PROGMEM = {
#include "inputs.inc"
};

extern volatile uint8_t __heap_start; /* Where the variables end. */

static void print(const char *text)
{
    for (; *text; text++) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = (uint8_t)*text;
    }
}

static void print_number(int32_t number)
{
    char text[12];
    print(ltoa(number, text, 10));
}

/* The picture is copied to RAM, where a sensor would have put it. */
__attribute__((noinline)) static void classify(const uint8_t *picture)
{
    uint8_t input[MODEL_INPUTS];
    int32_t scores[MODEL_CLASSES];
    memcpy_P(input, picture, sizeof input);

    model_predict(input, scores);
    for (int i = 0; i < MODEL_CLASSES; i++) {
        print(i ? "," : "> ");
        print_number(scores[i]);
    }
    print("\n");
}

int main(void)
{
    UBRR0 = F_CPU / 16 / BAUD - 1;
    UCSR0B = _BV(TXEN0);

    volatile uint8_t *byte;
    for (byte = &__heap_start; (uintptr_t)byte < SP; byte++)
        *byte = UNTOUCHED;

    for (unsigned i = 0; i < sizeof pictures / sizeof *pictures; i++)
        classify(pictures[i]);

    for (byte = &__heap_start; *byte == UNTOUCHED; byte++)
        continue;
    print("> RAM used: ");
    print_number(RAMEND + 1 - RAMSTART - (byte - &__heap_start));
    print(" bytes\n");

    /* A sleep from which nothing can wake it ends the simulation. */
    cli();
    sleep_mode();
}
