# Stand-ins for two arcade boards. MAME runs files with the right names, whatever their checksums.
# Run this in a copy of the folder: it makes superman/ and pacman/, so the copy is a rompath.

M68K = m68k-linux-gnu-

all: superman pacman

superman: superman.bin superman-cchip.bin superman-tiles.bin
	mkdir -p $@
	$(M68K)objcopy -I binary -O binary -i 2 -b 0 superman.bin $@/b61_09.a10
	$(M68K)objcopy -I binary -O binary -i 2 -b 1 superman.bin $@/b61_07.a5
	cp superman-cchip.bin $@/cchip_upd78c11.bin
	$(call cut,superman-tiles.bin,524288,0,b61-16.j1)
	$(call cut,superman-tiles.bin,524288,1,b61-14.f1)
	$(call blank,131072,b61_08.a8 b61_13.a3)
	$(call blank,524288,b61-15.h1 b61-17.k1 b61-01.e18)
	$(call blank,65536,b61_10.d18)
	$(call blank,8192,b61_11.m11)

pacman: pacman.rom pacman-data.bin
	mkdir -p $@
	cp pacman.rom $@/pacman.6e
	$(call cut,pacman-data.bin,4096,0,pacman.5e)
	$(call cut,pacman-data.bin,256,16,82s126.4a)
	$(call cut,pacman-data.bin,256,17,82s126.1m)
	$(call cut,pacman-data.bin,32,144,82s123.7f)
	$(call blank,4096,pacman.6f pacman.6h pacman.6j pacman.5f)
	$(call blank,256,82s126.3m)

# cut(source, block size, block number, file) and blank(size, files)
cut = dd if=$(1) bs=$(2) skip=$(3) count=1 of=$@/$(4) 2>/dev/null
blank = for file in $(2); do head -c $(1) /dev/zero > $@/$$file; done

%.bin: %.s
	$(M68K)as -m68000 --register-prefix-optional -o $*.o $<
	$(M68K)ld -Ttext=0 -e 0 --oformat binary -o $@ $*.o

pacman.rom: pacman.s
	sdasz80 -o pacman.rel $<
	sdldz80 -n -i pacman.ihx pacman.rel
	makebin -s 4096 pacman.ihx $@
