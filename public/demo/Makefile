BUG = 0

# The debug file would otherwise hold each source's time, and differ at every checkout.
demo.nes: demo.s screen.inc tiles.inc link.cfg
	ca65 -g -D BUG=$(BUG) -o demo.o demo.s
	ld65 -C link.cfg --dbgfile demo.tmp -o $@ demo.o
	sed 's/mtime=0x[0-9A-F]*/mtime=0x0/' demo.tmp > demo.dbg
	rm demo.o demo.tmp
