; cc65's start-up code clears the bss with a block move, which needs it to have two bytes at least.
        .bss
        .res 2
