package build

import (
	"slices"
	"strings"

	"dagbolt/core/abi"
	"dagbolt/core/dag"
	"dagbolt/core/dag/calls"
	"dagbolt/core/ir"
	"dagbolt/core/lowering"
	"dagbolt/core/mach"
	"dagbolt/core/mir"
	"dagbolt/core/vt"
)

// asmOperand is an operand of inline assembly, with the constraint that was chosen for it.
type asmOperand struct {
	lowering.AsmConstraint
	lowering.Constraint
	code string
	// value is the input, or the address of an indirect operand. t is the type of the data, or vt.None if no register holds it.
	value dag.Value
	t     vt.Type
	// first is where the operand starts among those of the instruction.
	first int
	regs  []mach.Reg
}

// asmStatement is inline assembly that is being built.
type asmStatement struct {
	*Builder
	operands []asmOperand
	// nodes become the instruction's operands, and physical holds the copies that must stand directly before it.
	nodes    []dag.Value
	physical []asmCopy
	args     []mir.AsmArg
	// shared is the next register that other blocks read, for a callbr whose outputs must be there when it jumps.
	shared mach.Reg
}

type asmCopy struct {
	reg   mach.Reg
	value dag.Value
}

func (b *Builder) inlineAsm(v ir.Value, in *ir.Inst) {
	d, source := b.d, b.body.Constant(in.Callee()).Asm
	s := asmStatement{Builder: b, nodes: []dag.Value{d.Imm(int64(len(b.f.InlineAsms)))}}
	op := dag.InlineAsm
	if in.Op == ir.OpCallBr {
		op, s.shared = dag.InlineAsmBr, b.slots[v].reg
	}
	b.afterLoads()
	s.bind(in, lowering.ParseConstraints(source.Constraints))
	for i := range s.operands {
		s.add(&s.operands[i])
	}
	s.addClobbers()
	b.f.InlineAsms = append(b.f.InlineAsms, mir.InlineAsm{Text: source.Text, Args: s.args})

	chain, glue := b.root, dag.None
	for _, c := range s.physical {
		chain = d.GluedCopyTo(chain, c.reg, c.value, glue)
		glue = chain.Result(1)
	}
	operands := slices.Concat([]dag.Value{chain}, s.nodes)
	if glue != dag.None {
		operands = append(operands, glue)
	}
	s.readOutputs(v, d.Multi(op, []vt.Type{vt.Other, vt.Glue}, operands...))
}

// bind gives each constraint its argument, result or label, and chooses among its codes.
func (s *asmStatement) bind(in *ir.Inst, constraints []lowering.AsmConstraint) {
	args, results, labels := in.CallArgs(), s.memberTypes(nil, in.Type), in.Blocks[min(1, len(in.Blocks)):]
	for _, c := range constraints {
		o := asmOperand{AsmConstraint: c}
		switch {
		case c.Role == lowering.AsmClobber:
		case c.Role == lowering.AsmLabel && len(labels) > 0:
			o.value, labels = s.destination(labels[0]), labels[1:]
		case c.Role == lowering.AsmOutput && !c.Indirect && len(results) > 0:
			o.t, results = results[0].Type.VT, results[1:]
		case (c.Role == lowering.AsmInput || c.Indirect) && len(args) > 0:
			s.bindArgument(&o, args[0], &in.Call.Params[len(in.CallArgs())-len(args)])
			args = args[1:]
		default:
			s.d.Fail("the inline assembly has more constraints than operands")
		}
		if c.Role <= lowering.AsmOutput {
			s.choose(&o)
		}
		s.operands = append(s.operands, o)
	}
	if len(results) > 0 {
		s.d.Fail("the inline assembly has more results than output constraints")
	}
}

func (s *asmStatement) bindArgument(o *asmOperand, arg ir.Value, attributes *ir.ParamAttrs) {
	values := s.valuesOf(arg)
	if len(values) != 1 {
		s.d.Fail("an operand of inline assembly cannot have the type %s", s.body.TypeOf(arg))
	}
	if o.value, o.t = values[0], s.d.Type(values[0]); !o.Indirect || attributes.Type == nil {
		return
	}
	if o.t = attributes.Type.VT; o.t == vt.None {
		if size := s.layout.Size(attributes.Type); size == 1 || size == 2 || size == 4 || size == 8 {
			o.t = vt.Int(8 * int(size))
		}
	}
}

