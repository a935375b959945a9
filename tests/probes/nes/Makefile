probe.nes: probe.s link.cfg
	ca65 -o probe.o probe.s
	ld65 -C link.cfg -o $@ probe.o
	rm probe.o

writer.rom: writer.s
	ca65 -o writer.o $<
	ld65 -C $(<D)/link.cfg -o whole.rom writer.o
	head -c 32784 whole.rom > $@
