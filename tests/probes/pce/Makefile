probe.pce: probe.s link.cfg
	ca65 --cpu huc6280 -o probe.o probe.s
	ld65 -C link.cfg -o $@ probe.o
	rm probe.o

writer.rom: writer.s
	ca65 --cpu huc6280 -o writer.o $<
	ld65 -C $(<D)/link.cfg -o $@ writer.o
