/* Cuts `step` at its barriers: it returns at each, and can be entered after each.
 *
 * A value that is live across a barrier is computed again, if that is cheap. Otherwise it is saved:
 * once for the group if all items agree on it, or else in each item's frame. */
#include "compiler/compiler.h"
#include "compiler/graph.h"

enum { RECOMPUTED_DEPTH = 6 };

struct live {
    value_t value;
    bool *at; /* by region */
    bool is_uniform;
    struct slot *slot;
};

struct slot {
    bool *is_taken; /* by region */
    value_t saved_to, restored_from;
};

static struct kernel *kernel;
static struct graph graph;
static struct list barriers; /* the block that ends at each, by its region less 1 */
static value_t start;        /* the last instruction of the entry block */

/* Moves what precedes the barrier to a new block, which then jumps to the old one. */
static void split_at(value_t barrier) {
    block_t after = LLVMGetInstructionParent(barrier);
    block_t before = LLVMInsertBasicBlock(after, "");
    struct list jumps = users_of(LLVMBasicBlockAsValue(after));
    for (size_t i = 0; i < jumps.count; i++)
        for (unsigned j = 0; j < LLVMGetNumSuccessors(jumps.at[i]); j++)
            if (LLVMGetSuccessor(jumps.at[i], j) == after)
                LLVMSetSuccessor(jumps.at[i], j, before);
    build_at_end(before);
    while (LLVMGetFirstInstruction(after) != barrier)
        move_here(LLVMGetFirstInstruction(after));
    LLVMBuildBr(builder, after);
    LLVMInstructionEraseFromParent(barrier);
    list_add(&barriers, before);
}

static void split_at_barriers(void) {
    value_t barrier = LLVMGetNamedFunction(module, BARRIER);
    barriers = (struct list){0};
    each_block (block, kernel->step)
        each_instruction (instruction, block)
            if (LLVMIsACallInst(instruction) && LLVMGetCalledValue(instruction) == barrier)
                split_at(instruction);
}

static struct node *first_node_of(size_t region) {
    const struct node *before =
        region ? node_of(&graph, barriers.at[region - 1]) : graph.nodes.at[0];
    return before->successors.at[0];
}

static void find_next_regions(const struct node *node, bool *follows) {
    for (size_t i = 0; i < node->successors.count; i++) {
        struct node *next = node->successors.at[i];
        if (next->region) {
            follows[next->region] = true;
        } else if (next->visitor != follows) {
            next->visitor = follows;
            find_next_regions(next, follows);
        }
    }
}

/* Without a race, a plain load from one address gives all items one value. */
static bool varies_by_itself(value_t instruction) {
    if (LLVMIsALoadInst(instruction))
        return LLVMGetVolatile(instruction) ||
               LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    return LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
           (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction));
}

static void find_divergence(void) {
    for (unsigned i = 0; i < 3; i++)
        mark_varying(&graph, step_parameter(kernel, LOCAL_ID + i));
    mark_varying(&graph, step_parameter(kernel, FRAME));
    each_block (block, kernel->step)
        each_instruction (instruction, block)
            if (varies_by_itself(instruction))
                mark_varying(&graph, instruction);
    for (size_t region = 1; region < kernel->regions; region++)
        kernel->diverges |= first_node_of(region)->is_divergent;
}

/* ---- What is live at a barrier ---- */

static bool mark_live_into(struct node *node, const struct live *live) {
    if (node->visitor == live || node->block == LLVMGetInstructionParent(live->value))
        return false;
    node->visitor = live;
    bool crosses = live->at[node->region] = node->region;
    for (size_t i = 0; i < node->predecessors.count; i++)
        crosses |= mark_live_into(node->predecessors.at[i], live);
    return crosses;
}

/* A phi uses its operand at the end of the block that it comes from. */
static block_t block_of_use(value_t user, unsigned operand) {
    return LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, operand)
                                : LLVMGetInstructionParent(user);
}

static struct live *liveness_of(value_t value) {
    struct live *live = zeroed(1, sizeof *live);
    *live = (struct live){value, zeroed(kernel->regions, sizeof(bool)),
                          .is_uniform = !kernel->diverges && !is_varying(&graph, value)};
    bool crosses = false;
    each_use (use, value) {
        value_t user = LLVMGetUser(use);
        for (int i = 0; i < LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, i) == value)
                crosses |= mark_live_into(node_of(&graph, block_of_use(user, i)), live);
    }
    return crosses ? live : NULL;
}

static bool is_at_hand(value_t value) {
    return !LLVMIsAInstruction(value) ||
           LLVMGetInstructionParent(value) == LLVMGetInstructionParent(start);
}

static bool is_cheap_to_recompute(value_t value, unsigned depth) {
    if (is_at_hand(value))
        return true;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMICmp:
    case LLVMGetElementPtr:
        if (!depth--)
            return false;
        break;
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
        break;
    default:
        return false;
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_cheap_to_recompute(LLVMGetOperand(value, i), depth))
            return false;
    return true;
}

static void move_to_entry(value_t value) {
    if (is_at_hand(value))
        return;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        move_to_entry(LLVMGetOperand(value, i));
    build_before(start);
    move_here(value);
}

static struct list find_live_values(void) {
    each_block (block, kernel->step)
        each_instruction (value, block)
            if (is_cheap_to_recompute(value, RECOMPUTED_DEPTH) && !is_at_hand(value) &&
                liveness_of(value))
                move_to_entry(value);
    struct list found = {0};
    each_block (block, kernel->step)
        each_instruction (value, block) {
            struct live *live = is_at_hand(value) ? NULL : liveness_of(value);
            if (live)
                list_add(&found, live);
        }
    return found;
}

