SOURCES := $(dir $(MAKEFILE_LIST))
VPATH = $(SOURCES)

snes.rom: snes.s
	ca65 -o snes.o $<
	ld65 -C $(SOURCES)../../probes/snes/link.cfg -o $@ snes.o

genesis.rom: genesis.s
	m68k-linux-gnu-as -m68000 --register-prefix-optional -o genesis.o $<
	m68k-linux-gnu-ld -Ttext=0 -e reset --oformat binary -o $@ genesis.o

gba.rom: gba.s
	arm-none-eabi-as -mcpu=arm7tdmi -o gba.o $<
	arm-none-eabi-objcopy -O binary gba.o $@
