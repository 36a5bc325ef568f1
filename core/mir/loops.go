package mir

import "slices"

// Loop is a natural loop. A cycle with several entries is none.
type Loop struct {
	Header *Block
	Parent *Loop
	// Blocks is the loop's stretch of Flow.Order, inner loops included, with the header first.
	Blocks []*Block
	// Depth is 1 for an outermost loop, and Height 0 for an innermost one.
	Depth, Height int
	// Trips estimates how often the header runs each time the loop is entered.
	Trips float32

	outermost  *Loop
	size, next int32
}

// LoopOf returns the innermost loop around a block, or nil.
func (fl *Flow) LoopOf(b *Block) *Loop {
	if !fl.Reaches(b) {
		return nil
	}
	return fl.facts[b.ID].loop
}

// Depth returns how many loops lie around a block.
func (fl *Flow) Depth(b *Block) int {
	if loop := fl.LoopOf(b); loop != nil {
		return loop.Depth
	}
	return 0
}

// Contains reports whether a block lies in the loop or in one within it.
func (fl *Flow) Contains(loop *Loop, b *Block) bool {
	return fl.Reaches(b) && uint(fl.Place(b)-fl.Place(loop.Header)) < uint(len(loop.Blocks))
}

// Entering returns the one block outside the loop that leads into it, or nil. It is a preheader if it has no other
// successor.
func (fl *Flow) Entering(loop *Loop) *Block { return fl.onlyPred(loop, false) }

// Latch returns the one block that leads back to the header, or nil.
func (fl *Flow) Latch(loop *Loop) *Block { return fl.onlyPred(loop, true) }

func (fl *Flow) onlyPred(loop *Loop, inside bool) *Block {
	var only *Block
	for _, pred := range loop.Header.Preds {
		if fl.Contains(loop, pred) == inside {
			if only != nil {
				return nil
			}
			only = pred
		}
	}
	return only
}

func (fl *Flow) findLoops() {
	fl.Loops = fl.Loops[:0]
	for _, b := range slices.Backward(fl.reverse) {
		for _, pred := range b.Preds {
			if fl.Dominates(b, pred) {
				fl.Loops = append(fl.Loops, Loop{Header: b})
				break
			}
		}
	}
	for i := range fl.Loops {
		fl.gather(&fl.Loops[i])
	}
}

// gather walks from the back edges to the header, claiming blocks and adopting inner loops.
func (fl *Flow) gather(loop *Loop) {
	loop.size, loop.outermost, fl.facts[loop.Header.ID].loop = 1, loop, loop
	work := append(fl.work[:0], loop.Header.Preds...)
	for len(work) > 0 {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; !fl.Dominates(loop.Header, b) {
			continue
		}
		inner := fl.facts[b.ID].loop
		if inner == nil {
			fl.facts[b.ID].loop = loop
			loop.size++
			work = append(work, b.Preds...)
			continue
		}
		for inner.outermost != inner {
			inner.outermost = inner.outermost.outermost
			inner = inner.outermost
		}
		if inner != loop {
			inner.Parent, inner.outermost = loop, loop
			loop.size, loop.Height = loop.size+inner.size, max(loop.Height, inner.Height+1)
			work = append(work, inner.Header.Preds...)
		}
	}
	fl.work = work
}

func (fl *Flow) orderBlocks() {
	fl.Order = Zeroed(fl.Order, len(fl.reverse))
	var function Loop
	for _, b := range fl.reverse {
		facts := &fl.facts[b.ID]
		loop := facts.loop
		if loop == nil {
			loop = &function
		} else if loop.Header == b {
			around := loop.Parent
			if around == nil {
				around = &function
			}
			loop.Depth, loop.next, loop.Blocks = around.Depth+1, around.next, fl.Order[around.next:around.next+loop.size]
			around.next += loop.size
		}
		facts.place, fl.Order[loop.next] = loop.next, b
		loop.next++
	}
}

const (
	maxTrips = 1024
	// Loops with more levels inside than maxMeasuredHeight get defaultTrips, which keeps the estimate linear.
	maxMeasuredHeight = 6
	defaultTrips      = 4
	minFreq, maxFreq  = 1e-6, 1e15
)

// EstimateFrequencies sets each Block.Freq from the probabilities of the edges. Call it after changing those.
func (fl *Flow) EstimateFrequencies() {
	for i := range fl.Loops {
		loop := &fl.Loops[i]
		if loop.Trips = defaultTrips; loop.Height <= maxMeasuredHeight {
			loop.Trips = 1
			loop.Trips = 1 / max(1-fl.spread(loop.Blocks), 1.0/maxTrips)
		}
	}
	fl.spread(fl.Order)
}

// spread lets one unit of flow run through a stretch of Order, and returns how much comes back to its first block.
func (fl *Flow) spread(blocks []*Block) (returning float32) {
	for _, b := range blocks {
		b.Freq = 0
	}
	blocks[0].Freq = 1
	end := fl.Place(blocks[0]) + len(blocks)
	for _, b := range blocks {
		if loop := fl.facts[b.ID].loop; loop != nil && loop.Header == b {
			b.Freq *= loop.Trips
		}
		b.Freq = min(max(b.Freq, minFreq), maxFreq)
		scale := b.Freq / b.totalProb()
		for _, edge := range b.Succs {
			share := float32(scale * (float32(edge.Prob) + 1))
			if place := fl.Place(edge.To); edge.To == blocks[0] {
				returning += share
			} else if place > fl.Place(b) && place < end {
				edge.To.Freq += share
			}
		}
	}
	return returning
}

func (b *Block) totalProb() float32 {
	total := uint64(len(b.Succs))
	for _, edge := range b.Succs {
		total += uint64(edge.Prob)
	}
	return float32(max(total, 1))
}