/* ---- Saving it ---- */

static bool flows_into(value_t value, value_t phi) {
    for (unsigned i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingValue(phi, i) == value)
            return true;
    return false;
}

/* A loop's variable has several values. If they share a slot, nothing is copied between slots. */
static bool may_share(const struct live *live, const struct live *earlier) {
    if (live->is_uniform != earlier->is_uniform ||
        !(flows_into(live->value, earlier->value) || flows_into(earlier->value, live->value)))
        return false;
    for (size_t region = 1; region < kernel->regions; region++)
        if (live->at[region] && earlier->slot->is_taken[region])
            return false;
    return true;
}

static struct slot *new_slot(const struct live *live) {
    type_t type = LLVMTypeOf(live->value);
    uint64_t alignment = LLVMABIAlignmentOfType(layout, type);
    struct slot *slot = zeroed(1, sizeof *slot);
    slot->is_taken = zeroed(kernel->regions, sizeof(bool));
    build_before(start);
    if (live->is_uniform) {
        uint64_t offset = reserve(&kernel->uniform_size, size_of(type), alignment);
        slot->saved_to = build_offset(step_parameter(kernel, UNIFORM_NEXT), offset);
        slot->restored_from = build_offset(step_parameter(kernel, UNIFORM_NOW), offset);
    } else {
        slot->saved_to = slot->restored_from = build_frame_slot(kernel, size_of(type), alignment);
    }
    return slot;
}

static void assign_slots(const struct list *values) {
    for (size_t i = 0; i < values->count; i++) {
        struct live *live = values->at[i];
        for (size_t j = 0; j < i && !live->slot; j++)
            if (may_share(live, values->at[j]))
                live->slot = ((struct live *)values->at[j])->slot;
        if (!live->slot)
            live->slot = new_slot(live);
        for (size_t region = 1; region < kernel->regions; region++)
            live->slot->is_taken[region] |= live->at[region];
    }
}

/* A phi must have one value for each block, however many edges come from there. */
static value_t load_for(value_t user, unsigned operand, value_t variable) {
    bool is_phi = LLVMIsAPHINode(user);
    for (unsigned i = 0; is_phi && i < operand; i++)
        if (block_of_use(user, i) == block_of_use(user, operand))
            return LLVMGetOperand(user, i);
    build_before(is_phi ? LLVMGetBasicBlockTerminator(block_of_use(user, operand)) : user);
    return LLVMBuildLoad2(builder, LLVMGetAllocatedType(variable), variable, "");
}

/* Puts the value in a variable, which LLVM will turn into registers again. */
static value_t demote(value_t value) {
    build_before(start);
    value_t variable = LLVMBuildAlloca(builder, LLVMTypeOf(value), "");
    struct list users = users_of(value);
    value_t next = LLVMGetNextInstruction(value);
    while (LLVMIsAPHINode(next))
        next = LLVMGetNextInstruction(next);
    build_before(next);
    LLVMBuildStore(builder, value, variable);
    for (size_t i = 0; i < users.count; i++)
        for (int j = 0; j < LLVMGetNumOperands(users.at[i]); j++)
            if (LLVMGetOperand(users.at[i], j) == value)
                LLVMSetOperand(users.at[i], j, load_for(users.at[i], j, variable));
    return variable;
}

static void build_copy(type_t type, value_t to, value_t from) {
    LLVMBuildStore(builder, LLVMBuildLoad2(builder, type, from, ""), to);
}

static void save_and_restore(const struct live *live) {
    value_t variable = demote(live->value);
    for (size_t region = 1; region < kernel->regions; region++) {
        if (!live->at[region])
            continue;
        build_before(LLVMGetBasicBlockTerminator(barriers.at[region - 1]));
        build_copy(LLVMTypeOf(live->value), live->slot->saved_to, variable);
        build_before(LLVMGetFirstInstruction(first_node_of(region)->block));
        build_copy(LLVMTypeOf(live->value), variable, live->slot->restored_from);
    }
}

static void add_entries_and_returns(void) {
    build_before(start);
    value_t choice = LLVMBuildSwitch(builder, step_parameter(kernel, REGION),
                                     first_node_of(0)->block, (unsigned)barriers.count);
    LLVMInstructionEraseFromParent(start);
    for (size_t region = 1; region < kernel->regions; region++) {
        LLVMAddCase(choice, word(region), first_node_of(region)->block);
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(barriers.at[region - 1]));
        build_at_end(barriers.at[region - 1]);
        LLVMBuildRet(builder, word(region));
    }
}

void cut_at_barriers(struct kernel *given) {
    kernel = given;
    start = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(kernel->step));
    split_at_barriers();
    kernel->regions = barriers.count + 1;
    kernel->follows = zeroed(kernel->regions * kernel->regions, sizeof(bool));
    if (barriers.count) {
        graph = graph_of(kernel->step);
        for (size_t region = 1; region < kernel->regions; region++)
            first_node_of(region)->region = region;
        for (size_t region = 0; region < kernel->regions; region++)
            find_next_regions(first_node_of(region), &kernel->follows[region * kernel->regions]);
        find_divergence();
        struct list values = find_live_values();
        assign_slots(&values);
        for (size_t i = 0; i < values.count; i++)
            save_and_restore(values.at[i]);
        add_entries_and_returns();
    }
    if (kernel->diverges)
        kernel->next_region_offset =
            reserve(&kernel->frame_size, sizeof(uint64_t), sizeof(uint64_t));
    reserve(&kernel->frame_size, 0, kernel->frame_alignment);
}
