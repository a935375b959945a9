/* The hardware keeps each bit of a pixel's colour in a byte of its own, a plane, with the left pixel in bit 7. */
static uint8_t low_plane, high_plane;

/* Sets both planes from eight pixels of art.h. An 8-bit CPU reaches static variables faster than its stack. */
static void split_planes(const char *art) {
    static uint8_t x;
    static char pixel;
    for (x = 0; x < 8; ++x) {
        pixel = art[x];
        low_plane <<= 1;
        high_plane <<= 1;
        if (pixel == '1' || pixel == '3') ++low_plane;
        if (pixel == '2' || pixel == '3') ++high_plane;
    }
}
