probe.gba: probe.s
	arm-none-eabi-as -mcpu=arm7tdmi -o probe.o $<
	arm-none-eabi-objcopy -O binary probe.o $@
	rm probe.o

writer.rom: writer.s
	arm-none-eabi-as -mcpu=arm7tdmi -o writer.o $<
	arm-none-eabi-objcopy -O binary writer.o $@
