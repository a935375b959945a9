probe.gb: probe.s
	sdasgb -o probe.rel $<
	sdld -i probe.ihx probe.rel
	# -yN leaves out the logo.
	makebin -Z -yN -yn PROBE -yt 0x10 -yo 4 -ya 4 probe.ihx $@
	rm probe.rel probe.ihx

writer.rom: writer.s
	sdasgb -o writer.rel $<
	sdld -n -i writer.ihx writer.rel
	makebin -Z -yN writer.ihx $@
