ENTRY(_start)

MEMORY {
    ROM (rx) : ORIGIN = 0x000000, LENGTH = 4M
    RAM (rw) : ORIGIN = 0xFF0000, LENGTH = 64K
}

SECTIONS {
    .text : {
        KEEP(*(.vectors))
        *(.text .text.* .rodata .rodata.*)
        . = ALIGN(4);
    } > ROM

    /* crt0.s copies it from the ROM. */
    .data : ALIGN(4) {
        __data_start = .;
        *(.data .data.*)
        . = ALIGN(4);
        __data_end = .;
    } > RAM AT > ROM
    __data_load = LOADADDR(.data);
    __rom_end = __data_load + SIZEOF(.data);

    .bss (NOLOAD) : { *(.bss .bss.* COMMON) } > RAM
    ASSERT(. <= ORIGIN(RAM) + LENGTH(RAM) - 1K, "The variables leave less than 1 KB of RAM for the stack.")

    /DISCARD/ : { *(.eh_frame .note.*) }
}
