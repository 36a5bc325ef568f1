package build

import (
	"dagbolt/core/abi"
	"dagbolt/core/dag"
	"dagbolt/core/dag/calls"
	"dagbolt/core/ir"
	"dagbolt/core/mach"
	"dagbolt/core/mir"
	"dagbolt/core/vt"
)

var chainOnly = []vt.Type{vt.Other}

func withChain(t vt.Type) []vt.Type { return []vt.Type{t, vt.Other} }

func (b *Builder) memoryInstruction(v ir.Value, in *ir.Inst) {
	d := b.d
	switch in.Op {
	case ir.OpAlloca:
		if b.slots[v].frame == 0 {
			b.set(v, b.dynamicAlloca(in))
		}
	case ir.OpLoad:
		b.load(v, in)
	case ir.OpStore:
		b.store(in)
	case ir.OpFence:
		if in.Flags.Has(ir.FlagSingleThread) {
			b.effect(d.Machine(mach.MEMBARRIER, vt.Other, b.afterLoads()))
		} else {
			b.effect(d.Multi(dag.AtomicFence, chainOnly, b.afterLoads(), d.Constant(int64(in.Ordering), vt.I32)))
		}
	case ir.OpCmpXchg:
		expected := b.value(in.Args[1])
		old := b.atomicUpdate(dag.AtomicCmpSwap, in, expected, b.value(in.Args[2]))
		b.setAll(v, old, d.Compare(vt.I1, old, expected, dag.SetEQ))
	case ir.OpAtomicRMW:
		b.set(v, b.atomicUpdate(dag.AtomicRMW, in, b.value(in.Args[1])))
	default:
		b.nextUnnamed(v, in)
	}
}

// makeObject gives a static alloca its place in the frame.
func (b *Builder) makeObject(v ir.Value, in *ir.Inst) {
	const maxObject = 1<<31 - 1
	if in.Elem.Kind == ir.ForeignKind {
		b.checkType(in.Elem, in.Origin)
	}
	count, _ := b.body.Int(in.Args[0])
	size := min(b.layout.Size(in.Elem), maxObject+1) * int64(count.Limited(maxObject))
	if size >= maxObject {
		b.f.Ctx.Fail(in.Origin, "this alloca needs 2 GiB or more of stack, which a 32-bit frame cannot hold")
	}
	index := b.f.Frame.NewObject(max(size, 1), int64(in.Align))
	if b.f.Frame.Objects[index].Name = in.Name; v == b.body.StackGuard {
		b.f.Frame.Objects[index].Kind = mir.ObjectGuard
	}
	b.slots[v].frame = index + 1
}

func (b *Builder) dynamicAlloca(in *ir.Inst) dag.Value {
	d, stackAlign := b.d, int64(b.legal.StackAlign)
	b.f.Frame.HasDynamic = true
	bytes := d.BinaryImm(dag.Mul, b.word(in.Args[0]), b.layout.Size(in.Elem))
	bytes = d.BinaryImm(dag.And, d.BinaryImm(dag.Add, bytes, stackAlign-1), -stackAlign)
	align := d.Constant(max(int64(in.Align), stackAlign), vt.I32)
	return b.effect(d.Multi(dag.DynamicStackAlloc, withChain(vt.Pointer), b.afterLoads(), bytes, align))
}

// place returns an address with the object that it lies in, as far as the IR shows that.
func (b *Builder) place(pointer ir.Value, align int) calls.Place {
	const maxSteps = 8
	mem := mir.Mem{Align: uint32(max(align, 1)), Base: mir.BaseValue}
	// exact is the last base from which the address is a constant distance.
	base, exact, offset := pointer, ir.NoValue, int64(0)
	for steps := 0; steps < maxSteps && b.body.At(base).Op == ir.OpGetElementPtr; steps++ {
		in := b.body.At(base)
		offset += b.walkIndices(in, func(ir.Value, int64) {
			if exact == ir.NoValue {
				exact, mem.Offset = base, offset
			}
		})
		base = in.Args[0]
	}
	switch {
	case exact == ir.NoValue:
		mem.Object, mem.Offset = uint32(base), offset
		b.identifyObject(&mem, base)
	case b.identifyVariable(&mem, base):
	default:
		mem.Object = uint32(exact)
	}
	return calls.Place{Address: b.value(pointer), Mem: mem}
}

// identifyVariable describes an access at a variable offset from a base, if the base is an object of its own.
func (b *Builder) identifyVariable(mem *mir.Mem, base ir.Value) bool {
	found := mir.Mem{Align: mem.Align, Flags: mir.MemVariableOffset}
	if b.identifyObject(&found, base); found.Base < mir.BaseArgument {
		return false
	}
	*mem = found
	return true
}

func (b *Builder) identifyObject(mem *mir.Mem, base ir.Value) {
	align := 1
	switch def := b.body.At(base); {
	case b.slots[base].frame != 0:
		mem.Base, mem.Object = mir.BaseFrame, uint32(b.slots[base].frame-1)
		align = int(b.f.Frame.Objects[mem.Object].Align)
	case def.Op == ir.OpArgument:
		index := b.body.ArgumentIndex(base)
		attributes := &b.body.Func.Params[index]
		if attributes.Has(ir.AttrByVal | ir.AttrInAlloca | ir.AttrPreallocated) {
			return
		}
		if mem.Base, mem.Object = mir.BaseArgument, uint32(index); attributes.Has(ir.AttrNoAlias) {
			mem.Base = mir.BaseNoAlias
		}
	case def.Const != nil && def.Const.Kind == ir.ConstGlobal && def.Const.Global.Kind == ir.Variable:
		global := def.Const.Global
		mem.Base, mem.Object = mir.BaseGlobal, uint32(b.f.Symbol(global.Name, global))
		mem.Offset, align = mem.Offset+int64(def.Const.Offset), max(global.Align, 1)
		if global.Constant {
			mem.Flags |= mir.MemInvariant
		}
	}
	if !mem.Is(mir.MemVariableOffset) {
		combined := mem.Offset | int64(align)
		mem.Align = max(mem.Align, uint32(combined&-combined))
	}
}

