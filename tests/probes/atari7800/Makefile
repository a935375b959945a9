probe.a78: probe.s link.cfg
	ca65 -o probe.obj probe.s
	ld65 -C link.cfg -o $@ probe.obj
	rm probe.obj
