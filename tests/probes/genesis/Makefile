probe.gen: probe.s
	m68k-linux-gnu-as -m68000 --register-prefix-optional -o probe.o probe.s
	m68k-linux-gnu-ld -Ttext=0 -e reset --oformat binary -o $@ probe.o
	chmod -x $@
	rm probe.o

writer.rom: writer.s
	m68k-linux-gnu-as -m68000 --register-prefix-optional -o writer.o $<
	m68k-linux-gnu-ld -Ttext=0 -e reset --oformat binary -o $@ writer.o
