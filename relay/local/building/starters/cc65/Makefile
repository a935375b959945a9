# Needs cc65. On Debian: apt install make cc65
TARGET  = {{target}}
# That step of the optimiser would drop a read of a register that was just written.
CFLAGS  = -t $(TARGET) -g -Oirs --disable-opt OptStoreLoad
ASFLAGS = -t $(TARGET) -g
OBJECTS = $(patsubst %,build/%.o,$(basename $(wildcard *.s *.c)))

.DELETE_ON_ERROR:

{{rom}}: $(OBJECTS) link.cfg
	ld65 -C link.cfg -m build/game.map --dbgfile build/game.dbg -o $@ $(OBJECTS) $(TARGET).lib

build/%.o: %.c $(wildcard *.h) Makefile | build
	cc65 $(CFLAGS) -o build/$*.s $<
	ca65 $(ASFLAGS) -o $@ build/$*.s

build/%.o: %.s $(wildcard *.inc) Makefile | build
	ca65 $(ASFLAGS) -o $@ $<

build:
	mkdir build

.PHONY: clean
clean:
	rm -rf build
