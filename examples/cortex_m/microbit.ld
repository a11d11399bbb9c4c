/* The nRF51822's memory. The firmware has no variables outside the stack, so RAM needs no setup. */
MEMORY {
    flash (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    ram (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}
ENTRY(reset)
stack_bottom = ORIGIN(ram);

SECTIONS {
    .text : {
        LONG(ORIGIN(ram) + LENGTH(ram)) /* The processor takes its stack pointer from here. */
        KEEP(*(.vectors))
        *(.text* .rodata*)
    } > flash
    .data : { *(.data* .bss*) } > ram
}
ASSERT(SIZEOF(.data) == 0, "global variables need start-up code, which this example does not have")
