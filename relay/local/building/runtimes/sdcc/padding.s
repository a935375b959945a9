; The linker is given an address for each of these areas, and fails unless both exist.
        .area _CODE
        .area _DATA
