probe.prg: probe.s link.cfg
	ca65 -o probe.o probe.s
	ld65 -C link.cfg -o $@ probe.o
	rm probe.o