// choose picks the best code that suits an operand: an immediate, then wherever the value is already.
func (s *asmStatement) choose(o *asmOperand) {
	if o.Matches >= 0 {
		if o.Matches >= len(s.operands) || s.operands[o.Matches].Role != lowering.AsmOutput {
			s.d.Fail("an input of the inline assembly matches operand %d, which is no output", o.Matches)
		}
		o.Constraint, o.code = s.operands[o.Matches].Constraint, s.operands[o.Matches].code
		return
	}
	best := 0
	for _, code := range o.Codes {
		meaning := s.meaning(o, code)
		if rank := s.rank(o, &meaning); rank > best {
			best, o.Constraint, o.code = rank, meaning, code
		}
	}
	if best == 0 {
		s.d.Fail("the inline assembly constraint %q is unknown, or does not suit its operand", strings.Join(o.Codes, ""))
	}
}

func (s *asmStatement) meaning(o *asmOperand, code string) lowering.Constraint {
	switch code {
	case "i", "s":
		return lowering.Constraint{Kind: lowering.ImmediateConstraint}
	case "n":
		return lowering.Constraint{Kind: lowering.ImmediateConstraint, Accepts: func(int64) bool { return true }}
	case "X":
		if o.Indirect {
			return s.target.AsmConstraint("m", vt.Pointer)
		}
		if o.Role == lowering.AsmInput && s.immediate(o.value) != dag.None {
			return lowering.Constraint{Kind: lowering.ImmediateConstraint}
		}
		code = "r"
	}
	if o.t == vt.None {
		if memory := s.target.AsmConstraint(code, vt.Pointer); memory.Kind == lowering.MemoryConstraint {
			return memory
		}
		return lowering.Constraint{}
	}
	return s.target.AsmConstraint(code, o.t)
}

// rank returns how well a constraint suits an operand, or 0 if not at all.
func (s *asmStatement) rank(o *asmOperand, c *lowering.Constraint) int {
	switch c.Kind {
	case lowering.ImmediateConstraint:
		if o.Role != lowering.AsmInput || o.Indirect {
			return 0
		}
		leaf := s.immediate(o.value)
		if leaf != dag.None && (c.Accepts == nil || s.d.Op(leaf) == dag.TargetConstant && c.Accepts(s.d.Number(leaf))) {
			return 4
		}
	case lowering.MemoryConstraint:
		if o.Indirect {
			return 3
		}
		if o.Role == lowering.AsmInput {
			return 1
		}
	case lowering.RegisterConstraint:
		return 2
	}
	return 0
}

// immediate returns the final leaf for a value that the assembler can write itself, or dag.None.
func (s *asmStatement) immediate(v dag.Value) dag.Value {
	d := s.d
	base, offset := d.BaseAndOffset(v)
	switch c, isInt := d.Int(v); {
	case isInt && d.Type(v) == vt.I1:
		return d.Imm(c & 1)
	case isInt:
		return d.Imm(c)
	case d.Op(v) == dag.ConstantFP && d.Type(v).Bits() <= 64:
		return d.Imm(d.Bits(v).Int64())
	case d.Op(base) == dag.GlobalAddress || d.Op(base) == dag.BlockAddress:
		return d.WithOffset(d.AsTarget(base, 0), offset)
	}
	return dag.None
}

// add appends an operand's part of the instruction.
func (s *asmStatement) add(o *asmOperand) {
	o.first = len(s.nodes)
	var kind mir.AsmArgKind
	switch {
	case o.Role == lowering.AsmClobber:
		return
	case o.Role == lowering.AsmLabel:
		kind, s.nodes = mir.AsmLabel, append(s.nodes, o.value)
	case o.Kind == lowering.ImmediateConstraint:
		kind, s.nodes = mir.AsmImm, append(s.nodes, s.immediate(o.value))
	case o.Kind == lowering.MemoryConstraint:
		kind = mir.AsmMem
		s.addMemory(o)
	case o.Role == lowering.AsmOutput:
		s.addOutput(o)
	default:
		s.addInput(o)
	}
	s.args = append(s.args, mir.AsmArg{Kind: kind, First: o.first, Count: len(s.nodes) - o.first, Constraint: o.code})
}

func (s *asmStatement) addMemory(o *asmOperand) {
	d, address := s.d, o.value
	switch {
	case o.Matches >= 0:
		address = s.operands[o.Matches].value
	case !o.Indirect:
		slot := calls.NewTemporary(d, int64(o.t.Bytes()), 1)
		address, s.root = slot.Address, slot.Store(d, s.root, o.value)
	}
	base, offset := d.BaseAndOffset(address)
	// Half of the range is left free, since a modifier may address the operand's second word.
	if reach := int64(1) << o.OffsetBits >> 2; offset < -reach || offset >= reach {
		base, offset = address, 0
	}
	reg := s.f.NewReg(s.legal.ClassFor(vt.Pointer))
	s.root = d.CopyTo(s.root, reg, base)
	s.nodes = append(s.nodes, d.Register(reg, vt.Pointer), d.Imm(offset))
}

