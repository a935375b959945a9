# Needs cc65. On Debian: apt install make cc65
CFLAGS  = -t none -g -Oirs
OBJECTS = $(patsubst %,build/%.o,$(basename $(wildcard *.s *.c)))

.DELETE_ON_ERROR:

build/game.nes: $(OBJECTS) link.cfg
	ld65 -C link.cfg -m build/game.map --dbgfile build/game.dbg -o $@ $(OBJECTS) none.lib

build/%.o: %.c $(wildcard *.h) Makefile | build
	cc65 $(CFLAGS) -o build/$*.s $<
	ca65 -g -o $@ build/$*.s

build/%.o: %.s $(wildcard *.inc) Makefile | build
	ca65 -g -o $@ $<

build:
	mkdir build

.PHONY: clean
clean:
	rm -rf build
