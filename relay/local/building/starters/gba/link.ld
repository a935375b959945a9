ENTRY(_start)

MEMORY {
    ROM   (rx) : ORIGIN = 0x08000000, LENGTH = 32M
    IWRAM (rw) : ORIGIN = 0x03000000, LENGTH = 32K
    EWRAM (rw) : ORIGIN = 0x02000000, LENGTH = 256K
}

SECTIONS {
    .text : {
        KEEP(*(.header))
        *(.text .text.* .glue_7 .glue_7t .v4_bx .rodata .rodata.*)
        . = ALIGN(4);
    } > ROM
    .ARM.exidx : { *(.ARM.exidx*) } > ROM

    /* crt0.s copies this one from the ROM, and clears the next two. */
    .data : ALIGN(4) {
        __data_start = .;
        *(.data .data.*)
        . = ALIGN(4);
        __data_end = .;
    } > IWRAM AT > ROM
    __data_load = LOADADDR(.data);

    .ewram (NOLOAD) : {
        __ewram_start = .;
        *(.bss.ewram)
        . = ALIGN(4);
        __ewram_end = .;
    } > EWRAM

    .bss (NOLOAD) : ALIGN(4) {
        __bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(4);
        __bss_end = .;
    } > IWRAM
    ASSERT(__bss_end <= 0x03007F00 - 1K, "The variables leave less than 1 KB of IWRAM for the stack.")
}
