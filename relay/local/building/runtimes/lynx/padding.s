; cc65's cartridge directory adds up the sizes of these segments, so each must exist.
        .segment "STARTUP"
        .segment "LOWCODE"
        .segment "ONCE"
