/* Classifies the exported test pictures on bare metal, and measures the RAM that it takes.
 * It prints through semihosting, by which an emulator or a debugger lends a console. */
#include "model.h"

#if defined MODEL_LOWS || defined MODEL_TARGETS
#error "this example takes a classifier for pictures; main.c shows the other kinds"
#endif

enum { SEMIHOSTING_PRINT = 0x04, SEMIHOSTING_EXIT = 0x18 };
enum { EXIT_NORMAL = 0x20026, EXIT_ERROR = 0x20023 };
#define UNTOUCHED 0xC0FFEE55u

static const uint8_t pictures[][MODEL_INPUTS] = {
#include "inputs.inc"
};

extern volatile uint32_t stack_bottom[];

static void ask_host(uint32_t operation, uintptr_t argument)
{
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

static void print(const char *text)
{
    ask_host(SEMIHOSTING_PRINT, (uintptr_t)text);
}

static void print_number(int32_t number)
{
    char text[12], *start = text + sizeof text;
    uint32_t rest = number < 0 ? 0u - (uint32_t)number : (uint32_t)number;
    *--start = 0;
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--start = '-';
    print(start);
}

/* The picture is copied to RAM, where a sensor would have put it. */
__attribute__((noinline)) static void classify(const uint8_t *picture)
{
    uint8_t input[MODEL_INPUTS];
    int32_t scores[MODEL_CLASSES];
    for (int i = 0; i < MODEL_INPUTS; i++)
        input[i] = picture[i];

    print(model_labels[model_predict(input, scores)]);
    for (int i = 0; i < MODEL_CLASSES; i++) {
        print(i ? "," : "\t");
        print_number(scores[i]);
    }
    print("\n");
}

void reset(void)
{
    volatile uint32_t *top, *word;
    __asm__ volatile("mov %0, sp" : "=r"(top));
    for (word = stack_bottom; word < top; word++)
        *word = UNTOUCHED;

    for (unsigned i = 0; i < sizeof pictures / sizeof *pictures; i++)
        classify(pictures[i]);

    for (word = stack_bottom; *word == UNTOUCHED; word++)
        continue;
    print("RAM used: ");
    print_number((int32_t)(top - word) * 4);
    print(" bytes\n");
    ask_host(SEMIHOSTING_EXIT, EXIT_NORMAL);
}

static void fault(void)
{
    ask_host(SEMIHOSTING_EXIT, EXIT_ERROR);
}

/* Reset, the non-maskable interrupt and the hard fault. */
__attribute__((used, section(".vectors"))) static void (*const vectors[])(void) = {
    reset, fault, fault,
};