// breakdown says how an operand lies in the registers of its constraint.
func (o *asmOperand) breakdown() abi.Breakdown {
	count := (o.t.Bits() + o.Type.Bits() - 1) / o.Type.Bits()
	return abi.Breakdown{Piece: vt.Int(o.t.Bits()), Pieces: 1, Part: o.Type, Parts: count}
}

func (s *asmStatement) chooseRegisters(o *asmOperand) {
	members := s.f.Machine.Classes[o.Class].Regs
	for i := range o.breakdown().Parts {
		switch next := slices.Index(members, o.Reg) + i; {
		case o.Reg == mach.NoReg:
			o.regs = append(o.regs, s.f.NewReg(o.Class))
		case i == 0:
			o.regs = append(o.regs, o.Reg)
		case next >= i && next < len(members):
			o.regs = append(o.regs, members[next])
		default:
			s.d.Fail("the register of the inline assembly constraint %q cannot hold a value of type %s", o.code, o.t)
		}
	}
}

func (s *asmStatement) addOutput(o *asmOperand) {
	if s.chooseRegisters(o); s.shared != mach.NoReg && !o.Indirect {
		s.shareOutput(o)
	}
	for _, reg := range o.regs {
		operand := mir.Reg(reg).With(mir.Def)
		if o.EarlyClobber {
			operand = operand.With(mir.EarlyClobber)
		}
		s.nodes = append(s.nodes, s.d.Leaf(dag.Register, o.Type, operand))
	}
}

// shareOutput has a callbr write the very registers that other blocks read, since no copy can follow its jump.
func (s *asmStatement) shareOutput(o *asmOperand) {
	held, count := s.legal.Registers(o.t)
	for i := range o.regs {
		if o.Reg != mach.NoReg || held != o.Type || count != len(o.regs) || !s.f.Constrain(s.shared, o.Class) {
			s.d.Fail("a callbr output of type %s with the constraint %q is not supported", o.t, o.code)
		}
		o.regs[i] = s.shared
		s.shared++
	}
}

func (s *asmStatement) addInput(o *asmOperand) {
	d, value := s.d, o.value
	if o.Indirect {
		value = s.effect(calls.Place{Address: o.value, Mem: mir.Mem{Align: 1}}.Load(d, s.root, o.t))
	}
	s.chooseRegisters(o)
	if o.Matches >= 0 && len(o.regs) != len(s.operands[o.Matches].regs) {
		d.Fail("an input of the inline assembly has another size than the output that it matches")
	}
	for i, part := range calls.AppendParts(d, nil, value, o.breakdown(), dag.AnyExtend) {
		operand := mir.Reg(o.regs[i])
		if operand.IsPhysical() {
			s.physical = append(s.physical, asmCopy{o.regs[i], part})
		} else {
			if s.root = d.CopyTo(s.root, o.regs[i], part); o.Matches >= 0 {
				operand.Imm = int64(s.operands[o.Matches].first + i + 1)
			}
		}
		s.nodes = append(s.nodes, d.Leaf(dag.Register, o.Type, operand))
	}
}

// addClobbers marks the named registers as written. Names that the target does not know, such as "memory", are passed over.
func (s *asmStatement) addClobbers() {
	for i := range s.operands {
		o := &s.operands[i]
		if o.Role != lowering.AsmClobber || len(o.Codes) == 0 {
			continue
		}
		if reg := s.target.AsmConstraint(o.Codes[0], vt.None).Reg; reg != mach.NoReg {
			s.nodes = append(s.nodes, s.d.Leaf(dag.Register, vt.Untyped, mir.ImplicitDef(reg).With(mir.EarlyClobber|mir.Dead)))
		}
	}
}

func (s *asmStatement) readOutputs(v ir.Value, node dag.Value) {
	d, glue := s.d, node.Result(1)
	s.root = node
	var results []dag.Value
	for i := range s.operands {
		o := &s.operands[i]
		if o.Role != lowering.AsmOutput || o.Kind != lowering.RegisterConstraint {
			continue
		}
		parts := make([]dag.Value, len(o.regs))
		for j, reg := range o.regs {
			parts[j] = s.effect(d.GluedCopyFrom(s.root, reg, o.Type, glue))
			glue = parts[j].Result(2)
		}
		results = append(results, calls.JoinParts(d, o.t, parts, o.breakdown(), 0))
	}
	direct := results[:0]
	for i := range s.operands {
		switch o := &s.operands[i]; {
		case o.Role != lowering.AsmOutput || o.Kind != lowering.RegisterConstraint:
		case o.Indirect:
			s.root, results = calls.Place{Address: o.value, Mem: mir.Mem{Align: 1}}.Store(d, s.root, results[0]), results[1:]
		default:
			direct, results = append(direct, results[0]), results[1:]
		}
	}
	s.setAll(v, direct...)
}