// accessPlace returns the place that a load, store or atomic instruction touches.
func (b *Builder) accessPlace(pointer ir.Value, in *ir.Inst, t *ir.Type) calls.Place {
	place := b.place(pointer, int(in.Align))
	mem := &place.Mem
	mem.Ordering = mir.Ordering(in.Ordering)
	if in.Flags.Has(ir.FlagVolatile) {
		mem.Flags |= mir.MemVolatile
	}
	if in.Flags.Has(ir.FlagNonTemporal) {
		mem.Flags |= mir.MemNonTemporal
	}
	if in.Flags.Has(ir.FlagInvariant) {
		mem.Flags |= mir.MemInvariant
	}
	if !mem.Is(mir.MemVariableOffset) && mem.Offset >= 0 && mem.Offset+b.layout.StoreSize(t) <= b.objectSize(mem) {
		mem.Flags |= mir.MemDereferenceable
	}
	return place
}

// objectSize returns how many bytes certainly exist at the base of an access.
func (b *Builder) objectSize(mem *mir.Mem) int64 {
	switch mem.Base {
	case mir.BaseFrame:
		return b.f.Frame.Objects[mem.Object].Size
	case mir.BaseGlobal:
		if global := b.f.Symbols[mem.Object].Global; global.Linkage != ir.ExternWeak {
			return b.layout.StoreSize(global.ValueType)
		}
	}
	return 0
}

func (b *Builder) load(v ir.Value, in *ir.Inst) {
	var buffer [4]abi.Member
	place := b.accessPlace(in.Args[0], in, in.Type)
	b.args = b.args[:0]
	for _, member := range b.memberTypes(buffer[:], in.Type) {
		at, t := place.At(b.d, member.Offset), member.Type.VT
		b.args = append(b.args, b.noteLoad(at.Load(b.d, b.chainForLoad(&at.Mem), t), &at.Mem))
	}
	b.setAll(v, b.args...)
}

// chainForLoad returns what a load must wait for.
func (b *Builder) chainForLoad(mem *mir.Mem) dag.Value {
	switch {
	case !mem.IsSimple():
		return b.afterLoads()
	case mem.IsConstant() && mem.Base == mir.BaseGlobal:
		return dag.Entry
	}
	return b.root
}

// noteLoad has later effects wait for a load, and returns it.
func (b *Builder) noteLoad(load dag.Value, mem *mir.Mem) dag.Value {
	switch {
	case !mem.IsSimple():
		b.effect(load)
	case !mem.IsConstant() || mem.Base != mir.BaseGlobal:
		b.loads = append(b.loads, b.d.ChainResult(load))
	}
	return load
}

func (b *Builder) store(in *ir.Inst) {
	var buffer [4]abi.Member
	t, values := b.body.TypeOf(in.Args[0]), b.valuesOf(in.Args[0])
	place, chain := b.accessPlace(in.Args[1], in, t), b.afterLoads()
	place.Mem.Flags &^= mir.MemInvariant
	b.args = b.args[:0]
	for i, member := range b.memberTypes(buffer[:], t) {
		b.args = append(b.args, place.At(b.d, member.Offset).Store(b.d, chain, values[i]))
	}
	if len(b.args) > 0 {
		b.root = b.d.JoinChains(b.args...)
	}
}

func (b *Builder) atomicUpdate(op dag.Op, in *ir.Inst, operands ...dag.Value) dag.Value {
	t := b.d.Type(operands[0])
	place := b.accessPlace(in.Args[0], in, b.body.TypeOf(in.Args[1]))
	payload := dag.Payload{Access: b.d.NewAccess(t, place.Access(b.d, t, mir.MemLoad|mir.MemStore))}
	if op == dag.AtomicRMW {
		payload.Operand.Imm = int64(in.RMW)
	}
	return b.effect(b.d.Make(op, withChain(t), payload, 0, append([]dag.Value{b.afterLoads(), place.Address}, operands...)...))
}

// exclusiveAccess builds a load-linked or a store-conditional, which moves a value of type t.
func (b *Builder) exclusiveAccess(op dag.Op, result, t vt.Type, pointer ir.Value, stored ...dag.Value) dag.Value {
	place, direction := b.place(pointer, t.Bytes()), mir.MemLoad
	if place.Mem.Flags |= mir.MemVolatile; op == dag.StoreConditional {
		direction = mir.MemStore
	}
	args := append(append([]dag.Value{b.afterLoads()}, stored...), place.Address)
	return b.effect(b.d.MemoryNode(op, withChain(result), b.d.NewAccess(t, place.Access(b.d, t, direction)), args...))
}

// nextUnnamed builds a va_arg. Each member of an aggregate was passed as an argument of its own.
func (b *Builder) nextUnnamed(v ir.Value, in *ir.Inst) {
	var buffer [4]abi.Member
	d, list := b.d, b.value(in.Args[0])
	b.args = b.args[:0]
	for _, member := range b.memberTypes(buffer[:], in.Type) {
		align := d.Constant(int64(b.layout.Align(member.Type)), vt.I32)
		b.args = append(b.args, b.effect(d.Multi(dag.VAArg, withChain(member.Type.VT), b.afterLoads(), list, align)))
	}
	b.setAll(v, b.args...)
}
