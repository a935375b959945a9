# Needs GCC for this CPU. On Debian: apt install make {{package}}
CROSS   = {{cross}}
CPU     = {{cpu}}
CFLAGS  = $(CPU) -g -O2 -Wall -Wextra -ffreestanding -fno-pic -fno-strict-aliasing
LDFLAGS = $(CPU) -nostdlib -static -Wl,--build-id=none,-z,noexecstack
LDLIBS  ={{libraries}}
OBJECTS = $(patsubst %,build/%.o,$(basename $(wildcard *.s *.c)))

.DELETE_ON_ERROR:

{{rom}}: $(OBJECTS) link.ld
	$(CROSS)gcc $(LDFLAGS) -T link.ld -Wl,-Map=build/game.map -o build/game.elf $(OBJECTS) $(LDLIBS)
	$(CROSS)objcopy -O binary build/game.elf $@

build/%.o: %.c $(wildcard *.h) Makefile | build
	$(CROSS)gcc $(CFLAGS) -c -o $@ $<

build/%.o: %.s $(wildcard *.inc) Makefile | build
	$(CROSS)gcc $(CPU) -g -c -o $@ $<

build:
	mkdir build

.PHONY: clean
clean:
	rm -rf build
