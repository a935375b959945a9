BUG = 0

# Always rebuilt, as make cannot tell which BUG the last build had.
.PHONY: demo.nes

# The debug file would otherwise hold each source's time, and differ at every checkout.
demo.nes:
	ca65 -g -D BUG=$(BUG) -o demo.o demo.s
	ld65 -C link.cfg --dbgfile demo.tmp -o $@ demo.o
	sed 's/mtime=0x[0-9A-F]*/mtime=0x0/' demo.tmp > demo.dbg
	rm demo.o demo.tmp
