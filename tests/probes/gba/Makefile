probe.gba: probe.s
	arm-none-eabi-as -mcpu=arm7tdmi -o probe.o $<
	arm-none-eabi-objcopy -O binary probe.o $@
	rm probe.o
