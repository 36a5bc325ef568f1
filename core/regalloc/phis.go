package regalloc

import (
	"dagbolt/core/mach"
	"dagbolt/core/mir"
)

// rareEdge is the share of its block's runs below which an edge gets a block for its copies.
const rareEdge = 0.3

// phiEliminator gives each phi a register of its own that all predecessors write, so that no copy can overwrite a value
// that another phi or another successor still needs.
type phiEliminator struct {
	f     *mir.Func
	defs  *soleDefs
	edges []edge
	// By predecessor, for the block in hand: the block that takes its copies, and the instruction they must precede.
	holder []*mir.Block
	exit   []*mir.Instr
}

type edge struct{ from, to *mir.Block }

func eliminatePhis(f *mir.Func) {
	e := mir.Scratch[phiEliminator](f)
	f.RemoveUnreachable()
	e.f, e.defs = f, findSoleDefs(f)
	e.holder, e.exit = mir.Zeroed(e.holder, f.NumBlocks()), mir.Zeroed(e.exit, f.NumBlocks())
	e.findRareEdges()
	rare := e.edges
	for b := range f.Blocks() {
		if b.First == nil || b.First.Op != mach.PHI {
			continue
		}
		for _, pred := range b.Preds {
			e.holder[pred.ID], e.exit[pred.ID] = pred, nil
			if b.IsPinned() {
				e.exit[pred.ID] = pred.EarlyExit()
			}
		}
		if len(rare) > 0 && rare[0].to == b {
			rare = e.splitEdges(b, rare)
		}
		e.lowerPhis(b)
	}
	f.Form = mir.Philess
}

func (e *phiEliminator) findRareEdges() {
	e.edges = e.edges[:0]
	if !e.f.Ctx.Optimize || e.f.OptSize {
		return
	}
	flow := e.f.Flow()
	for b := range e.f.Blocks() {
		if b.First == nil || b.First.Op != mach.PHI || len(b.Preds) < 2 {
			continue
		}
		for _, pred := range b.Preds {
			if len(pred.Succs) != 2 || flow.Dominates(b, pred) || !pred.CanRedirect(b) {
				continue
			}
			if loop := flow.LoopOf(pred); loop != nil && !flow.Contains(loop, b) || pred.Chance(b) < rareEdge {
				e.edges = append(e.edges, edge{pred, b})
			}
		}
	}
}

// splitEdges puts new blocks on the list's leading edges, which lead to b, and returns the others.
func (e *phiEliminator) splitEdges(b *mir.Block, rare []edge) []edge {
	// Setting the phis aside spares SplitEdge a search through their inputs for each edge.
	phis := b.First
	b.First = b.FirstNonPhi()
	for ; len(rare) > 0 && rare[0].to == b; rare = rare[1:] {
		if from := rare[0].from; e.f.Ctx.Fire(ruleSplitEdge) {
			e.holder[from.ID] = from.SplitEdge(b)
		}
	}
	b.First = phis
	return rare
}

func (e *phiEliminator) lowerPhis(b *mir.Block) {
	for phi := range b.Phis() {
		joined := e.f.NewReg(e.f.ClassOf(phi.Reg(0)))
		for i := 1; i < len(phi.Operands); i += 2 {
			pred, input := phi.Operands[i+1].Index, phi.Operands[i]
			at := e.holder[pred].BeforeTerminators(phi.Origin)
			if exit := e.exit[pred]; exit != nil {
				at = e.beforeExit(at, exit, b, input)
			}
			e.defs.copy(at, mir.Reg(joined), input.AsUse())
		}
		phi.Operands = append(phi.Operands[:1], mir.Reg(joined))
		e.f.SetOpcode(phi, mach.COPY)
	}
}

// beforeExit returns the place for a copy that a successor needs even when control leaves from inside the block.
func (e *phiEliminator) beforeExit(end mir.Cursor, exit *mir.Instr, to *mir.Block, input mir.Operand) mir.Cursor {
	if (to.Pad != nil) != exit.Is(mach.Call) {
		return end
	}
	if def := e.defs.of(input.Reg()); def != nil && def.Block == exit.Block {
		for in := exit; in != nil; in = in.Next {
			if in != def {
				continue
			}
			if ends, _ := exit.Block.Branches(); ends.Else == to {
				return end
			}
			if !e.f.CanRematerialize(def) {
				e.f.Ctx.Fail(exit.Origin, "a result of callbr or invoke cannot reach a phi in an indirect destination")
			}
			mir.Before(exit).Insert(def)
			break
		}
	}
	return mir.Before(exit).From(end.Origin)
}
