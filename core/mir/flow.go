package mir

// Flow is the analysis of a function's control flow: an order of the blocks, dominators, loops and frequencies. It
// covers the blocks that were reachable when it was made.
type Flow struct {
	// Order has each block before its successors, back edges aside, and the blocks of each loop together.
	Order []*Block
	// Loops has each loop before the loops that contain it.
	Loops []Loop

	facts   []blockFacts
	reverse []*Block // reverse postorder
	visits  []visit
	search  []searchNode
	stack   []int32
	work    []*Block
}

type blockFacts struct {
	idom *Block
	loop *Loop
	// preorder counts from 1, so that 0 marks an unreachable block. place is the index in Order.
	preorder, place int32
	// The block dominates those whose treeStart lies in [treeStart, treeStart+treeSize).
	treeStart, treeSize, treeNext int32
}

type visit struct {
	block *Block
	next  int
}

// searchNode is a block in the depth-first tree, by preorder number.
type searchNode struct {
	block                       *Block
	parent, ancestor, semi, low int32
}

// Flow returns the analysis of the control flow, made afresh if a block or an edge has changed since the last call. That
// also sets each Block.Freq, and overwrites the analysis returned before.
func (f *Func) Flow() *Flow {
	flow := Scratch[Flow](f)
	if !f.flowValid {
		f.Ctx.Spend(f.numBlocks)
		flow.facts = Zeroed(flow.facts, f.numBlocks)
		flow.searchFrom(f.First)
		flow.findDominators()
		flow.findLoops()
		flow.orderBlocks()
		flow.EstimateFrequencies()
		f.flowValid = true
	}
	return flow
}

// Reaches reports whether a path leads from the entry to the block.
func (fl *Flow) Reaches(b *Block) bool {
	return int(b.ID) < len(fl.facts) && fl.facts[b.ID].preorder != 0
}

// Place returns a reachable block's index in Order.
func (fl *Flow) Place(b *Block) int { return int(fl.facts[b.ID].place) }

// Idom returns the nearest other block that all paths to b pass through, or nil for the entry.
func (fl *Flow) Idom(b *Block) *Block { return fl.facts[b.ID].idom }

// Dominates reports whether all paths to b pass through a. A block dominates itself.
func (fl *Flow) Dominates(a, b *Block) bool {
	return uint32(fl.facts[b.ID].treeStart-fl.facts[a.ID].treeStart) < uint32(fl.facts[a.ID].treeSize)
}

// CommonDominator returns the nearest block that dominates two reachable blocks.
func (fl *Flow) CommonDominator(a, b *Block) *Block {
	for !fl.Dominates(a, b) {
		if fl.Dominates(b, a) {
			return b
		}
		a = fl.Idom(a)
	}
	return a
}

func (fl *Flow) searchFrom(entry *Block) {
	fl.search = append(fl.search[:0], searchNode{}, searchNode{block: entry, semi: 1, low: 1})
	fl.facts[entry.ID].preorder = 1
	postorder, visits := fl.reverse[:0], append(fl.visits[:0], visit{entry, len(entry.Succs)})
	for len(visits) > 0 {
		top := &visits[len(visits)-1]
		if top.next == 0 {
			postorder, visits = append(postorder, top.block), visits[:len(visits)-1]
			continue
		}
		top.next--
		if to := top.block.Succs[top.next].To; fl.facts[to.ID].preorder == 0 {
			number, parent := int32(len(fl.search)), fl.facts[top.block.ID].preorder
			fl.facts[to.ID].preorder = number
			fl.search = append(fl.search, searchNode{to, parent, parent, number, number})
			visits = append(visits, visit{to, len(to.Succs)})
		}
	}
	for i, j := 0, len(postorder)-1; i < j; i, j = i+1, j-1 {
		postorder[i], postorder[j] = postorder[j], postorder[i]
	}
	fl.reverse, fl.visits = postorder, visits
}

// findDominators is the semi-NCA algorithm of Georgiadis.
func (fl *Flow) findDominators() {
	nodes := fl.search
	for n := int32(len(nodes) - 1); n > 1; n-- {
		semi := nodes[n].parent
		for _, pred := range nodes[n].block.Preds {
			if p := fl.facts[pred.ID].preorder; p != 0 {
				semi = min(semi, fl.lowestSemi(p, n))
			}
		}
		nodes[n].semi, nodes[n].low = semi, semi
	}
	for n := 2; n < len(nodes); n++ {
		idom := nodes[n].parent
		for idom > nodes[n].semi {
			idom = nodes[idom].parent
		}
		nodes[n].parent = idom
		fl.facts[nodes[n].block.ID].idom = nodes[idom].block
	}
	for n := len(nodes) - 1; n > 0; n-- {
		facts := &fl.facts[nodes[n].block.ID]
		if facts.treeSize++; facts.idom != nil {
			fl.facts[facts.idom.ID].treeSize += facts.treeSize
		}
	}
	for _, node := range nodes[1:] {
		facts := &fl.facts[node.block.ID]
		if facts.treeStart = 1; facts.idom != nil {
			above := &fl.facts[facts.idom.ID]
			facts.treeStart = above.treeNext
			above.treeNext += facts.treeSize
		}
		facts.treeNext = facts.treeStart + 1
	}
}

// lowestSemi returns the least semidominator on the tree path to n among the nodes numbered above current, and shortens
// that path.
func (fl *Flow) lowestSemi(n, current int32) int32 {
	nodes, path := fl.search, fl.stack[:0]
	if n <= current {
		return n
	}
	for at := n; nodes[at].ancestor > current; at = nodes[at].ancestor {
		path = append(path, at)
	}
	for i := len(path) - 1; i >= 0; i-- {
		node := &nodes[path[i]]
		node.low, node.ancestor = min(node.low, nodes[node.ancestor].low), nodes[node.ancestor].ancestor
	}
	fl.stack = path
	return nodes[n].low
}
