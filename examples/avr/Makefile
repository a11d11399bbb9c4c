# Runs an exported classifier on an emulated Arduino Uno: an ATmega328P with 2 KB of RAM.
#
#     numerink export small.safetensors --to c -o exported
#     make -f examples/avr/Makefile EXPORT=exported
#
# Needs gcc-avr, avr-libc and simavr. It builds inside EXPORT.

EXPORT ?= exported
MCU ?= atmega328p
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
FLAGS := -mmcu=$(MCU) -DF_CPU=16000000 -Os -std=c99 -Wall -Wextra -pedantic

.PHONY: run
.DELETE_ON_ERROR:

# simavr shows each line from the serial port in colour, with a full stop for its end.
run: $(EXPORT)/avr.elf
	avr-size $<
	simavr --mcu $(MCU) --freq 16000000 $< 2>&1 | sed -n 's/.*> \(.*\)\.$$/\1/p' > $(EXPORT)/printed.txt
	@cat $(EXPORT)/printed.txt
	cut -f 2 $(EXPORT)/test_outputs.txt > $(EXPORT)/scores.txt
	sed '$$d' $(EXPORT)/printed.txt | diff - $(EXPORT)/scores.txt
	@echo "The scores equal Python's."

$(EXPORT)/avr.elf: $(HERE)firmware.c $(EXPORT)/model.c $(EXPORT)/model.h $(EXPORT)/inputs.inc
	avr-gcc $(FLAGS) -I $(EXPORT) $< $(EXPORT)/model.c -o $@

$(EXPORT)/inputs.inc: $(EXPORT)/test_inputs.txt
	sed 's/.*/{&},/' $< > $@
