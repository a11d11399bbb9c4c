# Runs an exported classifier on an emulated BBC micro:bit: a Cortex-M0 with 16 KB of RAM.
#
#     numerink export tiny.safetensors --to c -o exported
#     make -f examples/cortex_m/Makefile EXPORT=exported
#
# Needs gcc-arm-none-eabi and qemu-system-arm, and no C library. It builds inside EXPORT.

EXPORT ?= exported
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
FLAGS := -mcpu=cortex-m0 -mthumb -Os -std=c99 -Wall -Wextra -pedantic -ffreestanding

.PHONY: run
.DELETE_ON_ERROR:

run: $(EXPORT)/firmware.elf
	arm-none-eabi-size $(EXPORT)/model.o
	qemu-system-arm -machine microbit -nodefaults -display none -kernel $< \
		-chardev file,id=host,path=$(EXPORT)/printed.txt -semihosting-config enable=on,chardev=host
	@cat $(EXPORT)/printed.txt
	sed '$$d' $(EXPORT)/printed.txt | diff - $(EXPORT)/test_outputs.txt
	@echo "The scores equal Python's."

$(EXPORT)/firmware.elf: $(HERE)firmware.c $(HERE)microbit.ld $(EXPORT)/model.o $(EXPORT)/inputs.inc
	arm-none-eabi-gcc $(FLAGS) -I $(EXPORT) -nostdlib -T $(HERE)microbit.ld \
		$< $(EXPORT)/model.o -lgcc -o $@

$(EXPORT)/model.o: $(EXPORT)/model.c $(EXPORT)/model.h
	arm-none-eabi-gcc $(FLAGS) -c $< -o $@

$(EXPORT)/inputs.inc: $(EXPORT)/test_inputs.txt
	sed 's/.*/{&},/' $< > $@
