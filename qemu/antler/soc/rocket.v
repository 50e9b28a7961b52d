// BOARD=rocket's SoC: four unmodified Rocket cores, with the ports that bench.cpp drives.
//
// Around them are only a RAM, which is ram.cpp's file, and three devices at LiteX's addresses: a ROM
// that jumps to `entry`, a UART that can only send, and a register that ends the simulation.
// +latency=N sets the RAM's cycles from a request to its first beat, or to a write's response.

// An AXI4 slave. It takes a request and moves a beat each cycle, in order, in each direction.
module axi_slave #(BYTES = 8) (
    input clock, input [31:0] latency,
    input ar_valid, output ar_ready, input [3:0] ar_id, input [31:0] ar_addr, input [7:0] ar_len,
    output r_valid, input r_ready, output [3:0] r_id, output r_last,
    input aw_valid, output aw_ready, input [3:0] aw_id, input [31:0] aw_addr,
    input w_valid, output w_ready, input w_last,
    output b_valid, input b_ready, output [3:0] b_id,
    output [31:0] read_address, write_address, output writes
);
    localparam DEPTH = 32;
    typedef struct packed { logic [63:0] due; logic [31:0] address; logic [7:0] len, id; } request;
    request reads[DEPTH], responses[DEPTH];
    reg [$clog2(DEPTH)-1:0] read_in, read_out, response_in, response_out;
    reg [7:0] read_beat, write_beat;
    reg [63:0] now;

    assign ar_ready = read_in + 1'b1 != read_out;
    assign r_valid = read_in != read_out && reads[read_out].due <= now;
    assign r_id = reads[read_out].id;
    assign r_last = read_beat == reads[read_out].len;
    assign read_address = reads[read_out].address + BYTES * read_beat;

    // An address stays on its channel until its last beat has been written.
    assign w_ready = aw_valid && response_in + 1'b1 != response_out;
    assign writes = w_valid && w_ready;
    assign aw_ready = writes && w_last;
    assign write_address = aw_addr + BYTES * write_beat;
    assign b_valid = response_in != response_out && responses[response_out].due <= now;
    assign b_id = responses[response_out].id;

    always @(posedge clock) begin
        now <= now + 1;
        if (ar_valid && ar_ready) begin
            reads[read_in] <= {now + latency, ar_addr, ar_len, 8'(ar_id)};
            read_in <= read_in + 1;
        end
        if (r_valid && r_ready) begin
            read_beat <= r_last ? 0 : read_beat + 1;
            read_out <= read_out + r_last;
        end
        if (writes)
            write_beat <= w_last ? 0 : write_beat + 1;
        if (aw_ready) begin
            responses[response_in] <= {now + latency, 40'b0, 8'(aw_id)};
            response_in <= response_in + 1;
        end
        if (b_valid && b_ready)
            response_out <= response_out + 1;
    end
endmodule

// Declares a slave `p`, and then connects it to a port of Rocket's.
`define SLAVE(p, bytes, delay) \
    wire p``_ar_valid, p``_ar_ready, p``_r_valid, p``_r_ready, p``_r_last, p``_aw_valid, p``_aw_ready, \
        p``_w_valid, p``_w_ready, p``_w_last, p``_b_valid, p``_b_ready, p``_writes; \
    wire [3:0] p``_ar_id, p``_r_id, p``_aw_id, p``_b_id; \
    wire [7:0] p``_ar_len; \
    wire [31:0] p``_ar_addr, p``_aw_addr, p``_read_address, p``_write_address; \
    wire [bytes-1:0] p``_w_strb; \
    wire [8*bytes-1:0] p``_w_data, p``_r_data; \
    axi_slave #(bytes) p(clock, delay, p``_ar_valid && !resetting, p``_ar_ready, p``_ar_id, \
        p``_ar_addr, p``_ar_len, p``_r_valid, p``_r_ready, p``_r_id, p``_r_last, \
        p``_aw_valid && !resetting, p``_aw_ready, p``_aw_id, p``_aw_addr, p``_w_valid, p``_w_ready, \
        p``_w_last, p``_b_valid, p``_b_ready, p``_b_id, p``_read_address, p``_write_address, \
        p``_writes);
`define HANDSHAKE(p, c) .p``_axi4_0_``c``_valid(p``_``c``_valid), .p``_axi4_0_``c``_ready(p``_``c``_ready)
`define BITS(p, c, f) .p``_axi4_0_``c``_bits_``f(p``_``c``_``f)
`define PORT(p) \
    `HANDSHAKE(p, ar), `BITS(p, ar, id), `BITS(p, ar, addr), `BITS(p, ar, len), \
    `HANDSHAKE(p, r), `BITS(p, r, id), `BITS(p, r, data), `BITS(p, r, last), \
    `HANDSHAKE(p, aw), `BITS(p, aw, id), `BITS(p, aw, addr), \
    `HANDSHAKE(p, w), `BITS(p, w, data), `BITS(p, w, strb), `BITS(p, w, last), \
    `HANDSHAKE(p, b), `BITS(p, b, id)

module soc(
    input clock, reset, input [31:0] entry, harts, ram_bytes, input rx, output tx,
    output reg ended, output reg [7:0] status, output busy,
    output reg unanswered, output [7:0] hart, output reg [29:0] word
);
    localparam ROM = 32'h1000_0000, EXIT = 32'h1200_0000, UART = 32'h1200_1800, RAM = 32'h8000_0000;
    import "DPI-C" function longint ram_read(input int offset);
    import "DPI-C" function void ram_write(input int offset, input longint data, input byte mask);

    reg [31:0] latency;
    initial if (!$value$plusargs("latency=%d", latency)) latency = 1;
    // The simulator evaluates whatever depends on an input at each edge, and much depends on reset.
    reg resetting = 1;
    always @(posedge clock) resetting <= reset;

    `SLAVE(mem, 16, latency)
    `SLAVE(mmio, 8, 1)
    // Inputs that are left open are 0: the debug module's, the interrupts and the DMA port.
    ExampleRocketSystem rocket(.clock, .reset(resetting), `PORT(mem), `PORT(mmio));
    assign busy = mem_r_valid || mem_writes;
    assign hart = '1;  // the ports do not tell who asks

    // The RAM. Rocket may fetch instructions from anywhere on a wrong path, so it answers all reads.
    wire [31:0] read_offset = mem_read_address - RAM, write_offset = mem_write_address - RAM;
    reg [127:0] beat;
    assign mem_r_data = beat;
    always @(negedge clock) if (mem_r_valid) beat <= {ram_read(read_offset + 8), ram_read(read_offset)};
    always @(posedge clock)
        if (mem_writes) begin
            ram_write(write_offset, mem_w_data[63:0], mem_w_strb[7:0]);
            ram_write(write_offset + 8, mem_w_data[127:64], mem_w_strb[15:8]);
        end

    // The UART's registers are those of hal/drivers/litex_uart.h.
    reg [10:0] frame = 1;  // the bits still to be sent, below a 1 that marks their end
    reg [31:0] now;
    wire sending = frame != 1;
    assign tx = frame[0];
    always @(posedge clock) begin
        now <= now + 1;
        if (mmio_writes && mmio_write_address == UART) begin
            frame <= {2'b11, mmio_w_data[7:0], 1'b0};
            now <= 1;
        end else if (sending && now % `BIT_CYCLES == 0)
            frame <= frame >> 1;
    end

    wire [31:0] register = mmio_read_address & ~7;
    assign mmio_r_data =
        register == ROM ? 64'h0102_e283_0000_0297 :  // auipc t0, 0; lwu t0, 16(t0)
        register == ROM + 8 ? 64'h0002_8067 :        // jr t0
        register == ROM + 16 ? 64'(entry) :
        register == UART ? 64'(sending) << 32 :      // txfull
        register == UART + 8 ? 1 :                   // rxempty
        register == UART + 24 ? 64'(!sending) : 0;   // txempty

    always @(posedge clock)
        if (mem_writes && write_offset >= ram_bytes)
            {unanswered, word} <= {1'b1, mem_write_address[31:2]};
        else if (mmio_writes && mmio_write_address != EXIT && mmio_write_address >> 5 != UART >> 5)
            {unanswered, word} <= {1'b1, mmio_write_address[31:2]};

    // Leaves a data cache's dirty lines in the RAM. A way's tag is 2 bits of state above 20 of address.
`define WRITE_BACK(tile) \
    for (int index = 0; index < 512; index++) \
        for (int way = 0; way < 4; way++) begin \
            logic [21:0] tag; \
            tag = rocket.tile.tile_reset_domain_tile.dcache.tag_array.tag_array_ext.ram[index / 8][22 * way +: 22]; \
            if (tag[21:20] == 3) \
                ram_write({tag[19:0], 9'(index), 3'b0} - RAM, \
                    rocket.tile.tile_reset_domain_tile.dcache.data.data_arrays_0.data_arrays_0_ext.ram[index][64 * way +: 64], '1); \
        end

    // The end comes once the UART's last byte, and any line on its way to the RAM, have arrived.
    localparam DRAIN_CYCLES = 128;
    reg [7:0] draining;
    always @(posedge clock)
        if (draining == DRAIN_CYCLES) begin
            `WRITE_BACK(tile_prci_domain)
            `WRITE_BACK(tile_prci_domain_1)
            `WRITE_BACK(tile_prci_domain_2)
            `WRITE_BACK(tile_prci_domain_3)
            ended <= 1;
        end else if (draining != 0)
            draining <= draining + 1;
        else if (mmio_writes && mmio_write_address == EXIT)
            {draining, status} <= {8'd1, mmio_w_data[7:0]};

    // +trace writes the file `trace`: a line of cycle, hart and address for each instruction retired.
    integer trace = 0;
    initial if ($test$plusargs("trace")) trace = $fopen("trace", "w");
`define TRACE(index, tile) \
    if (rocket.tile.tile_reset_domain_tile.core.csr_io_trace_0_valid) \
        $fdisplay(trace, "%0d %0d %0x", mem.now, index, rocket.tile.tile_reset_domain_tile.core.csr_io_trace_0_iaddr);
    always @(posedge clock)
        if (trace != 0) begin
            `TRACE(0, tile_prci_domain)
            `TRACE(1, tile_prci_domain_1)
            `TRACE(2, tile_prci_domain_2)
            `TRACE(3, tile_prci_domain_3)
        end
endmodule
