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

nes.rom: nes.s
	ca65 -o nes.o $<
	ld65 -C $(SOURCES)../../probes/nes/link.cfg -o whole.rom nes.o
	head -c 32784 whole.rom > $@

pce.rom: pce.s
	ca65 --cpu huc6280 -o pce.o $<
	ld65 -C $(SOURCES)../../probes/pce/link.cfg -o $@ pce.o

gb.rom gbc.rom: gb.s
	sdasgb -o gb.rel $<
	sdld -n -i gb.ihx gb.rel
	makebin -Z -yN $(if $(findstring gbc,$@),-yc) gb.ihx $@

sms.rom gg.rom: sms.s
	echo "GAME_GEAR = $(if $(findstring gg,$@),1,0)" | cat - $< > build.s
	sdasz80 -o build.rel build.s
	sdldz80 -n -i build.ihx build.rel
	makebin -s 32768 build.ihx $@
