probe.gg: ../sms/probe.s
	echo "GAME_GEAR = 1" | cat - ../sms/probe.s > build.s
	sdasz80 -o build.rel build.s
	sdldz80 -n -i build.ihx build.rel
	makebin -s 65536 build.ihx $@
	rm build.*

writer.rom: ../sms/writer.s
	echo "GAME_GEAR = 1" | cat - $< > build.s
	sdasz80 -o build.rel build.s
	sdldz80 -n -i build.ihx build.rel
	makebin -s 32768 build.ihx $@
