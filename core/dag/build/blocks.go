package build

import (
	"dagbolt/core/ir"
	"dagbolt/core/ir/intrinsic"
	"dagbolt/core/mir"
)

type blockState struct {
	machine *mir.Block
	// firstCopy starts the block's list in Builder.edgeCopies.
	firstCopy int32
	// lastPhi is the latest phi that was given an input from this block.
	lastPhi ir.Value
	// rarity says how seldom the block runs, or is 0.
	rarity rarity
}

// The weights of edges, by a guess in the manner of Ball and Larus where the IR states none.
const (
	evenWeight     mir.Prob = 1 << 20
	loopExitWeight          = evenWeight / 16
	unlikelyWeight          = evenWeight * 3 / 5
)

// rarity is the number of halvings by which a block is less likely than an ordinary one.
type rarity uint8

const (
	coldCall   rarity = 4
	neverInUse rarity = 16
)

func (b *Builder) makeBlocks() {
	b.blocks = mir.Zeroed(b.blocks, len(b.body.Blocks))
	for id := range b.body.Blocks {
		source, block := &b.body.Blocks[id], b.f.NewBlock()
		block.Name, block.IRBlock = source.Name, int32(id)
		if source.AddressTaken {
			block.AddressLabels = []mir.SymbolID{b.f.Symbol(ir.BlockLabel(b.body.Func, source.Name), nil)}
		}
		if b.body.IsLandingPad(ir.BlockID(id)) {
			block.Pad = &mir.LandingPad{}
		}
		b.blocks[id].machine = block
	}
	for id := range b.blocks {
		b.addEdges(ir.BlockID(id))
	}
	flow := b.f.Flow()
	b.order = b.order[:0]
	for _, block := range flow.Order {
		b.order = append(b.order, ir.BlockID(block.IRBlock))
	}
	if b.f.Ctx.Optimize {
		b.guessProbabilities(flow)
	}
	for id := range b.blocks {
		if !flow.Reaches(b.blocks[id].machine) {
			b.order = append(b.order, ir.BlockID(id))
		}
	}
}

func (b *Builder) addEdges(id ir.BlockID) {
	terminator := b.body.Terminator(id)
	weights, total := terminator.Weights(), uint64(0)
	for _, weight := range weights {
		total += uint64(weight)
	}
	for i, to := range terminator.Blocks {
		prob := mir.Always / mir.Prob(len(terminator.Blocks))
		if total != 0 {
			prob = mir.Prob(uint64(weights[i]) * uint64(mir.Always) / total)
		}
		b.blocks[id].machine.AddSucc(b.blocks[to].machine, prob)
		if terminator.Op == ir.OpCallBr && i > 0 {
			b.blocks[to].machine.Pinned = true
		}
	}
}

func (b *Builder) guessProbabilities(flow *mir.Flow) {
	for i := len(b.order) - 1; i >= 0; i-- {
		id := b.order[i]
		b.blocks[id].rarity = b.rarityOf(id)
		terminator, block := b.body.Terminator(id), b.blocks[id].machine
		if len(block.Succs) != 2 || terminator.Weights() != nil || terminator.Op == ir.OpJumpTable {
			continue
		}
		loop := flow.LoopOf(block)
		for i := range block.Succs {
			edge := &block.Succs[i]
			edge.Prob = evenWeight
			if loop != nil && !flow.Contains(loop, edge.To) {
				edge.Prob = loopExitWeight
			}
			edge.Prob >>= b.blocks[edge.To.IRBlock].rarity
		}
		if block.Succs[0].Prob == block.Succs[1].Prob && terminator.Op == ir.OpCondBr {
			if rarer, guessed := b.rarerOutcome(b.body.At(terminator.Args[0])); guessed {
				block.Succs[rarer].Prob = unlikelyWeight
			}
		}
		scale := mir.Always / (block.Succs[0].Prob + block.Succs[1].Prob + 1)
		block.Succs[0].Prob, block.Succs[1].Prob = block.Succs[0].Prob*scale, block.Succs[1].Prob*scale
	}
	flow.EstimateFrequencies()
}

// rarityOf judges a block by its own code, and by that of its successors, which have been judged already.
func (b *Builder) rarityOf(id ir.BlockID) rarity {
	terminator := b.body.Terminator(id)
	if terminator.Op == ir.OpUnreachable || b.blocks[id].machine.Pad != nil {
		return neverInUse
	}
	var least rarity
	for i, to := range terminator.Blocks {
		if i == 0 || b.blocks[to].rarity < least {
			least = b.blocks[to].rarity
		}
	}
	for _, v := range b.body.Blocks[id].Insts {
		if in := b.body.At(v); in.Op == ir.OpCall && in.Intrinsic == intrinsic.None && in.Call.Attrs.Has(ir.AttrCold) {
			return max(least, coldCall)
		}
	}
	return least
}

// rarerOutcome guesses that pointers and floats are seldom equal, and that integers are seldom zero or negative. It
// returns 0 if the comparison seldom holds, and 1 if it seldom fails.
func (b *Builder) rarerOutcome(compare *ir.Inst) (int, bool) {
	if compare.Op != ir.OpICmp && compare.Op != ir.OpFCmp {
		return 0, false
	}
	c, isConstant := b.body.Int(compare.Args[1])
	atZero := isConstant && (c.IsZero() || c.IsAllOnes())
	if !atZero && b.body.TypeOf(compare.Args[0]).Kind == ir.IntKind {
		return 0, false
	}
	switch compare.Pred {
	case ir.IntEQ, ir.IntSLT, ir.FloatOEQ, ir.FloatUNO:
		return 0, true
	case ir.IntNE, ir.IntSGT, ir.FloatUNE, ir.FloatORD:
		return 1, true
	}
	return 0, false
}
