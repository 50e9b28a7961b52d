/* Writes the console as checksummed frames, so that damage to a log is noticed; docs/porting.md
 * gives the format.
 *
 *     @o7 a line of the output *0badf00d
 *
 * Output that is meant for people, and not JSON, is left as it is. */
#include "runtime/init/standalone/standalone.h"

static enum channel open_channel; /* of the line that has begun, if one has */
static bool is_framed;
static unsigned frames;
static uint32_t crc;

/* zlib's CRC-32, without a table: a UART is slower still. */
static void put(char byte) {
    crc ^= (uint8_t)byte;
    for (int bit = 0; bit < 8; bit++)
        crc = crc >> 1 ^ (crc & 1 ? 0xedb88320U : 0);
    hal_board_put(byte);
}

static void put_decimal(unsigned number) {
    if (number >= 10)
        put_decimal(number / 10);
    put((char)('0' + number % 10));
}

static void begin_line(enum channel channel) {
    open_channel = channel;
    is_framed = channel != CHANNEL_OUTPUT || ant__options.format[0] == 'j';
    if (!is_framed)
        return;
    crc = UINT32_MAX;
    put('@');
    put((char)channel);
    put_decimal(frames++);
    put(' ');
}

static void end_line(char mark) {
    if (is_framed) {
        put(' ');
        put(mark);
        for (int shift = 28; shift >= 0; shift -= 4)
            hal_board_put("0123456789abcdef"[~crc >> shift & 15]);
    }
    hal_board_put('\r');
    hal_board_put('\n');
    open_channel = 0;
}

void ant__frame_put(enum channel channel, char byte) {
    if (!channel) { /* the prompt's words */
        hal_board_put(byte);
        return;
    }
    if (open_channel && open_channel != channel)
        end_line('+');
    if (!open_channel)
        begin_line(channel);
    if (byte == '\n')
        end_line('*');
    else
        put(byte);
}
