# Needs SDCC 4.2 or later. On Debian: apt install make sdcc
CC      = sdcc -m{{port}}
AS      = {{assembler}}
CFLAGS  = {{cflags}}
LDFLAGS = --debug --no-std-crt0 --code-loc {{code}} --data-loc {{data}}
HEADER  = {{makebin}}

# crt0 goes first, as it sets the order of the areas.
SOURCES = crt0.s $(filter-out crt0.s,$(wildcard *.s *.c))
OBJECTS = $(patsubst %,build/%.rel,$(basename $(SOURCES)))

.DELETE_ON_ERROR:

{{rom}}: $(OBJECTS)
	$(CC) $(LDFLAGS) -o build/game.ihx $(OBJECTS)
	makebin $(HEADER) build/game.ihx $@

build/%.rel: %.c $(wildcard *.h) Makefile | build
	$(CC) $(CFLAGS) -c -o $@ $<

build/%.rel: %.s $(wildcard *.inc) Makefile | build
	$(AS) -g -a -y -o $@ $<

build:
	mkdir build

.PHONY: clean
clean:
	rm -rf build
